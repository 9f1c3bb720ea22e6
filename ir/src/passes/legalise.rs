//! Spells out the operations whose definition asks more than an instruction gives.

use super::Machine;
use super::optimiser::Optimiser;
use crate::{Op, Value};

const SIGN: u32 = 1 << 31;
/// From here on every float is a whole number, so adding it rounds.
const WHOLE: u32 = 8_388_608.0_f32.to_bits();
const ONE: u32 = 1.0_f32.to_bits();
const TWO: u32 = 2.0_f32.to_bits();

/// The difference between the exponent biases of a float and a half, in a float's exponent field.
const HALF_REBIAS: u32 = (127 - 15) << 23;
const HALF_SIGN: u32 = 0x8000;
const HALF_INFINITY: u32 = 0x7c00;
const HALF_NAN: u32 = 0x7e00;
const HALF_SMALLEST_NORMAL: u32 = 0x400;

/// Emits `op` in a way that keeps the promises of [`Form::Registers`](crate::Form).
pub(super) fn legal_op(out: &mut Optimiser, machine: &Machine, op: Op, operands: &[Value]) -> Value {
    match (op, operands) {
        (Op::Shl | Op::UShr | Op::SShr, &[value, count]) => {
            let count = out.op_with(Op::IAnd, count, 31);
            out.op(op, &[value, count])
        }
        (Op::SDiv | Op::UDiv | Op::SRem | Op::URem, &[dividend, divisor]) => divide(out, op, dividend, divisor),
        (Op::FMinNum, &[a, b]) => unless_nan(out, Op::FMin, a, b),
        (Op::FMaxNum, &[a, b]) => unless_nan(out, Op::FMax, a, b),
        (Op::Floor | Op::Ceil | Op::Trunc | Op::RoundEven, &[value]) if !machine.has_rounding => round(out, op, value),
        (Op::FromHalf, &[half]) if !machine.has_halves => from_half(out, half),
        (Op::ToHalf, &[value]) if !machine.has_halves => to_half(out, value),
        // x * 2 = x + x, which needs no constant.
        (Op::FMul, &[value, factor]) if out.function.constant(factor) == Some(TWO) => out.op(Op::FAdd, &[value, value]),
        // Its mask is then a constant like any other, which needs a register or a place in memory.
        (Op::FAbs, &[value]) if machine.allocates_registers && out.ty(value).varying => {
            let bits = out.op(Op::ToBits, &[value]);
            let magnitude = out.op_with(Op::IAnd, bits, !SIGN);
            out.op(Op::FromBits, &[magnitude])
        }
        (Op::Column | Op::Row, &[place]) => place,
        _ => out.op(op, operands),
    }
}

/// `op` of `a` and `b`, or `a` where `b` is a NaN.
fn unless_nan(out: &mut Optimiser, op: Op, a: Value, b: Value) -> Value {
    let is_number = out.op(Op::FEq, &[b, b]);
    let result = out.op(op, &[a, b]);
    out.select(is_number, result, a)
}

fn divide(out: &mut Optimiser, op: Op, dividend: Value, divisor: Value) -> Value {
    let ty = out.ty(divisor);
    let [zero, one, all_ones] = [0, 1, u32::MAX].map(|bits| out.constant(ty, bits));
    let by_zero = out.op(Op::IEq, &[divisor, zero]);
    let (mut dividend, mut divisor) = (dividend, out.select(by_zero, one, divisor));
    if matches!(op, Op::SDiv | Op::SRem) {
        // x / -1 is -x / 1, which wraps where the instruction would trap.
        let by_minus_one = out.op(Op::IEq, &[divisor, all_ones]);
        let negated = out.op(Op::ISub, &[zero, dividend]);
        dividend = out.select(by_minus_one, negated, dividend);
        divisor = out.select(by_minus_one, one, divisor);
    }
    let result = out.op(op, &[dividend, divisor]);
    out.select(by_zero, all_ones, result)
}

