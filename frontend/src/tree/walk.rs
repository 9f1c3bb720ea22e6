//! Visiting expressions, in no particular order and without recursion.

use super::{ExprId, ExprKind, StmtId, StmtKind, Unit, VariableId};

impl Unit {
    /// `root`, and its operands at any depth.
    pub(crate) fn subexpressions(&self, root: ExprId) -> impl Iterator<Item = ExprId> {
        self.with_operands(vec![root])
    }

    /// Every expression in `stmt`, at any depth.
    pub(crate) fn expressions_in(&self, stmt: StmtId) -> impl Iterator<Item = ExprId> {
        let (mut stmts, mut exprs) = (vec![stmt], Vec::new());
        while let Some(stmt) = stmts.pop() {
            match &self[stmt].kind {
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
        }
        self.with_operands(exprs)
    }

    fn with_operands(&self, mut pending: Vec<ExprId>) -> impl Iterator<Item = ExprId> {
        std::iter::from_fn(move || pending.pop().inspect(|&expr| pending.extend(self[expr].kind.operands())))
    }

    /// The expression that `expr` is an element, a field or some components of, at any depth.
    pub(crate) fn root(&self, mut expr: ExprId) -> ExprId {
        while let ExprKind::Index(base, _) | ExprKind::Field(base, _) | ExprKind::Swizzle(base, _) = self[expr].kind {
            expr = base;
        }
        expr
    }

    /// The variable that `expr` is all or a part of.
    pub(crate) fn root_variable(&self, expr: ExprId) -> Option<VariableId> {
        if let ExprKind::Variable(variable) = self[self.root(expr)].kind { Some(variable) } else { None }
    }
}
