//! An emitter that improves what it is given: it folds, applies identities, shares equal values and tidies constructs.

use std::ops::{Deref, DerefMut};

use cranelift_entity::packed_option::PackedOption;
use cranelift_entity::{EntityRef, SecondaryMap};
use rustc_hash::FxHashMap;

use super::algebra;
use super::analysis::cost;
use crate::build::Emitter;
use crate::{Block, Expr, Form, Function, Label, Module, Op, Scalar, Stmt, Type, Value, ValueData};

/// The longest time that both arms of an `if` may take for it to become selects.
const FLATTENED_TIME: u32 = 6;

/// What is known of the jumps to a label.
#[derive(Clone, Default)]
struct Arrivals {
    count: u32,
    /// For each parameter, the argument that every jump passes, if there is one.
    agreed: Vec<Option<Value>>,
    /// Values from this index on were made inside the label's construct.
    first_inner: usize,
}

pub(super) struct Optimiser<'m> {
    pub module: &'m Module,
    emitter: Emitter,
    visible: FxHashMap<ValueData, Value>,
    /// The keys of `visible`, oldest first, and how many there were when each open block began.
    history: Vec<ValueData>,
    marks: Vec<usize>,
    arrivals: SecondaryMap<Label, Arrivals>,
    /// What the two arms pass to each parameter of an `if` that has no other way to its end.
    sources: FxHashMap<Value, [Value; 2]>,
}

impl Deref for Optimiser<'_> {
    type Target = Emitter;

    fn deref(&self) -> &Emitter {
        &self.emitter
    }
}

impl DerefMut for Optimiser<'_> {
    fn deref_mut(&mut self) -> &mut Emitter {
        &mut self.emitter
    }
}

impl<'m> Optimiser<'m> {
    /// Starts a function that will be about as long as one with `values` values.
    pub fn new(module: &'m Module, name: &str, values: usize) -> Self {
        let mut emitter = Emitter::new(name);
        emitter.function.values.reserve(values);
        let visible = FxHashMap::with_capacity_and_hasher(values, Default::default());
        let (arrivals, sources) = Default::default();
        Optimiser { module, emitter, visible, history: vec![], marks: vec![], arrivals, sources }
    }

    pub fn finish(self) -> Function {
        self.emitter.finish()
    }

    pub fn ty(&self, value: Value) -> Type {
        self.function[value].ty
    }

    pub fn expr(&self, value: Value) -> Expr {
        self.function[value].expr
    }

    /// The two values that `param` may be, if it is the result of a plain `if`.
    pub fn sources(&self, param: Value) -> Option<[Value; 2]> {
        self.sources.get(&param).copied()
    }

    /// A value with the bits of `expr`.
    pub fn value(&mut self, ty: Type, expr: Expr) -> Value {
        if !expr.is_pure() || expr.floats() {
            return self.emitter.fold(self.module, ty, expr).unwrap_or_else(|| self.emitter.value(ty, expr));
        }
        let expr = algebra::canonical(&self.function, expr);
        if let Some(simpler) = self.emitter.fold(self.module, ty, expr).or_else(|| algebra::simpler(self, ty, expr)) {
            return simpler;
        }
        let data = ValueData { ty, expr };
        *self.visible.entry(data).or_insert_with(|| {
            self.history.push(data);
            self.emitter.value(ty, expr)
        })
    }

    /// An operation that varies if its first operand does.
    pub fn op(&mut self, op: Op, operands: &[Value]) -> Value {
        self.value(Type { scalar: op.result(), ..self.ty(operands[0]) }, Expr::op(op, operands))
    }

    /// An operation on `value` and a constant.
    pub fn op_with(&mut self, op: Op, value: Value, bits: u32) -> Value {
        let ty = self.ty(value);
        let constant = self.constant(ty, bits);
        self.op(op, &[value, constant])
    }

    pub fn select(&mut self, condition: Value, yes: Value, no: Value) -> Value {
        self.value(self.ty(yes), Expr::Select(condition, yes, no))
    }

    pub fn int(&mut self, bits: u32) -> Value {
        self.constant(Scalar::I32, bits)
    }

    /// A label with parameters of these types.
    pub fn label(&mut self, types: impl IntoIterator<Item = Type>) -> Label {
        let label = self.emitter.label();
        for ty in types {
            self.add_label_param(label, ty);
        }
        self.arrivals[label].first_inner = self.function.values.len();
        label
    }

    pub fn jump(&mut self, label: Label, args: Vec<Value>) {
        if self.reachable() {
            let arrivals = &mut self.arrivals[label];
            if arrivals.count == 0 {
                arrivals.agreed = args.iter().copied().map(Some).collect();
            }
            arrivals.count += 1;
            for (agreed, &arg) in arrivals.agreed.iter_mut().zip(&args) {
                *agreed = agreed.filter(|&agreed| agreed == arg);
            }
            self.emitter.jump(label, args);
        }
    }

    pub fn open(&mut self) {
        self.marks.push(self.history.len());
        self.emitter.open();
    }

    pub fn close(&mut self) -> Block {
        let mark = self.marks.pop().expect("each `close` follows an `open`");
        for data in self.history.drain(mark..) {
            self.visible.remove(&data);
        }
        self.emitter.close()
    }

