//! What a float can be: its bounds, whether it can be a NaN or -0, and how close to zero it can come.
//!
//! All of it follows from operations alone and not from control flow, so it holds in inactive lanes too.

use cranelift_entity::SecondaryMap;

use crate::passes::ranges;
use crate::{Expr, Function, Op, Scalar, Stmt, Value};

const SIGN: u32 = 1 << 31;
/// The exponent of the smallest normal float. What is smaller flushes to zero.
pub const LEAST_EXPONENT: i32 = -126;
/// The bits of a float after its leading one.
const FRACTION_BITS: i32 = 23;
/// The grains of any float, and of zero.
const FINEST: i32 = LEAST_EXPONENT - FRACTION_BITS;
const COARSEST: i32 = 128;

/// What is known of a float, as arithmetic sees it: a denormal is a zero.
#[derive(Clone, Copy, Debug)]
pub struct Range {
    /// It is no less, unless it is a NaN.
    pub low: f32,
    /// It is no more, unless it is a NaN.
    pub high: f32,
    /// If it is finite, it is a multiple of two to this power.
    pub grain: i32,
    pub may_be_minus_zero: bool,
    pub may_be_nan: bool,
    /// Whether it may be a NaN though no operand of its operation is.
    pub makes_nan: bool,
}

impl Default for Range {
    fn default() -> Self {
        Range { grain: FINEST, may_be_minus_zero: true, may_be_nan: true, makes_nan: true, ..Range::between(ALL) }
    }
}

const ALL: [f32; 2] = [f32::NEG_INFINITY, f32::INFINITY];

/// The exponent of a normal float.
pub fn exponent(number: f32) -> i32 {
    (number.abs().to_bits() >> FRACTION_BITS).cast_signed() - 127
}

/// An operation on bounds. Rounding is monotonic, so it keeps them bounds.
fn apply(op: Op, operands: [f32; 3]) -> f32 {
    f32::from_bits(op.evaluate(operands.map(f32::to_bits)))
}

impl Range {
    /// Any number but -0 between two bounds, of which a NaN is no bound.
    fn between([low, high]: [f32; 2]) -> Self {
        let (low, high) = (low.max(ALL[0]), high.min(ALL[1]));
        Range { low, high, grain: FINEST, may_be_minus_zero: false, may_be_nan: false, makes_nan: false }
    }

    fn constant(bits: u32) -> Self {
        let number = apply(Op::FMul, [f32::from_bits(bits), 1.0, 0.0]);
        if number.is_nan() {
            return Range::default();
        }
        let spare_bits = (bits | 1 << FRACTION_BITS).trailing_zeros().cast_signed();
        let grain = if number.is_normal() { exponent(number) - FRACTION_BITS + spare_bits } else { COARSEST };
        Range { grain, may_be_minus_zero: number.to_bits() == SIGN, ..Range::between([number; 2]) }
    }

    /// The least magnitude.
    pub fn least(self) -> f32 {
        if self.may_be_zero() { 0.0 } else { self.low.abs().min(self.high.abs()) }
    }

    /// The greatest magnitude.
    pub fn greatest(self) -> f32 {
        self.low.abs().max(self.high.abs())
    }

    pub fn may_be_zero(self) -> bool {
        self.low <= 0.0 && 0.0 <= self.high
    }

    pub fn may_be_infinite(self) -> bool {
        self.greatest().is_infinite()
    }

    /// Whether it is surely 0 or -0.
    pub fn is_zero(self) -> bool {
        self.greatest() == 0.0 && !self.may_be_nan
    }

    fn may_have_sign(self) -> bool {
        self.low < 0.0 || self.may_be_minus_zero
    }

    fn negated(self) -> Self {
        Range { low: -self.high, high: -self.low, may_be_minus_zero: self.may_be_zero(), makes_nan: false, ..self }
    }

    fn magnitude(self) -> Self {
        Range { grain: self.grain, ..Range::between([self.least(), self.greatest()]) }
    }

    /// One of the two, within these bounds.
    fn either(self, other: Self, bounds: [f32; 2]) -> Self {
        let may_be_minus_zero = self.may_be_minus_zero || other.may_be_minus_zero;
        Range { grain: self.grain.min(other.grain), may_be_minus_zero, ..Range::between(bounds) }
    }

