//! Copying texels from one image to another as they are.

use lanepipe_runtime::Result;

use super::shape::Region;
use super::storage::Image;
use crate::planes::TILE_BITS;
use crate::window::{Bounds, Rect};

impl Image {
    /// Copies into a region from one of the same size, in a format of the same stride.
    pub fn copy(&self, destination: Region, from: &Image, source: Region) -> Result<()> {
        assert!(from.contains(source) && source.size == destination.size);
        assert_eq!(from.format().stride(), self.format().stride());
        from.catch_up();
        let has_marks = |image: &Image, region| !image.0.marks.is_empty() && region == image.whole(0);
        if has_marks(self, destination) && has_marks(from, source) {
            self.copy_tiles(from);
            return Ok(());
        }
        let [x, y, z] = source.origin;
        self.write(destination, |row, layer, to| {
            from.read_row(from.format(), source.level, [x, y + row, z + layer], None, to)
        })
    }

    /// Copies all of level 0, but for the tiles that are known to hold the same already.
    fn copy_tiles(&self, from: &Image) {
        self.forget_copies();
        let [width, height, _] = self.shape().size(0);
        let all = Bounds::from(Rect::of_size([width, height]));
        let tiles = all.cells(TILE_BITS);
        for row in 0..=tiles.top {
            let differs = |&column: &i32| {
                let tile = [column as u32, row as u32];
                let (new, old) = (from.mark(0, tile), self.mark(0, tile));
                self.set_mark(0, tile, new);
                new.texel().is_none() || new != old
            };
            let changed = (0..=tiles.right).filter(differs).map(|column| Bounds::of_cell(column, row, TILE_BITS));
            let Some(area) = changed.reduce(Bounds::union).map(|area| area.intersection(all)) else { continue };
            for (to, span) in self.rows_mut(0, area, 0).zip(from.spans(0, area, 0)) {
                from.0.memory.copy_to(span.start, to);
            }
        }
    }
}
