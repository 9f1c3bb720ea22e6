//! Many pictures from one shader at once. This serves the Python package, and is not a stable interface.

use std::sync::Mutex;

use lanepipe_runtime::process::lock;

use super::{Buffer, Frame, Sample, Shader};
use crate::{Error, Result};

/// Up to this size, threads that each take whole pictures waste less than threads that share each picture.
const SMALL_PICTURE: u64 = 512 * 512;

impl Shader {
    /// A shader with the same code, uniforms and textures. It has drawn nothing, and has no players.
    #[doc(hidden)]
    pub fn duplicate(&self) -> Shader {
        Shader {
            device: self.device.clone(),
            steps: self.steps.clone(),
            buffers: self.buffers.iter().map(Buffer::blank).collect(),
            warnings: self.warnings.clone(),
            drawn: None,
            players: Vec::new(),
        }
    }

    /// Takes over the buffers of a duplicate, so that the next frame goes on from its last.
    #[doc(hidden)]
    pub fn go_on_from(&mut self, duplicate: Shader) {
        (self.buffers, self.drawn) = (duplicate.buffers, duplicate.drawn);
    }

    /// Fills `pixels` with one picture after another. Each is `frame` of a duplicate, which `prepare` gets with its
    /// number. The error is that of the first picture to fail, and comes with its number.
    #[doc(hidden)]
    pub fn render_batch<S: Sample + Send>(
        &self,
        frame: &Frame,
        pixels: &mut [S],
        prepare: impl Fn(usize, &mut Shader) -> Result<()> + Sync,
    ) -> Result<(), (usize, Error)> {
        frame.check().map_err(|error| (0, error))?;
        let (pool, count) = (self.device.runtime().pool(), pixels.len().div_ceil(frame.samples()));
        let is_small = u64::from(frame.width) * u64::from(frame.height) <= SMALL_PICTURE;
        let threads = if is_small && count >= pool.size() { pool.size() } else { 1 };
        let draw = |number: usize, picture: &mut [S]| {
            let mut shader = self.duplicate();
            for step in &mut shader.steps {
                step.draws_alone = threads > 1;
            }
            prepare(number, &mut shader)?;
            let turns_left = (count - 1 - number) / threads;
            let to_come = turns_left.saturating_mul(if shader.has_memory() { frame.index as usize + 1 } else { 1 });
            shader.render(&Frame { to_come: to_come.try_into().unwrap_or(u32::MAX), ..*frame }, picture)
        };

        let (pictures, failures) = (Mutex::new(pixels.chunks_mut(frame.samples()).enumerate()), Mutex::new(Vec::new()));
        let next = || lock(&pictures).next();
        let worked = pool.together(threads, |_| {
            while let Some((number, picture)) = next() {
                if let Err(error) = draw(number, picture) {
                    lock(&failures).push((number, error));
                    lock(&pictures).by_ref().for_each(drop);
                }
            }
            Ok(())
        });
        worked.map_err(|error| (0, Error::of(error)))?;
        lock(&failures).drain(..).min_by_key(|&(number, _)| number).map_or(Ok(()), Err)
    }
}