    /// `self * other + term`, rounded once. `is_square` says that the factors are one value.
    fn mul_add(self, other: Self, term: Self, is_square: bool) -> Self {
        let (a, b) = if is_square { (self.magnitude(), self.magnitude()) } else { (self, other) };
        // Next to the corner of zero times infinity, the product is zero.
        let corners = [[a.low, b.low], [a.low, b.high], [a.high, b.low], [a.high, b.high]]
            .map(|corner| if corner.contains(&0.0) { [0.0; 2] } else { corner });
        let lows = corners.map(|[a, b]| apply(Op::Fma, [a, b, term.low]).max(ALL[0]));
        let highs = corners.map(|[a, b]| apply(Op::Fma, [a, b, term.high]).min(ALL[1]));
        let bounds = [lows.into_iter().fold(ALL[1], f32::min), highs.into_iter().fold(ALL[0], f32::max)];

        let reaches = |infinity: f32| corners.iter().any(|&[a, b]| f64::from(a) * f64::from(b) == infinity.into());
        let cancels = reaches(ALL[0]) && term.high == ALL[1] || reaches(ALL[1]) && term.low == ALL[0];
        let is_zero_times_infinity = |a: Self, b: Self| !is_square && a.may_be_zero() && b.may_be_infinite();
        let makes_nan = cancels || is_zero_times_infinity(a, b) || is_zero_times_infinity(b, a);

        // Either the product is too small to cancel the term, or all its 48 bits are near the term's.
        let beside_term = if term.may_be_zero() { FINEST } else { exponent(term.least()) - 2 * FRACTION_BITS - 3 };
        let grain = (a.grain + b.grain).min(term.grain).max(beside_term);
        let product_may_have_sign = a.may_have_sign() || b.may_have_sign();
        let may_flush = grain < LEAST_EXPONENT && (product_may_have_sign || term.low < 0.0);
        let may_be_minus_zero = may_flush || product_may_have_sign && term.may_be_minus_zero;
        Range { grain, may_be_minus_zero, makes_nan, ..Range::between(bounds) }
    }

    fn add(self, other: Self) -> Self {
        let bounds = [[self.low, other.low, 0.0], [self.high, other.high, 0.0]].map(|ends| apply(Op::FAdd, ends));
        let makes_nan = self.low == ALL[0] && other.high == ALL[1] || self.high == ALL[1] && other.low == ALL[0];
        // Either one operand is too small to cancel the other, or all its bits are near the other's.
        let larger = self.least().max(other.least());
        let beside_larger = if larger == 0.0 { FINEST } else { exponent(larger) - FRACTION_BITS - 1 };
        let grain = self.grain.min(other.grain).max(beside_larger);
        let may_flush = grain < LEAST_EXPONENT && (self.low < 0.0 || other.low < 0.0);
        let may_be_minus_zero = may_flush || self.may_be_minus_zero && other.may_be_minus_zero;
        Range { grain, may_be_minus_zero, makes_nan, ..Range::between(bounds) }
    }

    fn divide(self, divisor: Self) -> Self {
        if divisor.may_be_zero() || divisor.may_be_infinite() {
            let is_positive = !self.may_have_sign() && !divisor.may_have_sign();
            let makes_nan = self.may_be_zero() || self.may_be_infinite();
            return Range { makes_nan, ..if is_positive { Range::between([0.0, ALL[1]]) } else { Range::default() } };
        }
        let corners = [self.low, self.high].map(|a| [divisor.low, divisor.high].map(|b| apply(Op::FDiv, [a, b, 0.0])));
        let corners = || corners.into_iter().flatten();
        Range {
            grain: self.grain - exponent(divisor.greatest()) - 1 - FRACTION_BITS,
            may_be_minus_zero: self.may_have_sign() || divisor.may_have_sign(),
            ..Range::between([corners().fold(ALL[1], f32::min), corners().fold(ALL[0], f32::max)])
        }
    }

