//! Fixes the size of the group, and splits each varying value into *parts* of one register each.
//!
//! The parts of an operation are independent, which keeps a core busy through a shader's long chains. Parts that turn
//! out equal, such as those of a value that depends only on the column, are computed once. Back ends keep their order.

use cranelift_entity::{PrimaryMap, SecondaryMap};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Machine;
use super::analysis::usage::usage;
use super::legalise::legal_op;
use super::optimiser::Optimiser;
use super::{stagger, transpose};
use crate::{
    Access, Axis, Block, Expr, Extent, Form, Function, FunctionId, Geometry, Label, Module, Op, Scalar, Side, Stmt,
    Type, Value, Variable, VariableData, with_stack,
};

/// One for a uniform value, and for a varying one each register's, row by row.
type Parts<T> = SmallVec<[T; 4]>;

/// Takes a masked module to [`Form::Registers`], for groups of `lanes` lanes.
pub fn split(module: &mut Module, machine: &Machine, lanes: u32) {
    let group = Extent::group(lanes);
    let register_lanes = machine.register_lanes.min(lanes);
    let width = group.width.min(register_lanes);
    let register = Extent { width, height: register_lanes / width };
    let grid = Extent { width: group.width / register.width, height: group.height / register.height };

    let usage = usage(module);
    let old_variables = std::mem::take(&mut module.variables);
    let mut split_variable = |data: &VariableData| -> Parts<Variable> {
        let scalar = if data.ty.scalar == Scalar::Bool { Scalar::I32 } else { data.ty.scalar };
        let part = VariableData { ty: Type { scalar, ..data.ty }, ..data.clone() };
        (0..if data.ty.varying { grid.lanes() } else { 1 }).map(|_| module.variables.push(part.clone())).collect()
    };
    let mut variables = SecondaryMap::new();
    for (variable, data) in old_variables.iter().filter(|(v, data)| usage[*v].user.is_some() || data.table.is_some()) {
        variables[variable] = split_variable(data);
    }
    let mut mailboxes = SecondaryMap::<FunctionId, Mailboxes>::new();
    for (id, function) in &module.functions {
        let mut for_each = |values: &[Value]| {
            values
                .iter()
                .map(|&value| split_variable(&VariableData { ty: function[value].ty, len: 1, table: None }))
                .collect()
        };
        let results = function.labels[function.exit].get(1..).unwrap_or_default();
        mailboxes[id] = Mailboxes { args: for_each(&function.params), results: for_each(results) };
    }

    module.form = Form::Registers { group, register };
    let shared = Shared { machine, group, register, grid, variables, mailboxes };
    let functions: PrimaryMap<_, _> = module.functions.keys().map(|id| split_function(module, &shared, id)).collect();
    module.functions = functions;
}

/// The variables through which a function's arguments and its results, but for the status, are passed.
#[derive(Clone, Default)]
struct Mailboxes {
    args: Vec<Parts<Variable>>,
    results: Vec<Parts<Variable>>,
}

struct Shared<'m> {
    machine: &'m Machine,
    group: Extent,
    register: Extent,
    /// How the parts tile the group.
    grid: Extent,
    variables: SecondaryMap<Variable, Parts<Variable>>,
    mailboxes: SecondaryMap<FunctionId, Mailboxes>,
}

fn split_function(module: &Module, shared: &Shared, id: FunctionId) -> Function {
    let source = &module.functions[id];
    let mut splitter = Splitter {
        shared,
        id,
        source,
        out: Optimiser::new(module, &source.name, source.values.len() * shared.grid.lanes() as usize / 2),
        parts: SecondaryMap::with_capacity(source.values.len()),
        labels: SecondaryMap::new(),
        words_used: transpose::words_used(source),
    };
    let exit = splitter.out.function.exit;
    splitter.out.add_label_param(exit, Scalar::I32.into());
    splitter.receive(&shared.mailboxes[id].args, &source.params);
    splitter.contents(&source.body);
    splitter.out.finish()
}

struct Splitter<'m> {
    shared: &'m Shared<'m>,
    id: FunctionId,
    source: &'m Function,
    out: Optimiser<'m>,
    parts: SecondaryMap<Value, Parts<Value>>,
    labels: SecondaryMap<Label, Option<Label>>,
    words_used: FxHashMap<Access, u32>,
}

impl<'m> Splitter<'m> {
    fn count(&self, value: Value) -> u32 {
        if self.source[value].ty.varying { self.shared.grid.lanes() } else { 1 }
    }

    /// The position in the group of a part's first lane.
    fn corner(&self, part: u32, axis: Axis) -> u32 {
        self.shared.grid.position(part, axis) * self.shared.register.along(axis)
    }

