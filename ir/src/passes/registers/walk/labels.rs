//! Chooses what is in registers where control merges, and has each jump put everything in its place.

use rustc_hash::FxHashSet;

use super::{Edge, Walker};
use crate::passes::registers::cache::{Cache, Held};
use crate::passes::registers::kinds::Kind;
use crate::passes::registers::liveness::AFTER_LOOP;
use crate::{Block, Label, Stmt, Value};

/// A value that is in a register at a label.
#[derive(Clone, Copy)]
struct Kept {
    held: Held,
    /// Whether jumps pass it. If not, it has one name on all ways there.
    is_passed: bool,
}

impl Walker<'_, '_> {
    /// Goes on at the end of a construct that began with the cache `before`.
    pub(super) fn merge(&mut self, label: Label, before: &Cache) {
        let kept = self.held_on_all_ways(label, before);
        self.finish_jumps(label, &kept);
        self.enter(label, &kept);
    }

    pub(super) fn repeat(&mut self, label: Label, next: Label, inits: &[Value], body: &Block) -> Stmt {
        let kept = self.held_all_round(next, body);
        let inits = self.pass(next, inits, &kept);
        self.enter(next, &kept);
        let body = self.block(body);
        self.finish_jumps(next, &kept);
        Stmt::Loop { label, next, inits, body }
    }

    /// The position of `value` among the parameters of `label`, if it is one.
    fn position(&self, label: Label, value: Value) -> Option<usize> {
        self.positions[value].filter(|&(owner, _)| owner == label).map(|(_, position)| position)
    }

    /// What `value` is before a jump to `label` that passes `args`.
    fn passed_as(&self, label: Label, args: &[Value], value: Value) -> Value {
        self.position(label, value).map_or(value, |position| args[position])
    }

    /// Whether the jump could pass `value` without a load.
    fn is_at_hand(&self, label: Label, edge: &Edge, value: Value) -> bool {
        self.kinds
            .source(self.passed_as(label, &edge.args, value))
            .is_none_or(|source| edge.cache.get(source).is_some())
    }

    /// Whether the home of `value` has `arg` already.
    fn is_in_home(&self, value: Value, arg: Value, cache: &Cache) -> bool {
        self.homes.web(arg) == self.homes.web(value) && cache.get(arg).is_none_or(|held| !held.is_dirty)
    }

    /// The live values at `label` that every jump there has in a register.
    fn held_on_all_ways(&self, label: Label, before: &Cache) -> Vec<Kept> {
        let edges = || self.arrivals[label].iter().map(|&position| &self.edges[position]);
        let Some(first) = edges().next() else { return Vec::new() };
        let params = self.source.labels[label].iter().copied().filter(|&param| self.kinds[param] == Kind::Computed);
        let mut kept = Vec::new();
        for value in params.chain(first.cache.0.iter().map(|held| held.value)) {
            if let Some(&next_use) = self.liveness.at_label[label].get(&value)
                && edges().all(|edge| self.is_at_hand(label, edge, value))
            {
                let is_dirty =
                    !edges().all(|edge| self.is_in_home(value, self.passed_as(label, &edge.args, value), &edge.cache));
                let name_in = |cache: &Cache| cache.get(value).map(|held| held.name);
                let name = name_in(before).filter(|&name| edges().all(|edge| name_in(&edge.cache) == Some(name)));
                let held = Held { value, name: name.unwrap_or(value), next_use, is_dirty };
                kept.push(Kept { held, is_passed: name.is_none() });
            }
        }
        kept.sort_by_key(|kept| kept.held.next_use);
        kept.truncate(self.room);
        kept
    }

