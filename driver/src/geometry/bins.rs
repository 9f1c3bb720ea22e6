//! Sorting triangles by the tiles that they may touch.

use std::ops::Range;

use super::mesh::Triangle;
use crate::planes::TILE_BITS;
use crate::window::Bounds;

/// Bins grow beyond one tile rather than hold more entries than this, which bounds memory on any target.
const MAX_ENTRIES: usize = 1 << 18;

/// For each bin, the positions of its triangles, in ascending order.
#[derive(Default)]
pub(crate) struct Bins {
    /// The bins that exist, if any.
    grid: Option<Bounds>,
    /// A bin is `1 << bits` pixels on a side.
    bits: u32,
    /// Bin `n` is `entries[starts[n]..starts[n + 1]]`.
    starts: Vec<u32>,
    entries: Vec<u32>,
    /// Consecutive triangles that touch the same tiles, and those tiles. A mesh has many of them in a row.
    streaks: Vec<(Range<u32>, Bounds)>,
}

impl Bins {
    /// Replaces the contents, by a counting sort. Gives the box around the triangles' tiles, in tiles.
    pub fn fill(&mut self, triangles: &[Triangle]) -> Option<Bounds> {
        self.grid = None;
        self.streaks.clear();
        let (mut start, mut tiles) = (0, triangles.first()?.bounds.cells(TILE_BITS));
        for (position, triangle) in (0..).zip(triangles) {
            if triangle.bounds.cells(TILE_BITS) != tiles {
                self.streaks.push((start..position, tiles));
                (start, tiles) = (position, triangle.bounds.cells(TILE_BITS));
            }
        }
        self.streaks.push((start..triangles.len() as u32, tiles));

        let streaks = || self.streaks.iter().map(|(streak, tiles)| (streak.clone(), *tiles));
        let all_tiles = streaks().fold(tiles, |all, (_, tiles)| all.union(tiles));
        let entries = |bits| streaks().map(|(streak, tiles)| streak.len() * tiles.cells(bits).area()).sum::<usize>();
        let mut bits = 0;
        while entries(bits) > MAX_ENTRIES.max(triangles.len()) {
            bits += 1;
        }
        let grid = all_tiles.cells(bits);
        (self.grid, self.bits) = (Some(grid), TILE_BITS + bits);

        self.starts.clear();
        self.starts.resize(grid.area() + 1, 0);
        for (streak, tiles) in streaks() {
            for_each_bin(grid, tiles.cells(bits), |bin| self.starts[bin] += streak.len() as u32);
        }
        let mut total = 0;
        for start in &mut self.starts {
            total += *start;
            *start = total;
        }
        self.entries.resize(total as usize, 0);
        for (streak, tiles) in streaks().rev() {
            for_each_bin(grid, tiles.cells(bits), |bin| {
                self.starts[bin] -= streak.len() as u32;
                let entries = self.entries[self.starts[bin] as usize..].iter_mut();
                entries.zip(streak.clone()).for_each(|(entry, position)| *entry = position);
            });
        }
        Some(all_tiles)
    }

    /// The triangles that may touch the tile with these pixels.
    pub fn get(&self, tile: Bounds) -> &[u32] {
        let cell = tile.cells(self.bits);
        let Some(grid) = self.grid.filter(|grid| !grid.intersection(cell).is_empty()) else { return &[] };
        let bin = index(grid, cell.left, cell.bottom);
        &self.entries[self.starts[bin] as usize..self.starts[bin + 1] as usize]
    }
}

fn index(grid: Bounds, x: i32, y: i32) -> usize {
    (y - grid.bottom) as usize * grid.width() + (x - grid.left) as usize
}

#[inline]
fn for_each_bin(grid: Bounds, cells: Bounds, mut visit: impl FnMut(usize)) {
    if (cells.left, cells.bottom) == (cells.right, cells.top) {
        return visit(index(grid, cells.left, cells.bottom));
    }
    for y in cells.bottom..cells.top + 1 {
        (index(grid, cells.left, y)..index(grid, cells.right, y) + 1).for_each(&mut visit);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn huge_triangles_share_coarse_bins_and_keep_their_order() {
        let bounds = Bounds { left: 0, bottom: 0, right: 16383, top: 16383 };
        let triangle = Triangle {
            corners: [0; 3],
            weights: 0,
            vertices: [0; 3],
            primitive_id: 0,
            front_facing: true,
            is_filled: true,
            bounds,
        };
        let mut bins = Bins::default();
        bins.fill(&[triangle; 1000]);
        assert!(bins.entries.len() <= MAX_ENTRIES);
        let last_tile = Bounds { left: 16320, bottom: 16320, ..bounds };
        assert!(bins.get(last_tile).iter().copied().eq(0..1000));
    }
}