    /// The range of `op`. `are_same` says that its first two operands are one value.
    fn of(op: Op, [a, b, c]: [Range; 3], are_same: bool) -> Self {
        use Op::*;
        let monotonic = |low: f32| Range::between([low, a.high].map(|end| apply(op, [end; 3])));
        let range = match op {
            FNeg => a.negated(),
            FAbs => a.magnitude(),
            FAdd => a.add(b),
            FSub => a.add(b.negated()),
            FMul => a.mul_add(b, Range::constant(SIGN), are_same),
            Fma => a.mul_add(b, c, are_same),
            FDiv => a.divide(b),
            Sqrt => Range {
                grain: a.grain.max(LEAST_EXPONENT).div_euclid(2) - FRACTION_BITS,
                may_be_minus_zero: a.may_be_minus_zero,
                makes_nan: a.low < 0.0,
                ..monotonic(a.low.max(0.0))
            },
            Floor | Ceil | Trunc | RoundEven => {
                Range { grain: a.grain.max(0), may_be_minus_zero: a.may_have_sign(), ..monotonic(a.low) }
            }
            // An operand that may be a NaN puts no limit on the other.
            FMin | FMinNum => {
                let [from_a, from_b] = [(a, b), (b, a)].map(|(x, y)| if x.may_be_nan { y.high } else { ALL[0] });
                let high = a.high.min(b.high).max(from_a).max(if op == FMin { ALL[0] } else { from_b });
                a.either(b, [a.low.min(b.low), high])
            }
            FMax | FMaxNum => {
                let [from_a, from_b] = [(a, b), (b, a)].map(|(x, y)| if x.may_be_nan { y.low } else { ALL[1] });
                let low = a.low.max(b.low).min(from_a).min(if op == FMax { ALL[1] } else { from_b });
                let range = a.either(b, [low, a.high.max(b.high)]);
                // Of two zeros it gives the second.
                Range { may_be_minus_zero: range.may_be_minus_zero && (b.may_have_sign() || b.may_be_nan), ..range }
            }
            UintToFloat => Range { grain: 0, ..Range::between([0.0, u32::MAX as f32]) },
            _ => Range::default(),
        };
        let inherits_nan = match op {
            FMin | FMax => b.may_be_nan,
            FMinNum | FMaxNum => a.may_be_nan && b.may_be_nan,
            UintToFloat => false,
            _ => [a, b, c].iter().take(op.operands().len()).any(|operand| operand.may_be_nan),
        };
        Range { may_be_nan: range.makes_nan || inherits_nan, ..range }.tightened()
    }

    /// The same, with what its bounds say of the rest.
    fn tightened(self) -> Self {
        let from_bounds = if self.may_be_zero() { FINEST } else { exponent(self.least()) - FRACTION_BITS };
        let grain = if self.greatest() == 0.0 { COARSEST } else { self.grain.max(from_bounds).min(COARSEST) };
        Range { grain, may_be_minus_zero: self.may_be_minus_zero && self.may_be_zero(), ..self }
    }
}

/// The range of each float of a function.
pub struct Ranges(SecondaryMap<Value, Range>);

impl std::ops::Index<Value> for Ranges {
    type Output = Range;

    fn index(&self, value: Value) -> &Range {
        &self.0[value]
    }
}

impl Ranges {
    pub fn new(function: &Function) -> Self {
        let mut ranges = Ranges(SecondaryMap::with_capacity(function.values.len()));
        let is_float = |value| function[value].ty.scalar == Scalar::F32;
        for value in function.values.keys().filter(|&value| is_float(value)) {
            if let Some(bits) = function.constant(value) {
                ranges.0[value] = Range::constant(bits);
            }
        }
        function.body.walk(&mut |stmt| match *stmt {
            Stmt::Let(value) if is_float(value) => ranges.0[value] = ranges.of(function, function[value].expr),
            _ => {}
        });
        ranges
    }

    fn of(&self, function: &Function, expr: Expr) -> Range {
        match expr {
            Expr::Select(_, yes, no) => {
                let (yes, no) = (self[yes], self[no]);
                let bounds = [yes.low.min(no.low), yes.high.max(no.high)];
                Range { may_be_nan: yes.may_be_nan || no.may_be_nan, ..yes.either(no, bounds) }
            }
            // x - floor(x)
            Expr::Op(Op::FSub, of) if function[of[1]].expr == Expr::op(Op::Floor, &[of[0]]) => {
                let (x, makes_nan) = (self[of[0]], self[of[0]].may_be_infinite());
                let may_be_nan = makes_nan || x.may_be_nan;
                Range { grain: x.grain.min(0), may_be_nan, makes_nan, ..Range::between([0.0, 1.0]) }
            }
            Expr::Op(Op::IntToFloat, of) => {
                Range { grain: 0, ..Range::between(ranges::bounds(function, of[0]).map(|end| end as f32)) }.tightened()
            }
            Expr::Op(Op::FromBits, of) => self.of_bits(function, of[0]),
            Expr::Op(op, of) => {
                let operands = std::array::from_fn(|position| self[of[position.min(of.len() - 1)]]);
                Range::of(op, operands, of.get(1) == Some(&of[0]))
            }
            _ => Range::default(),
        }
    }

