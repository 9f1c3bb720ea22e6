//! Finds the floats for which 0 and -0 can lead to different results.

use cranelift_entity::PrimaryMap;

use crate::Op::*;
use crate::passes::analysis::floats::Ranges;
use crate::passes::analysis::graph::Graph;
use crate::{Expr, FunctionId, Module, Scalar, Stmt, Value};

/// Works backwards from the places that show a zero's sign: memory, a bit cast, and a divisor.
pub(super) fn seen_signs(module: &Module, ranges: &PrimaryMap<FunctionId, Ranges>) -> Graph {
    let mut graph = Graph::new(module);
    module.for_each_flow(|(from, arg), (to, param)| graph.implies(graph.value(to, param), graph.value(from, arg)));
    for (id, function) in &module.functions {
        let is_never_zero = |value: Value| !ranges[id][value].may_be_zero();
        function.body.walk(&mut |stmt| match *stmt {
            Stmt::Let(value) => {
                let (node, expr) = (graph.value(id, value), function[value].expr);
                let mut passes_on = |operand| graph.implies(node, graph.value(id, operand));
                match expr {
                    Expr::Op(FAbs | FEq | FNe | FLt | FLe | FloatToInt, _) => {}
                    Expr::Op(FAdd | FSub, of) if of.iter().copied().any(is_never_zero) => {}
                    Expr::Op(Fma, of) if is_never_zero(of[2]) => {}
                    Expr::Op(FMul | Fma, of) if of[0] == of[1] => of[2..].iter().copied().for_each(passes_on),
                    // Of two zeros, these give the second.
                    Expr::Op(FMin | FMax, of) if ranges[id][of[1]].is_zero() => passes_on(of[1]),
                    Expr::Op(FDiv, of) => {
                        passes_on(of[0]);
                        graph.assert(graph.value(id, of[1]));
                    }
                    Expr::Op(ToBits, of) => graph.assert(graph.value(id, of[0])),
                    _ if function[value].ty.scalar == Scalar::F32 => expr.for_each_operand(passes_on),
                    _ => {}
                }
            }
            Stmt::Call { .. } | Stmt::Loop { .. } => {}
            _ => stmt.for_each_operand(|operand| graph.assert(graph.value(id, operand))),
        });
    }
    graph
}
