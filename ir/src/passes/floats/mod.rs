//! Cheaper ways to the same bits, which follow from what a float can be and from what its users can tell apart.

mod bounds;
mod divide;
mod nans;
mod signs;

use cranelift_entity::packed_option::PackedOption;
use cranelift_entity::{PrimaryMap, SecondaryMap};

use super::analysis::floats::Ranges;
use crate::{Expr, Function, FunctionId, Module, Op, Scalar, Stmt, Value};

/// Drops the clamps, tests and checks for a NaN that change nothing, and multiplies where that equals dividing.
pub fn cheapen_floats(module: &mut Module) {
    let ranges: PrimaryMap<FunctionId, _> = module.functions.values().map(Ranges::new).collect();
    let signs = signs::seen_signs(module, &ranges);
    let nans = nans::find_nans(module, &ranges);
    for (id, function) in &mut module.functions {
        let facts = Facts {
            ranges: &ranges[id],
            causes: nans::Causes::new(function, &ranges[id], &|value| nans.holds(nans.value(id, value))),
            sign_is_seen: &|value| signs.holds(signs.value(id, value)),
        };
        let mut rewrites = Vec::new();
        function.body.walk(&mut |stmt| {
            if let Stmt::Let(value) = *stmt {
                let rewrite =
                    bounds::rewrite(function, &facts, value).or_else(|| nans::rewrite(function, &facts, value));
                rewrites.extend(rewrite.map(|rewrite| (value, rewrite)));
            }
        });
        if module.fuse {
            rewrites.extend(divide::rewrites(function, facts.ranges));
        }
        apply(function, rewrites);
    }
}

/// What is known of one function's floats.
struct Facts<'a> {
    ranges: &'a Ranges,
    causes: nans::Causes,
    /// Whether any result could tell if a value that is 0 were -0.
    sign_is_seen: &'a dyn Fn(Value) -> bool,
}

/// Another way to a value.
#[derive(Clone, Copy)]
enum Rewrite {
    /// It is this earlier value.
    Same(Value),
    /// It is this truth value.
    Decided(bool),
    /// It is this expression.
    Expr(Expr),
    /// It is `op(a, op(b, bound))`.
    Bounded { op: Op, a: Value, b: Value, bound: f32 },
    /// It is `x * high + x * low`, where only the second product is rounded.
    Products { x: Value, high: f32, low: f32 },
}

/// Those that make two values the same are in the order of their definitions.
fn apply(function: &mut Function, rewrites: Vec<(Value, Rewrite)>) {
    if rewrites.is_empty() {
        return;
    }
    let mut same = SecondaryMap::<Value, PackedOption<Value>>::new();
    let mut before = SecondaryMap::<Value, Vec<Stmt>>::new();
    for (value, rewrite) in rewrites {
        let mut define = |scalar: Scalar, expr| function.define(&mut before[value], scalar.into(), expr);
        let expr = match rewrite {
            Rewrite::Same(earlier) => {
                same[value] = same[earlier].expand().unwrap_or(earlier).into();
                continue;
            }
            Rewrite::Decided(holds) => {
                same[value] = define(Scalar::Bool, Expr::Const(holds.into())).into();
                continue;
            }
            Rewrite::Expr(expr) => expr,
            Rewrite::Bounded { op, a, b, bound } => {
                let bound = define(Scalar::F32, Expr::Const(bound.to_bits()));
                Expr::op(op, &[a, define(Scalar::F32, Expr::op(op, &[b, bound]))])
            }
            Rewrite::Products { x, high, low } => {
                let [high, low] = [high, low].map(|factor| define(Scalar::F32, Expr::Const(factor.to_bits())));
                Expr::op(Op::Fma, &[x, high, define(Scalar::F32, Expr::op(Op::FMul, &[x, low]))])
            }
        };
        function.values[value].expr = expr;
    }

    let rename = |value: Value| same[value].expand().unwrap_or(value);
    function.values.values_mut().for_each(|data| data.expr = data.expr.map(rename));
    let Function { body, lines, .. } = function;
    body.edit_blocks(&mut |block| {
        for mut stmt in std::mem::take(&mut block.stmts) {
            if let Stmt::Let(value) = stmt
                && let Some(&Stmt::Let(first)) = before[value].first()
            {
                lines.set(first, lines.get(value));
                block.stmts.push(Stmt::Let(first));
            }
            stmt.map_operands(rename);
            block.stmts.push(stmt);
        }
        block.jump.iter_mut().flat_map(|jump| &mut jump.args).for_each(|arg| *arg = rename(*arg));
    });
}
