//! Masking of constructs and jumps.

use super::{MASK, Masker, Open, Parking};
use crate::passes::analysis::cost;
use crate::{Block, Expr, Jump, Label, Op, Scalar, Stmt, Type, Value, Variable, with_stack};

/// Code that takes longer than this, in additions, is worth a branch around it for when no lane is active.
/// A higher threshold is no faster.
const WORTH_SKIPPING: u32 = 10;
/// The time of a load whose index varies.
const GATHER_TIME: u32 = 12;

impl<'m> Masker<'_, 'm> {
    fn diverges(&self, label: Label) -> bool {
        self.shared.divergence.diverges(self.id, label)
    }

    /// Finds the leaky constructs. A jump that crosses only uniform ones takes all their lanes along, and is no leak.
    pub(super) fn find_leaks(&mut self, block: &Block, open: &mut Vec<Label>) {
        for stmt in &block.stmts {
            open.extend(stmt.label());
            stmt.blocks().iter().for_each(|inner| with_stack(|| self.find_leaks(inner, open)));
            stmt.label().map(|_| open.pop());
        }
        let target = block.jump.as_ref().and_then(|jump| open.iter().rposition(|&label| label == jump.label));
        let crossed = &open[target.map_or(open.len(), |position| position + 1)..];
        let innermost_divergent = crossed.iter().rposition(|&label| self.diverges(label));
        self.leaky.extend(crossed[..innermost_divergent.map_or(0, |position| position + 1)].iter().copied());
    }

    pub(super) fn function(&mut self, is_called: bool) {
        let source = self.source;
        let params: Vec<_> = source.params.iter().map(|&param| self.new_param(self.id, param)).collect();
        self.values.bind(&source.params, &params);
        let mask = if is_called { self.out.function.new_param(MASK) } else { self.out.constant(MASK, 1) };
        self.out.function.params = is_called.then_some(mask).into_iter().chain(params).collect();
        self.store(self.mask, mask);

        let exit = self.out.function.exit;
        for ty in [Scalar::I32.into()].into_iter().chain(self.types(source.exit)) {
            self.out.add_label_param(exit, ty);
        }
        let mut results = self.scope(source.exit, &source.body);
        results.insert(0, self.out.int(0));
        self.out.jump(exit, results);
    }

    fn types(&self, label: Label) -> Vec<Type> {
        self.source.labels[label].iter().map(|&param| self.shared.ty(self.id, param)).collect()
    }

    fn args(&mut self, label: Label, args: &[Value]) -> Vec<Value> {
        args.iter().zip(self.types(label)).map(|(&arg, ty)| self.operand(arg, ty.varying)).collect()
    }

    /// Whether these statements should be skipped when no lane is active: they take long, or are wrong without one.
    fn want_lanes(&self, stmts: &[Stmt], time: &mut u32) -> bool {
        stmts.iter().any(|stmt| {
            *time += match *stmt {
                Stmt::Let(value) => match self.source[value].expr {
                    Expr::Read(_) | Expr::ReadBlock(..) => return true,
                    Expr::Load(_) | Expr::LoadNear(_) | Expr::LoadWord(..) | Expr::Get(..) if self.varies(value) => {
                        GATHER_TIME
                    }
                    expr => cost::time(&expr),
                },
                Stmt::If { .. } | Stmt::Scope { .. } | Stmt::Set { .. } => 2,
                _ => return true,
            };
            *time > WORTH_SKIPPING || stmt.blocks().iter().any(|inner| self.want_lanes(&inner.stmts, time))
        })
    }

    /// Emits `then` under a real branch, for when `condition` is `wanted`.
    pub(super) fn when(&mut self, condition: Value, wanted: bool, then: impl FnOnce(&mut Self)) {
        let label = self.out.label([]);
        self.out.open();
        then(self);
        self.out.jump(label, Vec::new());
        let taken = self.out.close();
        self.out.open();
        self.out.jump(label, Vec::new());
        let skipped = self.out.close();
        self.out.branch(label, condition, if wanted { [taken, skipped] } else { [skipped, taken] });
    }

    fn any(&mut self, mask: Value) -> Value {
        self.out.value(Scalar::Bool.into(), Expr::Any(mask))
    }

    /// Goes on with the lanes that wait at the innermost divergent construct, if none is active.
    fn leave_if_idle(&mut self) {
        let innermost = self.divergent.last().map(|&position| self.open[position].target);
        if let Some(target) = innermost.filter(|_| std::mem::take(&mut self.may_be_idle)) {
            let mask = self.active();
            let any = self.any(mask);
            self.when(any, false, |this| this.out.jump(target, Vec::new()));
        }
    }

    fn contents(&mut self, block: &'m Block) {
        for (position, stmt) in block.stmts.iter().enumerate() {
            if !self.out.reachable() {
                return;
            }
            if self.may_be_idle && self.want_lanes(&block.stmts[position..], &mut 0) {
                self.leave_if_idle();
            }
            let Some(label) = stmt.label() else {
                self.plain(stmt);
                continue;
            };
            let was_idle = self.may_be_idle;
            let results = with_stack(|| match *stmt {
                Stmt::If { condition, ref arms, .. } => self.branch(label, condition, arms),
                Stmt::Loop { next, ref inits, ref body, .. } => self.repeat(label, next, inits, body),
                _ => self.scope(label, &stmt.blocks()[0]),
            });
            self.values.bind(&self.source.labels[label], &results);
            self.may_be_idle = was_idle || self.leaky.contains(label);
        }
        match &block.jump {
            _ if !self.out.reachable() => {}
            Some(jump) => self.jump(jump),
            // Every lane has left the last construct, some one way and some another.
            None => self.go_on_with_others(),
        }
    }

    /// Goes on with the lanes that wait at the innermost divergent construct, now that the active ones have parked.
    fn go_on_with_others(&mut self) {
        let innermost = *self.divergent.last().expect("lanes park in one");
        self.out.jump(self.open[innermost].target, Vec::new());
    }

    fn block(&mut self, block: &'m Block) -> Block {
        self.block_after(block, |_| ())
    }

    fn block_after(&mut self, block: &'m Block, opening: impl FnOnce(&mut Self)) -> Block {
        let was_idle = self.may_be_idle;
        self.out.open();
        opening(self);
        self.contents(block);
        self.may_be_idle = was_idle;
        self.out.close()
    }

    fn jump(&mut self, jump: &Jump) {
        if let Some(next) = self.nexts[jump.label] {
            self.leave_if_idle();
            let mut args = self.args(jump.label, &jump.args);
            for (position, accumulator) in self.shared_params[jump.label].clone() {
                let (mask, parked) = (self.active(), self.load(accumulator, self.out.ty(args[position])));
                args[position] = self.out.select(mask, args[position], parked);
            }
            return self.out.jump(next, args);
        }
        let args = self.args(jump.label, &jump.args);
        let position = self.open.iter().rposition(|open| open.source == jump.label).expect("an enclosing construct");
        let Some(parking) = self.open[position].parking.take() else {
            return self.out.jump(self.open[position].target, args);
        };
        let mask = self.active();
        for (&accumulator, arg) in parking.accumulators.iter().zip(args) {
            let before = self.load(accumulator, self.out.ty(arg));
            let blended = self.out.select(mask, arg, before);
            self.store(accumulator, blended);
        }
        if let Some(arrived) = parking.arrived {
            let before = self.load(arrived, MASK);
            let now = self.out.op(Op::Or, &[before, mask]);
            self.store(arrived, now);
        }
        self.open[position].parking = Some(parking);
        self.go_on_with_others();
    }

    /// Translates the construct at `label` with `emit`, which is given the new label and returns what arrives there.
    fn construct(&mut self, label: Label, emit: impl FnOnce(&mut Self, Label) -> Vec<Value>) -> Vec<Value> {
        let (types, entered) = (self.types(label), self.active());
        if !self.diverges(label) {
            let target = self.out.label(types);
            self.open.push(Open { source: label, target, parking: None });
            let results = emit(self, target);
            self.open.pop();
            self.keep_mask(label, entered);
            return results;
        }
        let accumulators: Vec<_> = types.iter().map(|&ty| self.local(ty, Expr::Undef)).collect();
        let arrived = self.leaky.contains(label).then(|| self.local(MASK, Expr::Const(0)));
        let target = self.out.label([]);
        let parking = Some(Parking { accumulators: accumulators.clone(), arrived });
        self.divergent.push(self.open.len());
        self.open.push(Open { source: label, target, parking });
        emit(self, target);
        self.open.pop();
        self.divergent.pop();
        let mask = arrived.map_or(entered, |arrived| self.load(arrived, MASK));
        self.store(self.mask, mask);
        accumulators.into_iter().zip(types).map(|(accumulator, ty)| self.load(accumulator, ty)).collect()
    }

    /// Restates the mask where no lane can have left since the construct began, which spares merging it.
    fn keep_mask(&mut self, label: Label, entered: Value) {
        if !self.diverges(label) && !self.leaky.contains(label) {
            self.store(self.mask, entered);
        }
    }

    fn scope(&mut self, label: Label, body: &'m Block) -> Vec<Value> {
        self.construct(label, |this, target| {
            let body = this.block(body);
            this.out.scope(target, body)
        })
    }

    fn repeat(&mut self, label: Label, next: Label, inits: &[Value], body: &'m Block) -> Vec<Value> {
        let (inits, entered) = (self.args(next, inits), self.active());
        self.construct(label, |this, target| {
            let new_next = this.out.label(this.types(next));
            this.nexts[next] = Some(new_next);
            this.values.bind(&this.source.labels[next], &this.out.function.labels[new_next]);
            this.shared_params[next] = this.params_to_share(label, next, body);
            let body = this.block_after(body, |this| {
                this.keep_mask(label, entered);
                for (position, accumulator) in this.shared_params[next].clone() {
                    this.store(accumulator, this.out.function.labels[new_next][position]);
                }
            });
            this.out.construct(target, Stmt::Loop { label: target, next: new_next, inits, body })
        })
    }

    /// The parameters of the open loop that lanes leave with, as they are or as they would be next, and the accumulator that
    /// each is parked in. It can hold the parked lanes too, so the loop carries one value and not two.
    fn params_to_share(&self, label: Label, next: Label, body: &Block) -> Vec<(usize, Variable)> {
        let (Some(parking), Some(repeat)) =
            (&self.open[self.open.len() - 1].parking, body.jump.as_ref().filter(|jump| jump.label == next))
        else {
            return Vec::new();
        };
        let mut exits = Vec::new();
        body.walk_blocks(&mut |block| exits.extend(block.jump.as_ref().filter(|jump| jump.label == label)));
        let results = &self.source.labels[label];
        let mut unshared: Vec<_> = (0..results.len()).filter(|&result| self.varies(results[result])).collect();
        let mut shared = Vec::new();
        for (position, (&param, &update)) in self.source.labels[next].iter().zip(&repeat.args).enumerate() {
            let is_left_with = |&result: &usize| exits.iter().all(|exit| [param, update].contains(&exit.args[result]));
            if self.varies(param)
                && !exits.is_empty()
                && let Some(found) = unshared.iter().position(is_left_with)
            {
                shared.push((position, parking.accumulators[unshared.swap_remove(found)]));
            }
        }
        shared
    }

    fn branch(&mut self, label: Label, condition: Value, arms: &'m [Block; 2]) -> Vec<Value> {
        let varies = self.varies(condition);
        let condition = self.operand(condition, varies);
        self.construct(label, |this, target| {
            if !varies {
                let arms = arms.each_ref().map(|arm| this.block(arm));
                return this.out.branch(target, condition, arms);
            }
            let entered = this.active();
            let otherwise = this.out.op(Op::Not, &[condition]);
            let mut arms = [(condition, &arms[0]), (otherwise, &arms[1])].map(|(condition, arm)| {
                (this.want_lanes(&arm.stmts, &mut 0), this.out.op(Op::And, &[entered, condition]), arm)
            });
            // The first arm to arrive needs no blend, so the one that always runs goes first.
            if arms[0].0 && !arms[1].0 || arms[1].2.stmts.is_empty() {
                arms.reverse();
            }
            for (guarded, mask, arm) in arms {
                if guarded {
                    let any = this.any(mask);
                    this.when(any, true, |this| this.arm(mask, arm, false));
                } else {
                    this.arm(mask, arm, true);
                }
            }
            Vec::new()
        })
    }

    fn arm(&mut self, mask: Value, arm: &'m Block, may_be_idle: bool) {
        let end = self.out.label([]);
        self.open.last_mut().expect("the arm's `if` is open").target = end;
        self.may_be_idle = may_be_idle;
        self.store(self.mask, mask);
        let body = self.block(arm);
        self.out.scope(end, body);
    }
}