    /// The values that a loop has in registers from one trip to the next: those that last through a dry run of its body.
    /// None would last through an inner loop or a call.
    fn held_all_round(&mut self, next: Label, body: &Block) -> Vec<Kept> {
        let mut is_innermost = true;
        body.walk(&mut |stmt| is_innermost &= !matches!(stmt, Stmt::Loop { .. } | Stmt::Call { .. }));
        if !is_innermost {
            return Vec::new();
        }
        let is_param = |value| self.position(next, value).is_some();
        let used = self.liveness.at_label[next].iter().filter(|&(_, &next_use)| next_use < self.now + AFTER_LOOP);
        let held = used.map(|(&value, &next_use)| {
            let is_dirty = is_param(value) || self.cache.get(value).is_some_and(|held| held.is_dirty);
            Held { value, name: value, next_use, is_dirty }
        });
        let mut held: Vec<_> = held.collect();
        held.sort_by_key(|held| (!is_param(held.value), held.next_use, held.value));
        held.truncate(self.room);

        let back = self.dry_run(next, body, Cache(held.clone()));
        held.retain(|held| {
            !self.evicted.contains(&held.value)
                && back.as_ref().is_some_and(|back| self.is_at_hand(next, back, held.value))
        });
        held.into_iter().map(|held| Kept { held, is_passed: true }).collect()
    }

    /// Walks a loop's body from `cache` and forgets the code. Gives the jump to `next`, if there is one.
    fn dry_run(&mut self, next: Label, body: &Block, cache: Cache) -> Option<Edge> {
        let (start, first_edge, before) = (self.now, self.edges.len(), std::mem::replace(&mut self.cache, cache));
        self.evicted.clear();
        self.block(body);
        let back = self.arrivals[next].first().map(|&position| std::mem::take(&mut self.edges[position]));

        (self.now, self.cache) = (start, before);
        self.edges.truncate(first_edge);
        body.walk_blocks(&mut |block| {
            if let Some(jump) = &block.jump {
                self.arrivals[jump.label].pop_if(|position| *position >= first_edge);
            }
        });
        back
    }

    /// Goes on at `label`, whose varying parameters are now the kept values that are passed.
    fn enter(&mut self, label: Label, kept: &[Kept]) {
        let mut params = self.source.labels[label].clone();
        params.retain(|&param| self.kinds[param] == Kind::Other);
        self.cache = Cache::default();
        for &Kept { mut held, is_passed } in kept {
            if is_passed {
                held.name = self.out.new_param(self.source[held.value].ty);
                params.push(held.name);
            }
            self.cache.0.push(held);
        }
        self.out.labels[label] = params;
    }

    fn finish_jumps(&mut self, label: Label, kept: &[Kept]) {
        for position in std::mem::take(&mut self.arrivals[label]) {
            let Edge { cache, args, .. } = std::mem::take(&mut self.edges[position]);
            self.cache = cache;
            let (stmts, args) = self.apart(|this| this.pass(label, &args, kept));
            self.edges[position] = Edge { cache: Cache::default(), args, stmts };
        }
    }

    /// Puts everything where `label` expects it, and gives the new arguments.
    fn pass(&mut self, label: Label, args: &[Value], kept: &[Kept]) -> Vec<Value> {
        let live = &self.liveness.at_label[label];
        let goes_home = |value: Value| live.contains_key(&value) && kept.iter().all(|kept| kept.held.value != value);
        for held in self.cache.0.clone() {
            if held.is_dirty && goes_home(held.value) && self.position(label, held.value).is_none() {
                self.store(held.value, held.name);
            }
        }

        let (mut passed, mut copies) = (Vec::new(), Vec::new());
        for (&param, &arg) in self.source.labels[label].iter().zip(args) {
            if self.kinds[param] == Kind::Other {
                passed.push(arg);
            } else if goes_home(param) && !self.is_in_home(param, arg, &self.cache) {
                copies.push((param, arg));
            }
        }
        passed
            .extend(kept.iter().filter(|kept| kept.is_passed).map(|kept| self.passed_as(label, args, kept.held.value)));

        // One argument's home may be another parameter's, so that is read before anything is overwritten.
        let overwritten: FxHashSet<_> = copies.iter().map(|&(param, _)| self.homes.web(param)).collect();
        for value in copies.iter().map(|(_, arg)| arg).chain(&passed).filter_map(|&arg| self.kinds.source(arg)) {
            if overwritten.contains(&self.homes.web(value)) && self.cache.get(value).is_none() {
                let name = self.load(value);
                self.cache.0.push(Held { value, name, next_use: self.now, is_dirty: false });
            }
        }
        for (param, arg) in copies {
            let name = self.name(arg);
            self.store(param, name);
        }
        passed.into_iter().map(|arg| self.name(arg)).collect()
    }
}
