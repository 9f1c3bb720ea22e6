//! Finding the tiles of a multisampled image, and the copy of them that shaders read.

use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;

use lanepipe_runtime::{Result, ThreadPool};

use super::samples::SampleTileMut;
use super::storage::Image;
use crate::planes::{PITCH, TILE_BITS, TILE_SIZE};

impl Image {
    /// The part of a row in each tile: that tile, the first word in its planes, and the bytes of the row.
    pub(super) fn sample_runs(
        &self,
        [left, y, layer]: [u32; 3],
        bytes: usize,
    ) -> impl Iterator<Item = (usize, usize, Range<usize>)> {
        let (left, stride) = (left as usize, self.format().stride());
        let right = left + bytes / stride;
        (left / TILE_SIZE..right.div_ceil(TILE_SIZE)).map(move |column| {
            let (from, to) = (left.max(column * TILE_SIZE), right.min((column + 1) * TILE_SIZE));
            let word = y as usize % TILE_SIZE * PITCH + from % TILE_SIZE;
            let tile = self.tile_index([column as u32, y >> TILE_BITS], layer);
            (tile, word, (from - left) * stride..(to - left) * stride)
        })
    }

    pub(crate) fn sample_tile(&self, tile: [u32; 2], layer: u32) -> SampleTileMut<'_> {
        self.0.sample_tiles.get_mut(self.tile_index(tile, layer))
    }

    /// Has the threads make the copy that shaders read of a multisampled image, ahead of [`texels`](Self::texels).
    pub(crate) fn copy_samples(&self, pool: &ThreadPool) -> Result<()> {
        if self.samples() == 1 || !self.0.is_copy_stale.load(Relaxed) {
            return Ok(());
        }
        let columns = (self.shape().size(0)[0] as usize).div_ceil(TILE_SIZE);
        pool.for_each(self.0.sample_tiles.len() / columns, |row| {
            (row * columns..(row + 1) * columns).for_each(|tile| self.copy_tile(tile));
            Ok(())
        })?;
        self.0.is_copy_stale.store(false, Relaxed);
        Ok(())
    }

    pub(super) fn copy_tile(&self, index: usize) {
        let ([width, height, _], side) = (self.shape().size(0), TILE_SIZE as u32);
        let ([columns, rows], at) = ([width, height].map(|size| size.div_ceil(side)), index as u32);
        let [left, bottom, layer] = [at % columns * side, at / columns % rows * side, at / columns / rows];
        let tile = self.0.sample_tiles.get(index);
        for sample in 0..self.samples() {
            for (y, start) in (bottom..height.min(bottom + side)).zip((0..).step_by(PITCH)) {
                let copy = self.row_mut(0, [left, y, layer * self.samples() + sample], side.min(width - left));
                tile.read(self.format(), self.samples(), Some(sample), start, copy);
            }
        }
    }
}
