//! A function's body: statements become blocks, and labels' parameters become phis.

use cranelift_entity::SecondaryMap;
use inkwell::basic_block::BasicBlock;
use inkwell::debug_info::DIScope;
use inkwell::values::{FunctionValue, InstructionOpcode, PhiValue};
use lanepipe_ir::{
    Axis, Block, Expr, Function, FunctionId, Geometry, Label, Line, Root, Scalar, Side, Stmt, Value, ValueData,
    with_stack,
};

use super::lines::LineTables;
use super::writer::{Val, built};
use super::{STOP, Unit};

/// A function under translation.
pub(super) struct Body<'a, 'c> {
    pub unit: &'a Unit<'a, 'c>,
    pub id: FunctionId,
    pub source: &'a Function,
    function: FunctionValue<'c>,
    pub arguments: Vec<Val<'c>>,
    /// A stack slot that takes the writes of inactive lanes.
    pub sink: Option<Val<'c>>,
    /// The accesses in the current block to variables that change, but for volatile ones.
    pub accesses: u32,
    /// The module's line tables and this function's scope in them, if there are any.
    lines: Option<(&'a LineTables<'a, 'c>, DIScope<'c>)>,
    line: Option<Line>,
    values: SecondaryMap<Value, Option<Val<'c>>>,
    /// A label has a block from the first jump to it.
    labels: SecondaryMap<Label, Option<(BasicBlock<'c>, Vec<PhiValue<'c>>)>>,
}

pub(super) fn function<'c>(unit: &Unit<'_, 'c>, line_tables: Option<&LineTables<'_, 'c>>, id: FunctionId) {
    let (source, function) = (&unit.source.functions[id], unit.functions[id]);
    let (values, labels) = (SecondaryMap::with_capacity(source.values.len()), SecondaryMap::new());
    let (arguments, lines) =
        (function.get_params(), line_tables.map(|tables| (tables, tables.begin(&unit.w, function))));
    let mut body =
        Body { unit, id, source, function, arguments, sink: None, accesses: 0, lines, line: None, values, labels };
    unit.w.builder.position_at_end(body.new_block("start"));
    body.block(&source.body);
    if body.enter(source.exit) {
        built(unit.w.builder.build_return(Some(&body.value(source.labels[source.exit][0]))));
    }
}

