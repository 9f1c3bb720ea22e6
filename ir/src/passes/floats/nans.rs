//! Spares `min` and `max` their check for a NaN, which takes two instructions beside their one.

use cranelift_entity::{PrimaryMap, SecondaryMap};
use smallvec::{SmallVec, smallvec};

use super::{Facts, Rewrite};
use crate::Op::*;
use crate::passes::analysis::floats::Ranges;
use crate::passes::analysis::graph::Graph;
use crate::{Expr, Function, FunctionId, Module, Scalar, Stmt, Value};

/// The most values that a NaN is traced back to. A point in space needs three.
const MOST_CAUSES: usize = 6;

/// The instruction gives its second operand if either is a NaN, so only a NaN there needs the check.
pub(super) fn rewrite(function: &Function, facts: &Facts, value: Value) -> Option<Rewrite> {
    let (op, of, bound) = match function[value].expr {
        Expr::Op(FMinNum, of) => (FMin, of, f32::INFINITY),
        Expr::Op(FMaxNum, of) => (FMax, of, f32::NEG_INFINITY),
        _ => return None,
    };
    let (a, b, ranges) = (of[0], of[1], [of[0], of[1]].map(|operand| facts.ranges[operand]));
    // Of two zeros, the order chooses the sign.
    let may_be_two_zeros =
        ranges.iter().all(|range| range.may_be_zero()) && ranges.iter().any(|range| range.may_be_minus_zero);
    if facts.causes.passes_nan(b, a) {
        Some(Rewrite::Expr(Expr::op(op, &[a, b])))
    } else if facts.causes.passes_nan(a, b) && !(may_be_two_zeros && (facts.sign_is_seen)(value)) {
        Some(Rewrite::Expr(Expr::op(op, &[b, a])))
    } else {
        facts.causes.0[a].needed.is_empty().then_some(Rewrite::Bounded { op, a, b, bound })
    }
}

/// The operands that pass a NaN on: `value` is one only if it makes one, or if one of these is.
fn carriers(function: &Function, ranges: &Ranges, value: Value) -> SmallVec<[Value; 3]> {
    match function[value].expr {
        _ if !ranges[value].may_be_nan => smallvec![],
        Expr::Op(FMin | FMax | FMinNum | FMaxNum, of) => smallvec![of[1]],
        Expr::Op(FromBits, _) => smallvec![],
        Expr::Op(_, of) => of[..].into(),
        Expr::Select(_, yes, no) => smallvec![yes, no],
        _ => smallvec![],
    }
}

/// Follows NaNs from where they may arise, so a loop that only passes numbers round is known to have none.
pub(super) fn find_nans(module: &Module, ranges: &PrimaryMap<FunctionId, Ranges>) -> Graph {
    let mut graph = Graph::new(module);
    module.for_each_flow(|(from, arg), (to, param)| graph.implies(graph.value(from, arg), graph.value(to, param)));
    for (id, function) in &module.functions {
        for (value, data) in function.values.iter().filter(|(_, data)| data.ty.scalar == Scalar::F32) {
            match data.expr {
                Expr::Param | Expr::Undef => {}
                _ if ranges[id][value].makes_nan => graph.assert(graph.value(id, value)),
                _ => {
                    for carrier in carriers(function, &ranges[id], value) {
                        graph.implies(graph.value(id, carrier), graph.value(id, value));
                    }
                }
            }
        }
    }
    graph
}

type Values = SmallVec<[Value; MOST_CAUSES]>;

#[derive(Clone, Default)]
struct Cause {
    /// It is a NaN only if one of these is.
    needed: Values,
    /// It is a NaN if any of these is.
    enough: Values,
}

/// Where each float's NaN can come from. The distances from one point to two shapes are NaNs together.
pub(super) struct Causes(SecondaryMap<Value, Cause>);

impl Causes {
    pub fn new(function: &Function, ranges: &Ranges, may_be_nan: &dyn Fn(Value) -> bool) -> Self {
        let mut causes = Causes(SecondaryMap::with_capacity(function.values.len()));
        for value in function.values.keys().filter(|&value| may_be_nan(value)) {
            causes.0[value] = Cause { needed: smallvec![value], enough: smallvec![value] };
        }
        function.body.walk(&mut |stmt| match *stmt {
            Stmt::Let(value) if may_be_nan(value) => causes.0[value] = causes.trace(function, ranges, value),
            _ => {}
        });
        causes
    }

    fn trace(&self, function: &Function, ranges: &Ranges, value: Value) -> Cause {
        let carriers = carriers(function, ranges, value);
        let in_both = |a: Value, b: Value| -> Values {
            self.0[a].enough.iter().copied().filter(|cause| self.0[b].enough.contains(cause)).collect()
        };
        let mut needed = union(carriers.iter().map(|&carrier| &self.0[carrier].needed));
        let mut enough = match function[value].expr {
            Expr::Select(_, a, b) => in_both(a, b),
            Expr::Op(FMinNum | FMaxNum, of) => in_both(of[0], of[1]),
            _ => union(carriers.iter().map(|&carrier| &self.0[carrier].enough)),
        };
        if ranges[value].makes_nan || needed.len() > MOST_CAUSES {
            needed = smallvec![value];
            enough.insert(0, value);
        }
        enough.truncate(MOST_CAUSES);
        Cause { needed, enough }
    }

    /// Whether `to` is a NaN wherever `from` is.
    pub fn passes_nan(&self, from: Value, to: Value) -> bool {
        self.0[from].needed.iter().all(|cause| self.0[to].enough.contains(cause))
    }
}

/// The newest values first, since those are the nearest causes.
fn union<'a>(sets: impl Iterator<Item = &'a Values>) -> Values {
    let mut all: Values = sets.flatten().copied().collect();
    all.sort_unstable_by(|a, b| b.cmp(a));
    all.dedup();
    all
}
