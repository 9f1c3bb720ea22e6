//! Recording clears and draws, and cutting them into batches.

use std::fmt;
use std::sync::Arc;

use super::assemble::Assembly;
use super::geometry::{Batch, Piece, Recorded};
use super::pipeline::Pipeline;
use super::target::Framebuffer;
use super::{Clear, Draw, Program, State, Target, round};
use crate::{Device, Result};

/// The size of a batch, in plain primitives. Its mesh then fits in a second-level cache.
const BATCH_SIZE: u64 = 4096;
/// A primitive counts once more for each so many words of a vertex, and a draw for each so many of its uniforms.
const WORDS_PER_PRIMITIVE: u64 = 16;
/// What a draw counts for besides.
const DRAW_SIZE: u64 = 16;
/// The batches of one round, unless there are many threads. More would take memory, and fewer would copy tiles often.
const ROUND_SIZE: usize = 32;

/// A sequence of clears and draws into one set of targets.
///
/// The work is gathered, so that many small draws share the cost of waking threads. Any call may do earlier work, and
/// report its failure. Only [`finish`](Self::finish) is sure to: a pass that is dropped forgets what it has not done.
#[must_use = "a pass draws nothing for certain until it is finished"]
pub struct Pass<'a> {
    device: Device,
    framebuffer: Framebuffer<'a>,
    batches: Vec<Batch<'a>>,
    /// The last draw's, which the next is likely to want too.
    pipeline: Option<Arc<Pipeline>>,
}

impl<'a> Pass<'a> {
    /// Opens a pass on up to eight colour targets, the first of which takes the output at location 0, and so on.
    /// They keep what they hold. If their sizes differ, the pass covers the pixels that all of them have.
    ///
    /// # Errors
    /// If there is no target or too many, or if one lacks the level, the layer or a format for its role.
    pub fn new(
        device: &Device,
        colors: impl IntoIterator<Item = Target<'a>>,
        depth_stencil: Option<Target<'a>>,
    ) -> Result<Self> {
        let framebuffer = Framebuffer::new(colors.into_iter().collect(), depth_stencil)?;
        Ok(Pass { device: device.clone(), framebuffer, batches: Vec::new(), pipeline: None })
    }

    /// Sets pixels, whatever the masks and the scissor of any [`State`].
    pub fn clear(&mut self, clear: Clear) -> Result<()> {
        let fills = self.framebuffer.fills(&clear);
        self.batch(|batch| batch.pieces.is_empty())?.add_fills(fills);
        Ok(())
    }

    /// Draws with the uniforms and textures that `program` has now. They are free to change afterwards.
    ///
    /// # Errors
    /// If the draw's range is past its indices, an attribute does not suit its input, the viewport is too large, the
    /// program is of another device, or its uniforms are of another program. Such a draw does nothing, and the pass
    /// can go on.
    pub fn draw(&mut self, program: &Program, state: &State, draw: &Draw<'a>) -> Result<()> {
        program.check()?;
        draw.check(&program.linked.interface)?;
        let pipeline = match self.pipeline.take().filter(|last| last.serves(program, state)) {
            Some(last) => last,
            None => Arc::new(Pipeline::new(&self.device, program, state, &self.framebuffer)?),
        };
        self.pipeline = Some(pipeline.clone());
        if pipeline.scissor.is_empty() {
            return Ok(());
        }
        let primitive_size = 1 + pipeline.stride as u64 / WORDS_PER_PRIMITIVE;
        let uniforms = program.snapshot(pipeline.depth_range);
        let draw_size = DRAW_SIZE + uniforms.len() as u64 / WORDS_PER_PRIMITIVE;
        let recorded = Arc::new(Recorded { assembly: Assembly::new(draw.clone()), pipeline, uniforms });

        let mut left = 0..recorded.assembly.primitive_count();
        while !left.is_empty() {
            let batch = self.batch(|_| true)?;
            let count = (BATCH_SIZE - batch.size).div_ceil(primitive_size).min(left.end - left.start);
            batch.pieces.push(Piece { draw: recorded.clone(), primitives: left.start..left.start + count });
            batch.size += draw_size + count * primitive_size;
            left.start += count;
        }
        Ok(())
    }

    /// Does all that is left to do.
    ///
    /// # Errors
    /// If a shader timed out or the device was cancelled. The targets are then partly drawn.
    pub fn finish(mut self) -> Result<()> {
        self.flush()
    }

    /// The last batch if it has room and `suits`, or else a new one.
    fn batch(&mut self, suits: impl Fn(&Batch) -> bool) -> Result<&mut Batch<'a>> {
        if !self.batches.last().is_some_and(|batch| batch.size < BATCH_SIZE && suits(batch)) {
            if self.batches.len() >= ROUND_SIZE.max(2 * self.device.threads()) {
                self.flush()?;
            }
            self.batches.push(Batch::default());
        }
        Ok(self.batches.last_mut().expect("one was pushed if there was none"))
    }

    fn flush(&mut self) -> Result<()> {
        round::run(&self.device, &self.framebuffer, &std::mem::take(&mut self.batches))
    }
}

impl fmt::Debug for Pass<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Pass").field("size", &self.framebuffer.size).finish_non_exhaustive()
    }
}
