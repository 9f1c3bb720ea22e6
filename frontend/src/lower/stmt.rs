//! Statements.

use lanepipe_ir::{Bool, Exit, with_stack};

use super::place::Place;
use super::{Lowerer, poll_site};
use crate::tree::{Arm, Case, Declarator, ExprId, ExprKind, Loop, LoopKind, StmtId, StmtKind, Unit};

/// Where `break` and `continue` go.
#[derive(Clone, Copy, Default)]
pub(super) struct Exits {
    on_break: Option<Exit>,
    on_continue: Option<Exit>,
}

/// Whether `test` holds for `stmt` or for one inside it. Loops are entered only if `in_loops` says so.
pub(super) fn contains(unit: &Unit, stmt: StmtId, in_loops: bool, test: &impl Fn(StmtId) -> bool) -> bool {
    let inside = |&inner: &StmtId| with_stack(|| contains(unit, inner, in_loops, test));
    test(stmt)
        || match &unit[stmt].kind {
            StmtKind::Block(stmts) => stmts.iter().any(inside),
            StmtKind::If { arms, otherwise } => arms.iter().map(|arm| &arm.body).chain(otherwise).any(inside),
            StmtKind::Loop(repeat) => in_loops && inside(&repeat.body),
            StmtKind::Switch { cases, .. } => cases.iter().flat_map(|case| &case.body).any(inside),
            _ => false,
        }
}

impl<'b> Lowerer<'b> {
    pub(super) fn stmts(&mut self, stmts: &[StmtId]) {
        with_stack(|| stmts.iter().for_each(|&stmt| self.stmt(stmt)));
    }

    pub(super) fn stmt(&mut self, id: StmtId) {
        let (b, stmt) = (self.b, &self.unit[id]);
        // A loop and an `if` begin at each of their clauses.
        if !matches!(stmt.kind, StmtKind::Empty | StmtKind::Block(_) | StmtKind::If { .. } | StmtKind::Loop(_)) {
            self.begin(stmt.span);
        }
        match stmt.kind {
            StmtKind::Empty => {}
            StmtKind::Expr(expr) => self.perform(expr),
            StmtKind::Declare(ref declarators) => declarators.iter().for_each(|&each| self.declare(each)),
            StmtKind::Block(ref stmts) => self.stmts(stmts),
            StmtKind::If { ref arms, otherwise } => self.conditional(arms, otherwise),
            StmtKind::Loop(repeat) => self.repeat(id, repeat),
            StmtKind::Switch { selector, ref cases } => self.switch(selector, cases),
            StmtKind::Break => b.leave(self.frame.exits.on_break.expect("the checker found the loop or switch")),
            StmtKind::Continue => b.leave(self.frame.exits.on_continue.expect("the checker found the loop")),
            StmtKind::Return(value) => self.return_early(stmt.span, value),
            StmtKind::Discard => {
                self.may_discard = true;
                self.watch_discard(stmt.span);
                b.set(self.discarded.expect("the unit has a `discard`"), 0, b.bool(true));
            }
        }
    }

    fn declare(&mut self, Declarator { variable: id, initializer }: Declarator) {
        let variable = &self.unit[id];
        // Those of a switch's cases are there already.
        let existing = self.frame.locals.get(&id).cloned();
        let never_changes = !variable.written && existing.is_none();
        let place = match initializer.map(|initializer| (initializer, &self.unit[initializer].kind)) {
            Some((_, &ExprKind::Constant(constant))) if never_changes => Place::constant(variable.ty, constant),
            Some((initializer, _)) if never_changes && self.memory.is_value(variable.ty) => {
                Place::values(variable.ty, self.value(initializer))
            }
            _ => {
                let place = existing.unwrap_or_else(|| self.memory.allocate(variable.ty));
                match initializer {
                    Some(initializer) => self.evaluate_into(&place, initializer),
                    None => self.memory.clear(&place),
                }
                place
            }
        };
        if initializer.is_some() {
            self.watch_variable(id, &place);
        }
        self.frame.locals.insert(id, place);
    }

