//! One tile of one target, while a thread works on it. Its pixels are copied only if something needs them.

use lanepipe_runtime::Result;
use lanepipe_runtime::process::lock;

use crate::clear::Fill;
use crate::framebuffer::Surface;
use crate::image::{Mark, SampleTileMut};
use crate::memory::zeroed;
use crate::planes::{self, PITCH, Plane, TILE_BITS, Texel};
use crate::window::Bounds;

/// Where the pixels are.
#[derive(Clone, Copy, PartialEq)]
enum Contents {
    Image,
    /// All are this one, whatever the image or the planes hold.
    Uniform(Texel),
    Planes,
}

/// What it has changed goes back to the image when it is dropped.
pub(super) struct Attachment<'a> {
    surface: &'a Surface,
    /// The tile's pixels that the surface has.
    area: Bounds,
    contents: Contents,
    /// The thread's own, which serve an image of one sample.
    spare: &'a mut Vec<Plane>,
    /// Those of a multisampled image, which lends them.
    lent: Option<SampleTileMut<'a>>,
    /// What is known of every pixel.
    mark: Mark,
    is_changed: bool,
}

impl<'a> Attachment<'a> {
    pub fn open(surface: &'a Surface, tile: Bounds, spare: &'a mut Vec<Plane>) -> Self {
        let (Surface { image, level, layer, .. }, area) = (surface, tile.intersection(surface.bounds()));
        let mark = image.mark(*level, cell(area));
        let (contents, lent) = if image.samples() > 1 {
            let tile = image.sample_tile(cell(area), *layer);
            let uniform = *lock(tile.uniform);
            (uniform.map_or(Contents::Planes, Contents::Uniform), Some(tile))
        } else {
            (mark.texel().map_or(Contents::Image, Contents::Uniform), None)
        };
        Attachment { surface, area, contents, spare, lent, mark, is_changed: false }
    }

    /// The planes, with the pixels in them. `changed` has the bits of a pixel that may then be written.
    pub fn planes(&mut self, changed: Texel) -> Result<&mut [Plane]> {
        let Surface { image, level, layer, format } = self.surface;
        let words = format.texel().words();
        match (self.contents, &mut self.lent) {
            (Contents::Planes, _) => {}
            (Contents::Uniform(texel), Some(lent)) => {
                *lock(lent.uniform) = Some(texel);
                lent.expand(*format, image.samples());
            }
            (contents, _) => {
                if self.spare.len() < words {
                    *self.spare = zeroed(words)?;
                }
                if let Contents::Uniform(texel) = contents {
                    for (Plane(plane), word) in self.spare[..words].iter_mut().zip(texel) {
                        plane[..self.area.height() * PITCH].fill(word);
                    }
                } else {
                    for (row, start) in image.rows(*level, self.area, *layer).zip((0..).step_by(PITCH)) {
                        planes::copy_in(row, format.stride(), self.spare, start);
                    }
                }
            }
        }
        self.contents = Contents::Planes;
        (self.mark, self.is_changed) = (self.mark.without(changed), self.is_changed || changed != [0; 4]);
        Ok(self.lent.as_mut().map_or(self.spare, |lent| lent.planes))
    }

    /// Does a clear that overlaps the tile.
    pub fn fill(&mut self, fill: &Fill) -> Result<()> {
        let area = fill.area.intersection(self.area);
        let under = match self.contents {
            Contents::Uniform(texel) => Some(texel),
            _ => self.mark.bits_in(fill.kept),
        };
        if let Some(texel) = under.filter(|_| area == self.area) {
            let texel = fill.over(texel);
            (self.contents, self.mark, self.is_changed) = (Contents::Uniform(texel), Mark::of(texel), true);
            return Ok(());
        }
        let (words, samples) = (self.surface.format.texel().words(), self.surface.image.samples() as usize);
        let changed = fill.kept.map(|kept| !kept);
        let area = area.moved(-self.area.left, -self.area.bottom);
        let meaningful = self.surface.format.bits_of(0xf, u8::MAX);
        let planes = self.planes(changed)?[..words * samples].iter_mut().zip((0..words).cycle());
        for (Plane(plane), word) in planes.filter(|&(_, word)| meaningful[word] & !fill.kept[word] != 0) {
            let (kept, new) = (fill.kept[word], fill.texel[word]);
            for row in plane.chunks_exact_mut(PITCH).skip(area.bottom as usize).take(area.height()) {
                let row = &mut row[area.left as usize..][..area.width()];
                if kept == 0 { row.fill(new) } else { row.iter_mut().for_each(|stored| *stored = *stored & kept | new) }
            }
        }
        Ok(())
    }
}

impl Drop for Attachment<'_> {
    fn drop(&mut self) {
        let (Surface { image, level, layer, format }, tile) = (self.surface, cell(self.area));
        let uniform = if let Contents::Uniform(texel) = self.contents { Some(texel) } else { None };
        if let Some(lent) = &self.lent {
            *lock(lent.uniform) = uniform;
            return;
        }
        if !self.is_changed || (uniform.is_some() && self.mark == image.mark(*level, tile)) {
            return;
        }
        let stride = format.stride();
        for (row, start) in image.rows_mut(*level, self.area, *layer).zip((0..).step_by(PITCH)) {
            match uniform {
                Some(texel) => planes::fill(row, stride, texel),
                None => planes::copy_out(row, stride, self.spare, start),
            }
        }
        image.set_mark(*level, tile, self.mark);
    }
}

/// The column and the row of the tile with these pixels.
fn cell(area: Bounds) -> [u32; 2] {
    [area.left, area.bottom].map(|pixel| pixel as u32 >> TILE_BITS)
}
