//! Structured control flow, built from closures.

use super::{Bool, Builder, Handle, I32, Operand, Val, values};
use crate::{Block, Label, Stmt, with_stack};

/// The end of a scope or loop that is being built.
#[derive(Clone, Copy, Debug)]
pub struct Exit(Label);

/// Some handles, to carry out of a branch.
pub trait Values<'b> {
    /// Calls `visit` on each, in a fixed order, and keeps what it returns in that one's place.
    fn replace_each(&mut self, visit: &mut dyn FnMut(Val<'b>) -> Val<'b>);
}

impl<'b, T: Handle<'b>> Values<'b> for T {
    fn replace_each(&mut self, visit: &mut dyn FnMut(Val<'b>) -> Val<'b>) {
        *self = T::from_val(visit(self.val()));
    }
}

impl<'b> Values<'b> for () {
    fn replace_each(&mut self, _: &mut dyn FnMut(Val<'b>) -> Val<'b>) {}
}

impl<'b, A: Values<'b>, B: Values<'b>> Values<'b> for (A, B) {
    fn replace_each(&mut self, visit: &mut dyn FnMut(Val<'b>) -> Val<'b>) {
        self.0.replace_each(visit);
        self.1.replace_each(visit);
    }
}

impl<'b, T: Values<'b>, const N: usize> Values<'b> for [T; N] {
    fn replace_each(&mut self, visit: &mut dyn FnMut(Val<'b>) -> Val<'b>) {
        self.iter_mut().for_each(|element| element.replace_each(visit));
    }
}

impl<'b, T: Values<'b>> Values<'b> for Vec<T> {
    fn replace_each(&mut self, visit: &mut dyn FnMut(Val<'b>) -> Val<'b>) {
        self.iter_mut().for_each(|element| element.replace_each(visit));
    }
}

impl Builder {
    /// Jumps to `label` with `args`. The first arrival gives the label its parameters.
    pub(super) fn arrive(&self, label: Label, args: &[Val<'_>]) {
        let mut emitter = self.emitter();
        if emitter.function.labels[label].is_empty() {
            for arg in args {
                let ty = emitter.function[arg.value].ty;
                emitter.add_label_param(label, ty);
            }
        }
        debug_assert_eq!(emitter.function.labels[label].len(), args.len());
        emitter.jump(label, values(args));
    }

    fn block<'b, T: Values<'b>>(&'b self, label: Label, body: impl FnOnce() -> T) -> (Block, T) {
        self.emitter().open();
        let mut result = with_stack(body);
        let mut args = Vec::new();
        result.replace_each(&mut |value| {
            args.push(value);
            value
        });
        self.arrive(label, &args);
        (self.emitter().close(), result)
    }

    /// Builds `arm(true)` for the lanes where `condition` holds and `arm(false)` for the rest, and merges their results.
    /// If the condition is a constant, only one arm is built.
    pub fn branch<'b, T: Values<'b>>(&'b self, condition: Bool<'b>, mut arm: impl FnMut(bool) -> T) -> T {
        if let Some(taken) = condition.constant() {
            return with_stack(|| arm(taken));
        }
        let label = self.emitter().label();
        let (yes, mut merged) = self.block(label, || arm(true));
        let (no, _) = self.block(label, || arm(false));
        self.push(Stmt::If { label, condition: condition.val().value, arms: Box::new([yes, no]) });
        let mut params = self.emitter().function.labels[label].clone().into_iter();
        merged.replace_each(&mut |_| self.wrap(params.next().expect("a parameter was made for each")));
        merged
    }

    /// [`branch`](Self::branch), with a closure for each arm.
    pub fn if_else<'b, T: Values<'b>>(
        &'b self,
        condition: Bool<'b>,
        mut yes: impl FnMut() -> T,
        mut no: impl FnMut() -> T,
    ) -> T {
        self.branch(condition, |taken| if taken { yes() } else { no() })
    }

    /// Builds `body` for the lanes where `condition` holds.
    pub fn when<'b>(&'b self, condition: Bool<'b>, body: impl FnMut()) {
        self.if_else(condition, body, || ());
    }

    /// Builds `body`, which may [`leave`](Self::leave) early.
    pub fn scope(&self, body: impl FnOnce(Exit)) {
        let label = self.emitter().label();
        let (body, ()) = self.block(label, || body(Exit(label)));
        self.push(Stmt::Scope { label, body });
    }

    /// Builds `body` as a loop that runs until it [`leave`](Self::leave)s. For `continue`, put a scope in it.
    pub fn repeat(&self, body: impl FnOnce(Exit)) {
        let [label, next] = [(); 2].map(|()| self.emitter().label());
        let (body, ()) = self.block(next, || body(Exit(label)));
        self.push(Stmt::Loop { label, next, inits: Vec::new(), body });
    }

    /// Builds `body` for `start`, `start + step` and so on while they are less than `end`.
    pub fn count<'b>(
        &'b self,
        start: impl Operand<'b, I32<'b>>,
        end: impl Operand<'b, I32<'b>>,
        step: impl Operand<'b, I32<'b>>,
        body: impl FnOnce(I32<'b>),
    ) {
        let counter = self.local(start.lift(self));
        self.repeat(|exit| {
            let current = counter.get();
            self.leave_if(!current.lt(end), exit);
            body(current);
            counter.set(current + step);
        });
    }

    /// Goes to the end of an enclosing scope or loop. The rest of the current block is dropped.
    pub fn leave(&self, exit: Exit) {
        self.arrive(exit.0, &[]);
    }

    /// Leaves in the lanes where `condition` holds.
    pub fn leave_if<'b>(&'b self, condition: Bool<'b>, exit: Exit) {
        self.when(condition, || self.leave(exit));
    }
}
