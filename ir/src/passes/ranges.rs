//! What follows from the range of an integer. Above all, an index that is in bounds needs no clamp.

use super::optimiser::Optimiser;
use crate::{Expr, Function, Op, Value};

/// How many operations back a range is looked for. An index into nested arrays takes five.
const DEPTH: u32 = 6;

/// The least and the greatest signed value.
type Range = (i64, i64);

const ANY: Range = (i32::MIN as i64, i32::MAX as i64);

/// A cheaper way to the value of `expr`, if it has a constant second operand and the range of the first allows one.
pub(super) fn simpler(out: &mut Optimiser, expr: Expr) -> Option<Value> {
    use Op::*;
    let Expr::Op(op @ (SMin | SMax | UMin | IAnd | SDiv | SRem), operands) = expr else { return None };
    let (a, k) = (operands[0], out.function.constant(operands[1])?);
    let ((low, high), limit) = (range(&out.function, a, DEPTH), i64::from(k.cast_signed()));
    match op {
        SMin if high <= limit => Some(a),
        SMax if low >= limit => Some(a),
        _ if low < 0 || limit <= 0 => None,
        UMin if high <= limit => Some(a),
        IAnd if high <= limit && (k + 1).is_power_of_two() => Some(a),
        SDiv => Some(out.op_with(UDiv, a, k)),
        SRem => Some(out.op_with(URem, a, k)),
        _ => None,
    }
}

/// The least and the greatest that an integer can be.
pub(super) fn bounds(function: &Function, value: Value) -> [i64; 2] {
    range(function, value, DEPTH).into()
}

/// It follows from operations alone and not from control flow, so it holds in inactive lanes too.
fn range(function: &Function, value: Value, depth: u32) -> Range {
    let of = |operand| range(function, operand, depth - 1);
    let (low, high) = match function[value].expr {
        Expr::Const(bits) => (bits.cast_signed().into(), bits.cast_signed().into()),
        _ if depth == 0 => ANY,
        Expr::Splat(uniform) => of(uniform),
        Expr::Select(_, yes, no) => {
            let (yes, no) = (of(yes), of(no));
            (yes.0.min(no.0), yes.1.max(no.1))
        }
        Expr::Op(op, operands) if let [a, b] = *operands => of_operation(op, of(a), of(b)),
        _ => ANY,
    };
    if ANY.0 <= low && high <= ANY.1 { (low, high) } else { ANY }
}

/// The range of `op`, if it does not wrap.
fn of_operation(op: Op, a: Range, b: Range) -> Range {
    let is_count = b.0 == b.1 && (1..32).contains(&b.0);
    match op {
        Op::IAdd => (a.0 + b.0, a.1 + b.1),
        Op::ISub => (a.0 - b.1, a.1 - b.0),
        Op::IMul if a.0 >= 0 && b.0 >= 0 => (a.0 * b.0, a.1 * b.1),
        Op::SMin => (a.0.min(b.0), a.1.min(b.1)),
        Op::SMax => (a.0.max(b.0), a.1.max(b.1)),
        Op::IAnd | Op::UMin if b.0 >= 0 => (0, if a.0 >= 0 { a.1.min(b.1) } else { b.1 }),
        Op::URem if b.0 > 0 => (0, b.1 - 1),
        Op::SRem if b.0 > 0 => (1 - b.1, b.1 - 1),
        Op::UDiv if a.0 >= 0 && b.0 > 0 => (a.0 / b.1, a.1 / b.0),
        Op::Shl if is_count => (a.0 << b.0, a.1 << b.0),
        Op::SShr if is_count => (a.0 >> b.0, a.1 >> b.0),
        Op::UShr if is_count => (0, if a.0 >= 0 { a.1 } else { u32::MAX.into() } >> b.0),
        _ => ANY,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_result_that_cannot_wrap_is_in_its_range() {
        use Op::*;
        let edges = [ANY.0, -70_000, -9, -1, 0, 1, 2, 7, 31, 32, 255, 70_000, ANY.1];
        let ranges: Vec<_> = (0..edges.len()).flat_map(|low| (low..edges.len()).map(move |high| (low, high))).collect();
        for op in [IAdd, ISub, IMul, SMin, SMax, IAnd, UMin, URem, SRem, UDiv, Shl, SShr, UShr] {
            for (a, b) in ranges.iter().flat_map(|a| ranges.iter().map(move |b| (a, b))) {
                let (low, high) = of_operation(op, (edges[a.0], edges[a.1]), (edges[b.0], edges[b.1]));
                for (x, y) in edges[a.0..=a.1].iter().flat_map(|x| edges[b.0..=b.1].iter().map(move |y| (x, y))) {
                    let result = i64::from(op.evaluate([*x as u32, *y as u32, 0]).cast_signed());
                    assert!(low < ANY.0 || high > ANY.1 || (low..=high).contains(&result), "{op:?} {x} {y}");
                }
            }
        }
    }
}