    /// One part of `value`. A uniform value is all its parts.
    fn part(&mut self, value: Value, part: u32) -> Value {
        let (ty, expr) = (self.source[value].ty, self.source[value].expr);
        match expr {
            Expr::Geometry(Geometry::Size(axis)) => self.out.constant(ty, self.shared.group.along(axis)),
            Expr::Geometry(Geometry::Lane(axis)) => {
                let within =
                    self.out.value(ty, if self.shared.register.along(axis) > 1 { expr } else { Expr::Const(0) });
                self.out.op_with(Op::IAdd, within, self.corner(part, axis))
            }
            _ if expr.floats() => self.out.value(ty, expr),
            _ => self.parts[value][if ty.varying { part as usize } else { 0 }],
        }
    }

    fn flatten(&mut self, values: &[Value]) -> Vec<Value> {
        let mut flat = Vec::new();
        for &value in values {
            flat.extend((0..self.count(value)).map(|part| self.part(value, part)));
        }
        flat
    }

    fn bind_params(&mut self, label: Label, flat: Vec<Value>) {
        let mut flat = flat.into_iter();
        for &param in &self.source.labels[label] {
            self.parts[param] = flat.by_ref().take(self.count(param) as usize).collect();
        }
    }

    fn label(&mut self, label: Label) -> Label {
        let copies = |&param: &Value| std::iter::repeat_n(self.source[param].ty, self.count(param) as usize);
        let types: Vec<_> = self.source.labels[label].iter().flat_map(copies).collect();
        *self.labels[label].insert(self.out.label(types))
    }

    fn get(&mut self, variable: Variable, index: Value, ty: Type) -> Value {
        if ty.scalar != Scalar::Bool {
            return self.out.value(ty, Expr::Get(variable, index));
        }
        let word = self.out.value(Type { scalar: Scalar::I32, ..ty }, Expr::Get(variable, index));
        let zero = self.out.value(self.out.ty(word), Expr::Const(0));
        // Stored masks are all ones, and tables hold 1.
        self.out.op(Op::INe, &[word, zero])
    }

    fn set(&mut self, variable: Variable, index: Value, mut value: Value) {
        if let ty @ Type { scalar: Scalar::Bool, .. } = self.out.ty(value) {
            let [yes, no] = [u32::MAX, 0].map(|bits| self.out.constant(Type { scalar: Scalar::I32, ..ty }, bits));
            value = self.out.select(value, yes, no);
        }
        self.out.push(Stmt::Set { variable, index, value });
    }

    fn send(&mut self, mailboxes: &[Parts<Variable>], values: &[Value]) {
        let index = self.out.int(0);
        for (mailbox, value) in mailboxes.iter().flatten().zip(self.flatten(values)) {
            self.set(*mailbox, index, value);
        }
    }

    fn receive(&mut self, mailboxes: &[Parts<Variable>], values: &[Value]) {
        let index = self.out.int(0);
        for (mailbox, &value) in mailboxes.iter().zip(values) {
            self.parts[value] = mailbox.iter().map(|&part| self.get(part, index, self.source[value].ty)).collect();
        }
    }

    /// The access and the stride for one part of a block.
    fn block_part(&mut self, access: Access, stride: Value, part: u32) -> (Access, Value) {
        let [base, index, stride] = [access.base, access.index, stride].map(|value| self.part(value, 0));
        let rows = self.out.op_with(Op::IMul, stride, self.corner(part, Axis::Y));
        let row_start = self.out.op(Op::IAdd, &[index, rows]);
        let index = self.out.op_with(Op::IAdd, row_start, self.corner(part, Axis::X));
        (Access { base, index, ..access }, stride)
    }

    fn evaluate(&mut self, value: Value, part: u32) -> Value {
        let ty = self.source[value].ty;
        let expr = match self.source[value].expr {
            Expr::Any(mask) => {
                let mut level = self.flatten(&[mask]);
                while level.len() > 1 {
                    level = level.chunks(2).map(|pair| self.out.op(Op::Or, pair)).collect();
                }
                Expr::Any(level[0])
            }
            Expr::Neighbour(Axis::Y, side, of) if self.shared.register.height == 1 => {
                let columns = self.shared.grid.width;
                return self.part(of, if side == Side::Odd { part | columns } else { part & !columns });
            }
            Expr::LoadWord(access, run) => {
                let [base, index] = [access.base, access.index].map(|operand| self.part(operand, part));
                let used = self.words_used[&access];
                return transpose::load_word(&mut self.out, ty, Access { base, index, ..access }, run, used);
            }
            Expr::ReadBlock(access, stride) => {
                let (access, stride) = self.block_part(access, stride, part);
                Expr::ReadBlock(access, stride)
            }
            Expr::Get(variable, index) => {
                let (parts, index) = (&self.shared.variables[variable], self.part(index, part));
                return self.get(parts[part as usize % parts.len()], index, ty);
            }
            expr => expr.map(|operand| self.part(operand, part)),
        };
        match expr {
            Expr::Op(op, operands) => legal_op(&mut self.out, self.shared.machine, op, &operands),
            // A back end would branch, once for each part.
            Expr::Select(condition, yes, no) if ty.varying && !self.out.ty(condition).varying => {
                let mask = self.out.value(Type { scalar: Scalar::Bool, ..ty }, Expr::Splat(condition));
                self.out.select(mask, yes, no)
            }
            _ => self.out.value(ty, expr),
        }
    }

