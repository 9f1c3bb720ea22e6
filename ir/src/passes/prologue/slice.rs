//! Builds the prologue from the steady part of each function.

use cranelift_entity::{EntityRef, SecondaryMap};

use super::plan::{Origin, Plan};
use super::{Home, Homes};
use crate::passes::optimiser::{Optimiser, Renaming};
use crate::{
    Block, Expr, Function, FunctionId, Jump, Label, Module, Op, Scalar, Stmt, Type, Value, Variable, VariableData,
    with_stack,
};

/// The prologue, where it leaves each value, and the variables to add for that.
pub(super) fn slice(module: &Module, plan: &Plan) -> (Function, Homes, Vec<VariableData>) {
    let mut out = Optimiser::new(module, "prologue", 0);
    let (mut homes, mut new_variables) = (Homes::default(), Vec::new());
    for (id, source) in module.functions.iter().rev() {
        let rows = vec![(out.int(0), 1)];
        let (values, labels) = (Renaming::for_function(source), SecondaryMap::new());
        let (out, homes, new_variables) = (&mut out, &mut homes, &mut new_variables);
        Slicer { module, plan, id, source, out, homes, new_variables, values, labels, rows }.function();
    }
    let exit = out.function.exit;
    out.jump(exit, Vec::new());
    (out.finish(), homes, new_variables)
}

struct Slicer<'a, 'm> {
    module: &'m Module,
    plan: &'m Plan,
    id: FunctionId,
    source: &'m Function,
    out: &'a mut Optimiser<'m>,
    homes: &'a mut Homes,
    new_variables: &'a mut Vec<VariableData>,
    values: Renaming,
    /// The copy of each steady label.
    labels: SecondaryMap<Label, Option<Label>>,
    /// The current row and the number of rows, outside all sliced loops and in each open one.
    rows: Vec<(Value, u32)>,
}

