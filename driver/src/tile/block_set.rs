//! Sets of the [blocks](lanepipe_builtins::texture::probe) of one tile.

use bytemuck::cast;
use lanepipe_builtins::texture::probe::{self, BLOCK_BITS, BLOCKS};
use wide::i16x16;

use crate::planes::TILE_BITS;
use crate::window::Bounds;

const SIDE: usize = 1 << (TILE_BITS - BLOCK_BITS);

const _: () = assert!(TILE_BITS == probe::TILE_BITS && SIDE == u16::BITS as usize);

/// For each row, a bit for each column.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct BlockSet([u16; SIDE]);

impl BlockSet {
    pub const ALL: Self = BlockSet([u16::MAX; SIDE]);

    /// Those whose words are one.
    pub fn noted(words: &[u32; BLOCKS]) -> Self {
        let rows = words.as_chunks::<SIDE>().0;
        BlockSet(std::array::from_fn(|row| {
            (0..SIDE).fold(0, |bits, column| bits | (rows[row][column] as u16) << column)
        }))
    }

    pub fn len(self) -> usize {
        cast::<_, [u64; SIDE / 4]>(self.0).iter().map(|rows| rows.count_ones() as usize).sum()
    }

    pub fn with(self, other: Self) -> Self {
        BlockSet(std::array::from_fn(|row| self.0[row] | other.0[row]))
    }

    pub fn without(self, other: Self) -> Self {
        BlockSet(std::array::from_fn(|row| self.0[row] & !other.0[row]))
    }

    /// A bit for each row in which some `pixels` of the tile touch a block, and a bit for each column that they touch.
    #[inline(always)]
    fn rows_and_columns(&self, pixels: Bounds) -> [u32; 2] {
        let Bounds { left, bottom, right, top } = pixels.cells(BLOCK_BITS);
        let between = |first: i32, last: i32| (u32::MAX << first) & !(!1 << last);
        let columns = between(left, right);
        let are_empty = (cast::<_, i16x16>(self.0) & i16x16::splat(columns as i16)).simd_eq(i16x16::ZERO);
        [!are_empty.to_bitmask() & between(bottom, top), columns]
    }

    /// Whether some `pixels` of the tile, which are not empty, touch any.
    #[inline(always)]
    pub fn touch(&self, pixels: Bounds) -> bool {
        self.rows_and_columns(pixels)[0] != 0
    }

    /// Visits those of the `pixels` that are in its blocks, with the neighbours in a row joined.
    #[inline(always)]
    pub fn for_each_part(&self, pixels: Bounds, mut visit: impl FnMut(Bounds)) {
        let [mut rows, columns] = self.rows_and_columns(pixels);
        while rows != 0 {
            let row = rows.trailing_zeros() as i32;
            let mut left = u32::from(self.0[row as usize % SIDE]) & columns;
            while left != 0 {
                // Adding the lowest bit carries through the neighbours.
                let carried = left + (left & left.wrapping_neg());
                let [first, last] = [left.trailing_zeros(), carried.trailing_zeros() - 1].map(u32::cast_signed);
                let part = Bounds::of_cell(first, row, BLOCK_BITS).union(Bounds::of_cell(last, row, BLOCK_BITS));
                visit(part.intersection(pixels));
                left &= carried;
            }
            rows &= rows - 1;
        }
    }
}