    /// The value that `stmt` defines, if no part of it needs a later part of another value.
    fn stands_alone(&self, stmt: &Stmt) -> Option<Value> {
        let Stmt::Let(value) = *stmt else { return None };
        (!matches!(self.source[value].expr, Expr::Any(_) | Expr::Neighbour(Axis::Y, ..))).then_some(value)
    }

    /// Evaluates the values of `run`, and empties it.
    fn stagger(&mut self, run: &mut Vec<Value>) {
        for (position, part) in stagger::order(run.len(), self.shared.grid.lanes()) {
            if part < self.count(run[position]) {
                self.define(run[position], part);
            }
        }
        run.clear();
    }

    /// Evaluates the next part of `value`.
    fn define(&mut self, value: Value, part: u32) {
        self.out.follow(self.source, value);
        let new = self.evaluate(value, part);
        self.parts[value].push(new);
    }

    fn contents(&mut self, block: &'m Block) {
        let mut run = Vec::new();
        for stmt in &block.stmts {
            if let Some(value) = self.stands_alone(stmt) {
                run.push(value);
            } else {
                self.stagger(&mut run);
                with_stack(|| self.stmt(stmt));
            }
        }
        self.stagger(&mut run);
        let Some(jump) = &block.jump else { return };
        let (label, args) = match self.labels[jump.label] {
            Some(label) => (label, &jump.args[..]),
            None => {
                self.send(&self.shared.mailboxes[self.id].results, &jump.args[1..]);
                (self.out.function.exit, &jump.args[..1])
            }
        };
        let args = self.flatten(args);
        self.out.jump(label, args);
    }

    fn block(&mut self, block: &'m Block) -> Block {
        self.out.open();
        self.contents(block);
        self.out.close()
    }

    fn stmt(&mut self, stmt: &'m Stmt) {
        match *stmt {
            Stmt::Let(value) => (0..self.count(value)).for_each(|part| self.define(value, part)),
            Stmt::Set { variable, index, value } => {
                for (part, &variable) in (0..).zip(&self.shared.variables[variable]) {
                    let (index, value) = (self.part(index, part), self.part(value, part));
                    self.set(variable, index, value);
                }
            }
            Stmt::Write { value, .. } => {
                for part in 0..self.count(value) {
                    let mut write = stmt.clone();
                    write.map_operands(|operand| self.part(operand, part));
                    self.out.push(write);
                }
            }
            Stmt::WriteBlock { access, stride, value } => {
                for part in 0..self.count(value) {
                    let ((access, stride), value) = (self.block_part(access, stride, part), self.part(value, part));
                    self.out.push(Stmt::WriteBlock { access, stride, value });
                }
            }
            Stmt::Call { callee, ref args, ref results } => {
                let mailboxes = &self.shared.mailboxes[callee];
                self.send(&mailboxes.args, args);
                let status = self.out.function.new_param(Scalar::I32.into());
                self.out.push(Stmt::Call { callee, args: Vec::new(), results: vec![status] });
                self.parts[results[0]] = [status][..].into();
                self.receive(&mailboxes.results, &results[1..]);
            }
            Stmt::If { label, condition, ref arms } => {
                let (condition, end) = (self.part(condition, 0), self.label(label));
                let arms = arms.each_ref().map(|arm| self.block(arm));
                let results = self.out.branch(end, condition, arms);
                self.bind_params(label, results);
            }
            Stmt::Scope { label, ref body } => {
                let (end, body) = (self.label(label), self.block(body));
                let results = self.out.scope(end, body);
                self.bind_params(label, results);
            }
            Stmt::Loop { label, next, ref inits, ref body } => {
                let (inits, end, new_next) = (self.flatten(inits), self.label(label), self.label(next));
                self.bind_params(next, self.out.function.labels[new_next].clone());
                let body = self.block(body);
                let results = self.out.construct(end, Stmt::Loop { label: end, next: new_next, inits, body });
                self.bind_params(label, results);
            }
            Stmt::Poll { .. } | Stmt::Trace { .. } => unreachable!("masking removes these"),
        }
    }
}