    /// Sees through the masking and the changes of sign that the sine and its kin are built from.
    fn of_bits(&self, function: &Function, bits: Value) -> Range {
        let with_constant = |value: Value| match function[value].expr {
            Expr::Op(op, of) if of.len() == 2 => function.constant(of[1]).map(|constant| (op, constant)),
            _ => None,
        };
        let is_sign = |value| matches!(with_constant(value), Some((Op::Shl, 31) | (Op::IAnd, SIGN)));
        let unsigned = match function[bits].expr {
            Expr::Op(Op::IXor, of) if is_sign(of[0]) => of[1],
            Expr::Op(Op::IXor, of) if is_sign(of[1]) => of[0],
            _ => bits,
        };
        let (greatest, may_be_nan) = match (function[unsigned].expr, with_constant(unsigned)) {
            (Expr::Op(Op::ToBits, of), _) => (self[of[0]].greatest(), self[of[0]].may_be_nan),
            (_, Some((Op::IAnd, mask))) if f32::from_bits(mask).is_normal() => (f32::from_bits(mask).abs(), false),
            _ => return Range::default(),
        };
        Range { may_be_minus_zero: true, may_be_nan, makes_nan: may_be_nan, ..Range::between([-greatest, greatest]) }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::sample::select;

    use super::*;
    use crate::Type;

    const EDGES: [f32; 12] =
        [0.0, 1e-40, f32::MIN_POSITIVE, 1.5e-38, 1e-30, 1e-19, 0.3, 1.0, 1.000_000_1, 3e19, f32::MAX, f32::INFINITY];

    fn number() -> impl Strategy<Value = u32> {
        let edge = (select(&EDGES[..]), any::<bool>()).prop_map(|(edge, sign)| edge.to_bits() | u32::from(sign) << 31);
        prop_oneof![8 => edge, 1 => Just(f32::NAN.to_bits()), 1 => any::<u32>()]
    }

    fn holds(range: Range, bits: u32) -> bool {
        let number = apply(Op::FMul, [f32::from_bits(bits), 1.0, 0.0]);
        let is_multiple = number.is_infinite() || (f64::from(number) / 2_f64.powi(range.grain)).fract() == 0.0;
        let is_within = (range.low..=range.high).contains(&number);
        if number.is_nan() {
            range.may_be_nan
        } else {
            is_within && is_multiple && (range.may_be_minus_zero || number.to_bits() != SIGN)
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 8 * ProptestConfig::default().cases,
            rng_seed: proptest::test_runner::RngSeed::Fixed(1),
            ..ProptestConfig::default()
        })]

        #[test]
        fn each_value_of_a_random_formula_is_in_its_range(
            leaves in prop::array::uniform6(number()),
            steps in prop::collection::vec((0..16_usize, any::<[prop::sample::Index; 3]>()), 24),
        ) {
            use Op::*;
            let ops = [FNeg, FAbs, FAdd, FSub, FMul, Fma, FDiv, Sqrt, Floor, Ceil, RoundEven, FMin, FMax, FMinNum, FMaxNum];
            let (mut function, mut stmts, float) = (Function::new(""), Vec::new(), Type::from(Scalar::F32));
            let mut values = Vec::new();
            for (position, bits) in leaves.into_iter().enumerate() {
                let is_known = position > 1;
                let leaf = if is_known { function.define(&mut stmts, float, Expr::Const(bits)) } else { function.new_param(float) };
                values.push((leaf, bits));
            }
            for (choice, picks) in steps {
                let picked = picks.map(|pick| *pick.get(&values));
                let (op, picked) = match ops.get(choice) {
                    Some(&op) => (op, picked),
                    None => {
                        let floor = function.define(&mut stmts, float, Expr::op(Floor, &[picked[0].0]));
                        (FSub, [picked[0], (floor, Floor.evaluate([picked[0].1; 3])), picked[0]])
                    }
                };
                let expr = Expr::op(op, &picked.map(|(value, _)| value)[..op.operands().len()]);
                values.push((function.define(&mut stmts, float, expr), op.evaluate(picked.map(|(_, bits)| bits))));
            }
            function.body.stmts = stmts;
            let ranges = Ranges::new(&function);
            for &(value, bits) in &values {
                let (expr, number) = (function[value].expr, f32::from_bits(bits));
                prop_assert!(holds(ranges[value], bits), "{expr:?} is {number:e}, not in {:?}", ranges[value]);
            }
        }
    }
}
