//! Masking of values, stores, calls and polls.

use super::{MASK, Masker};
use crate::{Access, Axis, Cell, Expr, FunctionId, Geometry, Op, Root, Scalar, Side, Stmt, Type, Value, Variable};

impl Masker<'_, '_> {
    pub(super) fn varies(&self, value: Value) -> bool {
        self.shared.divergence.varies(self.id, value)
    }

    pub(super) fn new_param(&mut self, like: FunctionId, param: Value) -> Value {
        self.out.function.new_param(self.shared.ty(like, param))
    }

    /// The new name of `value`, splat if it must vary and does not.
    pub(super) fn operand(&mut self, value: Value, varying: bool) -> Value {
        let ty = self.shared.ty(self.id, value);
        let new = match self.source[value].expr {
            expr @ Expr::Geometry(Geometry::Lane(_)) => self.out.value(ty, expr),
            _ => self.values.get(self.source, &mut self.out, value),
        };
        if varying && !ty.varying { self.out.value(Type { varying, ..ty }, Expr::Splat(new)) } else { new }
    }

    fn require_uniform(&mut self, value: Value, what: &'static str) {
        if self.varies(value) {
            self.error = Some(what);
        }
    }

    pub(super) fn local(&mut self, ty: Type, initial: Expr) -> Variable {
        let (variable, value) = (self.shared.variable(ty), self.out.value(ty, initial));
        self.store(variable, value);
        variable
    }

    pub(super) fn load(&mut self, local: Variable, ty: Type) -> Value {
        let index = self.out.int(0);
        self.out.value(ty, Expr::Get(local, index))
    }

    pub(super) fn store(&mut self, variable: Variable, value: Value) {
        let index = self.out.int(0);
        self.out.push(Stmt::Set { variable, index, value });
    }

    pub(super) fn active(&mut self) -> Value {
        self.load(self.mask, MASK)
    }

    /// `value` in the active lanes, and `old` in the others.
    fn blend(&mut self, value: Value, old: Expr) -> Value {
        let (mask, old) = (self.active(), self.out.value(self.out.ty(value), old));
        self.out.select(mask, value, old)
    }

    fn access(&mut self, access: Access, varying: bool) -> Access {
        Access { base: self.operand(access.base, false), index: self.operand(access.index, varying), ..access }
    }

    /// Translates a statement that is not a construct.
    pub(super) fn plain(&mut self, stmt: &Stmt) {
        match *stmt {
            Stmt::Let(value) => {
                self.out.follow(self.source, value);
                let new = self.evaluate(value);
                self.values.bind(&[value], &[new]);
            }
            Stmt::Set { variable, index, value } => {
                let varying = self.shared.divergence.variable_varies(variable);
                let (index, mut value) = (self.operand(index, false), self.operand(value, varying));
                let outside = self.shared.divergence.constructs_outside(variable);
                if varying && outside.is_none_or(|outside| self.divergent.last().is_some_and(|&last| last >= outside)) {
                    value = self.blend(value, Expr::Get(variable, index));
                }
                self.out.push(Stmt::Set { variable, index, value });
            }
            Stmt::Write { access, value, .. } => {
                let varying = self.varies(access.index) || self.varies(value);
                let (access, value) = (self.access(access, varying), self.operand(value, varying));
                let mask = varying.then(|| self.active());
                self.out.push(Stmt::Write { access, value, mask });
            }
            Stmt::WriteBlock { access, stride, value } => {
                [access.index, stride].into_iter().for_each(|value| self.require_uniform(value, "a block's address"));
                let (access, stride) = (self.access(access, false), self.operand(stride, false));
                let value = self.operand(value, true);
                let value = self.blend(value, Expr::ReadBlock(access, stride));
                self.out.push(Stmt::WriteBlock { access, stride, value });
            }
            Stmt::Call { callee, ref args, ref results } => self.call(callee, args, results),
            Stmt::Poll { site } => {
                let (base, index) = (self.out.value(Scalar::Ptr.into(), Expr::Root(Root::Stop)), self.out.int(0));
                let stop = self.out.value(Scalar::I32.into(), Expr::Read(Access { base, index, cell: Cell::U32 }));
                let status = self.out.int(site);
                self.return_unless_zero(stop, status);
            }
            Stmt::Trace { .. } | Stmt::If { .. } | Stmt::Scope { .. } | Stmt::Loop { .. } => {}
        }
    }

    fn evaluate(&mut self, value: Value) -> Value {
        let ty = self.shared.ty(self.id, value);
        if ty.scalar == Scalar::Ptr {
            self.require_uniform(value, "a sampler or a pointer");
        }
        let expr = self.source[value].expr;
        // The operands from this position on, up to that one, must vary if the result does.
        let widened = match expr {
            Expr::Derivative(axis, of) => return self.derivative(axis, of),
            Expr::InGroup(condition) => {
                let [condition, active] = [self.operand(condition, true), self.active()];
                let mask = self.out.op(Op::And, &[condition, active]);
                return self.out.value(ty, Expr::Any(mask));
            }
            Expr::Op(op, _) if op.is_shift() => 0..1,
            Expr::Op(..) => 0..3,
            Expr::Select(..) => 1..3,
            Expr::ReadBlock(access, stride) => {
                [access.index, stride].into_iter().for_each(|value| self.require_uniform(value, "a block's address"));
                0..0
            }
            _ => 0..0,
        };
        let mut positions = 0..;
        let expr = expr.map(|operand| {
            self.operand(operand, positions.next().is_some_and(|position| ty.varying && widened.contains(&position)))
        });
        self.out.value(ty, expr)
    }

    fn derivative(&mut self, axis: Axis, of: Value) -> Value {
        let (of, mask) = (self.operand(of, true), self.active());
        let [[odd, even], [odd_active, even_active]] = [of, mask].map(|value| {
            [Side::Odd, Side::Even].map(|side| self.out.value(self.out.ty(value), Expr::Neighbour(axis, side, value)))
        });
        let together = self.out.op(Op::And, &[odd_active, even_active]);
        let difference = self.out.op(Op::FSub, &[odd, even]);
        let zero = self.out.value(self.out.ty(of), Expr::Const(0));
        self.out.select(together, difference, zero)
    }

    fn call(&mut self, callee: FunctionId, args: &[Value], results: &[Value]) {
        let called = &self.shared.module.functions[callee];
        let mut new_args = vec![self.active()];
        for (&arg, &param) in args.iter().zip(&called.params) {
            new_args.push(self.operand(arg, self.shared.ty(callee, param).varying));
        }
        let status = self.out.function.new_param(Scalar::I32.into());
        let mut new_results = vec![status];
        new_results.extend(results.iter().map(|&result| self.new_param(self.id, result)));
        self.values.bind(results, &new_results[1..]);
        self.out.push(Stmt::Call { callee, args: new_args, results: new_results });
        if self.shared.polling.contains(callee) {
            self.return_unless_zero(status, status);
        }
    }

    fn return_unless_zero(&mut self, flag: Value, status: Value) {
        self.shared.polling.insert(self.id);
        let stopped = self.out.op_with(Op::INe, flag, 0);
        self.when(stopped, true, |this| {
            let (exit, types) = (this.out.function.exit, this.out.function.results().skip(1).collect::<Vec<_>>());
            let args =
                [status].into_iter().chain(types.into_iter().map(|ty| this.out.value(ty, Expr::Undef))).collect();
            this.out.jump(exit, args);
        });
    }
}
