//! Textures, which are also what is drawn into, and samplers.

mod codec;
mod format;
mod mipmap;
mod sampler;
mod shape;
mod storage;
#[cfg(test)]
mod tests;

use std::fmt;
use std::sync::Arc;

pub use format::Format;
use lanepipe_builtins::format::TexelFormat;
pub(crate) use sampler::bind;
pub use sampler::{Compare, Filter, Sampler, Swizzle, Wrap};
pub(crate) use shape::LONGEST_SIDE;
pub use shape::Shape;
use storage::Storage;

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

    fn texels(self) -> usize {
        self.size.iter().map(|&side| side as usize).product()
    }

    fn check_length(self, actual: usize, per_texel: usize) -> Result<()> {
        let expected = self.texels() * per_texel;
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
pub struct Texture(Arc<Storage>);

/// One layer of one level, to draw into.
pub(crate) struct Surface<'a> {
    /// From the first word of the bottom row to the last of the top one.
    pub words: &'a mut [u32],
    /// Texels from one row to the next. At level 0 the rows touch.
    pub row_pitch: usize,
    pub width: u32,
    pub height: u32,
    pub format: TexelFormat,
}

impl Texture {
    /// A texture of one level, with all its bits zero.
    pub fn new(shape: Shape, format: Format) -> Result<Self> {
        Self::with_levels(shape, format, 1)
    }

    /// A texture of up to [`Shape::full_levels`] levels, with all its bits zero.
    pub fn with_levels(shape: Shape, format: Format, levels: u32) -> Result<Self> {
        Ok(Texture(Arc::new(Storage::new(shape, format, levels)?)))
    }

    /// A texture of one level that holds `bytes`.
    pub fn from_bytes(shape: Shape, format: Format, bytes: &[u8]) -> Result<Self> {
        let mut texture = Self::new(shape, format)?;
        texture.write(0, bytes)?;
        Ok(texture)
    }

    /// Its kind and size.
    pub fn shape(&self) -> Shape {
        self.0.shape
    }

    /// Width, height, and the number of layers, slices or faces at level 0.
    pub fn size(&self) -> [u32; 3] {
        self.0.shape.size(0)
    }

    /// Its texels' format.
    pub fn format(&self) -> Format {
        self.0.format
    }

    /// The number of mipmap levels.
    pub fn levels(&self) -> u32 {
        self.0.levels
    }

    /// Replaces a level with `bytes`, which are in the texture's format.
    pub fn write(&mut self, level: u32, bytes: &[u8]) -> Result<()> {
        self.write_region(self.0.whole(level)?, bytes)
    }

    /// Replaces part of a level, such as one face of a cube.
    pub fn write_region(&mut self, region: Region, mut bytes: &[u8]) -> Result<()> {
        let format = self.format().texel();
        self.0.check(region)?.check_length(bytes.len(), format.bytes())?;
        let storage = self.storage_mut(self.levels())?;
        for row in storage.rows(region) {
            let row: &mut [u8] = bytemuck::cast_slice_mut(&mut storage.words[row]);
            let run = run_length(format, row.len());
            for to in row.chunks_exact_mut(run.next_multiple_of(4)) {
                to[..run].copy_from_slice(bytes.split_off(..run).expect("the length was checked"));
            }
        }
        Ok(())
    }

    /// Replaces a level with the texels nearest to `colors`. Depth is red, and stencil values stay.
    pub fn write_colors(&mut self, level: u32, colors: &[[f32; 4]]) -> Result<()> {
        let (region, format) = (self.0.whole(level)?, self.format().texel());
        region.check_length(colors.len(), 1)?;
        let storage = self.storage_mut(self.levels())?;
        for (row, colors) in storage.rows(region).zip(colors.chunks_exact(region.size[0] as usize)) {
            for (words, &color) in storage.words[row].chunks_exact_mut(format.words()).zip(colors) {
                codec::encode(format, color, words);
            }
        }
        Ok(())
    }

    /// The bytes of a level, in the texture's format.
    pub fn read(&self, level: u32) -> Result<Vec<u8>> {
        self.read_region(self.0.whole(level)?)
    }

    /// The bytes of part of a level.
    pub fn read_region(&self, region: Region) -> Result<Vec<u8>> {
        let format = self.format().texel();
        let mut bytes = Vec::with_capacity(self.0.check(region)?.texels() * format.bytes());
        for row in self.0.rows(region) {
            let row: &[u8] = bytemuck::cast_slice(&self.0.words[row]);
            let run = run_length(format, row.len());
            row.chunks_exact(run.next_multiple_of(4)).for_each(|from| bytes.extend_from_slice(&from[..run]));
        }
        Ok(bytes)
    }

    /// The colours of a level, as a shader sees them: sRGB is decoded, depth is red, and a missing alpha is one.
    pub fn read_colors(&self, level: u32) -> Result<Vec<[f32; 4]>> {
        let format = self.format().texel();
        let texels = self.0.rows(self.0.whole(level)?).flat_map(|row| self.0.words[row].chunks_exact(format.words()));
        Ok(texels.map(|words| codec::decode(format, words)).collect())
    }

    /// Gives the texture a full chain of levels, each made from the one before.
    pub fn generate_mipmaps(&mut self) -> Result<()> {
        if self.format().is_integer() || self.format().has_stencil() {
            return Err(Error::Invalid(format!(
                "{:?} is not filtered, so its mipmaps cannot be generated",
                self.format()
            )));
        }
        mipmap::generate(self.storage_mut(self.shape().full_levels())?);
        Ok(())
    }

    /// One layer of one level, to draw into. If a clone is alive, such as a bound one, the texels are copied first.
    pub(crate) fn surface(&mut self, level: u32, layer: u32) -> Result<Surface<'_>> {
        let ([width, height, _], format) = (self.shape().size(level), self.format().texel());
        self.0.check(Region { level, origin: [0, 0, layer], size: [width, height, 1] })?;
        let storage = self.storage_mut(self.levels())?;
        storage.is_target = true;
        let [start, end] = [[0, 0, layer], [width, height - 1, layer]].map(|at| storage.index(level, at));
        let row_pitch = storage.row_pitch();
        let words = &mut storage.words[start * format.words()..end * format.words()];
        Ok(Surface { words, row_pitch, width, height, format })
    }

    /// Memory with this many levels that no other handle shares.
    fn storage_mut(&mut self, levels: u32) -> Result<&mut Storage> {
        if levels != self.levels() || Arc::get_mut(&mut self.0).is_none() {
            self.0 = Arc::new(self.0.copy(levels)?);
        }
        let storage = Arc::get_mut(&mut self.0).expect("it was unshared or is new");
        storage.forget_footprints();
        Ok(storage)
    }
}

/// How many bytes of a stored row follow each other without padding.
fn run_length(format: TexelFormat, row_bytes: usize) -> usize {
    if format.bytes().is_multiple_of(4) { row_bytes } else { format.bytes() }
}

impl fmt::Debug for Texture {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Storage { shape, format, levels, .. } = &*self.0;
        f.debug_struct("Texture").field("shape", shape).field("format", format).field("levels", levels).finish()
    }
}