impl<'c> Body<'_, 'c> {
    pub fn value(&mut self, value: Value) -> Val<'c> {
        if let Some(known) = self.values[value] {
            return known;
        }
        let (unit, ValueData { ty, expr }) = (self.unit, self.source[value]);
        let floating = match expr {
            Expr::Const(bits) if ty.scalar == Scalar::Bool => unit.w.constant(unit.ty(ty), bits.wrapping_neg()),
            Expr::Const(bits) => unit.w.constant(unit.ty(ty), bits),
            Expr::Undef => unit.ty(ty).const_zero(),
            Expr::Root(Root::State) => self.arguments[0],
            Expr::Root(Root::Uniforms) => self.arguments[1],
            Expr::Root(Root::Job) => self.arguments[2],
            Expr::Root(Root::Stop) => self.arguments[STOP],
            Expr::Geometry(Geometry::Lane(axis)) => {
                unit.w.vector((0..unit.lanes()).map(|lane| unit.register.position(lane, axis)))
            }
            _ => panic!("{value} of {} is used before it is defined", self.source.name),
        };
        *self.values[value].insert(floating)
    }

    pub fn new_block(&self, name: &str) -> BasicBlock<'c> {
        self.unit.w.context.append_basic_block(self.function, name)
    }

    /// Goes on in `block`, which takes its place in the order of the source.
    pub fn switch_to(&mut self, block: BasicBlock<'c>) {
        self.accesses = 0;
        block.move_after(self.unit.w.current_block()).expect("both are in the function");
        self.unit.w.builder.position_at_end(block);
    }

    /// Goes on at `label`, if anything jumps there.
    fn enter(&mut self, label: Label) -> bool {
        let Some((block, _)) = self.labels[label] else { return false };
        self.switch_to(block);
        true
    }

    fn jump(&mut self, label: Label, args: &[Value]) {
        let (w, from) = (&self.unit.w, self.unit.w.current_block());
        if self.labels[label].is_none() {
            let block = self.new_block(&label.to_string());
            w.builder.position_at_end(block);
            let phis = self.source.labels[label].iter().map(|&param| {
                let phi = built(w.builder.build_phi(self.unit.ty(self.source[param].ty), ""));
                self.values[param] = Some(phi.as_basic_value());
                phi
            });
            self.labels[label] = Some((block, phis.collect()));
            w.builder.position_at_end(from);
        }
        let args: Vec<_> = args.iter().map(|&arg| self.value(arg)).collect();
        let (block, phis) = self.labels[label].as_ref().expect("made above");
        phis.iter().zip(&args).for_each(|(phi, arg)| phi.add_incoming(&[(arg, from)]));
        built(w.builder.build_unconditional_branch(*block));
    }

    fn block(&mut self, block: &Block) {
        for stmt in &block.stmts {
            self.stmt(stmt);
            if stmt.label().is_some_and(|label| !self.enter(label)) {
                return;
            }
        }
        let jump = block.jump.as_ref().expect("control reaches the end of the block");
        self.jump(jump.label, &jump.args);
    }

    /// Has the next instructions come from the line of `value`.
    fn follow(&mut self, value: Value) {
        if let (Some((tables, scope)), Some(line)) = (self.lines, self.source.lines.get(value))
            && self.line.replace(line) != Some(line)
        {
            tables.go_to(&self.unit.w, scope, line);
        }
    }

    fn stmt(&mut self, stmt: &Stmt) {
        match *stmt {
            Stmt::Let(value) => {
                self.follow(value);
                self.values[value] = Some(self.evaluate(value));
            }
            Stmt::Set { variable, index, value } => self.set(variable, index, value),
            Stmt::Write { access, value, mask } => self.write(access, value, mask),
            Stmt::WriteBlock { access, stride, value } => self.write_block(access, stride, value),
            Stmt::Call { callee, ref results, .. } => {
                self.values[results[0]] = Some(self.unit.call(self.unit.functions[callee], &self.arguments));
            }
            Stmt::If { condition, ref arms, .. } => {
                let (condition, [yes, no]) = (self.value(condition), ["then", "else"].map(|name| self.new_block(name)));
                built(self.unit.w.builder.build_conditional_branch(condition.into_int_value(), yes, no));
                for (start, arm) in [yes, no].into_iter().zip(&**arms) {
                    self.switch_to(start);
                    with_stack(|| self.block(arm));
                }
            }
            Stmt::Scope { ref body, .. } => with_stack(|| self.block(body)),
            Stmt::Loop { next, ref inits, ref body, .. } => {
                self.jump(next, inits);
                self.enter(next);
                with_stack(|| self.block(body));
            }
            Stmt::Poll { .. } | Stmt::Trace { .. } => panic!("polls and traces are for scalar form"),
        }
    }

    fn evaluate(&mut self, value: Value) -> Val<'c> {
        let (unit, w, ValueData { ty, expr }) = (self.unit, &self.unit.w, self.source[value]);
        match expr {
            Expr::Op(op, operands) => {
                let operands: Vec<_> = operands.iter().map(|&operand| self.value(operand)).collect();
                unit.op(op, &operands)
            }
            Expr::Select(condition, yes, no) => unit.select(self.value(condition), self.value(yes), self.value(no)),
            Expr::Field { base, shape, field } => {
                let (base, name) = (self.value(base), &unit.source.layouts.fields(shape)[field as usize].name);
                built(w.builder.build_struct_gep(unit.shapes[shape], base.into_pointer_value(), field, name)).into()
            }
            Expr::Element { base, shape, index } => w.element(unit.shapes[shape], self.value(base), self.value(index)),
            Expr::Load(access) => self.read(access, true),
            Expr::LoadNear(access) => self.load_near(access),
            Expr::Read(access) => self.read(access, false),
            Expr::ReadBlock(access, stride) => self.read_block(access, stride),
            Expr::Get(variable, index) => self.get(variable, index),
            Expr::Splat(of) if ty.scalar == Scalar::Bool && !unit.masks_are_bits() => {
                w.splat(w.convert(InstructionOpcode::SExt, self.value(of), w.int(32)), unit.lanes())
            }
            Expr::Splat(of) => w.splat(self.value(of), unit.lanes()),
            Expr::Any(mask) => unit.any(self.value(mask)),
            Expr::Neighbour(axis, side, of) => {
                let bit = if axis == Axis::X { 1 } else { unit.register.width };
                let neighbour = |lane| if side == Side::Odd { lane | bit } else { lane & !bit };
                w.permute(self.value(of), (0..unit.lanes()).map(neighbour))
            }
            Expr::LoadRuns(access, run) => self.load_runs(access, run),
            Expr::Unzip(side, a, b) => {
                let source = |lane: u32| (lane & !3) + (lane >> 1 & 1) * unit.lanes() + (lane & 1) * 2 + side as u32;
                w.shuffle(self.value(a), self.value(b), (0..unit.lanes()).map(source))
            }
            Expr::Derivative(..) | Expr::InGroup(_) | Expr::LoadWord(..) => panic!("the passes leave no {expr:?}"),
            Expr::Param | Expr::Const(_) | Expr::Undef | Expr::Root(_) | Expr::Geometry(_) => self.value(value),
        }
    }
}
