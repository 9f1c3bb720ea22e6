//! Conversions between floats and their narrower or unsigned encodings, for GLSL and for texel formats alike.

use lanepipe_ir::{F32, I32, Operand};

use super::{ROUNDER, polynomial};

const TWO_TO_THE_31: f32 = 2_147_483_648.0;

/// `((x + 0.055) / 1.055)^2.4 = P(x)` on [0.04045, 1], with the error weighted by the curve's slope: within 1/200 of
/// an 8-bit step. It is held to 1 at 1.
const FROM_SRGB: [f32; 7] =
    [0.000_874_468_53, 0.034_390_587, 0.499_473_63, 0.765_116_75, -0.525_591, 0.307_110_6, -0.081_375_02];

/// `1.055 x^(1/2.4) - 0.055 = P(x^(1/4))` for x in [0.0031308, 1], within 3.8e-5, held to 1 at 1.
const TO_SRGB: [f32; 5] = [-0.064_801_4, 0.197_816_55, 1.117_54, -0.329_026_16, 0.078_471_01];

/// `x`, truncated to an unsigned integer. A negative one wraps, as it does through `int`.
pub fn float_to_uint(x: F32<'_>) -> I32<'_> {
    x.ge(TWO_TO_THE_31).select((x - TWO_TO_THE_31).to_i32() ^ i32::MIN, x.to_i32())
}

/// `x`, clamped to [0, 1], scaled by `largest` and rounded. NaN gives zero.
pub fn float_to_unorm<'b>(x: F32<'b>, largest: impl Operand<'b, F32<'b>>) -> I32<'b> {
    x.clamp(0.0, 1.0).mul_add(largest, 0.5).to_i32()
}

/// The sRGB encoding of a linear value, which is first clamped to [0, 1].
pub fn linear_to_srgb(x: F32<'_>) -> F32<'_> {
    let x = x.clamp(0.0, 1.0);
    x.lt(0.003_130_8).select(x * 12.92, polynomial(x.sqrt().sqrt(), &TO_SRGB))
}

/// The linear value of an sRGB one in [0, 1].
pub fn srgb_to_linear(x: F32<'_>) -> F32<'_> {
    x.le(0.040_45).select(x * (1.0 / 12.92), polynomial(x, &FROM_SRGB).min(1.0))
}

/// `packHalf2x16`.
pub fn pack_half_2x16(pair: [F32<'_>; 2]) -> I32<'_> {
    join(pair.map(F32::to_half))
}

/// `unpackHalf2x16`.
pub fn unpack_half_2x16(word: I32<'_>) -> [F32<'_>; 2] {
    [word, word.ushr(16)].map(I32::half_to_f32)
}

/// `packUnorm2x16`.
pub fn pack_unorm_2x16(pair: [F32<'_>; 2]) -> I32<'_> {
    join(pair.map(|x| float_to_unorm(x, 65_535.0)))
}

/// `unpackUnorm2x16`.
pub fn unpack_unorm_2x16(word: I32<'_>) -> [F32<'_>; 2] {
    [word & 0xffff, word.ushr(16)].map(|x| x.to_f32() / 65_535.0)
}

/// `packSnorm2x16`.
pub fn pack_snorm_2x16(pair: [F32<'_>; 2]) -> I32<'_> {
    join(pair.map(|x| x.clamp(-1.0, 1.0).mul_add(32_767.0, ROUNDER).to_bits() & 0xffff))
}

/// `unpackSnorm2x16`.
pub fn unpack_snorm_2x16(word: I32<'_>) -> [F32<'_>; 2] {
    [word << 16 >> 16, word >> 16].map(|x| (x.to_f32() / 32_767.0).max(-1.0))
}

/// `packUnorm4x8`.
pub fn pack_unorm_4x8(components: [F32<'_>; 4]) -> I32<'_> {
    join_bytes(components.map(|x| float_to_unorm(x, 255.0)))
}

/// `unpackUnorm4x8`.
pub fn unpack_unorm_4x8(word: I32<'_>) -> [F32<'_>; 4] {
    [0, 8, 16, 24].map(|shift| (word.ushr(shift) & 0xff).to_f32() / 255.0)
}

/// `packSnorm4x8`.
pub fn pack_snorm_4x8(components: [F32<'_>; 4]) -> I32<'_> {
    join_bytes(components.map(|x| x.clamp(-1.0, 1.0).mul_add(127.0, ROUNDER).to_bits() & 0xff))
}

/// `unpackSnorm4x8`.
pub fn unpack_snorm_4x8(word: I32<'_>) -> [F32<'_>; 4] {
    [24, 16, 8, 0].map(|shift| ((word << shift >> 24).to_f32() / 127.0).max(-1.0))
}

fn join_bytes([a, b, c, d]: [I32<'_>; 4]) -> I32<'_> {
    join([a | b << 8, c | d << 8])
}

fn join([low, high]: [I32<'_>; 2]) -> I32<'_> {
    low | high << 16
}
