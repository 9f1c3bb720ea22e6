//! Textures with several samples in each texel.

use lanepipe_driver::{Blit, Device, Options, Parts, Queue};

use super::{Format, Shape, Texture};
use crate::{Error, Result};

impl Texture {
    /// A 2D texture or array with 4 or 8 samples in each texel, or just 1. It has one level, with all its bits zero.
    ///
    /// Writing sets all the samples of a texel, and reading resolves them, as a [blit](crate::raster::Blit) does.
    pub fn multisampled(shape: Shape, format: Format, samples: u32) -> Result<Self> {
        shape.check()?;
        if !matches!(shape, Shape::D2(..) | Shape::D2Array(..)) {
            return Err(Error::Invalid(format!("a multisampled texture is D2 or D2Array, not {shape:?}")));
        }
        if ![1, 4, 8].contains(&samples) {
            return Err(Error::Invalid(format!("a texel has 1, 4 or 8 samples, not {samples}")));
        }
        Self::allocate(shape, format, 1, samples)
    }

    /// The number of samples in each texel.
    pub fn samples(&self) -> u32 {
        self.0.samples()
    }

    /// A copy that keeps the samples apart, which only a blit does.
    pub(super) fn copy_samples(&self) -> Result<Self> {
        let copy = Self::multisampled(self.shape(), self.format(), self.samples())?;
        let device = Device::new(Options { threads: Some(1), ..Options::default() }).map_err(Error::of)?;
        let mut queue = Queue::new(&device);
        let [width, height, layers] = self.size();
        let all = [0, 0, width as i32, height as i32];
        let parts = Parts { color: true, depth: true, stencil: true };
        for layer in 0..layers {
            let (from, to) = (self.surface(0, layer)?, copy.surface(0, layer)?);
            let blit = Blit { from, to, source: all, destination: all, scissor: None, linear: false, parts };
            queue.blit(blit).map_err(Error::of)?;
        }
        queue.finish().map_err(Error::of)?;
        Ok(copy)
    }
}
