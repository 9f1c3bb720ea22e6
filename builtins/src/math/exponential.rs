//! Exponentials, logarithms, powers and the hyperbolic functions.

use std::f32::consts::{FRAC_1_SQRT_2, LN_2, LOG2_E};

use lanepipe_ir::F32;

use super::{ROUNDER, at_least, at_most, flip, polynomial, sign_bit};

/// `2^f = P(f)` on [0, 1], within a relative 9.3e-8, held to 1 and 2 at the ends.
const POWER_OF_TWO: [f32; 6] = [1.0, 0.693_151_7, 0.240_159_48, 0.055_818_12, 0.008_991_599, 0.001_879_088_6];

/// `log2 m = s P(s²)`, where `s = (m - 1) / (m + 1)`, for m in [√½, √2], within 3.1e-8. The division runs beside the
/// other units and saves five terms.
const BINARY_LOGARITHM: [f32; 3] = [2.885_391_2, 0.961_476_5, 0.598_838_2];

/// The largest constant exponent that is multiplied out. Beyond it `pow` is no slower.
const LARGEST_EXPANDED_EXPONENT: f32 = 256.0;

/// Two to the power of `x`. It is exact for integers.
pub fn exp2(x: F32<'_>) -> F32<'_> {
    // At these two ends the exponent field below is that of zero and that of infinity.
    exp2_in_range(at_most(at_least(x, -127.0), 128.0))
}

fn exp2_in_range(x: F32<'_>) -> F32<'_> {
    let whole = x.floor();
    let scale = ((whole + (ROUNDER + 127.0)).to_bits() << 23).bits_to_f32();
    polynomial(x - whole, &POWER_OF_TWO) * scale
}

/// e to the power of `x`.
pub fn exp(x: F32<'_>) -> F32<'_> {
    exp2(x * LOG2_E)
}

/// The binary logarithm of a positive, finite `x`. Zero gives -127, infinity 128, and anything else nonsense.
pub(crate) fn log2_of_positive(x: F32<'_>) -> F32<'_> {
    let lowest = FRAC_1_SQRT_2.to_bits().cast_signed();
    let above = x.to_bits() - lowest;
    let mantissa = ((above & 0x7f_ffff) + lowest).bits_to_f32();
    let s = (mantissa - 1.0) / (mantissa + 1.0);
    s.mul_add(polynomial(s * s, &BINARY_LOGARITHM), (above >> 23).to_f32())
}

/// The binary logarithm: exact for powers of two, minus infinity at zero, and NaN below.
pub fn log2(x: F32<'_>) -> F32<'_> {
    let not_positive = x.eq(0.0).select(x.builder().f32(f32::NEG_INFINITY), f32::NAN);
    x.gt(0.0).select(x.eq(f32::INFINITY).select(x, log2_of_positive(x)), not_positive)
}

/// The natural logarithm.
pub fn log(x: F32<'_>) -> F32<'_> {
    log2(x) * LN_2
}

/// `x` to the power of `y`. As on llvmpipe, a base of zero gives zero and a negative one NaN, whatever the exponent.
pub fn pow<'b>(x: F32<'b>, y: F32<'b>) -> F32<'b> {
    nan_if_negative(x, x.ne(0.0).select(exp2(log2_of_positive(x) * y), 0.0))
}

/// [`pow`], where the exponent is a constant expression. Whole numbers, halves and quarters need no logarithm.
/// As on llvmpipe, the exponents 0 to 4 also take a negative base.
pub fn pow_constant(x: F32<'_>, y: f32) -> F32<'_> {
    if y == 0.0 {
        return x.ne(0.0).to_f32();
    }
    if !(0.0..=LARGEST_EXPANDED_EXPONENT).contains(&y) || (4.0 * y).fract() != 0.0 {
        return pow(x, x.builder().f32(y));
    }
    let quarters = (4.0 * y) as u32;
    let whole = (quarters >= 4).then(|| whole_power(x, quarters / 4));
    let half = (quarters & 2 != 0).then(|| x.sqrt());
    let quarter = (quarters & 1 != 0).then(|| x.sqrt().sqrt());
    let power = [whole, half, quarter].into_iter().flatten().reduce(|a, b| a * b).expect("the exponent is not zero");
    if y > 4.0 && y.fract() == 0.0 { nan_if_negative(x, power) } else { power }
}

fn whole_power(x: F32<'_>, exponent: u32) -> F32<'_> {
    (0..exponent.ilog2()).rev().fold(x, |power, bit| {
        let square = power * power;
        if exponent >> bit & 1 == 0 { square } else { square * x }
    })
}

fn nan_if_negative<'b>(x: F32<'b>, result: F32<'b>) -> F32<'b> {
    x.ge(0.0).select(result, f32::NAN)
}

/// `1 / sqrt(x)`, in two correctly rounded steps, since the hardware's estimates differ between vendors.
pub fn inverse_sqrt(x: F32<'_>) -> F32<'_> {
    1.0 / x.sqrt()
}

/// An odd function of slope one at zero, from its `formula` for `|x|`. Near zero the formula cancels, and `x` is closer.
fn odd<'b>(x: F32<'b>, formula: impl FnOnce(F32<'b>) -> F32<'b>) -> F32<'b> {
    let magnitude = x.abs();
    magnitude.lt(1.0 / 128.0).select(x, flip(formula(magnitude), sign_bit(x)))
}

/// `e^x / 2` and `e^-x / 2`, for an `x` that is not negative. Halving first keeps the top of the range finite.
fn half_exponentials(x: F32<'_>) -> (F32<'_>, F32<'_>) {
    let rising = exp2_in_range(at_most(x.mul_add(LOG2_E, -1.0), 128.0));
    (rising, 0.25 / rising)
}

/// The hyperbolic sine.
pub fn sinh(x: F32<'_>) -> F32<'_> {
    odd(x, |x| {
        let (rising, falling) = half_exponentials(x);
        rising - falling
    })
}

/// The hyperbolic cosine.
pub fn cosh(x: F32<'_>) -> F32<'_> {
    let (rising, falling) = half_exponentials(x.abs());
    rising + falling
}

/// The hyperbolic tangent. It reaches ±1 and stays there, as shaders that use it for tone mapping need.
pub fn tanh(x: F32<'_>) -> F32<'_> {
    odd(x, |x| {
        let exponential = exp2_in_range(at_most(x * (2.0 * LOG2_E), 32.0));
        (exponential - 1.0) / (exponential + 1.0)
    })
}

/// `log(x + sqrt(radicand))`, for a radicand of `x² ± 1`, which may have overflowed.
fn log_with_root<'b>(x: F32<'b>, radicand: F32<'b>) -> F32<'b> {
    let large = x.gt(1e9);
    log(large.select(x, x + radicand.sqrt())) + large.select(x.builder().f32(LN_2), 0.0)
}

/// The inverse hyperbolic sine.
pub fn asinh(x: F32<'_>) -> F32<'_> {
    odd(x, |x| log_with_root(x, x.mul_add(x, 1.0)))
}

/// The inverse hyperbolic cosine, or NaN below 1.
pub fn acosh(x: F32<'_>) -> F32<'_> {
    nan_if_negative(x, log_with_root(x, (x - 1.0) * (x + 1.0)))
}

/// The inverse hyperbolic tangent, or NaN outside [-1, 1].
pub fn atanh(x: F32<'_>) -> F32<'_> {
    odd(x, |x| log2((1.0 + x) / (1.0 - x)) * (0.5 * LN_2))
}
