//! What `main` and the initialisers of globals can reach.

use cranelift_entity::EntitySet;

use crate::tree::{ExprKind, Item, StmtKind, Unit, VariableId};

/// The variables that reachable code mentions, whether or not it ever runs.
pub(super) fn mentioned_variables(unit: &Unit) -> EntitySet<VariableId> {
    let (mut mentioned, mut called) = (EntitySet::new(), EntitySet::new());
    let initializers = unit.items.iter().filter_map(|&item| match item {
        Item::Initializer(stmt) => Some(stmt),
        Item::Function(_) => None,
    });
    let mut stmts: Vec<_> = initializers.chain(unit.main().and_then(|main| unit[main].body)).collect();
    let mut exprs = Vec::new();
    while let Some(stmt) = stmts.pop() {
        match &unit[stmt].kind {
            StmtKind::Empty | StmtKind::Break | StmtKind::Continue | StmtKind::Discard => {}
            StmtKind::Expr(expr) => exprs.push(*expr),
            StmtKind::Return(value) => exprs.extend(value),
            StmtKind::Declare(declarators) => exprs.extend(declarators.iter().filter_map(|each| each.initializer)),
            StmtKind::Block(inner) => stmts.extend(inner),
            StmtKind::If { arms, otherwise } => {
                exprs.extend(arms.iter().map(|arm| arm.condition));
                stmts.extend(arms.iter().map(|arm| arm.body).chain(*otherwise));
            }
            StmtKind::Loop(repeat) => {
                exprs.extend(repeat.condition.into_iter().chain(repeat.step));
                stmts.extend(repeat.init.into_iter().chain([repeat.body]));
            }
            StmtKind::Switch { selector, cases } => {
                exprs.push(*selector);
                stmts.extend(cases.iter().flat_map(|case| &case.body));
            }
        }
        while let Some(expr) = exprs.pop() {
            match unit[expr].kind {
                ExprKind::Variable(variable) => _ = mentioned.insert(variable),
                ExprKind::Call(function, _) if called.insert(function) => stmts.extend(unit[function].body),
                _ => {}
            }
            exprs.extend(unit[expr].kind.operands());
        }
    }
    mentioned
}
