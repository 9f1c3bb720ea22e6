//! The error of each approximated function against `f64`, with fusing and without.
//!
//! With `--nocapture` it prints the figures of docs/maths.md. `LANEPIPE_SAMPLES` sets the points for each row.

use std::f64::consts::PI;

use lanepipe_builtins::math;
use lanepipe_ir::F32;

use self::Measure::{Absolute, Ulps, UlpsPer};
use self::Range::{Even, Positive, Signed};
use crate::{calculator, scatter, value};

#[derive(Clone, Copy, Debug)]
enum Range {
    /// Evenly between two ends.
    Even(f64, f64),
    /// Evenly in the logarithm.
    Positive(f64, f64),
    /// The same, with either sign.
    Signed(f64, f64),
}

impl Range {
    fn at(self, fraction: f64) -> f32 {
        match self {
            Even(low, high) => (low + (high - low) * fraction) as f32,
            Positive(low, high) => (low.ln() + (high.ln() - low.ln()) * fraction).exp() as f32,
            Signed(low, high) => Positive(low, high).at((2.0 * fraction - 1.0).abs()).copysign(fraction as f32 - 0.5),
        }
    }
}

#[derive(Clone, Copy)]
enum Measure {
    Absolute,
    Ulps,
    /// ULPs, divided by what the specification allows for these operands.
    UlpsPer(fn(f64, f64) -> f64),
}

struct Row {
    name: &'static str,
    function: for<'b> fn(F32<'b>, F32<'b>) -> F32<'b>,
    model: fn(f64, f64) -> f64,
    ranges: [Range; 2],
    measure: Measure,
    bound: f64,
}

fn ulp(x: f64) -> f64 {
    (x.abs().max(f32::MIN_POSITIVE.into()).log2().floor() - 23.0).exp2()
}

impl Row {
    fn error(&self, fuse: bool, [x, y]: [f32; 2]) -> f64 {
        let b = calculator(fuse);
        let actual = f64::from(value((self.function)(b.f32(x), b.f32(y))));
        let expected = (self.model)(x.into(), y.into());
        assert!(actual.is_finite(), "{}({x}, {y}) is {actual}, not {expected}", self.name);
        let unit = match self.measure {
            Absolute => 1.0,
            Ulps => ulp(expected),
            UlpsPer(allowed) => ulp(expected) * allowed(x.into(), y.into()),
        };
        (actual - expected).abs() / unit
    }

    fn check(&self) {
        let samples = std::env::var("LANEPIPE_SAMPLES").map_or(2000, |count| count.parse().expect("a number"));
        let [fused, unfused] = [true, false].map(|fuse| {
            let fractions = (0..samples).map(scatter).chain([[1.0; 2], [0.5; 2]]);
            let points = fractions.map(|fractions| [0, 1].map(|axis| self.ranges[axis].at(fractions[axis])));
            let errors = points.map(|point| (self.error(fuse, point), point));
            errors.max_by(|a, b| a.0.total_cmp(&b.0)).expect("there are points")
        });
        println!("| {} | {:?} | {:.2e} | {:.2e} |", self.name, self.ranges[0], fused.0, unfused.0);
        for (error, point) in [fused, unfused] {
            assert!(error <= self.bound, "{} is off by {error:e} at {point:?}", self.name);
        }
    }
}

/// A test for each function: `name: operands => function, model; ranges => measure bound; ...`.
macro_rules! rows {
    ($($name:ident: |$x:ident, $y:tt| $function:expr, $model:expr => [$($ranges:expr, $measure:expr, $bound:expr;)*])*) => {$(
        #[test]
        fn $name() {
            for (ranges, measure, bound) in [$(($ranges, $measure, $bound)),*] {
                let (name, model) = (stringify!($name), |$x: f64, $y: f64| $model);
                Row { name, function: |$x, $y| $function, model, ranges, measure, bound }.check();
            }
        }
    )*};
}

const fn only(range: Range) -> [Range; 2] {
    [range; 2]
}

const ALL: Range = Signed(1e-37, 1e38);
const EXPONENTIAL: Measure = UlpsPer(|x, _| 3.0 + 2.0 * x.abs());
/// Less than `pow` may inherit from `exp2(y * log2(x))`, where the logarithm alone is worth at least `2.7 * y`.
const POWER: Measure = UlpsPer(|x, y| 3.0 + 2.0 * (y * x.log2()).abs() + y.abs());

