//! Division by a constant as a multiplication and a multiply-add, with the bits of the correctly rounded quotient.
//!
//! With `high + low` close to `1 / c`, the quotient is `fma(x, high, x * low)`. The method is that of Brisebarre, Muller
//! and Raina, "Accelerating correctly rounded floating-point division when the divisor is known in advance" (IEEE
//! Transactions on Computers 53, 2004). It fails for a few divisors, so [`Reciprocal::of`] proves it for each:
//!
//! 1. `high` is within 2⁻²³ of `1 / c`, relatively, and `low` is within 1.5 units in its last place of the rest. With
//!    the rounding of `x * low`, the sum is within 2⁻⁴⁴ of the quotient before it is rounded.
//! 2. So it rounds as the quotient does, unless a midpoint between two floats is that close to the quotient.
//! 3. Scale `x` and `c` to integers X and C of 24 bits. A midpoint is M / 2ᵏ, for an odd M of 25 bits and a k of 24 or
//!    25. Its relative distance from X / C is |MC - 2ᵏX| / MC, which is over 2⁻⁴⁹ |MC - 2ᵏX|.
//! 4. So only an X with |MC - 2ᵏX| < 32 can fail. Those are few, and each is tried.
//!
//! Both factors have the sign of `c`, so zeros, infinities and NaNs come out right. That leaves an `x` so small that
//! `x * low` flushes to zero. The division stays unless there is no such `x`, or no user can see the error.

use cranelift_entity::{EntitySet, SecondaryMap};

use super::Rewrite;
use crate::Op::{self, *};
use crate::passes::analysis::floats::{LEAST_EXPONENT, Ranges, exponent};
use crate::{Expr, Function, Stmt, Value};

/// The bound of step 4.
const NEAR: i64 = 32;
/// Within this exponent of a divisor, both factors are normal.
const GREATEST_EXPONENT: i32 = 60;
/// A term this much smaller than another does not change it.
const NEGLIGIBLE: f32 = 1.0 / (1 << 26) as f32;
/// A float below this has a square of zero.
const VANISHING: f32 = 5e-20;

/// A rewrite for each division that allows one.
pub(super) fn rewrites(function: &Function, ranges: &Ranges) -> Vec<(Value, Rewrite)> {
    let (mut rewrites, mut tolerances) = (Vec::new(), None);
    function.body.walk(&mut |stmt| {
        if let Stmt::Let(quotient) = *stmt
            && let Expr::Op(FDiv, of) = function[quotient].expr
            && let Some(divisor) = function.constant(of[1]).map(f32::from_bits)
            && let Some(reciprocal @ Reciprocal { high, low }) = Reciprocal::of(divisor)
        {
            let never_flushes = ranges[of[0]].grain + exponent(low) >= LEAST_EXPONENT;
            let mut is_unseen = || {
                let Tolerances { below, floored } = tolerances.get_or_insert_with(|| Tolerances::new(function, ranges));
                let doubtful = 2.0 * f32::MIN_POSITIVE * (high / low);
                doubtful <= below[quotient] && (!floored.contains(quotient) || reciprocal.flushes_like(divisor))
            };
            if never_flushes || is_unseen() {
                rewrites.push((quotient, Rewrite::Products { x: of[0], high, low }));
            }
        }
    });
    rewrites
}

#[derive(Clone, Copy, Debug)]
struct Reciprocal {
    high: f32,
    low: f32,
}

fn apply(op: Op, operands: [f32; 3]) -> f32 {
    f32::from_bits(op.evaluate(operands.map(f32::to_bits)))
}

impl Reciprocal {
    /// One that gives every quotient by `divisor`, if there is one.
    fn of(divisor: f32) -> Option<Self> {
        let significand = i64::from(divisor.to_bits() & 0x7f_ffff | 1 << 23);
        if exponent(divisor).abs() > GREATEST_EXPONENT || significand == 1 << 23 {
            return None;
        }
        // A product of two floats is exact in a double.
        let shortfall = |high: f32| 1.0 - f64::from(high) * f64::from(divisor);
        let nearest = divisor.recip();
        let high = if shortfall(nearest) > 0.0 { nearest } else { f32::from_bits(nearest.to_bits() - 1) };
        let low = (shortfall(high) / f64::from(divisor)) as f32;
        let dividends = near_midpoints(significand);
        let mut candidates = [low, low.next_up(), low.next_down()].into_iter().map(|low| Reciprocal { high, low });
        candidates.find(|candidate| dividends.iter().all(|&x| candidate.times(x) == x / divisor))
    }

    fn times(self, x: f32) -> f32 {
        apply(Fma, [x, self.high, apply(FMul, [x, self.low, 0.0])])
    }

    /// Whether `x * high` flushes to zero just where the quotient does. That is at the same place in any binade.
    fn flushes_like(self, divisor: f32) -> bool {
        let (divisor, high) = (divisor.abs(), self.high.abs());
        divisor < 1.0 || divisor * high >= 1.0 && divisor.next_down() * high < 1.0
    }
}

/// Each X of 24 bits whose quotient by the integer `c` is near a midpoint.
fn near_midpoints(c: i64) -> Vec<f32> {
    let twos = c.trailing_zeros();
    // Each step of Newton's method doubles the bits of an inverse modulo a power of two.
    let odd = c >> twos;
    let inverse = (0..4).fold(odd, |inverse, _| inverse.wrapping_mul(2_i64.wrapping_sub(odd.wrapping_mul(inverse))));
    let mut dividends = Vec::new();
    for k in [24, 25] {
        let modulus = 1_i64 << (k - twos);
        // MC - 2ᵏX has as many twos as C, since M is odd.
        for distance in (1 - NEAR..NEAR).filter(|distance| distance.trailing_zeros() == twos) {
            let least = (distance >> twos).wrapping_mul(inverse).rem_euclid(modulus);
            let midpoints = (least..1 << 25).step_by(modulus as usize).filter(|&midpoint| midpoint > 1 << 24);
            dividends.extend(midpoints.map(|midpoint| ((midpoint * c - distance) >> k) as f32));
        }
    }
    dividends
}

