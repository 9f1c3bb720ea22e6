//! Operations on truth values, and selects.

use super::{made_by, truth};
use crate::Op::{self, *};
use crate::passes::optimiser::Optimiser;
use crate::{Expr, Operands, Scalar, Value};

const FALSE: u32 = 0;
const TRUE: u32 = 1;
/// How many blends and merges a search looks through.
const DEEPEST_BLEND: u32 = 5;

pub(super) fn simpler(out: &mut Optimiser, op: Op, operands: &[Value]) -> Option<Value> {
    match *operands {
        [a] => negation(out, a),
        [a, b] => binary(out, op, a, b),
        _ => None,
    }
}

fn negation(out: &mut Optimiser, a: Value) -> Option<Value> {
    let Expr::Op(inner, of) = out.expr(a) else { return None };
    Some(match inner {
        // !!p = p
        Not => of[0],
        // !(x == y) = (x != y)
        FEq => out.op(FNe, &of),
        // !(x != y) = (x == y)
        FNe => out.op(FEq, &of),
        // !(m != n) = (m == n)
        INe => out.op(IEq, &of),
        _ => return None,
    })
}

fn binary(out: &mut Optimiser, op: Op, a: Value, b: Value) -> Option<Value> {
    Some(match (op, out.function.constant(b)) {
        // p & true = p
        (And, Some(TRUE)) => a,
        // p | false = p ^ false = p
        (Or | Xor, Some(FALSE)) => a,
        // p & false = false
        (And, Some(FALSE)) => b,
        // p | true = true
        (Or, Some(TRUE)) => b,
        // p ^ true = !p
        (Xor, Some(TRUE)) => out.op(Not, &[a]),
        // p & p = p | p = p
        (And | Or, _) if a == b => a,
        // p ^ p = false
        (Xor, _) if a == b => truth(out, a, false),
        // p & !p = false
        (And, _) if are_opposite(out, a, b) => truth(out, a, false),
        // p | !p = true
        (Or, _) if are_opposite(out, a, b) => truth(out, a, true),
        // p & (p & q) = p & q, and the same for |
        (And | Or, _) if made_by(out, op, b)?.contains(&a) => b,
        _ => return None,
    })
}

pub(super) fn select(out: &mut Optimiser, condition: Value, yes: Value, no: Value) -> Option<Value> {
    let ty = out.ty(yes);
    let is_logic = ty.scalar == Scalar::Bool && out.ty(condition) == ty;
    Some(match (out.expr(condition), out.expr(yes), out.expr(no)) {
        // c ? x : x = x
        _ if yes == no => yes,
        // c ? x : undef = x
        (_, _, Expr::Undef) => yes,
        // c ? undef : y = y
        (_, Expr::Undef, _) => no,
        // !c ? x : y = c ? y : x
        (Expr::Op(Not, of), ..) => out.select(of[0], no, yes),
        // splat(c) ? x : y = c ? x : y
        (Expr::Splat(uniform), ..) if !is_logic && !out.module.has_registers() => out.select(uniform, yes, no),
        // c ? (c ? x : y) : z = c ? x : z
        (_, Expr::Select(same, inner, _), _) if same == condition => out.select(condition, inner, no),
        // c ? x : (c ? y : z) = c ? x : z
        (_, _, Expr::Select(same, _, inner)) if same == condition => out.select(condition, yes, inner),
        // c ? x : y = x, if x is y wherever c fails
        _ if differs_only_where(out, condition, [yes, no], DEEPEST_BLEND) => yes,
        // x < y ? x : y = min(x, y)
        (Expr::Op(FLt, of), ..) if *of == [yes, no] => out.op(FMin, &[yes, no]),
        // y < x ? x : y = max(x, y)
        (Expr::Op(FLt, of), ..) if *of == [no, yes] => out.op(FMax, &[yes, no]),
        // c ? true : q = c | q
        (_, Expr::Const(TRUE), _) if is_logic => out.op(Or, &[condition, no]),
        // c ? p : false = c & p
        (_, _, Expr::Const(FALSE)) if is_logic => out.op(And, &[condition, yes]),
        // c ? false : q = !c & q
        (_, Expr::Const(FALSE), _) if is_logic => {
            let elsewhere = out.op(Not, &[condition]);
            out.op(And, &[elsewhere, no])
        }
        // c ? (d ? x : y) : y = c & d ? x : y, and neighbouring assignments share the joined condition
        (_, Expr::Select(inner, new, old), _) if old == no && out.ty(inner) == out.ty(condition) => {
            let both = out.op(And, &[condition, inner]);
            out.select(both, new, no)
        }
        // c ? x : (d ? x : y) = c | d ? x : y, if those are the halves of one mask
        (_, _, Expr::Select(inner, same, rest)) if same == yes => {
            out.select(rejoined(out, condition, inner)?, yes, rest)
        }
        _ => return None,
    })
}

/// `p | q`, if it is known to be a value that there already is: `(m & c) | (m & !c) = m`.
fn rejoined(out: &Optimiser, p: Value, q: Value) -> Option<Value> {
    let [p, q] = [made_by(out, And, p)?, made_by(out, And, q)?];
    let pairs = [[0, 0], [0, 1], [1, 0], [1, 1]].into_iter();
    pairs.filter(|&[i, j]| p[i] == q[j] && are_opposite(out, p[1 - i], q[1 - j])).map(|[i, _]| p[i]).next()
}

fn are_opposite(out: &Optimiser, p: Value, q: Value) -> bool {
    let is_not = |value, of| made_by(out, Not, value).is_some_and(|operands| operands[0] == of);
    is_not(p, q) || is_not(q, p)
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
    narrow == wide || depth > 0 && made_by(out, And, narrow).is_some_and(by_part)
}