rows! {
    sin: |x, _| math::sin(x), x.sin() => [
        only(Even(-PI, PI)), Absolute, 2e-7;
        only(Even(-1e4, 1e4)), Absolute, 2.5e-7;
        only(Signed(1e-30, 1.0)), Ulps, 2.5;
    ]
    cos: |x, _| math::cos(x), x.cos() => [
        only(Even(-PI, PI)), Absolute, 2.5e-7;
        only(Even(-1e4, 1e4)), Absolute, 3e-7;
    ]
    tan: |x, _| math::tan(x), x.tan() => [only(Even(-1.5, 1.5)), Ulps, 40.0;]
    asin: |x, _| math::asin(x), x.asin() => [only(Even(-1.0, 1.0)), Absolute, 4e-7;]
    acos: |x, _| math::acos(x), x.acos() => [only(Even(-1.0, 1.0)), Absolute, 6e-7;]
    atan: |x, _| math::atan(x), x.atan() => [only(ALL), Ulps, 70.0; only(Even(-8.0, 8.0)), Absolute, 6e-7;]
    atan2: |y, x| math::atan2(y, x), y.atan2(x) => [
        only(Even(-4.0, 4.0)), Absolute, 8e-7;
        only(ALL), Absolute, 8e-7;
    ]
    radians: |x, _| math::radians(x), x.to_radians() => [only(Signed(1e-30, 1e30)), Ulps, 1.0;]
    degrees: |x, _| math::degrees(x), x.to_degrees() => [only(Signed(1e-30, 1e30)), Ulps, 1.0;]

    exp2: |x, _| math::exp2(x), x.exp2() => [only(Even(-126.0, 127.99)), Ulps, 3.0; only(Signed(1e-10, 1.0)), Ulps, 3.0;]
    exp: |x, _| math::exp(x), x.exp() => [only(Even(-87.0, 88.7)), EXPONENTIAL, 1.0; only(Even(-1.0, 1.0)), EXPONENTIAL, 1.0;]
    log2: |x, _| math::log2(x), x.log2() => [
        only(Even(0.5, 2.0)), Absolute, 2e-7;
        only(Positive(2.0, 3e38)), Ulps, 2.0;
        only(Positive(1.2e-38, 0.5)), Ulps, 2.0;
    ]
    log: |x, _| math::log(x), x.ln() => [
        only(Even(0.5, 2.0)), Absolute, 2e-7;
        only(Positive(2.0, 3e38)), Ulps, 3.0;
        only(Positive(1.2e-38, 0.5)), Ulps, 3.0;
    ]
    pow: |x, y| math::pow(x, y), x.powf(y) => [
        [Positive(1e-4, 1e4), Even(-8.0, 8.0)], POWER, 1.0;
        [Even(0.75, 1.0), Even(0.0, 256.0)], POWER, 1.0;
    ]
    pow_constant: |x, y| math::pow_constant(x, value((y * 4.0).floor()) / 4.0), x.powf((y * 4.0).floor() / 4.0) => [
        [Positive(1e-4, 1e4), Even(-8.0, 8.0)], POWER, 1.0;
        [Even(0.75, 1.0), Even(0.0, 256.0)], POWER, 1.0;
    ]
    inverse_sqrt: |x, _| math::inverse_sqrt(x), x.sqrt().recip() => [only(Positive(1.2e-38, 3e38)), Ulps, 1.5;]

    sinh: |x, _| math::sinh(x), x.sinh() => [only(Even(-1.0, 1.0)), Absolute, 4e-7; only(Signed(1.0, 89.0)), EXPONENTIAL, 1.0;]
    cosh: |x, _| math::cosh(x), x.cosh() => [only(Signed(1e-3, 89.0)), EXPONENTIAL, 1.0;]
    tanh: |x, _| math::tanh(x), x.tanh() => [only(Even(-10.0, 10.0)), Absolute, 2e-7; only(ALL), Ulps, 400.0;]
    asinh: |x, _| math::asinh(x), x.asinh() => [only(Even(-1.0, 1.0)), Absolute, 3e-7; only(Signed(1.0, 1e38)), Ulps, 4.0;]
    acosh: |x, _| math::acosh(x), x.acosh() => [only(Even(1.0, 2.0)), Absolute, 3e-7; only(Positive(2.0, 1e38)), Ulps, 4.0;]
    atanh: |x, _| math::atanh(x), x.atanh() => [only(Even(-0.75, 0.75)), Absolute, 3e-7; only(Signed(0.75, 0.999_999_9)), Ulps, 4.0;]

    smoothstep: |x, edge| math::smoothstep(edge, edge + 2.0, x), hermite((x - edge) / 2.0) => [only(Even(-2.0, 2.0)), Absolute, 4e-7;]
    srgb_to_linear: |x, _| math::srgb_to_linear(x), crate::format::to_linear(x) => [only(Even(0.0, 1.0)), Absolute, 5e-5;]
    linear_to_srgb: |x, _| math::linear_to_srgb(x), crate::format::to_srgb(x) => [only(Even(0.0, 1.0)), Absolute, 4e-5;]
}

fn hermite(t: f64) -> f64 {
    let t = t.clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}

#[test]
fn sine_and_cosine_stay_within_one() {
    let near_peaks = (-2000..2000).map(|step| f32::from_bits((PI as f32 / 2.0).to_bits().wrapping_add_signed(step)));
    let anywhere = (0..4000).map(|index| Signed(1e-3, f32::MAX.into()).at(scatter(index)[0]));
    let coarse = (0..4000).map(|index| Signed(1e4, 1e9).at(scatter(index)[0]));
    for angle in near_peaks.chain(anywhere).chain(coarse).chain([f32::MAX, f32::MIN]) {
        for b in [true, false].map(calculator) {
            let results = [math::sin, math::cos].map(|function| value(function(b.f32(angle))));
            assert!(results.iter().all(|result| result.abs() <= 1.0), "{results:?} at {angle}");
        }
    }
}