/// What the users of each float overlook.
struct Tolerances {
    /// They get the same results from any two values below this magnitude, but for the next field.
    below: SecondaryMap<Value, f32>,
    /// One of them rounds it down, and so tells a negative value from zero.
    floored: EntitySet<Value>,
}

impl Tolerances {
    fn new(function: &Function, ranges: &Ranges) -> Self {
        let mut this = Tolerances { below: SecondaryMap::with_default(f32::INFINITY), floored: EntitySet::new() };
        let mut values = Vec::new();
        function.body.walk_blocks(&mut |block| {
            block.jump.iter().flat_map(|jump| &jump.args).for_each(|&arg| this.below[arg] = 0.0);
        });
        function.body.walk(&mut |stmt| match *stmt {
            Stmt::Let(value) => values.push(value),
            _ => stmt.for_each_operand(|operand| this.below[operand] = 0.0),
        });
        for value in values.into_iter().rev() {
            let (expr, mut position) = (function[value].expr, 0);
            expr.for_each_operand(|operand| {
                let tolerance = this.of_use(expr, position, value, ranges);
                this.below[operand] = this.below[operand].min(tolerance);
                position += 1;
            });
            if let Expr::Op(Floor, of) = expr {
                this.floored.insert(of[0]);
            }
        }
        this
    }

    /// The tolerance of `user`, which is `expr`, for its operand at `position`.
    fn of_use(&self, expr: Expr, position: usize, user: Value, ranges: &Ranges) -> f32 {
        let passed_on = if self.floored.contains(user) { 0.0 } else { self.below[user] };
        let Expr::Op(op, of) = expr else { return if let Expr::Select(..) = expr { passed_on } else { 0.0 } };
        let other = || ranges[of[1 - position]];
        // A small product may flush to zero, and its other factor may not be so large as to make up for that.
        let scaled =
            |tolerance: f32| if other().may_be_infinite() { 0.0 } else { 0.5 * tolerance / other().greatest() };
        match op {
            Floor | FloatToInt => 1.0,
            FNeg | FAbs | FMin | FMax | FMinNum | FMaxNum => passed_on,
            FAdd | FSub => NEGLIGIBLE * other().least(),
            FEq | FNe | FLt | FLe => other().least(),
            FMul if of[0] == of[1] => VANISHING,
            FMul if passed_on > 0.0 => scaled(passed_on),
            Fma if position < 2 && !ranges[of[2]].may_be_zero() => scaled(NEGLIGIBLE * ranges[of[2]].least()),
            _ => 0.0,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Divisors with all kinds of significand, and either sign.
    fn divisors(count: u32) -> impl Iterator<Item = f32> {
        let spread = (1..=count).map(|n| f32::from_bits(n.wrapping_mul(0x9e37_79b9) & 0x81ff_ffff | 0x3e00_0000));
        [3.0, 4.6, -41.0, 0.1, 6.283_185_5, 1.000_000_1, 1.999_999_9, 1e-12, 3e15].into_iter().chain(spread)
    }

    #[test]
    fn every_significand_is_divided_exactly() {
        for (divisor, reciprocal) in divisors(8).filter_map(|divisor| Some((divisor, Reciprocal::of(divisor)?))) {
            let mut dividends = (1.0_f32.to_bits()..2.0_f32.to_bits()).map(f32::from_bits);
            assert_eq!(dividends.find(|&x| reciprocal.times(x) != x / divisor), None, "by {divisor}");
        }
    }

    #[test]
    fn no_quotient_near_a_midpoint_is_missed() {
        for c in [0xc0_0001_i64, 0x93_3333, 0xff_ffff, 0x80_0001, 0xc9_0fda, 0xab_cde8, 0xf0_0010, 0xa4_0000] {
            let found = near_midpoints(c);
            for x in 1_i64 << 23..1 << 24 {
                let scaled = x << if x < c { 25 } else { 24 };
                let distance = ((scaled / c) | 1) * c - scaled;
                assert!(distance.abs() >= NEAR || found.contains(&(x as f32)), "{x} / {c}");
            }
        }
    }

    #[test]
    fn most_divisors_have_a_reciprocal_and_some_do_not() {
        let refused = divisors(2000).filter(|&divisor| Reciprocal::of(divisor).is_none()).count();
        assert!((1..100).contains(&refused), "{refused}");
        for divisor in [0.0, 1e-40, 1e-30, 2.0, 1e30, f32::INFINITY, f32::NAN] {
            assert!(Reciprocal::of(divisor).is_none(), "{divisor}");
        }
    }

    #[test]
    fn special_values_and_the_ends_of_the_range_are_divided_exactly() {
        for (divisor, reciprocal) in divisors(300).filter_map(|divisor| Some((divisor, Reciprocal::of(divisor)?))) {
            let least = 2.0 * f32::MIN_POSITIVE / reciprocal.low.abs().min(1.0);
            let overflowing = f32::MAX * divisor.abs().min(1.0);
            let special =
                [0.0, 1e-40, least, overflowing.next_down(), overflowing, overflowing.next_up(), f32::INFINITY];
            for x in special.into_iter().flat_map(|x| [x, -x]) {
                assert_eq!(reciprocal.times(x).to_bits(), apply(FDiv, [x, divisor, 0.0]).to_bits(), "{x} / {divisor}");
            }
            assert!(reciprocal.times(f32::NAN).is_nan());
        }
    }
}