    /// Puts the statements of `block`, which has left its construct, in the current block.
    fn splice(&mut self, stmts: Vec<Stmt>) {
        for stmt in stmts {
            if let Stmt::Let(value) = stmt
                && let data = self.function[value]
                && data.expr.is_pure()
                && self.visible.insert(data, value).is_none()
            {
                self.history.push(data);
            }
            self.push(stmt);
        }
    }

    /// Takes the contents of `block` if its end is the only way to `label`, and gives them with what it passes.
    fn take_sole_arrival(&self, label: Label, block: &mut Block) -> Option<(Vec<Stmt>, Vec<Value>)> {
        let jump = block.jump.take_if(|jump| jump.label == label && self.arrivals[label].count == 1)?;
        Some((std::mem::take(&mut block.stmts), jump.args))
    }

    /// Emits a construct, and gives the values of its label's parameters.
    pub fn construct(&mut self, label: Label, stmt: Stmt) -> Vec<Value> {
        self.push(stmt);
        let Arrivals { agreed, first_inner, .. } = &self.arrivals[label];
        let is_outer = |value: &Value| value.index() < *first_inner || self.function[*value].expr.floats();
        let outer = |position: usize| agreed.get(position).copied().flatten().filter(is_outer);
        self.function.labels[label].iter().enumerate().map(|(at, &param)| outer(at).unwrap_or(param)).collect()
    }

    /// Emits a scope, or just its contents if nothing leaves it early.
    pub fn scope(&mut self, label: Label, mut body: Block) -> Vec<Value> {
        if let Some((stmts, args)) = self.take_sole_arrival(label, &mut body) {
            self.splice(stmts);
            return args;
        }
        self.construct(label, Stmt::Scope { label, body })
    }

    /// Emits an `if`, or selects if it does little.
    pub fn branch(&mut self, label: Label, condition: Value, mut arms: [Block; 2]) -> Vec<Value> {
        if let Expr::Op(Op::Not, operands) = self.expr(condition) {
            arms.reverse();
            return self.branch(label, operands[0], arms);
        }
        if self.module.form == Form::Scalar && self.is_light(label, &arms) {
            let [yes, no] = arms.map(|mut arm| {
                self.splice(std::mem::take(&mut arm.stmts));
                arm.jump.take().map(|jump| jump.args).unwrap_or_default()
            });
            return yes.into_iter().zip(no).map(|(yes, no)| self.select(condition, yes, no)).collect();
        }
        // When one arm always leaves, the other is what comes after the `if`.
        for arm in 0..2 {
            if let Some((stmts, args)) = self.take_sole_arrival(label, &mut arms[arm]) {
                self.function.labels[label].clear();
                arms[arm].jump = Some(crate::Jump { label, args: Vec::new() });
                self.push(Stmt::If { label, condition, arms: Box::new(arms) });
                self.splice(stmts);
                return args;
            }
        }
        if let [Some(yes), Some(no)] = arms.each_ref().map(|arm| arm.jump.as_ref().filter(|jump| jump.label == label))
            && self.arrivals[label].count == 2
        {
            let pairs = yes.args.iter().zip(&no.args).map(|(&yes, &no)| [yes, no]);
            self.sources.extend(self.emitter.function.labels[label].iter().copied().zip(pairs));
        }
        self.construct(label, Stmt::If { label, condition, arms: Box::new(arms) })
    }

    fn is_light(&self, label: Label, arms: &[Block; 2]) -> bool {
        let mut time = 0;
        arms.iter().all(|arm| arm.jump.as_ref().is_some_and(|jump| jump.label == label))
            && arms.iter().flat_map(|arm| &arm.stmts).all(|stmt| match *stmt {
                Stmt::Let(value)
                    if self.expr(value).is_pure()
                        && !matches!(self.expr(value), Expr::Load(_) | Expr::LoadNear(_) | Expr::LoadWord(..)) =>
                {
                    time += cost::time(&self.expr(value));
                    time <= FLATTENED_TIME
                }
                _ => false,
            })
    }
}

/// What each value of an old function has become in a new one.
#[derive(Default)]
pub(super) struct Renaming(SecondaryMap<Value, PackedOption<Value>>);

impl Renaming {
    pub fn for_function(source: &Function) -> Self {
        Renaming(SecondaryMap::with_capacity(source.values.len()))
    }

    pub fn bind(&mut self, old: &[Value], new: &[Value]) {
        for (&old, &new) in old.iter().zip(new) {
            self.0[old] = new.into();
        }
    }

    /// The new name of `value`. One that floats is copied when it is first wanted.
    pub fn get(&mut self, source: &Function, out: &mut Emitter, value: Value) -> Value {
        self.0[value].expand().unwrap_or_else(|| {
            let ValueData { ty, expr } = source[value];
            assert!(expr.floats(), "{value} of `{}` is used where it is not visible", source.name);
            let copy = out.value(ty, expr);
            self.0[value] = copy.into();
            copy
        })
    }

    pub fn get_all(&mut self, source: &Function, out: &mut Emitter, values: &[Value]) -> Vec<Value> {
        values.iter().map(|&value| self.get(source, out, value)).collect()
    }
}
