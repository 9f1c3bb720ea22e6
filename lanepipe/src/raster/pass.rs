//! Recording clears and draws.

use std::fmt;
use std::marker::PhantomData;
use std::sync::Arc;

use lanepipe_driver::{self as driver, LARGEST_VIEWPORT, Pipeline};

use super::encode::encode;
use super::target::framebuffer;
use super::{Clear, Draw, Program, State, Target};
use crate::{Device, Error, Result, Texture};

/// A sequence of clears and draws into one set of targets.
///
/// The work is gathered, so that many small draws share the cost of waking threads. Any call may do earlier work, and
/// report its failure. Only [`finish`](Self::finish) is sure to: a pass that is dropped forgets what it has not done.
#[must_use = "a pass draws nothing for certain until it is finished"]
pub struct Pass<'a> {
    device: Device,
    pass: driver::Pass<'a>,
    /// The last draw's, and whether it counted samples. The next is likely to want the same.
    last: Option<(Program, State, bool, Arc<Pipeline>)>,
    targets: PhantomData<&'a mut Texture>,
}

impl<'a> Pass<'a> {
    /// Opens a pass on up to eight colour targets, the first of which takes the output at location 0, and so on.
    /// They keep what they hold. If their sizes differ, the pass covers the pixels that all of them have.
    ///
    /// # Errors
    /// If there is no target or too many, if one lacks the level, the layer or a format for its role, or if
    /// their numbers of samples differ.
    pub fn new(
        device: &Device,
        colors: impl IntoIterator<Item = Target<'a>>,
        depth_stencil: Option<Target<'a>>,
    ) -> Result<Self> {
        let pass = driver::Pass::new(&framebuffer(colors.into_iter().collect(), depth_stencil)?);
        Ok(Pass { device: device.clone(), pass, last: None, targets: PhantomData })
    }

    /// Sets pixels, whatever the masks and the scissor of any [`State`].
    pub fn clear(&mut self, clear: Clear) -> Result<()> {
        self.pass.clear(&clear.driver(self.pass.framebuffer()));
        self.run_if_full()
    }

    /// Draws with the uniforms and textures that `program` has now. They are free to change afterwards.
    ///
    /// # Errors
    /// If the draw's range is past its indices, it has a base vertex but no indices, an attribute does not suit its
    /// input, the viewport is too large, the program is of another device, or its uniforms are of another program. Such
    /// a draw does nothing, and the pass can go on.
    pub fn draw(&mut self, program: &Program, state: &State, draw: &Draw<'a>) -> Result<()> {
        program.check()?;
        let draw = draw.driver(program.linked.driver.linked(), program.uniforms.words())?;
        let pipeline = self.pipeline(program, state, draw.samples_passed.is_some())?;
        self.pass.draw(&pipeline, draw);
        self.run_if_full()
    }

    /// Does all that is left to do.
    ///
    /// # Errors
    /// If a shader timed out or the device was cancelled. The targets are then partly drawn.
    pub fn finish(mut self) -> Result<()> {
        self.pass.run(&self.device.driver).map_err(Error::of)
    }

    fn run_if_full(&mut self) -> Result<()> {
        if self.pass.is_full(&self.device.driver) {
            self.pass.run(&self.device.driver).map_err(Error::of)
        } else {
            Ok(())
        }
    }

    fn pipeline(&mut self, program: &Program, state: &State, counts_samples: bool) -> Result<Arc<Pipeline>> {
        if let Some((last_program, last_state, last_counted, pipeline)) = &self.last
            && Arc::ptr_eq(&last_program.linked, &program.linked)
            && last_program.uniforms.shares_textures(&program.uniforms)
            && last_state == state
            && *last_counted == counts_samples
        {
            return Ok(pipeline.clone());
        }
        if program.linked.device.driver != self.device.driver {
            return Err(Error::Invalid("the program and the pass are of different devices".into()));
        }
        if state.viewport.is_some_and(|viewport| viewport.width.max(viewport.height) > LARGEST_VIEWPORT) {
            return Err(Error::Invalid(format!("a viewport has at most {LARGEST_VIEWPORT} pixels on a side")));
        }
        let (framebuffer, textures) = (self.pass.framebuffer(), program.uniforms.bindings());
        let encoded = driver::State { counts_samples, ..encode(state, framebuffer.size) };
        let pipeline = Pipeline::new(&program.linked.driver, &encoded, textures, framebuffer);
        self.last = Some((program.clone(), state.clone(), counts_samples, pipeline.clone()));
        Ok(pipeline)
    }
}

impl fmt::Debug for Pass<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Pass").field("size", &self.pass.framebuffer().size).finish_non_exhaustive()
    }
}
