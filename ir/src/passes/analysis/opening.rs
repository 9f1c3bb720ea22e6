//! The test that a `for` or a `while` loop opens with.

use rustc_hash::FxHashSet;

use crate::{Block, Function, Stmt, Value};

/// A loop that first evaluates some pure values and tests one of them, and at its end goes round again.
pub struct Opening<'f> {
    /// The values.
    pub head: &'f [Stmt],
    /// The `if`. One arm only goes on, and the other only leaves the loop.
    pub test: &'f Stmt,
    /// All that follows.
    pub rest: &'f [Stmt],
    pub condition: Value,
    /// The condition's bits where the loop goes on.
    pub stays_on: u32,
    /// The loop's parameters, and their next values.
    pub params: &'f [Value],
    pub updates: &'f [Value],
    /// What the test passes when it leaves.
    results: &'f [Value],
}

impl<'f> Opening<'f> {
    pub fn of(function: &'f Function, stmt: &'f Stmt) -> Option<Self> {
        let Stmt::Loop { label: end, next, body, .. } = stmt else { return None };
        let updates = &body.jump.as_ref().filter(|jump| jump.label == *next)?.args;
        let is_pure = |stmt: &Stmt| matches!(*stmt, Stmt::Let(value) if function[value].expr.is_pure());
        let (head, others) = body.stmts.split_at(body.stmts.iter().position(|stmt| !is_pure(stmt))?);
        let (test, rest) = others.split_first()?;
        let &Stmt::If { label, condition, ref arms } = test else { return None };
        let [yes, no] = arms.each_ref().map(|arm| arm.jump.as_ref().filter(|_| arm.stmts.is_empty()));
        let (stays_on, results) = match (yes?, no?) {
            (stays, leaves) if stays.label == label && leaves.label == *end => (1, &leaves.args),
            (leaves, stays) if stays.label == label && leaves.label == *end => (0, &leaves.args),
            _ => return None,
        };
        let params = &function.labels[*next];
        let opening = Opening { head, test, rest, condition, stays_on, params, updates, results };
        function.labels[label].is_empty().then_some(opening)
    }

    /// Whether each trip computes something that only leaving by the test needs, so that the last trip alone might.
    pub fn carries_a_result(&self, function: &Function) -> bool {
        let mut used: FxHashSet<Value> = self.updates.iter().copied().collect();
        let mut note = |stmt: &Stmt| {
            function.for_each_use(stmt, |operand| _ = used.insert(operand));
            used.extend(stmt.blocks().iter().flat_map(|block| &block.jump).flat_map(|jump| &jump.args));
        };
        for stmt in self.head.iter().chain(self.rest) {
            note(stmt);
            stmt.blocks().iter().for_each(|block: &Block| block.walk(&mut note));
        }
        self.results.iter().any(|result| self.params.contains(result) && !used.contains(result))
    }
}
