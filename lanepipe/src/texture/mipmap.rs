//! Making each level from the one before.

use std::array::from_fn;

use lanepipe_builtins::format::TexelFormat;

use super::codec;
use super::storage::Storage;

/// The two texels of the larger level around the centre of one of the smaller, along one axis.
#[derive(Clone, Copy)]
struct Pair {
    at: [u32; 2],
    /// The second one's share. It is a half if the larger side is even.
    weight: f32,
}

fn pairs(larger: u32, smaller: u32) -> Vec<Pair> {
    let pair = |texel| {
        let position = (f64::from(texel) + 0.5) * f64::from(larger) / f64::from(smaller) - 0.5;
        let first = position as u32;
        Pair { at: [first, (first + 1).min(larger - 1)], weight: position.fract() as f32 }
    };
    (0..smaller).map(pair).collect()
}

impl Pair {
    #[inline(always)]
    fn blend(self, color: impl Fn(u32) -> [f32; 4]) -> [f32; 4] {
        let first = color(self.at[0]);
        if self.weight == 0.0 {
            return first;
        }
        let second = color(self.at[1]);
        from_fn(|channel| first[channel] * (1.0 - self.weight) + second[channel] * self.weight)
    }
}

/// Fills every level but the first.
pub fn generate(storage: &mut Storage) {
    for level in 1..storage.levels {
        // The common formats each get a copy of the loop, with their codec folded into it.
        match storage.format.texel() {
            TexelFormat::RGBA8 => shrink(storage, level, TexelFormat::RGBA8),
            TexelFormat::RGBA32F => shrink(storage, level, TexelFormat::RGBA32F),
            format => shrink(storage, level, format),
        }
    }
}

/// Samples the level before at the centre of each texel of `level` with a linear filter, as drivers do.
#[inline(always)]
fn shrink(storage: &mut Storage, level: u32, format: TexelFormat) {
    let (larger, smaller, words) = (storage.shape.size(level - 1), storage.shape.size(level), format.words());
    let [columns, rows, layers] = from_fn(|axis| pairs(larger[axis], smaller[axis]));
    let (source, row_pitch, layer_pitch) = (storage.index(level - 1, [0; 3]), storage.row_pitch(), storage.layer_pitch);
    for (z, layer) in (0..).zip(layers) {
        for (y, row) in (0..).zip(&rows) {
            for (index, column) in (storage.index(level, [0, y, z])..).zip(&columns) {
                let texel = |x: u32, y: u32, z: u32| {
                    let index = source + z as usize * layer_pitch + y as usize * row_pitch + x as usize;
                    codec::decode(format, &storage.words[index * words..][..words])
                };
                let color = layer.blend(|z| row.blend(|y| column.blend(|x| texel(x, y, z))));
                codec::encode(format, color, &mut storage.words[index * words..][..words]);
            }
        }
    }
}
