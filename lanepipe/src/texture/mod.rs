//! Textures, which are also what is drawn into, and samplers.

mod format;
mod multisample;
mod sampler;
mod shape;
#[cfg(test)]
mod tests;

use std::fmt;

pub use format::Format;
pub(crate) use lanepipe_driver::LONGEST_SIDE;
use lanepipe_driver::{Binding, Image, Surface};
pub use sampler::{Compare, Filter, Sampler, Swizzle, Wrap};
pub use shape::Shape;

use crate::{Error, Result};

/// A box of texels in one level.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Region {
    /// The mipmap level.
    pub level: u32,
    /// The first column, row and layer.
    pub origin: [u32; 3],
    /// The number of columns, rows and layers.
    pub size: [u32; 3],
}

impl Region {
    /// The box of `size` texels from `origin` in the mipmap `level`.
    pub const fn new(level: u32, origin: [u32; 3], size: [u32; 3]) -> Self {
        Self { level, origin, size }
    }

    fn driver(self) -> lanepipe_driver::Region {
        lanepipe_driver::Region { level: self.level, origin: self.origin, size: self.size }
    }

    fn check_length(self, actual: usize, per_texel: usize) -> Result<()> {
        let expected = self.driver().texels() * per_texel;
        if actual != expected {
            let [width, height, layers] = self.size;
            return Err(Error::Invalid(format!(
                "{width}x{height}x{layers} texels need a slice of length {expected}, not {actual}"
            )));
        }
        Ok(())
    }
}

/// An image that shaders sample and draw into.
///
/// Texels are written and read row by row from the bottom, where v is 0, and then layer by layer. A clone is cheap: the
/// two share their memory until one of them changes.
///
/// ```
/// use lanepipe::{Format, Shape, Texture};
///
/// let mut texture = Texture::from_bytes(Shape::D2(2, 2), Format::R8, &[0, 40, 80, 120])?;
/// texture.generate_mipmaps()?;
/// assert_eq!(texture.read(1)?, [60]);
/// # Ok::<(), lanepipe::Error>(())
/// ```
#[derive(Clone)]
pub struct Texture(Image);

impl Texture {
    /// A texture of one level, with all its bits zero.
    pub fn new(shape: Shape, format: Format) -> Result<Self> {
        Self::with_levels(shape, format, 1)
    }

    /// A texture of up to [`Shape::full_levels`] levels, with all its bits zero.
    pub fn with_levels(shape: Shape, format: Format, levels: u32) -> Result<Self> {
        shape.check()?;
        let most = shape.full_levels();
        if !(1..=most).contains(&levels) {
            return Err(Error::Invalid(format!(
                "a texture of shape {shape:?} has from 1 to {most} levels, not {levels}"
            )));
        }
        Self::allocate(shape, format, levels, 1)
    }

    fn allocate(shape: Shape, format: Format, levels: u32, samples: u32) -> Result<Self> {
        let (shape, format) = (shape.driver(), format.driver());
        Image::new(shape, format, levels, samples).map(Texture).map_err(|_| {
            let bytes = Image::bytes_needed(shape, format, levels, samples);
            let is_past_limit = bytes / format.stride().min(4) as u64 > i32::MAX as u64;
            let why = if is_past_limit {
                "and the limit is just under 8 GiB, or 2^31 texels"
            } else {
                "which cannot be allocated"
            };
            Error::Invalid(format!("the texture needs {} MiB, {why}", bytes >> 20))
        })
    }

    /// A texture of one level that holds `bytes`.
    pub fn from_bytes(shape: Shape, format: Format, bytes: &[u8]) -> Result<Self> {
        let mut texture = Self::new(shape, format)?;
        texture.write(0, bytes)?;
        Ok(texture)
    }

    /// Its kind and size.
    pub fn shape(&self) -> Shape {
        Shape::of(self.0.shape())
    }

    /// Width, height, and the number of layers, slices or faces at level 0.
    pub fn size(&self) -> [u32; 3] {
        self.shape().size(0)
    }

    /// Its texels' format.
    pub fn format(&self) -> Format {
        Format::of(self.0.format())
    }

    /// The number of mipmap levels.
    pub fn levels(&self) -> u32 {
        self.0.levels()
    }

    /// Replaces a level with `bytes`, which are in the texture's format.
    pub fn write(&mut self, level: u32, bytes: &[u8]) -> Result<()> {
        self.write_region(self.whole(level)?, bytes)
    }

    /// Replaces part of a level, such as one face of a cube.
    pub fn write_region(&mut self, region: Region, mut bytes: &[u8]) -> Result<()> {
        let (size, stride) = (self.format().bytes(), self.0.format().stride());
        self.check(region)?.check_length(bytes.len(), size)?;
        let written = self.unshared()?.write(region.driver(), |_, _, row| {
            let given = bytes.split_off(..row.len() / stride * size).expect("the length was checked");
            if size == stride {
                return row.copy_from_slice(given);
            }
            for (to, from) in row.chunks_exact_mut(stride).zip(given.chunks_exact(size)) {
                to[..size].copy_from_slice(from);
            }
        });
        written.map_err(Error::of)
    }

