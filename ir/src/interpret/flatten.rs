//! Lays a module's statement trees out as one list of steps over numbered slots.

use cranelift_entity::{EntityRef, SecondaryMap};

use super::{Address, Interpreter, Lanes, Slot, Step};
use crate::{
    Access, Block, Expr, Extent, Function, FunctionId, Geometry, Label, Module, PointerWidth, Scalar, Stmt, Value,
    Variable, with_stack,
};

pub(super) fn flatten(module: &Module) -> Interpreter {
    let mut program = Interpreter { steps: Vec::new(), entry: 0, slots: Vec::new(), roots: Vec::new() };
    let mut homes = Homes::default();
    for (variable, data) in &module.variables {
        let elements = (0..data.len as usize).map(|i| [data.table.as_ref().map_or(0, |table| table[i]); 4]);
        homes.variables[variable] = program.allocate(elements);
    }
    for (id, function) in &module.functions {
        let first = program.allocate(function.values.values().map(|data| initial(data.expr)));
        homes.values[id] = first;
        for (value, data) in &function.values {
            if let Expr::Root(root) = data.expr {
                program.roots.push((first + value.index() as Slot, root));
            }
        }
    }
    let mut starts = SecondaryMap::new();
    for (id, function) in &module.functions {
        let start = program.steps.len();
        starts[id] = start as u32;
        let (first, positions) = (homes.values[id], SecondaryMap::new());
        Flattener { module, function, first, homes: &homes, positions, program: &mut program }.function(start);
    }
    for step in &mut program.steps {
        if let Step::Call(callee) = step {
            *callee = starts[FunctionId::from_u32(*callee)];
        }
    }
    program.entry = starts[module.entry()];
    program
}

/// What a value's slot holds before anything runs.
fn initial(expr: Expr) -> Lanes {
    let quad = Extent::group(4);
    std::array::from_fn(|lane| match expr {
        Expr::Const(bits) => bits,
        Expr::Geometry(Geometry::Lane(axis)) => quad.position(lane as u32, axis),
        Expr::Geometry(Geometry::Size(axis)) => quad.along(axis),
        _ => 0,
    })
}

impl Interpreter {
    fn allocate(&mut self, contents: impl IntoIterator<Item = Lanes>) -> Slot {
        let first = self.slots.len() as Slot;
        self.slots.extend(contents);
        first
    }
}

/// The first slot of each variable, and of each function's values.
#[derive(Default)]
struct Homes {
    variables: SecondaryMap<Variable, Slot>,
    values: SecondaryMap<FunctionId, Slot>,
}

struct Flattener<'a> {
    module: &'a Module,
    function: &'a Function,
    first: Slot,
    homes: &'a Homes,
    positions: SecondaryMap<Label, u32>,
    program: &'a mut Interpreter,
}

