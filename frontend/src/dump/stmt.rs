//! Statements. Those with no effect, and blocks of nothing else, are left out.

use std::fmt;

use lanepipe_ir::with_stack;

use super::{Place, Printer, label};
use crate::tree::{Arm, Case, Declarator, ExprId, Loop, LoopKind, StmtId, StmtKind};

impl Printer<'_> {
    pub(super) fn statement(&mut self, id: StmtId, depth: usize) -> fmt::Result {
        let place = Place::new(self.unit[id].span, depth);
        with_stack(|| match &self.unit[id].kind {
            StmtKind::Empty => Ok(()),
            StmtKind::Expr(expr) => self.expr(*expr, depth),
            StmtKind::Declare(_) if self.is_blank(id) => Ok(()),
            StmtKind::Declare(declarators) => self.declaration(declarators, place),
            StmtKind::Block(body) => self.sequence(body, depth),
            StmtKind::If { arms, otherwise } => self.conditional(arms, *otherwise, depth),
            StmtKind::Loop(repeat) => self.repetition(repeat, place),
            StmtKind::Switch { selector, cases } => self.switch(*selector, cases, place),
            StmtKind::Break => self.line(place, "Branch: Break"),
            StmtKind::Continue => self.line(place, "Branch: Continue"),
            StmtKind::Discard => self.line(place, "Branch: Kill"),
            StmtKind::Return(None) => self.line(place, "Branch: Return"),
            StmtKind::Return(Some(value)) => {
                self.line(place, "Branch: Return with expression")?;
                self.expr(*value, depth + 1)
            }
        })
    }

    fn is_blank(&self, id: StmtId) -> bool {
        match &self.unit[id].kind {
            StmtKind::Empty => true,
            StmtKind::Declare(declarators) => declarators.iter().all(|declarator| declarator.initializer.is_none()),
            StmtKind::Block(body) => body.iter().all(|&inner| self.is_blank(inner)),
            _ => false,
        }
    }

    fn sequence(&mut self, body: &[StmtId], depth: usize) -> fmt::Result {
        if body.iter().all(|&id| self.is_blank(id)) {
            return Ok(());
        }
        let span = (!self.is_blank(body[0])).then(|| self.unit[body[0]].span);
        self.line(Place { span, depth }, "Sequence")?;
        body.iter().try_for_each(|&id| self.statement(id, depth + 1))
    }

    fn declaration(&mut self, declarators: &[Declarator], place: Place) -> fmt::Result {
        self.line(place, "Sequence")?;
        for &Declarator { variable: id, initializer } in declarators {
            let Some(value) = initializer else { continue };
            let variable = &self.unit[id];
            let place = Place::new(variable.span, place.depth + 1);
            self.node(place, label::assignment(None), self.style.plain("temp", variable.precision, variable.ty))?;
            self.variable(id, place.child())?;
            self.expr(value, place.depth + 1)?;
        }
        Ok(())
    }

    /// Prints a statement under a heading, or says that there is none.
    fn part(&mut self, id: StmtId, place: Place, [heading, absent]: [&str; 2]) -> fmt::Result {
        self.line(place, if self.is_blank(id) { absent } else { heading })?;
        self.statement(id, place.depth)
    }

    fn conditional(&mut self, arms: &[Arm], otherwise: Option<StmtId>, depth: usize) -> fmt::Result {
        let otherwise = otherwise.filter(|&id| !self.is_blank(id));
        for (index, arm) in arms.iter().enumerate() {
            let place = Place::new(arm.span, depth + index);
            self.node(place, label::SELECT, "temp void")?;
            self.labelled(arm.condition, place.child(), "Condition")?;
            self.part(arm.body, place.child(), ["true case", "true case is null"])?;
            if index + 1 < arms.len() || otherwise.is_some() {
                self.line(place.child(), "false case")?;
            }
        }
        otherwise.map_or(Ok(()), |id| self.statement(id, depth + arms.len()))
    }

    fn repetition(&mut self, repeat: &Loop, mut place: Place) -> fmt::Result {
        if repeat.kind == LoopKind::For {
            self.line(place, "Sequence")?;
            place = place.child();
        }
        repeat.init.map_or(Ok(()), |init| self.statement(init, place.depth))?;
        let not = if repeat.kind == LoopKind::Do { "not " } else { "" };
        self.line(place, format_args!("Loop with condition {not}tested first"))?;
        match repeat.condition {
            Some(condition) => self.labelled(condition, place.child(), "Loop Condition")?,
            None => self.line(place.child(), "No loop condition")?,
        }
        self.part(repeat.body, place.child(), ["Loop Body", "No loop body"])?;
        repeat.step.map_or(Ok(()), |step| self.labelled(step, place.child(), "Loop Terminal Expression"))
    }

    fn switch(&mut self, selector: ExprId, cases: &[Case], place: Place) -> fmt::Result {
        self.line(place, "switch")?;
        self.line(place, "condition")?;
        self.expr(selector, place.depth + 1)?;
        self.line(place, "body")?;
        self.line(place.child(), "Sequence")?;
        for case in cases {
            let place = Place::new(case.span, place.depth + 2);
            match case.label {
                Some(bits) => {
                    self.line(place, "case:  with expression")?;
                    self.constant(self.unit[selector].ty, &[bits], place.child())?;
                }
                None => self.line(place, "default: ")?,
            }
            self.sequence(&case.body, place.depth)?;
        }
        Ok(())
    }
}
