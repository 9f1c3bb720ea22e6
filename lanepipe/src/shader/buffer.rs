//! A texture that passes draw into, for others or for their own next frame.

use super::step::Step;
use crate::dialect::{Extent, shadertoy};
use crate::rectangle::Canvas;
use crate::{Device, Format, Frame, Result, Shape, Texture, Uniforms};

pub(super) struct Buffer {
    pub extent: Extent,
    format: Format,
    latest: Option<Texture>,
    /// The picture before the latest, if a pass looks back. Like Shadertoy, it then draws into each of two in turn.
    earlier: Option<Texture>,
}

impl Buffer {
    pub fn new(extent: Extent, format: Format) -> Self {
        Buffer { extent, format, latest: None, earlier: None }
    }

    /// The same kind of buffer, with no picture.
    pub fn blank(&self) -> Self {
        Buffer::new(self.extent, self.format)
    }

    pub fn latest(&self) -> Option<&Texture> {
        self.latest.as_ref()
    }

    /// Makes it zeros, in the size for `frame`.
    pub fn reset(&mut self, frame: &Frame, has_mipmaps: bool) -> Result<()> {
        let shape = self.extent.shape(frame);
        let levels = if has_mipmaps { shape.full_levels() } else { 1 };
        (self.latest, self.earlier) = (None, None);
        self.latest = Some(Texture::with_levels(shape, self.format, levels)?);
        Ok(())
    }

    /// Has `step` draw the next picture, after a [`reset`](Self::reset).
    pub fn draw(&mut self, device: &Device, step: &mut Step, mut uniforms: Uniforms, to_come: u32) -> Result<()> {
        let latest = self.latest.as_mut().expect("it was reset");
        if step.reads_itself() || step.keeps_discarded {
            let new = || Texture::with_levels(latest.shape(), latest.format(), latest.levels());
            let earlier = self.earlier.take().map_or_else(new, Ok)?;
            self.earlier = Some(std::mem::replace(latest, earlier));
        }
        let [width, height, layers] = latest.size();
        for layer in 0..layers {
            if let Shape::Cube(_) = latest.shape() {
                shadertoy::describe_face(layer, |name, components| uniforms.fill(name, components));
            }
            let (format, to_come) =
                (latest.format().texel(), to_come.saturating_mul(layers).saturating_add(layers - 1 - layer));
            latest.unshared()?.draw(0, layer, |bytes, pitch| {
                step.draw(device, &uniforms, Canvas::new(bytes, format, [width, height], pitch, false), to_come)
            })?;
        }
        if latest.levels() > 1 { latest.generate_mipmaps() } else { Ok(()) }
    }

    /// Takes a picture in its own format and size, with the top row first, as the next one.
    pub fn copy(&mut self, bytes: &[u8]) -> Result<()> {
        let latest = self.latest.as_mut().expect("it was reset");
        let rows: Vec<_> = bytes.chunks(latest.size()[0] as usize * self.format.bytes()).rev().collect();
        latest.write(0, &rows.concat())
    }
}