impl Flattener<'_> {
    fn function(mut self, start: usize) {
        self.block(&self.function.body);
        self.place(self.function.exit);
        self.push(Step::Return);
        for step in &mut self.program.steps[start..] {
            if let Step::Goto(target) = step {
                *target = self.positions[Label::from_u32(*target)];
            }
        }
    }

    fn slot(&self, value: Value) -> Slot {
        self.first + value.as_u32()
    }

    fn address(&self, Access { base, index, cell }: Access, stride: Option<Value>) -> Box<Address> {
        let (base, index, stride) = (self.slot(base), self.slot(index), stride.map(|stride| self.slot(stride)));
        Box::new(Address { base, index, stride, cell })
    }

    fn push(&mut self, step: Step) {
        self.program.steps.push(step);
    }

    fn place(&mut self, label: Label) {
        self.positions[label] = self.program.steps.len() as u32;
    }

    /// Copies a value of `like`'s type.
    fn copy(&mut self, to: Slot, from: Slot, like: Value) {
        let is_pointer = self.function[like].ty.scalar == Scalar::Ptr;
        self.push(if is_pointer { Step::CopyAll { to, from } } else { Step::Copy { to, from } });
    }

    /// Defines a label's parameters, all at once.
    fn pass(&mut self, label: Label, args: &[Value]) {
        let params = &self.function.labels[label];
        let mut sources: Vec<_> = args.iter().map(|&arg| self.slot(arg)).collect();
        for (source, _) in sources.iter_mut().zip(args).filter(|(_, arg)| params.contains(arg)) {
            let spare = self.program.allocate([[0; 4]]);
            self.push(Step::CopyAll { to: spare, from: std::mem::replace(source, spare) });
        }
        for (&param, source) in params.iter().zip(sources) {
            self.copy(self.slot(param), source, param);
        }
    }

    fn block(&mut self, block: &Block) {
        block.stmts.iter().for_each(|stmt| self.stmt(stmt));
        if let Some(jump) = &block.jump {
            self.pass(jump.label, &jump.args);
            self.push(Step::Goto(jump.label.as_u32()));
        }
    }

    fn stmt(&mut self, stmt: &Stmt) {
        match *stmt {
            Stmt::Let(value) => self.evaluate(value),
            Stmt::Set { variable, index, value } => {
                let (first, from) = (self.homes.variables[variable], self.slot(value));
                let whole = self.function[value].ty.scalar == Scalar::Ptr;
                match self.function.constant(index) {
                    Some(index) => self.copy(first + index, from, value),
                    None => self.push(Step::Set { first, index: self.slot(index), from, whole }),
                }
            }
            Stmt::Write { access, value, .. } => {
                self.push(Step::Write { to: self.address(access, None), from: self.slot(value) });
            }
            Stmt::WriteBlock { access, stride, value } => {
                self.push(Step::Write { to: self.address(access, Some(stride)), from: self.slot(value) });
            }
            Stmt::Call { callee, ref args, ref results } => {
                let (function, first) = (&self.module.functions[callee], self.homes.values[callee]);
                for (param, &arg) in function.params.iter().zip(args) {
                    self.push(Step::CopyAll { to: first + param.as_u32(), from: self.slot(arg) });
                }
                self.push(Step::Call(callee.as_u32()));
                for (param, &result) in function.labels[function.exit].iter().zip(results) {
                    self.push(Step::CopyAll { to: self.slot(result), from: first + param.as_u32() });
                }
            }
            Stmt::If { condition, ref arms, .. } => {
                let branch = self.program.steps.len();
                self.push(Step::Return);
                with_stack(|| self.block(&arms[0]));
                let otherwise = self.program.steps.len() as u32;
                self.program.steps[branch] = Step::Branch { condition: self.slot(condition), otherwise };
                with_stack(|| self.block(&arms[1]));
            }
            Stmt::Scope { ref body, .. } => with_stack(|| self.block(body)),
            Stmt::Loop { next, ref inits, ref body, .. } => {
                self.pass(next, inits);
                self.place(next);
                with_stack(|| self.block(body));
            }
            Stmt::Poll { site } => self.push(Step::Poll { site }),
            Stmt::Trace { site, ref values } => {
                self.push(Step::Trace { site, values: values.iter().map(|&value| self.slot(value)).collect() });
            }
        }
        if let Some(label) = stmt.label() {
            self.place(label);
        }
    }

    fn evaluate(&mut self, value: Value) {
        let (to, layouts) = (self.slot(value), &self.module.layouts);
        let step = match self.function[value].expr {
            Expr::Op(op, operands) => {
                Step::Op { op, to, from: std::array::from_fn(|i| operands.get(i).map_or(to, |&v| self.slot(v))) }
            }
            Expr::Select(condition, yes, no) => {
                let from = [condition, yes, no].map(|operand| self.slot(operand));
                Step::Select { to, from, whole: self.function[value].ty.scalar == Scalar::Ptr }
            }
            Expr::Derivative(axis, of) => Step::Derivative { axis, to, from: self.slot(of) },
            Expr::InGroup(of) => Step::InGroup { to, from: self.slot(of) },
            Expr::Field { base, shape, field } => {
                Step::Field { to, base: self.slot(base), offset: layouts.offset(shape, field, PointerWidth::HOST) }
            }
            Expr::Element { base, shape, index } => {
                let size = layouts.size(shape, PointerWidth::HOST);
                Step::Element { to, base: self.slot(base), index: self.slot(index), size }
            }
            Expr::Load(access) | Expr::LoadNear(access) | Expr::Read(access) => {
                Step::Read { to, from: self.address(access, None) }
            }
            Expr::LoadWord(access, run) => {
                self.push(Step::Field { to, base: self.slot(access.base), offset: 4 * u32::from(run.part) });
                Step::Read { to, from: Box::new(Address { base: to, ..*self.address(access, None) }) }
            }
            Expr::ReadBlock(access, stride) => Step::Read { to, from: self.address(access, Some(stride)) },
            Expr::Get(variable, index) => {
                let (first, whole) = (self.homes.variables[variable], self.function[value].ty.scalar == Scalar::Ptr);
                match self.function.constant(index) {
                    Some(index) => Step::CopyAll { to, from: first + index },
                    None => Step::Get { to, first, index: self.slot(index), whole },
                }
            }
            Expr::Param | Expr::Const(_) | Expr::Undef | Expr::Root(_) | Expr::Geometry(_) => return,
            Expr::Splat(_) | Expr::Any(_) | Expr::Neighbour(..) | Expr::LoadRuns(..) | Expr::Unzip(..) => {
                panic!("the interpreter runs scalar form only")
            }
        };
        self.push(step);
    }
}
