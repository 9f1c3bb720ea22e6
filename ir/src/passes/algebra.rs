//! Identities that keep every bit, denormals and the payloads of NaNs aside.

use super::optimiser::Optimiser;
use super::ranges;
use crate::{Expr, Function, Op, Operands, Scalar, Type, Value};

const SIGN: u32 = 1 << 31;
const ONE: u32 = 1.0_f32.to_bits();
const MINUS_ONE: u32 = SIGN | ONE;
/// How many blends and merges a search looks through.
const DEEPEST_BLEND: u32 = 5;

/// Orders operands that may swap: a constant goes second, and otherwise the newer value.
pub(super) fn canonical(function: &Function, expr: Expr) -> Expr {
    let rank = |value| (function.constant(value).is_some(), value);
    match expr {
        Expr::Op(op, operands) if op.commutes() && rank(operands[0]) > rank(operands[1]) => {
            let swapped = [operands[1], operands[0], operands[operands.len() - 1]];
            Expr::Op(op, Operands::new(&swapped[..operands.len()]))
        }
        _ => expr,
    }
}

/// A cheaper way to the value of `expr`, which is canonical and does not fold.
pub(super) fn simpler(out: &mut Optimiser, ty: Type, expr: Expr) -> Option<Value> {
    match expr {
        Expr::Op(op, operands) => match *operands {
            [a] => unary(out, op, a),
            [a, b] => {
                let with_constant = out.function.constant(b).and_then(|k| with_constant(out, op, a, k));
                with_constant.or_else(|| binary(out, op, a, b)).or_else(|| ranges::simpler(out, expr))
            }
            [a, b, c] => fused(out, a, b, c),
            _ => None,
        },
        Expr::Select(condition, yes, no) => select(out, condition, yes, no),
        Expr::Splat(value) if out.expr(value) == Expr::Undef => Some(out.value(ty, Expr::Undef)),
        Expr::Any(value) | Expr::Neighbour(_, _, value) => match out.expr(value) {
            Expr::Splat(uniform) => Some(if ty.varying { value } else { uniform }),
            _ => None,
        },
        _ => None,
    }
}

/// The operands of `value`, if it is the result of `op`.
fn made_by(out: &Optimiser, op: Op, value: Value) -> Option<Operands> {
    match out.expr(value) {
        Expr::Op(found, operands) if found == op => Some(operands),
        _ => None,
    }
}

fn negated(out: &Optimiser, value: Value) -> Option<Value> {
    made_by(out, Op::FNeg, value).map(|operands| operands[0])
}

fn unary(out: &mut Optimiser, op: Op, a: Value) -> Option<Value> {
    use Op::*;
    let Expr::Op(inner, of) = out.expr(a) else { return None };
    Some(match (op, inner) {
        (FNeg, FNeg) | (Not, Not) | (ToBits, FromBits) | (FromBits, ToBits) => of[0],
        (FAbs, FAbs) | (Floor | Ceil | Trunc | RoundEven, Floor | Ceil | Trunc | RoundEven | IntToFloat) => a,
        (FAbs, FNeg) | (FloatToInt, Trunc) => out.op(op, &of),
        (UintToFloat, UShr) if out.function.constant(of[1])? & 31 != 0 => out.op(IntToFloat, &[a]),
        (UintToFloat, IAnd) if out.function.constant(of[1])? & SIGN == 0 => out.op(IntToFloat, &[a]),
        (Not, FEq) => out.op(FNe, &of),
        (Not, FNe) => out.op(FEq, &of),
        (Not, INe) => out.op(IEq, &of),
        _ => return None,
    })
}

fn with_constant(out: &mut Optimiser, op: Op, a: Value, k: u32) -> Option<Value> {
    use Op::*;
    let ty = out.ty(a);
    Some(match (op, k) {
        (FMul | FDiv, ONE) | (FAdd, SIGN) | (FSub, 0) => a,
        (IAdd | IOr | IXor | Shl | UShr | SShr | UMax | Or | Xor, 0) | (IMul | SDiv | And, 1) => a,
        (IAnd | UMin, u32::MAX) => a,
        (IMul | IAnd | UMin | And, 0) | (IOr, u32::MAX) | (Or, 1) => out.constant(ty, k),
        (FMul, MINUS_ONE) => out.op(FNeg, &[a]),
        (Xor, 1) => out.op(Not, &[a]),
        (ISub, _) => out.op_with(IAdd, a, k.wrapping_neg()),
        (IMul, _) if k.is_power_of_two() => out.op_with(Shl, a, k.ilog2()),
        (UDiv, _) if k.is_power_of_two() => out.op_with(UShr, a, k.ilog2()),
        (URem, _) if k.is_power_of_two() => out.op_with(IAnd, a, k - 1),
        (FDiv, _) if has_exact_reciprocal(k) => out.op_with(FMul, a, (1.0 / f32::from_bits(k)).to_bits()),
        (FMul | FDiv, _) => out.op_with(op, negated(out, a)?, k ^ SIGN),
        (IAdd | IMul | IAnd | IOr | IXor | SMin | SMax | UMin | UMax, _) => {
            let inner = made_by(out, op, a)?;
            out.op_with(op, inner[0], op.evaluate([out.function.constant(inner[1])?, k, 0]))
        }
        // A test of a choice between two constants is the choice's own condition, or settled.
        (IEq | INe | FEq | FNe, _) => {
            let Expr::Select(condition, yes, no) = out.expr(a) else { return None };
            out.function.constant(yes).and(out.function.constant(no))?;
            let [yes, no] = [yes, no].map(|choice| out.op_with(op, choice, k));
            out.select(condition, yes, no)
        }
        _ => return None,
    })
}