impl<'m> Slicer<'_, 'm> {
    fn function(&mut self) {
        let (plan, id) = (self.plan, self.id);
        for &param in self.source.params.iter().filter(|&&param| plan.is_steady(id, param)) {
            let ty = self.source[param].ty;
            match self.plan.origin(self.id, param) {
                Origin::Constant(bits) => {
                    let constant = self.out.constant(ty, bits);
                    self.define(&[param], &[constant]);
                }
                Origin::Value(from, value) => {
                    let home = self.homes[&(from, value)];
                    let get = self.out.value(ty, Expr::Get(home.variable, self.rows[0].0));
                    self.values.bind(&[param], &[get]);
                    self.homes.insert((self.id, param), home);
                }
                Origin::Several => unreachable!("such a parameter is not steady"),
            }
        }
        self.scope(self.source.exit, &self.source.body);
    }

    fn value(&mut self, value: Value) -> Value {
        self.values.get(self.source, self.out, value)
    }

    /// Those of `values` that go to the steady parameters of `label`.
    fn steady(&self, label: Label, values: &[Value]) -> Vec<Value> {
        let pairs = values.iter().zip(&self.source.labels[label]);
        pairs.filter(|(_, param)| self.plan.is_steady(self.id, **param)).map(|(&value, _)| value).collect()
    }

    fn steady_params(&self, label: Label) -> Vec<Value> {
        self.steady(label, &self.source.labels[label])
    }

    fn types(&self, label: Label) -> Vec<Type> {
        self.steady_params(label).into_iter().map(|param| self.source[param].ty).collect()
    }

    fn args(&mut self, label: Label, args: &[Value]) -> Vec<Value> {
        let steady = self.steady(label, args);
        self.values.get_all(self.source, self.out, &steady)
    }

    /// Names the copies of steady values, and stores those that are kept.
    fn define(&mut self, old: &[Value], new: &[Value]) {
        self.values.bind(old, new);
        for (&old, &value) in old.iter().zip(new).filter(|(old, _)| self.plan.is_kept(self.id, **old)) {
            let (index, len) = self.rows[self.rows.len() - 1];
            let variable = Variable::new(self.module.variables.len() + self.new_variables.len());
            self.new_variables.push(VariableData { ty: self.source[old].ty, len, table: None });
            self.homes.insert((self.id, old), Home { variable, loops: self.rows.len() - 1 });
            self.out.push(Stmt::Set { variable, index, value });
        }
    }

    /// A copy of `label`. A jump to it is copied only if it is steady.
    fn label(&mut self, label: Label) -> Label {
        let copy = self.out.label(self.types(label));
        self.labels[label] = self.plan.is_steady_label(self.id, label).then_some(copy);
        copy
    }

    fn jump(&mut self, jump: Option<&Jump>) {
        if let Some(jump) = jump
            && let Some(label) = self.labels[jump.label]
        {
            let args = self.args(jump.label, &jump.args);
            self.out.jump(label, args);
        }
    }

    /// Copies `block`. If its own jump is not steady, the copy goes to `end`, with values that nothing will use.
    fn block(&mut self, block: &'m Block, end: Label) -> Block {
        self.out.open();
        with_stack(|| self.stmts(block));
        self.jump(block.jump.as_ref());
        self.fall_to(end);
        self.out.close()
    }

    fn fall_to(&mut self, end: Label) {
        let params = self.out.function.labels[end].clone();
        let unused = params.into_iter().map(|param| self.out.value(self.out.ty(param), Expr::Const(0))).collect();
        self.out.jump(end, unused);
    }

    fn scope(&mut self, label: Label, body: &'m Block) -> Vec<Value> {
        let end = self.label(label);
        let body = self.block(body, end);
        self.out.scope(end, body)
    }

    fn stmts(&mut self, block: &'m Block) {
        for stmt in &block.stmts {
            let results = match *stmt {
                Stmt::Let(value) if self.plan.is_steady(self.id, value) => {
                    self.out.follow(self.source, value);
                    let expr = self.source[value].expr.map(|operand| self.value(operand));
                    let copy = self.out.value(self.source[value].ty, expr);
                    self.define(&[value], &[copy]);
                    continue;
                }
                Stmt::If { label, condition, ref arms } if self.plan.is_steady(self.id, condition) => {
                    let (condition, end) = (self.value(condition), self.label(label));
                    let arms = arms.each_ref().map(|arm| self.block(arm, end));
                    self.out.branch(end, condition, arms)
                }
                Stmt::Loop { label, next, ref inits, ref body } if let Some(trips) = self.plan.trips(self.id, next) => {
                    self.repeat(label, next, inits, body, trips)
                }
                Stmt::Scope { label, ref body } => self.scope(label, body),
                // No steady jump leaves an unsteady construct, so its blocks simply run one after the other.
                _ => {
                    stmt.blocks().iter().for_each(|inner| with_stack(|| self.stmts(inner)));
                    continue;
                }
            };
            stmt.label().inspect(|&label| self.define(&self.steady_params(label), &results));
        }
    }

    fn repeat(&mut self, label: Label, next: Label, inits: &[Value], body: &'m Block, trips: u32) -> Vec<Value> {
        let (outer_row, outer_rows) = self.rows[self.rows.len() - 1];
        let first_row = self.out.op_with(Op::IMul, outer_row, trips);
        let last_row = self.out.op_with(Op::IAdd, first_row, trips - 1);
        let mut inits = self.args(next, inits);
        inits.push(first_row);
        let end = self.label(label);
        let new_next = self.out.label(self.types(next).into_iter().chain([Scalar::I32.into()]));
        let params = self.out.function.labels[new_next].clone();
        let row = params[params.len() - 1];

        self.rows.push((row, outer_rows * trips));
        self.out.open();
        self.define(&self.steady_params(next), &params);
        with_stack(|| self.stmts(body));
        // The loop's own test may be unsteady, so the row ends it too.
        let (done, rest) = (self.out.op(Op::IEq, &[row, last_row]), self.out.label([]));
        let arms = [end, rest].map(|target| {
            self.out.open();
            self.fall_to(target);
            self.out.close()
        });
        self.out.branch(rest, done, arms);
        let mut args = self.args(next, body.jump.as_ref().map_or(&[], |jump| &jump.args));
        args.push(self.out.op_with(Op::IAdd, row, 1));
        self.out.jump(new_next, args);
        let body = self.out.close();
        self.rows.pop();
        self.out.construct(end, Stmt::Loop { label: end, next: new_next, inits, body })
    }
}
