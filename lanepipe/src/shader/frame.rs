//! Which picture to draw, and the types that it can be drawn in.

use lanepipe_builtins::format::TexelFormat;

use crate::{Error, Result};

/// One picture of an animation: its size and its moment.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Frame {
    /// In pixels.
    pub width: u32,
    /// In pixels.
    pub height: u32,
    /// Its number, from 0.
    pub index: u32,
    /// The time of frame 0, in seconds.
    pub start: f64,
    /// Frames per second.
    pub rate: f64,
    /// The frames of the whole animation. A transition's `progress` is 1 at the last of them.
    pub count: u32,
    /// How many more frames will be drawn after this one. It changes no pixel, but tells [`Backend::Auto`] early that
    /// better code will pay.
    ///
    /// [`Backend::Auto`]: crate::Backend::Auto
    pub to_come: u32,
}

impl Frame {
    /// The most pixels on a side.
    pub const LONGEST_SIDE: u32 = crate::texture::LONGEST_SIDE;

    /// Frame 0 of one, at time 0 and 60 frames per second.
    pub fn new(width: u32, height: u32) -> Self {
        Frame { width, height, index: 0, start: 0.0, rate: 60.0, count: 1, to_come: 0 }
    }

    /// The same frame of an animation that starts at this time.
    #[must_use]
    pub fn at(self, seconds: f64) -> Self {
        Frame { start: seconds, ..self }
    }

    /// Its time in seconds.
    pub fn time(&self) -> f64 {
        self.start + f64::from(self.index) / self.rate
    }

    /// The length of a buffer that holds it: four samples for each pixel.
    pub fn samples(&self) -> usize {
        (self.width as usize).saturating_mul(self.height as usize).saturating_mul(4)
    }

    pub(crate) fn progress(&self) -> f64 {
        (f64::from(self.index) / f64::from(self.count.max(2) - 1)).min(1.0)
    }

    pub(crate) fn check(&self) -> Result<()> {
        let (Frame { width, height, .. }, limit) = (self, Self::LONGEST_SIDE);
        if ![width, height].iter().all(|side| (1..=limit).contains(side)) {
            return Err(Error::Invalid(format!(
                "{width}x{height} is past the limit: a side is from 1 to {limit} pixels"
            )));
        }
        if !(self.rate > 0.0 && self.time().is_finite()) {
            return Err(Error::Invalid("a frame needs a finite time and a positive rate".into()));
        }
        Ok(())
    }
}

/// One channel of a pixel: `u8` or `u16` for 0 to 1, or `f32` for the shader's own value, unclamped.
pub trait Sample: sealed::Sample {}

pub(super) mod sealed {
    pub trait Sample: bytemuck::Pod {
        const ENCODING: u8;
    }
}

macro_rules! samples {
    ($($ty:ty: $encoding:ident),*) => {$(
        impl Sample for $ty {}

        impl sealed::Sample for $ty {
            const ENCODING: u8 = TexelFormat::$encoding;
        }
    )*};
}

samples!(u8: UNORM, u16: UNORM, f32: FLOAT);

/// The format of a pixel of four `S`.
pub(super) fn pixel_format<S: Sample>() -> TexelFormat {
    TexelFormat::new(S::ENCODING, 8 * size_of::<S>() as u8, 4)
}
