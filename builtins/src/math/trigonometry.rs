//! Angles, and the circular functions and their inverses.

use std::f32::consts::{FRAC_1_PI, FRAC_PI_2, PI};

use lanepipe_ir::{F32, I32};

use super::{ROUNDER, at_least, at_most, flip, polynomial, sign_bit};

/// `sin r = r + r³ P(r²)` on [0, π/2 + 0.002], within 3e-8. The fit is held to 1 at π/2, and the last bits were then
/// searched so that rounding reaches 1 there and never passes it, with fusing or without.
const SINE: [f32; 4] = [-0.166_666_8, 0.008_333_408, -0.000_198_262_34, 2.630_825_3e-6];

/// `cos r = P(r²)` on [0, π/2 + 0.002], within 5.4e-8.
const COSINE: [f32; 5] = [1.0, -0.499_999_3, 0.041_663_963, -0.001_385_570_9, 2.318_903_4e-5];

/// `atan q = q P(q²)` on [0, 1], within 2.7e-7, held to π/4 at 1.
const ARCTANGENT: [f32; 7] =
    [0.999_995_9, -0.333_166_18, 0.198_008_73, -0.132_063_67, 0.079_122_044, -0.033_161_86, 0.006_663_219];

/// `acos x = sqrt(1 - x) P(x)` on [0, 1], within 1.1e-7.
const ARCCOSINE: [f32; 7] =
    [FRAC_PI_2, -0.214_596_05, 0.088_884_18, -0.049_390_75, 0.028_129_883, -0.012_332_176, 0.002_723_599_8];

/// An angle as `kπ + rest`. The sine and cosine of one angle share all of this under value numbering.
struct Reduced<'b> {
    /// In [-π/2, π/2] but for rounding, which grows with the angle and takes over near 1e7.
    rest: F32<'b>,
    /// `rest²`, at most 4. Up to there both polynomials stay in [-1, 1].
    square: F32<'b>,
    /// The sign bit, if k is odd.
    sign: I32<'b>,
}

fn reduce(angle: F32<'_>) -> Reduced<'_> {
    // Parts that sum to π. Unless it is fused, a product with k is exact only if the part has few bits.
    let fused = angle.builder().module().fuse;
    let parts: &[f32] = if fused { &[PI, -8.742_278e-8] } else { &[3.140_625, 1.0 / 1024.0, -8.908_91e-6] };
    let rounded = angle.mul_add(FRAC_1_PI, ROUNDER);
    let k = rounded - ROUNDER;
    let rest = parts.iter().fold(angle, |rest, &part| k.mul_add(-part, rest));
    Reduced { rest, square: at_most(rest * rest, 4.0), sign: rounded.to_bits() << 31 }
}

/// The sine. It is in [-1, 1] for every finite angle.
pub fn sin(angle: F32<'_>) -> F32<'_> {
    let Reduced { rest, square, sign } = reduce(angle);
    // Clearing the exponent's top bit changes nothing below 2, and brings all else below 2: a clamp in one operation.
    let rest = flip((rest.to_bits() & !(1 << 30)).bits_to_f32(), sign);
    (rest * square).mul_add(polynomial(square, &SINE), rest)
}

/// The cosine. It is in [-1, 1] for every finite angle.
pub fn cos(angle: F32<'_>) -> F32<'_> {
    let Reduced { square, sign, .. } = reduce(angle);
    flip(polynomial(square, &COSINE), sign)
}

/// The tangent.
pub fn tan(angle: F32<'_>) -> F32<'_> {
    sin(angle) / cos(angle)
}

/// The arcsine, or NaN outside [-1, 1].
pub fn asin(x: F32<'_>) -> F32<'_> {
    flip(FRAC_PI_2 - acos_of_magnitude(x), sign_bit(x))
}

/// The arccosine, or NaN outside [-1, 1].
pub fn acos(x: F32<'_>) -> F32<'_> {
    let angle = acos_of_magnitude(x);
    x.lt(0.0).select(PI - angle, angle)
}

fn acos_of_magnitude(x: F32<'_>) -> F32<'_> {
    let x = x.abs();
    (1.0 - x).sqrt() * polynomial(x, &ARCCOSINE)
}

/// The arctangent.
pub fn atan(slope: F32<'_>) -> F32<'_> {
    flip(first_quadrant(slope.abs(), slope.builder().f32(1.0)), sign_bit(slope))
}

/// The angle of the point (x, y), in [-π, π]. That of the origin is zero.
pub fn atan2<'b>(y: F32<'b>, x: F32<'b>) -> F32<'b> {
    let angle = first_quadrant(y.abs(), at_least(x.abs(), f32::MIN_POSITIVE));
    flip(x.lt(0.0).select(PI - angle, angle), sign_bit(y))
}

fn first_quadrant<'b>(y: F32<'b>, x: F32<'b>) -> F32<'b> {
    // In this order, a NaN in either reaches the quotient.
    let slope = x.min(y) / y.max(x);
    let angle = slope * polynomial(slope * slope, &ARCTANGENT);
    y.gt(x).select(FRAC_PI_2 - angle, angle)
}

/// Degrees to radians.
pub fn radians(degrees: F32<'_>) -> F32<'_> {
    degrees * 1_f32.to_radians()
}

/// Radians to degrees.
pub fn degrees(radians: F32<'_>) -> F32<'_> {
    radians * 1_f32.to_degrees()
}
