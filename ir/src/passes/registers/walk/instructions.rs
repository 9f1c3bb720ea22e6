//! Brings an instruction's operands into registers, and makes room for its result.

use std::iter::successors;

use super::Walker;
use crate::passes::registers::cache::Held;
use crate::passes::registers::kinds::{Kind, Sources};
use crate::passes::registers::liveness::Time;
use crate::{Expr, Op, Stmt, Value};

/// How much sooner a value gives up its register if that takes no further store.
const CLEAN_WEIGHT: Time = 4;
/// A constant gets a register only if it has this many more uses within so many steps. Two uses from memory take fewer
/// instructions than a load.
const USES_FOR_REGISTER: usize = 2;
const SOON: Time = 40;

impl Walker<'_, '_> {
    pub(super) fn instruction(&mut self, stmt: &Stmt) {
        let sources = self.kinds.sources(self.source, stmt);
        let mut missing: Sources = sources.iter().copied().filter(|&source| self.cache.get(source).is_none()).collect();
        // A back end can fold only the last load, so that is the one that would gain least from a register.
        missing.sort_by_key(|&source| (self.may_fold(stmt, source), self.next_use(source).unwrap_or(Time::MAX)));
        let folded = missing.last().copied().filter(|&source| self.may_fold(stmt, source));
        let loads = missing.len() - usize::from(folded.is_some());
        self.make_room(if matches!(stmt, Stmt::Call { .. }) { 0 } else { self.room - loads });

        let (mut stmts, ()) = self.apart(|this| {
            for value in missing {
                let name = this.load(value);
                this.cache.0.push(Held { value, name, next_use: this.now, is_dirty: false });
            }
            this.rename(stmt);
        });
        sources.into_iter().for_each(|source| self.cache.expect(source, self.next_use(source)));
        if let Some(constant) = folded.filter(|&value| self.kinds[value] == Kind::Stored && !self.is_in_demand(value)) {
            self.cache.expect(constant, None);
            self.evicted.insert(constant);
        }

        // These stores go first, since one between a load and its user would keep them from folding.
        let result = self.result(stmt);
        self.make_room(self.room - usize::from(result.is_some()));
        self.cache.0.extend(result);
        self.stmts.append(&mut stmts);
    }

    /// Emits `stmt` on the present names of its operands.
    fn rename(&mut self, stmt: &Stmt) {
        let (source, mut new) = (self.source, stmt.clone());
        match *stmt {
            Stmt::Let(value) => self.out.values[value].expr = source[value].expr.map(|operand| self.name(operand)),
            _ => new.map_operands(|operand| self.name(operand)),
        }
        self.stmts.push(new);
    }

    fn result(&self, stmt: &Stmt) -> Option<Held> {
        let Stmt::Let(value) = *stmt else { return None };
        let next_use = self.next_use(value).filter(|_| self.kinds[value] == Kind::Computed)?;
        Some(Held { value, name: value, next_use, is_dirty: true })
    }

    /// Belady's rule: the value that is next used last gives way.
    fn make_room(&mut self, room: usize) {
        loop {
            let is_stored_anyway = |held: &Held| !held.is_dirty || self.homes.has_one(held.value);
            let idleness =
                |held: &Held| (held.next_use - self.now) * if is_stored_anyway(held) { CLEAN_WEIGHT } else { 1 };
            let Some(held) = self.cache.evict_beyond(room, idleness) else { return };
            self.evicted.insert(held.value);
            if held.is_dirty {
                self.store(held.value, held.name);
            }
        }
    }

    fn next_use(&self, value: Value) -> Option<Time> {
        self.liveness.use_after(self.now, value)
    }

    fn is_in_demand(&self, value: Value) -> bool {
        let uses = successors(self.next_use(value), |&time| self.liveness.use_after(time, value));
        uses.take_while(|&time| time < self.now + SOON).nth(USES_FOR_REGISTER - 1).is_some()
    }

    /// Whether x86's instruction for `stmt` can take `source` from memory.
    fn may_fold(&self, stmt: &Stmt, source: Value) -> bool {
        let Stmt::Let(value) = *stmt else { return false };
        let is_source = |&operand: &Value| self.kinds.source(operand) == Some(source);
        match self.source[value].expr {
            Expr::Op(op, of) if op.commutes() || matches!(op, Op::FLt | Op::FLe) => of.iter().any(is_source),
            Expr::Op(op, of) => !op.is_shift() && of.last().is_some_and(is_source),
            Expr::Select(_, yes, _) => is_source(&yes),
            _ => false,
        }
    }
}