fn round(out: &mut Optimiser, op: Op, value: Value) -> Value {
    let magnitude = out.op(Op::FAbs, &[value]);
    let shifted = out.op_with(Op::FAdd, magnitude, WHOLE);
    let nearest = out.op_with(Op::FSub, shifted, WHOLE);
    let rounded = match op {
        Op::Trunc => step_if_less(out, [magnitude, nearest], Op::FSub, nearest),
        Op::Floor | Op::Ceil => {
            let nearest = with_sign_of(out, nearest, value);
            let (order, step) =
                if op == Op::Floor { ([value, nearest], Op::FSub) } else { ([nearest, value], Op::FAdd) };
            step_if_less(out, order, step, nearest)
        }
        _ => nearest,
    };
    let rounded = with_sign_of(out, rounded, value);
    let has_fraction = out.op_with(Op::FLt, magnitude, WHOLE);
    out.select(has_fraction, rounded, value)
}

fn step_if_less(out: &mut Optimiser, order: [Value; 2], step: Op, value: Value) -> Value {
    let (less, stepped) = (out.op(Op::FLt, &order), out.op_with(step, value, ONE));
    out.select(less, stepped, value)
}

/// `value`, made negative if `source` is. It is never negative when `source` is not.
fn with_sign_of(out: &mut Optimiser, value: Value, source: Value) -> Value {
    let [value, source] = [value, source].map(|float| out.op(Op::ToBits, &[float]));
    let sign = out.op_with(Op::IAnd, source, SIGN);
    let signed = out.op(Op::IOr, &[value, sign]);
    out.op(Op::FromBits, &[signed])
}

fn from_half(out: &mut Optimiser, half: Value) -> Value {
    let (ty, magnitude) = (out.ty(half), out.op_with(Op::IAnd, half, HALF_SIGN - 1));
    let [is_finite, is_denormal] =
        [HALF_INFINITY, HALF_SMALLEST_NORMAL].map(|limit| out.op_with(Op::SLt, magnitude, limit));
    let [once, twice] = [HALF_REBIAS, 2 * HALF_REBIAS].map(|bits| out.constant(ty, bits));
    let (rebias, widened) = (out.select(is_finite, once, twice), out.op_with(Op::Shl, magnitude, 13));
    let normal = out.op(Op::IAdd, &[widened, rebias]);
    let (is_number, quiet) = (out.op_with(Op::SLe, magnitude, HALF_INFINITY), out.op_with(Op::IOr, normal, 1 << 22));
    let normal = out.select(is_number, normal, quiet);
    let steps = out.op(Op::IntToFloat, &[magnitude]);
    let denormal = out.op_with(Op::FMul, steps, (1.0 / 16_777_216.0_f32).to_bits());
    let denormal = out.op(Op::ToBits, &[denormal]);
    let (unsigned, sign) = (out.select(is_denormal, denormal, normal), out.op_with(Op::IAnd, half, HALF_SIGN));
    let sign = out.op_with(Op::Shl, sign, 16);
    let bits = out.op(Op::IOr, &[unsigned, sign]);
    out.op(Op::FromBits, &[bits])
}

fn to_half(out: &mut Optimiser, value: Value) -> Value {
    let magnitude = out.op(Op::FAbs, &[value]);
    let [signed, bits] = [value, magnitude].map(|float| out.op(Op::ToBits, &[float]));
    let kept = out.op_with(Op::SShr, bits, 13);
    let (is_odd, rebiased) =
        (out.op_with(Op::IAnd, kept, 1), out.op_with(Op::IAdd, bits, 0xfff_u32.wrapping_sub(HALF_REBIAS)));
    let rounded = out.op(Op::IAdd, &[rebiased, is_odd]);
    let normal = out.op_with(Op::SShr, rounded, 13);
    let normal = out.op_with(Op::SMin, normal, HALF_INFINITY);
    // Floats from 0.5 up are 2^-24 apart, as denormal halves are.
    let raised = out.op_with(Op::FAdd, magnitude, 0.5_f32.to_bits());
    let raised = out.op(Op::ToBits, &[raised]);
    let (denormal, is_denormal) =
        (out.op_with(Op::IAnd, raised, 0x7ff), out.op_with(Op::SLt, normal, HALF_SMALLEST_NORMAL));
    let (unsigned, sign) = (out.select(is_denormal, denormal, normal), out.op_with(Op::UShr, signed, 16));
    let sign = out.op_with(Op::IAnd, sign, HALF_SIGN);
    let (half, is_number) = (out.op(Op::IOr, &[unsigned, sign]), out.op(Op::FEq, &[value, value]));
    let ty = out.ty(half);
    let nan = out.constant(ty, HALF_NAN);
    out.select(is_number, half, nan)
}