fn has_exact_reciprocal(bits: u32) -> bool {
    let divisor = f32::from_bits(bits);
    bits << 9 == 0 && divisor.is_normal() && divisor.recip().is_normal()
}

fn binary(out: &mut Optimiser, op: Op, a: Value, b: Value) -> Option<Value> {
    use Op::*;
    let result = Type { scalar: op.result(), ..out.ty(a) };
    let is_not = |value, of| made_by(out, Not, value).is_some_and(|operands| operands[0] == of);
    let has = |value, part| made_by(out, op, value).is_some_and(|operands| operands.contains(&part));
    Some(match (op, negated(out, a), negated(out, b)) {
        (And | Or | IAnd | IOr | SMin | SMax | UMin | UMax | FMin | FMax, ..) if a == b => a,
        (Xor | IXor | ISub | INe | SLt | ULt | FLt, ..) if a == b => out.constant(result, 0),
        (IEq | SLe | ULe, ..) if a == b => out.constant(result, 1),
        (And | Or, ..) if is_not(a, b) || is_not(b, a) => out.constant(result, (op == Or).into()),
        (And | Or, ..) if has(b, a) => b,
        (FAdd, _, Some(b)) => out.op(FSub, &[a, b]),
        (FAdd, Some(a), _) => out.op(FSub, &[b, a]),
        (FSub, _, Some(b)) => out.op(FAdd, &[a, b]),
        (FMul | FDiv, Some(a), Some(b)) => out.op(op, &[a, b]),
        (FMul, ..) if a == b => {
            let magnitude_of = made_by(out, FAbs, a)?[0];
            out.op(FMul, &[magnitude_of, magnitude_of])
        }
        _ => return None,
    })
}

fn fused(out: &mut Optimiser, a: Value, b: Value, c: Value) -> Option<Value> {
    Some(match [a, b, c].map(|value| out.function.constant(value)) {
        [_, Some(ONE), _] => out.op(Op::FAdd, &[a, c]),
        [_, Some(MINUS_ONE), _] => out.op(Op::FSub, &[c, a]),
        [_, _, Some(SIGN)] => out.op(Op::FMul, &[a, b]),
        [Some(x), Some(y), _] => {
            let product = Op::FMul.evaluate([x, y, 0]);
            let [x, y, rounded] = [x, y, product].map(|bits| f64::from(f32::from_bits(bits)));
            (x * y == rounded).then(|| out.op_with(Op::FAdd, c, product))?
        }
        [_, Some(k), _] => {
            let (a, ty) = (negated(out, a)?, out.ty(b));
            let factor = out.constant(ty, k ^ SIGN);
            out.op(Op::Fma, &[a, factor, c])
        }
        _ => out.op(Op::Fma, &[negated(out, a)?, negated(out, b)?, c]),
    })
}

fn select(out: &mut Optimiser, condition: Value, yes: Value, no: Value) -> Option<Value> {
    let ty = out.ty(yes);
    let is_logic = ty.scalar == Scalar::Bool && out.ty(condition) == ty;
    let compares = |operands: Operands, a, b| *operands == [a, b];
    Some(match (out.expr(condition), out.expr(yes), out.expr(no)) {
        _ if yes == no => yes,
        (_, _, Expr::Undef) => yes,
        (_, Expr::Undef, _) => no,
        (Expr::Op(Op::Not, of), ..) => out.select(of[0], no, yes),
        (Expr::Splat(uniform), ..) if !is_logic => out.select(uniform, yes, no),
        (_, Expr::Select(same, inner, _), _) if same == condition => out.select(condition, inner, no),
        (_, _, Expr::Select(same, _, inner)) if same == condition => out.select(condition, yes, inner),
        _ if differs_only_where(out, condition, [yes, no], DEEPEST_BLEND) => yes,
        (Expr::Op(Op::FLt, of), ..) if compares(of, yes, no) => out.op(Op::FMin, &[yes, no]),
        (Expr::Op(Op::FLt, of), ..) if compares(of, no, yes) => out.op(Op::FMax, &[yes, no]),
        (_, Expr::Const(1), _) if is_logic => out.op(Op::Or, &[condition, no]),
        (_, _, Expr::Const(0)) if is_logic => out.op(Op::And, &[condition, yes]),
        (_, Expr::Const(0), _) if is_logic => {
            let elsewhere = out.op(Op::Not, &[condition]);
            out.op(Op::And, &[elsewhere, no])
        }
        // An assignment under two conditions needs one blend, and its neighbours share the joined condition.
        (_, Expr::Select(inner, new, old), _) if old == no && out.ty(inner) == out.ty(condition) => {
            let both = out.op(Op::And, &[condition, inner]);
            out.select(both, new, no)
        }
        _ => return None,
    })
}

/// Whether `new` is sure to equal `old` outside `mask`, because each blend that made it was under a part of `mask`.
fn differs_only_where(out: &Optimiser, mask: Value, [new, old]: [Value; 2], depth: u32) -> bool {
    let holds_for = |value| differs_only_where(out, mask, [value, old], depth - 1);
    new == old
        || depth > 0
            && match out.expr(new) {
                Expr::Select(inner, _, rest) => implies(out, inner, mask, depth) && holds_for(rest),
                Expr::Param => out.sources(new).is_some_and(|sources| sources.into_iter().all(holds_for)),
                _ => false,
            }
}

fn implies(out: &Optimiser, narrow: Value, wide: Value, depth: u32) -> bool {
    let by_part = |parts: Operands| parts.iter().any(|&part| implies(out, part, wide, depth - 1));
    narrow == wide || depth > 0 && made_by(out, Op::And, narrow).is_some_and(by_part)
}
