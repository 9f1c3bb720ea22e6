//! The call graph: no recursion, and a bound on the variables of one invocation.

use cranelift_entity::{EntitySet, SecondaryMap};

use crate::tree::{ExprKind, Function, FunctionId, StmtKind, Storage, Unit, VariableId};
use crate::{Diagnostics, limits};

#[derive(Clone, Copy, Default)]
enum Visit {
    #[default]
    Unseen,
    Open,
    /// The words that it and its deepest chain of calls hold.
    Done(u64),
}

/// Reports recursion, and variables past [`limits::VARIABLE_BYTES`].
pub fn check_calls(unit: &Unit, diagnostics: &mut Diagnostics) {
    let words = |&variable: &VariableId| match unit[variable].storage {
        Storage::Const | Storage::Uniform => 0,
        _ => u64::from(unit.types.words(unit[variable].ty)),
    };
    let mut visits = SecondaryMap::<FunctionId, Visit>::new();
    let mut deepest = (0, crate::Span::default());
    for root in unit.functions.keys() {
        let mut path = vec![(root, unit[root].calls.iter())];
        while let Some((id, calls)) = path.last_mut() {
            let (id, function) = (*id, &unit[*id]);
            if let Visit::Done(_) = visits[id] {
                break;
            }
            visits[id] = Visit::Open;
            match calls.next().map(|&(callee, span)| (callee, span, visits[callee])) {
                Some((callee, _, Visit::Unseen)) => path.push((callee, unit[callee].calls.iter())),
                Some((callee, span, Visit::Open)) => {
                    diagnostics
                        .error(span, format!("this call of `{}` is recursive, which GLSL forbids", unit[callee].name));
                }
                Some((_, _, Visit::Done(_))) => {}
                None => {
                    let below =
                        function.calls.iter().map(|call| if let Visit::Done(n) = visits[call.0] { n } else { 0 });
                    let own: u64 = function.parameters.iter().chain(&function.locals).map(words).sum();
                    let total = own + below.max().unwrap_or(0);
                    visits[id] = Visit::Done(total);
                    deepest = deepest.max((total, function.span));
                    path.pop();
                }
            }
        }
    }
    let bytes = 4 * (deepest.0 + unit.globals.iter().map(words).sum::<u64>());
    if bytes > limits::VARIABLE_BYTES as u64 {
        let largest = unit.variables.keys().max_by_key(words).map_or(deepest.1, |variable| unit[variable].span);
        let limit = limits::VARIABLE_BYTES >> 20;
        diagnostics
            .error(largest, format!("one invocation's variables take {bytes} bytes, past the limit of {limit} MiB"));
    }
    let uniforms = unit.global_variables().filter(|variable| variable.storage == Storage::Uniform);
    let mut bytes = 0;
    for uniform in uniforms {
        bytes += 4 * unit.types.words(uniform.ty) as usize;
        if bytes > limits::UNIFORM_BYTES {
            let limit = limits::UNIFORM_BYTES >> 20;
            return diagnostics.error(uniform.span, format!("the uniforms take more than the limit of {limit} MiB"));
        }
    }
}

/// Reports each function that `main` or an initialiser reaches, but that has no body.
///
/// As in drivers, a call does not count if constant conditions rule it out.
pub fn check_definitions(unit: &mut Unit, main: FunctionId, diagnostics: &mut Diagnostics) {
    if unit.functions.values().all(|function| function.body.is_some()) {
        return;
    }
    empty_dead_branches(unit);
    let mut called = EntitySet::new();
    let mut stmts: Vec<_> = unit.initializers().chain(unit[main].body).collect();
    while let Some(stmt) = stmts.pop() {
        for expr in unit.expressions_in(stmt) {
            if let ExprKind::Call(callee, _) = unit[expr].kind
                && called.insert(callee)
            {
                let Function { name, body, .. } = &unit[callee];
                match body {
                    Some(body) => stmts.push(*body),
                    None => diagnostics.error(unit[expr].span, format!("`{name}` is declared but never defined")),
                }
            }
        }
    }
}

fn empty_dead_branches(unit: &mut Unit) {
    let mut dead = Vec::new();
    for stmt in unit.stmts.values() {
        let StmtKind::If { arms, otherwise } = &stmt.kind else { continue };
        let mut decided = false;
        for arm in arms {
            let holds = unit.constant(arm.condition).map(|words| words != [0]);
            dead.extend((decided || holds == Some(false)).then_some(arm.body));
            decided |= holds == Some(true);
        }
        dead.extend(otherwise.filter(|_| decided));
    }
    dead.into_iter().for_each(|stmt| unit.stmts[stmt].kind = StmtKind::Empty);
}