    /// Replaces a level with the texels nearest to `colors`. Depth is red, and stencil values stay.
    pub fn write_colors(&mut self, level: u32, colors: &[[f32; 4]]) -> Result<()> {
        let (region, format, mut colors_left) = (self.whole(level)?, self.format(), colors.iter());
        region.check_length(colors.len(), 1)?;
        let stored = format.driver();
        let written = self.unshared()?.write(region.driver(), |_, _, row| {
            for (texel, color) in row.chunks_exact_mut(stored.stride()).zip(&mut colors_left) {
                stored.encode(color.map(|number| format.channel_of(number)), texel);
            }
        });
        written.map_err(Error::of)
    }

    /// The bytes of a level, in the texture's format.
    pub fn read(&self, level: u32) -> Result<Vec<u8>> {
        self.read_region(self.whole(level)?)
    }

    /// The bytes of part of a level.
    pub fn read_region(&self, region: Region) -> Result<Vec<u8>> {
        let mut bytes = vec![0; self.check(region)?.driver().texels() * self.format().bytes()];
        self.read_region_into(region, &mut bytes)?;
        Ok(bytes)
    }

    /// Fills `bytes`, which must have just the right length, with a level.
    pub fn read_into(&self, level: u32, bytes: &mut [u8]) -> Result<()> {
        self.read_region_into(self.whole(level)?, bytes)
    }

    /// The same for part of a level.
    pub fn read_region_into(&self, region: Region, mut bytes: &mut [u8]) -> Result<()> {
        let (size, stride) = (self.format().bytes(), self.0.format().stride());
        self.check(region)?.check_length(bytes.len(), size)?;
        self.0.read(region.driver(), |_, _, row| {
            let wanted = bytes.split_off_mut(..row.len() / stride * size).expect("the length was checked");
            if size == stride {
                return wanted.copy_from_slice(row);
            }
            for (to, from) in wanted.chunks_exact_mut(size).zip(row.chunks_exact(stride)) {
                to.copy_from_slice(&from[..size]);
            }
        });
        Ok(())
    }

    /// The colours of a level, as a shader sees them: sRGB is decoded, depth is red, and a missing alpha is one.
    pub fn read_colors(&self, level: u32) -> Result<Vec<[f32; 4]>> {
        let (format, stored, mut colors) = (self.format(), self.0.format(), Vec::new());
        self.0.read(self.whole(level)?.driver(), |_, _, row| {
            let texels = row.chunks_exact(stored.stride()).map(|texel| stored.decode(texel));
            colors.extend(texels.map(|color| color.map(|channel| format.number_of(channel))));
        });
        Ok(colors)
    }

    /// Gives the texture a full chain of levels, each made from the one before.
    pub fn generate_mipmaps(&mut self) -> Result<()> {
        if self.samples() > 1 {
            return Err(Error::Invalid("a multisampled texture has no mipmaps".into()));
        }
        if self.format().is_integer() || self.format().has_stencil() {
            return Err(Error::Invalid(format!(
                "{:?} is not filtered, so its mipmaps cannot be generated",
                self.format()
            )));
        }
        let levels = self.shape().full_levels();
        if levels != self.levels() {
            *self = self.copy(levels)?;
        }
        lanepipe_driver::generate_mipmaps(self.unshared()?, 0..=levels - 1);
        Ok(())
    }

    /// It keeps the texels as they are now.
    pub(crate) fn binding(&self, sampler: Sampler) -> Binding {
        Binding { image: self.0.clone(), sampler: sampler.for_format(self.format()) }
    }

    /// One layer of one level.
    pub(crate) fn surface(&self, level: u32, layer: u32) -> Result<Surface> {
        let [width, height, _] = self.shape().size(level);
        self.check(Region::new(level, [0, 0, layer], [width, height, 1]))?;
        Ok(Surface::new(&self.0, level, layer))
    }

    /// Its image, to change. If a clone is alive, such as a bound one, the texels are copied first.
    pub(crate) fn unshared(&mut self) -> Result<&Image> {
        if self.0.is_shared() {
            *self = if self.samples() > 1 { self.copy_samples()? } else { self.copy(self.levels())? };
        }
        Ok(&self.0)
    }

    /// A copy with this many levels. New ones are zeros.
    fn copy(&self, levels: u32) -> Result<Self> {
        let copy = Self::with_levels(self.shape(), self.format(), levels)?;
        for region in (0..levels.min(self.levels())).map(|level| self.0.whole(level)) {
            copy.0.copy(region, &self.0, region).map_err(Error::of)?;
        }
        Ok(copy)
    }

    fn whole(&self, level: u32) -> Result<Region> {
        self.check(Region { level, origin: [0; 3], size: self.shape().size(level) })
    }

    pub(crate) fn check(&self, region @ Region { level, origin, size }: Region) -> Result<Region> {
        if level >= self.levels() {
            return Err(Error::Invalid(format!("there is no level {level} in a texture of {} levels", self.levels())));
        }
        if !self.0.contains(region.driver()) {
            let bounds = self.shape().size(level);
            return Err(Error::Invalid(format!("{size:?} texels at {origin:?} do not fit in a level of {bounds:?}")));
        }
        Ok(region)
    }
}

impl fmt::Debug for Texture {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (shape, format, levels) = (&self.shape(), &self.format(), &self.levels());
        let mut fields = f.debug_struct("Texture");
        fields.field("shape", shape).field("format", format).field("levels", levels);
        fields.field("samples", &self.samples()).finish()
    }
}
