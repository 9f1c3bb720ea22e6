//! Clamps, comparisons and zero terms that the ranges of their operands make needless.

use super::{Facts, Rewrite};
use crate::Op::*;
use crate::{Expr, Function, Value};

pub(super) fn rewrite(function: &Function, facts: &Facts, value: Value) -> Option<Rewrite> {
    let (ranges, causes) = (facts.ranges, &facts.causes);
    // These two trust ranges alone, which hold in inactive lanes too: a clamp may keep an address in bounds.
    let is_number = |x: Value| !ranges[x].may_be_nan;
    let at_most = |x: Value, y: Value| ranges[x].high <= ranges[y].low;
    let is_plain = |x: Value| !ranges[x].may_be_minus_zero || !(facts.sign_is_seen)(value);
    let may_stand_for = |x: Value, y: Value| {
        let may_be_two_zeros = ranges[x].may_be_zero() && ranges[y].may_be_zero();
        is_number(x) && is_number(y) && (!may_be_two_zeros || is_plain(x) && is_plain(y))
    };
    let is_zero_product = |x: Value, y: Value| ranges[x].is_zero() && is_number(y) && !ranges[y].may_be_infinite();

    let (op, of) = match function[value].expr {
        Expr::Op(op, of) => (op, of),
        // 0 <= x ? y : NaN = y, if x is never negative and y is a NaN wherever x is
        Expr::Select(test, y, nan) if function.constant(nan).is_some_and(|bits| f32::from_bits(bits).is_nan()) => {
            let Expr::Op(FLe, of) = function[test].expr else { return None };
            let is_needless = at_most(of[0], of[1]) && of.iter().all(|&x| causes.passes_nan(x, y));
            return is_needless.then_some(Rewrite::Same(y));
        }
        _ => return None,
    };
    Some(match (op, &*of) {
        // min(x, y) = y, if x is never less
        (FMin, &[x, y]) if at_most(y, x) => Rewrite::Same(y),
        // max(x, y) = y, if x is never more
        (FMax, &[x, y]) if at_most(x, y) => Rewrite::Same(y),
        // min(x, y) = x, if x is never more
        (FMin | FMinNum, &[x, y]) if at_most(x, y) && may_stand_for(x, y) => Rewrite::Same(x),
        // max(x, y) = x, if x is never less
        (FMax | FMaxNum, &[x, y]) if at_most(y, x) && may_stand_for(x, y) => Rewrite::Same(x),
        // (x < y) = false, if x is never less
        (FLt, &[x, y]) if at_most(y, x) => Rewrite::Decided(false),
        // (x <= y) = true, if x is never more
        (FLe, &[x, y]) if at_most(x, y) && is_number(x) && is_number(y) => Rewrite::Decided(true),
        // (x < y) = true, if x is always less
        (FLt, &[x, y]) if ranges[x].high < ranges[y].low && is_number(x) && is_number(y) => Rewrite::Decided(true),
        // (x == y) = false, if their ranges are apart
        (FEq | FNe, &[x, y]) if ranges[x].high < ranges[y].low || ranges[y].high < ranges[x].low => {
            Rewrite::Decided(op == FNe)
        }
        // |x| = x, if x is never negative
        (FAbs, &[x]) if ranges[x].low >= 0.0 && is_number(x) && is_plain(x) => Rewrite::Same(x),
        // x ± 0 = x, but for -0
        (FAdd | FSub, &[x, zero]) if ranges[zero].is_zero() && is_plain(x) => Rewrite::Same(x),
        // 0 + x = x, but for -0
        (FAdd, &[zero, x]) if ranges[zero].is_zero() && is_plain(x) => Rewrite::Same(x),
        // x * 0 + z = z, for a finite x and but for -0
        (Fma, &[x, y, z]) if (is_zero_product(x, y) || is_zero_product(y, x)) && is_plain(z) => Rewrite::Same(z),
        // x * y + 0 = x * y, but for -0
        (Fma, &[x, y, zero]) if ranges[zero].is_zero() && !(facts.sign_is_seen)(value) => {
            Rewrite::Expr(Expr::op(FMul, &[x, y]))
        }
        _ => return None,
    })
}
