//! A second copy of an image in which one load gives a channel of four neighbours, for bilinear filtering.

use std::array::from_fn;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use lanepipe_ir::Expr;

use super::format::{Encoding, Format};
use super::layout::Layout;
use super::shape::Shape;
use crate::memory::zeroed;

/// Footprints take four times the texels' memory. Past this many texels, the cache misses cost more than they save.
const MOST_TEXELS: u64 = 1 << 20;
/// The bytes of all the footprints of a process. Images that come later go without.
const BUDGET: usize = 256 << 20;
/// Footprints repay their building once each texel has been sampled this often.
const SAMPLES_PER_TEXEL: u64 = 2;
/// Fewer samples than this do not repay compiling another kernel.
const FEWEST_SAMPLES: u64 = 1 << 20;

static TAKEN: AtomicUsize = AtomicUsize::new(0);

/// Laid out as [`SamplerState::footprints`](lanepipe_builtins::state::SamplerState) says.
#[derive(Debug)]
pub(crate) struct Footprints {
    pub words: Vec<u32>,
    pub words_per_texel: u16,
}

impl Footprints {
    /// Whether an image that has been sampled so often since it last changed is better off with them.
    pub fn repay(shape: Shape, format: Format, samples: u64) -> bool {
        let texels: u64 = shape.size(0).iter().map(|&side| u64::from(side)).product();
        (format.encoding(), format.channel_bits()[0]) == (Encoding::Unorm, 8)
            && !matches!(shape, Shape::Cube(_) | Shape::Buffer(_))
            && texels <= MOST_TEXELS
            && samples >= FEWEST_SAMPLES.max(SAMPLES_PER_TEXEL * texels)
    }

    /// Those of `texels`, if there is room.
    pub fn new(shape: Shape, format: Format, levels: u32, layout: &Layout, texels: &[u8]) -> Option<Self> {
        let stride = format.stride();
        let words = zeroed::<u32>(layout.count as usize * stride + Expr::NEAR).ok()?;
        let bytes = size_of_val(&words[..]);
        TAKEN.fetch_update(Relaxed, Relaxed, |taken| Some(taken + bytes).filter(|&sum| sum <= BUDGET)).ok()?;
        let mut footprints = Footprints { words, words_per_texel: stride as u16 };
        let fill = [Self::fill::<1>, Self::fill::<2>, Self::fill::<4>][stride / 2];
        for level in 0..levels {
            let [width, height, layers] = shape.size(level);
            for (y, layer) in (0..layers).flat_map(|layer| (0..height).map(move |y| (y, layer))) {
                let rows = [y, (y + 1) % height].map(|y| layout.index(level, [0, y, layer]));
                fill(&mut footprints, texels, rows, width as usize);
            }
        }
        Some(footprints)
    }

    /// Fills the first of two rows.
    fn fill<const CHANNELS: usize>(&mut self, texels: &[u8], rows: [usize; 2], width: usize) {
        let footprint = |corners: [[u8; CHANNELS]; 4]| -> [u32; CHANNELS] {
            from_fn(|channel| u32::from_le_bytes(corners.map(|texel| texel[channel])))
        };
        let [lower, upper] = rows.map(|start| &texels.as_chunks().0[start..][..width]);
        let (last, rest) = self.words.as_chunks_mut().0[rows[0]..][..width].split_last_mut().expect("no side is zero");
        for (to, (lower, upper)) in rest.iter_mut().zip(lower.windows(2).zip(upper.windows(2))) {
            *to = footprint([lower[0], lower[1], upper[0], upper[1]]);
        }
        *last = footprint([lower[width - 1], lower[0], upper[width - 1], upper[0]]);
    }
}

impl Drop for Footprints {
    fn drop(&mut self) {
        TAKEN.fetch_sub(size_of_val(&self.words[..]), Relaxed);
    }
}
