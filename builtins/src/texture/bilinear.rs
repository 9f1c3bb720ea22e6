//! Bilinear filtering of 8-bit channels in packed 16-bit arithmetic.
//!
//! A channel is filtered as two words, its left and its right column, each with the lower texel in the low half.
//! They come from four gathers of texels, or from one load of the first one's footprint, which also leaves only one
//! corner to wrap. Both ways give the same bits.

use std::array::from_fn;

use lanepipe_ir::{Bool, I32};

use super::axis::WEIGHT_BITS;
use super::unit::Unit;
use crate::control::is;
use crate::format::{Color, TexelFormat};

/// The four weights sum to `1 << TOTAL_BITS`, the most that fits a signed half.
const TOTAL_BITS: i32 = 14;

/// The low byte of each half.
const BYTES: i32 = 0x00ff_00ff;

/// Whether the unit's format can be filtered here.
pub fn suits(unit: Unit<'_>) -> Bool<'_> {
    is(unit.format.encoding, TexelFormat::UNORM) & is(unit.format.bits, 8)
}

/// Filters the texels at `corners`, which come row by row. `adjacent` promises that they are the first one's footprint.
pub fn filter<'b>(unit: Unit<'b>, corners: [I32<'b>; 4], [x, y]: [I32<'b>; 2], adjacent: bool) -> Color<'b> {
    // Multiplying by 0xffff puts y in the high half and -y in the low one, and by 0x10001 puts x in both.
    let rows = y * (0xffff << (TOTAL_BITS - WEIGHT_BITS)) + (1 << TOTAL_BITS);
    let right_weights = rows.mul_q15(x * (0x1_0001 << (15 - WEIGHT_BITS)));
    let left_weights = rows - right_weights;

    let texels = corners.map(|corner| unit.word(corner, 0));
    unit.format.complete(from_fn(|channel| {
        let [left, right] = match unit.footprint(corners[0], channel as i32).filter(|_| adjacent) {
            Some(footprint) => [footprint & BYTES, footprint.ushr(8) & BYTES],
            None => [0, 1].map(|side| column(texels[side], texels[side + 2], channel)),
        };
        let sum = left.dot16(left_weights) + right.dot16(right_weights);
        sum.to_f32() * (1.0 / (255 << TOTAL_BITS) as f32)
    }))
}

/// One channel of two texels. Each pair of channels shares the first step.
fn column<'b>(lower: I32<'b>, upper: I32<'b>, channel: usize) -> I32<'b> {
    let pair = if channel < 2 { lower & 0xffff | upper << 16 } else { lower.ushr(16) | upper & !0xffff };
    pair.ushr(8 * (channel as i32 % 2)) & BYTES
}