    /// The condition of an `if` or a loop.
    fn test(&mut self, condition: ExprId) -> Bool<'b> {
        self.begin(self.unit[condition].span);
        self.condition(condition)
    }

    /// The arms of a chain lie side by side in one scope, so that its length adds no depth.
    fn conditional(&mut self, arms: &[Arm], otherwise: Option<StmtId>) {
        let (b, (last, earlier)) = (self.b, arms.split_last().expect("an `if` has an arm"));
        if earlier.is_empty() {
            let condition = self.test(last.condition);
            return b.branch(condition, |holds| self.stmts(if holds { Some(last.body) } else { otherwise }.as_slice()));
        }
        b.scope(|end| {
            for arm in earlier {
                b.when(self.test(arm.condition), || {
                    self.stmt(arm.body);
                    b.leave(end);
                });
            }
            self.conditional(std::slice::from_ref(last), otherwise);
        });
    }

    fn with_exits(&mut self, exits: Exits, body: impl FnOnce(&mut Self)) {
        let outer = std::mem::replace(&mut self.frame.exits, exits);
        body(self);
        self.frame.exits = outer;
    }

    fn repeat(&mut self, id: StmtId, Loop { kind, init, condition, step, body }: Loop) {
        let (b, unit) = (self.b, self.unit);
        self.stmts(init.as_slice());
        b.repeat(|end| {
            let test = |this: &mut Self| condition.map(|condition| b.leave_if(!this.test(condition), end));
            let run = |this: &mut Self, on_continue| {
                this.with_exits(Exits { on_break: Some(end), on_continue }, |this| this.stmt(body));
            };
            if kind != LoopKind::Do {
                test(self);
            }
            b.poll(poll_site(id));
            if contains(unit, body, false, &|stmt| matches!(unit[stmt].kind, StmtKind::Continue)) {
                b.scope(|next| run(self, Some(next)));
            } else {
                run(self, None);
            }
            if let Some(step) = step {
                self.begin(unit[step].span);
                self.perform(step);
            }
            if kind == LoopKind::Do {
                test(self);
            }
            // A discarded lane runs on for its neighbours' derivatives, but the shader may count on it to end a loop.
            if let Some(discarded) = self.discarded {
                b.leave_if(b.get(discarded, 0).bool(), end);
            }
        });
    }

    /// Each case runs in the lanes that have matched so far and have not left.
    fn switch(&mut self, selector: ExprId, cases: &[Case]) {
        let (b, unit) = (self.b, self.unit);
        let selector = self.value(selector)[0].i32();
        for &stmt in cases.iter().flat_map(|case| &case.body) {
            let StmtKind::Declare(declarators) = &unit[stmt].kind else { continue };
            for declarator in declarators {
                let place = self.memory.allocate(unit[declarator.variable].ty);
                self.memory.clear(&place);
                self.frame.locals.insert(declarator.variable, place);
            }
        }
        let is = |label: u32| selector.eq(label.cast_signed());
        let is_unlisted =
            || cases.iter().filter_map(|case| case.label).fold(b.bool(true), |all, label| all & !is(label));
        b.scope(|end| {
            self.with_exits(Exits { on_break: Some(end), ..self.frame.exits }, |this| {
                let mut fallen = None;
                for case in cases {
                    let matches = case.label.map_or_else(is_unlisted, is);
                    let entered = fallen.map_or(matches, |fallen| fallen | matches);
                    let last = case.body.last().map(|&stmt| &unit[stmt].kind);
                    if last.is_some() {
                        b.when(entered, || this.stmts(&case.body));
                    }
                    let leaves = matches!(last, Some(StmtKind::Break | StmtKind::Continue | StmtKind::Return(_)));
                    fallen = (!leaves).then_some(entered);
                }
            });
        });
    }
}
