//! Noting which texels a kernel reads, so that only those of an image need be drawn.
//!
//! The notes are a word for each block of each tile, and then a word for each tile. Both run row by row.

use lanepipe_ir::{Expr, I32, Layout, Module, Place, Stmt, passes};

use crate::extended::ExtendedUnit;
use crate::state::SamplerState;

/// A texture is noted in square tiles of `1 << TILE_BITS` texels on a side.
pub const TILE_BITS: u32 = 6;
/// Each is cut into square blocks of `1 << BLOCK_BITS`.
pub const BLOCK_BITS: u32 = 2;
/// The blocks of a tile.
pub const BLOCKS: usize = 1 << (2 * (TILE_BITS - BLOCK_BITS));

/// The words of the notes of so many tiles.
pub fn words(tiles: usize) -> usize {
    tiles * (BLOCKS + 1)
}

/// The words of each tile's blocks, and the word of each tile.
pub fn split(notes: &mut [u32]) -> (&mut [[u32; BLOCKS]], &mut [u32]) {
    let (blocks, tiles) = notes.split_at_mut(notes.len() / (BLOCKS + 1) * BLOCKS);
    (blocks.as_chunks_mut().0, tiles)
}

/// Sets the words for the block and the tile with this texel to one, in a texture of this size.
pub(super) fn note<'b>(unit: Place<'b, ExtendedUnit>, texel: [I32<'b>; 2], size: [I32<'b>; 2]) {
    let [tile_bits, block_bits] = [TILE_BITS, BLOCK_BITS].map(u32::cast_signed);
    let [x, y] = [0, 1].map(|axis| texel[axis].umin(size[axis] - 1));
    let [columns, rows] = size.map(|side| ((side - 1) >> tile_bits) + 1);
    let tile = (y >> tile_bits) * columns + (x >> tile_bits);
    let [column, row] = [x, y].map(|at| (at & ((1 << tile_bits) - 1)) >> block_bits);
    let block = tile * BLOCKS as i32 + (row << (tile_bits - block_bits)) + column;
    for word in [block, columns * rows * BLOCKS as i32 + tile] {
        unit.at(ExtendedUnit::wanted()).follow().offset(word).write(word.builder().i32(1));
    }
}

/// Whether a module reads any texture, apart from where the result goes unused.
pub fn reads_texels(mut module: Module) -> bool {
    passes::expose_values(&mut module, 0);
    let (sampler, mut reads) = (SamplerState::shape(&mut module.layouts), false);
    let pointers = [SamplerState::texels().position(), SamplerState::footprints().position()];
    for function in module.functions.values() {
        function.body.walk(&mut |stmt| {
            if let Stmt::Let(value) = *stmt
                && let Expr::Field { shape, field, .. } = function[value].expr
            {
                reads |= shape == sampler && pointers.contains(&field);
            }
        });
    }
    reads
}
