//! What follows from a float being between zero and a ceiling. Above all, a colour that is in range needs no clamp.

use super::optimiser::Optimiser;
use super::ranges;
use crate::{Expr, Function, Op, Value};

/// How many operations back a ceiling is looked for. A blend of a texel with a pixel takes six.
const DEPTH: u32 = 7;

/// A cheaper way to the value of `expr`, if it has a constant second operand and the ceiling of the first allows one.
pub(super) fn simpler(out: &mut Optimiser, expr: Expr) -> Option<Value> {
    let Expr::Op(op @ (Op::FMin | Op::FMax | Op::FMul | Op::Fma), operands) = expr else { return None };
    let (a, bits) = (operands[0], out.function.constant(operands[1])?);
    let (k, most) = (f32::from_bits(bits), || ceiling(&out.function, a, DEPTH));
    match op {
        // max(x, k) = x, for k <= 0 <= x, unless k is -0
        Op::FMax if (bits == 0 || k.is_normal() && k < 0.0) && most().is_some() => Some(a),
        // min(x, k) = x, for 0 <= x <= k and k > 0
        Op::FMin if k.is_normal() && most()? <= k => Some(a),
        // x * 0 = 0, for a finite x >= 0
        Op::FMul if bits == 0 && most()?.is_finite() => Some(operands[1]),
        // x * 0 + z = z + 0, likewise
        Op::Fma if bits == 0 && most()?.is_finite() => Some(out.op(Op::FAdd, &[operands[2], operands[1]])),
        _ => None,
    }
}

/// The most that a value can be, if it is sure to be +0, a positive normal number or +∞. It follows from operations
/// alone, so it holds in inactive lanes too.
fn ceiling(function: &Function, value: Value, depth: u32) -> Option<f32> {
    let of = |operand| ceiling(function, operand, depth - 1);
    match function[value].expr {
        Expr::Const(bits) => Some(f32::from_bits(bits)).filter(|k| bits == 0 || (k.is_normal() && *k > 0.0)),
        _ if depth == 0 => None,
        Expr::Splat(uniform) => of(uniform),
        Expr::Select(_, yes, no) => Some(of(yes)?.max(of(no)?)),
        Expr::Op(Op::IntToFloat, operands) => ranges::natural_limit(function, operands[0]).map(|most| most as f32),
        Expr::Op(Op::FMax, operands) => Some(of(operands[1])?.max(of(operands[0]).unwrap_or(f32::INFINITY))),
        Expr::Op(Op::FSub, operands) => {
            let whole =
                of(operands[0]).filter(|whole| function.constant(operands[0]).is_some() && whole.is_finite())?;
            of(operands[1]).filter(|&part| part <= whole).map(|_| whole)
        }
        // Rounding keeps order, so these are greatest at their operands' ceilings. Only ∞ × 0 would be NaN.
        Expr::Op(op @ (Op::FMin | Op::FAdd | Op::FMul | Op::Fma), operands) => {
            let mut ceilings = [0; 3];
            for (ceiling, &operand) in ceilings.iter_mut().zip(&*operands) {
                *ceiling = of(operand).filter(|most| most.is_finite() || matches!(op, Op::FMin | Op::FAdd))?.to_bits();
            }
            Some(f32::from_bits(op.evaluate(ceilings)))
        }
        _ => None,
    }
}
