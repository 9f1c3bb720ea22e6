//! A pass that draws into a texture for the others.

use super::step::Step;
use crate::dialect::Extent;
use crate::rectangle::Canvas;
use crate::{Device, Format, Frame, Result, Shape, Texture, Uniforms};

pub(super) struct Buffer {
    pub step: Step,
    pub extent: Extent,
    latest: Option<Texture>,
    /// What a buffer that reads itself draws into.
    spare: Option<Texture>,
}

impl Buffer {
    pub fn new(step: Step, extent: Extent) -> Self {
        Buffer { step, extent, latest: None, spare: None }
    }

    pub fn latest(&self) -> Option<&Texture> {
        self.latest.as_ref()
    }

    /// Makes it zeros, in the size for `frame`.
    pub fn reset(&mut self, frame: &Frame, has_mipmaps: bool) -> Result<()> {
        let [width, height] = self.extent.size(frame);
        let shape = Shape::D2(width, height);
        let levels = if has_mipmaps { shape.full_levels() } else { 1 };
        self.latest = None;
        self.spare.take_if(|spare| spare.shape() != shape || spare.levels() != levels);
        self.latest = Some(Texture::with_levels(shape, Format::Rgba32F, levels)?);
        Ok(())
    }

    /// Draws the next picture, after a [`reset`](Self::reset).
    pub fn draw(&mut self, device: &Device, uniforms: &Uniforms, reads_itself: bool, to_come: u32) -> Result<()> {
        let latest = self.latest.as_mut().expect("it was reset");
        if reads_itself {
            let new = || Texture::with_levels(latest.shape(), latest.format(), latest.levels());
            let spare = self.spare.take().map_or_else(new, Ok)?;
            self.spare = Some(std::mem::replace(latest, spare));
        }
        let surface = latest.surface(0, 0)?;
        let (size, pitch) = ([surface.width, surface.height], surface.row_pitch * surface.format.bytes());
        let canvas = Canvas::new(bytemuck::cast_slice_mut(surface.words), surface.format, size, pitch, false);
        self.step.draw(device, uniforms, canvas, to_come)?;
        if latest.levels() > 1 { latest.generate_mipmaps() } else { Ok(()) }
    }
}
