//! Copying a rectangle from one texture to another.

use lanepipe_driver::{self as driver, Encoding, Parts, Queue, Surface};

use super::{Rect, Target};
use crate::{Device, Error, Filter, Format, Result, Texture};

/// A copy between textures that can convert, scale, flip and resolve, as `glBlitFramebuffer` does.
///
/// It copies the colour, or whichever of depth and stencil both formats have. Samples are kept apart if both textures
/// have several, and are resolved otherwise.
///
/// ```
/// use lanepipe::raster::{Blit, Target};
/// use lanepipe::{Device, Format, Shape, Texture};
///
/// let small = Texture::from_bytes(Shape::D2(1, 2), Format::R8, &[10, 20])?;
/// let mut large = Texture::new(Shape::D2(2, 2), Format::R8)?;
/// Blit::new(&small).flip_y().run(&Device::default(), Target::new(&mut large))?;
/// assert_eq!(large.read(0)?, [20, 20, 10, 10]);
/// # Ok::<(), lanepipe::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
#[must_use = "a blit copies nothing until it is run"]
pub struct Blit<'a> {
    texture: &'a Texture,
    level: u32,
    layer: u32,
    source: Option<Rect>,
    destination: Option<Rect>,
    flips: [bool; 2],
    filter: Filter,
}

impl<'a> Blit<'a> {
    /// Stretches level 0 of the texture's first layer over the whole target, and takes the nearest texels.
    pub fn new(texture: &'a Texture) -> Self {
        Self {
            texture,
            level: 0,
            layer: 0,
            source: None,
            destination: None,
            flips: [false; 2],
            filter: Filter::Nearest,
        }
    }

    /// Picks the mipmap level to read.
    pub fn level(self, level: u32) -> Self {
        Self { level, ..self }
    }

    /// Picks the layer, slice or face to read.
    pub fn layer(self, layer: u32) -> Self {
        Self { layer, ..self }
    }

    /// Reads only this rectangle. A pixel whose source is outside the texture stays as it is.
    pub fn source(self, source: Rect) -> Self {
        Self { source: Some(source), ..self }
    }

    /// Writes only this rectangle, as far as the target has it.
    pub fn destination(self, destination: Rect) -> Self {
        Self { destination: Some(destination), ..self }
    }

    /// Swaps left and right.
    pub fn flip_x(self) -> Self {
        Self { flips: [true, self.flips[1]], ..self }
    }

    /// Swaps top and bottom.
    pub fn flip_y(self) -> Self {
        Self { flips: [self.flips[0], true], ..self }
    }

    /// Chooses how colours are scaled. Integers, depths and stencil values are never filtered.
    pub fn filter(self, filter: Filter) -> Self {
        Self { filter, ..self }
    }

    /// Copies into `target`, on the device's threads.
    ///
    /// # Errors
    /// If a level or layer is missing, a rectangle ends past `i32::MAX`, the formats hold different kinds of value, or
    /// one texture has 4 samples and the other 8. The target is then as it was.
    pub fn run(&self, device: &Device, target: Target) -> Result<()> {
        let parts = shared_parts(self.texture.format(), target.texture.format())?;
        let (given, wanted) = (self.texture.samples(), target.texture.samples());
        if given != wanted && given.min(wanted) > 1 {
            return Err(Error::Invalid(format!("a blit cannot turn {given} samples into {wanted}")));
        }
        let (from, to) = (self.texture.surface(self.level, self.layer)?, target.surface()?);
        let (source, mut destination) = (corners(self.source, &from)?, corners(self.destination, &to)?);
        for axis in (0..2).filter(|&axis| self.flips[axis]) {
            destination.swap(axis, axis + 2);
        }
        let linear = self.filter == Filter::Linear && !from.format.is_integer();
        let mut queue = Queue::new(&device.driver);
        queue.blit(driver::Blit { from, to, source, destination, scissor: None, linear, parts }).map_err(Error::of)?;
        queue.finish().map_err(Error::of)
    }
}

fn shared_parts(from: Format, to: Format) -> Result<Parts> {
    let integers =
        |format: Format| Some(format.driver().encoding()).filter(|kind| matches!(kind, Encoding::Int | Encoding::Uint));
    let parts = Parts {
        color: from.driver().is_color() && to.driver().is_color() && integers(from) == integers(to),
        depth: from.has_depth() && to.has_depth(),
        stencil: from.has_stencil() && to.has_stencil(),
    };
    if parts == Parts::default() {
        return Err(Error::Invalid(format!("a blit cannot convert {from:?} to {to:?}")));
    }
    Ok(parts)
}

/// x0, y0, x1 and y1 of a rectangle, or else of the whole surface.
fn corners(rect: Option<Rect>, surface: &Surface) -> Result<[i32; 4]> {
    let [width, height] = surface.size();
    let rect @ Rect { x, y, width, height } = rect.unwrap_or(Rect { x: 0, y: 0, width, height });
    let end = x.checked_add_unsigned(width).zip(y.checked_add_unsigned(height));
    let (right, top) = end.ok_or_else(|| Error::Invalid(format!("{rect:?} ends past {}", i32::MAX)))?;
    Ok([x, y, right, top])
}
