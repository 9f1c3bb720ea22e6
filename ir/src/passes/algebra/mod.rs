//! Identities that keep every bit, denormals and the payloads of NaNs aside. Each stands above its rewrite.

mod float;
mod integer;
mod logic;

use super::optimiser::Optimiser;
use super::ranges;
use crate::{Expr, Function, Op, Operands, Scalar, Type, Value};

const SIGN: u32 = 1 << 31;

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
        Expr::Op(op, operands) => match op.operands()[0] {
            Scalar::F32 => float::simpler(out, op, &operands),
            Scalar::Bool => logic::simpler(out, op, &operands),
            _ => integer::simpler(out, op, &operands).or_else(|| ranges::simpler(out, expr)),
        },
        Expr::Select(condition, yes, no) => logic::select(out, condition, yes, no),
        // splat(undef) = undef
        Expr::Splat(value) if out.expr(value) == Expr::Undef => Some(out.value(ty, Expr::Undef)),
        // any(splat(u)) = u
        Expr::Any(mask) if let Expr::Splat(uniform) = out.expr(mask) => Some(uniform),
        // neighbour(splat(u)) = splat(u)
        Expr::Neighbour(_, _, value) if let Expr::Splat(_) = out.expr(value) => Some(value),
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

/// A truth value that varies if `like` does.
fn truth(out: &mut Optimiser, like: Value, holds: bool) -> Value {
    let ty = Type { scalar: Scalar::Bool, ..out.ty(like) };
    out.constant(ty, holds.into())
}

/// `(c ? j : k) == n` is `c ? j == n : k == n`, which for constants is `c`, `!c` or settled. The same for `!=`.
fn test_of_choice(out: &mut Optimiser, test: Op, choice: Value, n: u32) -> Option<Value> {
    let Expr::Select(condition, yes, no) = out.expr(choice) else { return None };
    out.function.constant(yes).and(out.function.constant(no))?;
    let [yes, no] = [yes, no].map(|arm| out.op_with(test, arm, n));
    Some(out.select(condition, yes, no))
}
