//! Making each level from the one before.

use std::array::from_fn;
use std::ops::{Range, RangeInclusive};

use lanepipe_runtime::{Result, ThreadPool};

use super::codec::mix;
use super::format::Format;
use super::storage::Image;

/// Making this many texels takes a few times as long as waking a thread.
const TEXELS_PER_TASK: u32 = 1 << 14;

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

/// Fills each of `levels` but the first, now.
pub fn generate_mipmaps(image: &Image, levels: RangeInclusive<u32>) {
    for level in levels.skip(1) {
        let shrinker = Shrinker::new(image, level);
        shrinker.fill(0..shrinker.rows());
    }
}

/// The same, on all threads.
pub(crate) fn generate_mipmaps_on(pool: &ThreadPool, image: &Image, levels: RangeInclusive<u32>) -> Result<()> {
    for level in levels.skip(1) {
        let shrinker = Shrinker::new(image, level);
        let (rows, each) = (shrinker.rows(), TEXELS_PER_TASK.div_ceil(image.shape().size(level)[0]) as usize);
        pool.for_each(rows.div_ceil(each), |task| {
            shrinker.fill(task * each..rows.min((task + 1) * each));
            Ok(())
        })?;
    }
    Ok(())
}

/// Samples the level before at the centre of each texel of `level` with a linear filter, as drivers do.
struct Shrinker<'a> {
    image: &'a Image,
    level: u32,
    /// For each column, row and layer.
    pairs: [Vec<Pair>; 3],
}

impl<'a> Shrinker<'a> {
    fn new(image: &'a Image, level: u32) -> Self {
        image.will_change(image.whole(level));
        let (larger, smaller) = (image.shape().size(level - 1), image.shape().size(level));
        Shrinker { image, level, pairs: from_fn(|axis| pairs(larger[axis], smaller[axis])) }
    }

    /// Those of all layers.
    fn rows(&self) -> usize {
        self.pairs[1].len() * self.pairs[2].len()
    }

    fn fill(&self, rows: Range<usize>) {
        // The common formats each get a copy of the loop, with their codec folded into it.
        rows.for_each(|row| match self.image.format() {
            Format::Rgba8 => self.fill_row(row, Format::Rgba8),
            Format::Rgb8 => self.fill_row(row, Format::Rgb8),
            Format::Rgba32F => self.fill_row(row, Format::Rgba32F),
            format => self.fill_row(row, format),
        });
    }

    #[inline(always)]
    fn fill_row(&self, number: usize, format: Format) {
        let Shrinker { image, level, pairs: [columns, rows, layers] } = self;
        let ([y, z], stride) = ([number % rows.len(), number / rows.len()], format.stride());
        let (row, layer, width) = (rows[y], layers[z], image.shape().size(level - 1)[0]);
        let sources = layer.at.map(|z| row.at.map(|y| image.row(level - 1, [0, y, z], width)));
        let made = image.row_mut(*level, [0, y as u32, z as u32], columns.len() as u32);
        for (to, &column) in made.chunks_exact_mut(stride).zip(columns) {
            let mut color = square(format, sources[0], column, row);
            if layer.weight != 0.0 {
                color = mix(color, square(format, sources[1], column, row), layer.weight);
            }
            format.encode(color, to);
        }
    }
}

/// The blend of two rows at a column. A texel without a share is not read, for it may be infinite.
#[inline(always)]
fn square(format: Format, [lower, upper]: [&[u8]; 2], column: Pair, row: Pair) -> [f32; 4] {
    let first = between(format, lower, column);
    if row.weight == 0.0 { first } else { mix(first, between(format, upper, column), row.weight) }
}

#[inline(always)]
fn between(format: Format, row: &[u8], Pair { at, weight }: Pair) -> [f32; 4] {
    let first = format.decode(&row[at[0] as usize * format.stride()..]);
    if weight == 0.0 { first } else { mix(first, format.decode(&row[at[1] as usize * format.stride()..]), weight) }
}
