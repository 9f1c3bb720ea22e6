//! Lane IR to Cranelift's IR: values and control flow. Labels are blocks, with the same parameters.

mod memory;
mod ops;

use cranelift_codegen::cursor::{Cursor, FuncCursor};
use cranelift_codegen::ir::types::{F32, F32X4, I8, I8X16, I32, I32X4, I64};
use cranelift_codegen::ir::{self as clif, AbiParam, BlockArg, ExtFuncData, ExternalName, InstBuilder, Signature};
use cranelift_codegen::isa::CallConv;
use cranelift_entity::SecondaryMap;
use lanepipe_ir::{
    Axis, Block, Expr, Extent, Form, Function, FunctionId, Geometry, Label, Module, Root, Scalar, Side, Stmt, Target,
    Type, Value, ValueData, Variable, with_stack,
};

use crate::REGISTER_LANES;
use crate::link::Symbol;
use memory::Address;

/// The position of the scratch buffer among the five [`Arguments`](lanepipe_ir::Arguments).
const SCRATCH: usize = 4;

/// A vector constant is loaded again once this many instructions have passed since its last use. Cranelift would
/// rather spill a constant than load it again, and long live ranges slow its register allocator.
const CONSTANT_LIFETIME: usize = 12;

/// What the translations of a module's functions share.
pub(crate) struct Unit<'a> {
    module: &'a Module,
    target: &'a Target,
    /// A quad, or a row of four.
    register: Extent,
    offsets: SecondaryMap<Variable, usize>,
}

/// What a value has become.
#[derive(Clone, Copy, Default)]
enum Known {
    #[default]
    Nothing,
    Value(clif::Value),
    /// A pointer, whose constant offset is left for the access to add.
    Address(Address),
    /// A vector constant, and the number of instructions when it was last used.
    Constant(clif::Value, usize),
}

/// A function under translation.
struct Body<'a> {
    unit: &'a Unit<'a>,
    source: &'a Function,
    at: FuncCursor<'a>,
    arguments: [clif::Value; 5],
    values: SecondaryMap<Value, Known>,
    /// A label has a block from the first jump to it.
    labels: SecondaryMap<Label, Option<clif::Block>>,
    /// The number of instructions before the current block.
    block_start: usize,
    signature: clif::SigRef,
    /// A stack slot that takes the writes of inactive lanes.
    sink: Option<clif::StackSlot>,
}

impl<'a> Unit<'a> {
    pub fn new(module: &'a Module, target: &'a Target) -> Self {
        let Form::Registers { register, .. } = module.form else { panic!("back ends take register form") };
        assert_eq!(register.lanes(), REGISTER_LANES);
        Unit { module, target, register, offsets: module.scratch().0 }
    }

    /// Translates a function into `function`, which is empty.
    pub fn translate(&self, id: FunctionId, call_conv: CallConv, function: &mut clif::Function) {
        let source = &self.module.functions[id];
        let (params, returns) = (vec![AbiParam::new(I64); 5], vec![AbiParam::new(I32)]);
        function.name = clif::UserFuncName::User(Symbol::Function(id).name());
        let signature = Signature { params, returns, call_conv };
        function.signature = signature.clone();
        let signature = function.import_signature(signature);
        let start = function.dfg.make_block();
        let arguments = [(); 5].map(|()| function.dfg.append_block_param(start, I64));
        let (values, labels) = (SecondaryMap::with_capacity(source.values.len()), SecondaryMap::new());
        let at = FuncCursor::new(function);
        let mut body =
            Body { unit: self, source, at, arguments, values, labels, block_start: 0, signature, sink: None };
        body.switch_to(start);
        body.block(&source.body);
        if body.enter(source.exit) {
            let status = body.value(source.labels[source.exit][0]);
            body.at.ins().return_(&[status]);
        }
    }
}

/// A mask has all of a lane's bits set or none, and a uniform `Bool` is 1 or 0.
fn clif_type(Type { scalar, varying }: Type) -> clif::Type {
    match (scalar, varying) {
        (Scalar::F32, true) => F32X4,
        (_, true) => I32X4,
        (Scalar::F32, false) => F32,
        (Scalar::I32, false) => I32,
        (Scalar::Bool, false) => I8,
        (Scalar::Ptr, false) => I64,
    }
}

impl Body<'_> {
    fn value(&mut self, value: Value) -> clif::Value {
        let now = self.at.func.dfg.num_insts();
        let loaded = match self.values[value] {
            Known::Value(known) => return known,
            Known::Address(address) => return self.pointer(address),
            Known::Constant(known, used) if used > self.block_start && now - used <= CONSTANT_LIFETIME => known,
            Known::Constant(..) | Known::Nothing => self.floating(value),
        };
        if self.source[value].ty.varying {
            self.values[value] = Known::Constant(loaded, self.at.func.dfg.num_insts());
        }
        loaded
    }

    fn floating(&mut self, value: Value) -> clif::Value {
        let ValueData { ty, expr } = self.source[value];
        match expr {
            Expr::Const(bits) if ty.scalar == Scalar::Bool && ty.varying => self.constant(I32X4, bits.wrapping_neg()),
            Expr::Const(bits) => self.constant(clif_type(ty), bits),
            Expr::Undef => self.constant(clif_type(ty), 0),
            Expr::Root(Root::State) => self.arguments[0],
            Expr::Root(Root::Uniforms) => self.arguments[1],
            Expr::Root(Root::Job) => self.arguments[2],
            Expr::Root(Root::Stop) => self.arguments[3],
            Expr::Geometry(Geometry::Lane(axis)) => {
                self.vector(I32X4, [0, 1, 2, 3].map(|i| self.unit.register.position(i, axis)))
            }
            _ => panic!("{value} of {} is used before it is defined", self.source.name),
        }
    }

    /// These bits in each lane of `ty`.
    fn constant(&mut self, ty: clif::Type, bits: u32) -> clif::Value {
        match ty {
            F32 => self.at.ins().f32const(clif::immediates::Ieee32::with_bits(bits)),
            _ if ty.is_vector() => self.vector(ty, [bits; 4]),
            _ => self.at.ins().iconst(ty, i64::from(bits)),
        }
    }

    fn vector(&mut self, ty: clif::Type, lanes: [u32; 4]) -> clif::Value {
        let constant = self.at.func.dfg.constants.insert(lanes.map(u32::to_le_bytes).as_flattened().into());
        self.at.ins().vconst(ty, constant)
    }

    fn type_of(&self, value: clif::Value) -> clif::Type {
        self.at.func.dfg.value_type(value)
    }

    fn bitcast(&mut self, ty: clif::Type, value: clif::Value) -> clif::Value {
        let little_endian = clif::MemFlagsData::new().with_endianness(clif::Endianness::Little);
        if self.type_of(value) == ty { value } else { self.at.ins().bitcast(ty, little_endian, value) }
    }

    /// A vector of the scalars that `lane` gives.
    fn by_lanes(&mut self, ty: clif::Type, mut lane: impl FnMut(&mut Self, u8) -> clif::Value) -> clif::Value {
        let first = lane(self, 0);
        (1..ty.lane_count() as u8).fold(self.at.ins().scalar_to_vector(ty, first), |vector, index| {
            let scalar = lane(self, index);
            self.at.ins().insertlane(vector, scalar, index)
        })
    }

    fn symbol(&mut self, symbol: Symbol) -> ExternalName {
        ExternalName::User(self.at.func.declare_imported_user_function(symbol.name()))
    }

    fn switch_to(&mut self, block: clif::Block) {
        self.at.func.layout.append_block(block);
        self.at.goto_bottom(block);
        self.block_start = self.at.func.dfg.num_insts();
    }

    /// Goes on at `label`, if anything jumps there.
    fn enter(&mut self, label: Label) -> bool {
        self.labels[label].map(|block| self.switch_to(block)).is_some()
    }

    /// The block and the arguments for a jump.
    fn edge(&mut self, label: Label, args: &[Value]) -> (clif::Block, Vec<BlockArg>) {
        let block = *self.labels[label].get_or_insert_with(|| {
            let dfg = &mut self.at.func.dfg;
            let block = dfg.make_block();
            for &param in &self.source.labels[label] {
                self.values[param] = Known::Value(dfg.append_block_param(block, clif_type(self.source[param].ty)));
            }
            block
        });
        (block, args.iter().map(|&arg| self.value(arg).into()).collect())
    }

    fn jump(&mut self, label: Label, args: &[Value]) {
        let (block, args) = self.edge(label, args);
        self.at.ins().jump(block, &args);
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

    fn stmt(&mut self, stmt: &Stmt) {
        match *stmt {
            Stmt::Let(value) => self.values[value] = self.evaluate(value),
            Stmt::Set { variable, index, value } => self.set(variable, index, value),
            Stmt::Write { access, value, mask } => self.write(access, value, mask),
            Stmt::WriteBlock { access, stride, value } => self.write_block(access, stride, value),
            Stmt::Call { callee, ref results, .. } => {
                let (name, signature) = (self.symbol(Symbol::Function(callee)), self.signature);
                let callee = ExtFuncData { name, signature, colocated: false, patchable: false };
                let callee = self.at.func.import_function(callee);
                let call = self.at.ins().call(callee, &self.arguments);
                self.values[results[0]] = Known::Value(self.at.func.dfg.first_result(call));
            }
            Stmt::If { condition, ref arms, .. } => {
                let (condition, [yes, no]) = (self.value(condition), [(); 2].map(|()| self.at.func.dfg.make_block()));
                self.at.ins().brif(condition, yes, &[], no, &[]);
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

    fn evaluate(&mut self, value: Value) -> Known {
        let ValueData { ty, expr } = self.source[value];
        Known::Value(match expr {
            Expr::Op(op, operands) => {
                let first = self.value(operands[0]);
                let [second, third] = [1, 2].map(|i| operands.get(i).map_or(first, |&operand| self.value(operand)));
                self.op(op, [first, second, third])
            }
            Expr::Select(condition, yes, no) => self.select(condition, yes, no),
            Expr::Field { base, shape, field } => return Known::Address(self.field(base, shape, field)),
            Expr::Element { base, shape, index } => return Known::Address(self.element(base, shape, index)),
            Expr::Load(access) | Expr::LoadNear(access) | Expr::Read(access) => self.read(access),
            Expr::ReadBlock(access, stride) => self.read_block(access, stride),
            Expr::Get(variable, index) => self.get(variable, index),
            Expr::Splat(of) => {
                let of = self.value(of);
                let lane = if ty.scalar == Scalar::Bool { self.at.ins().bmask(I32, of) } else { of };
                self.at.ins().splat(clif_type(ty), lane)
            }
            Expr::Any(mask) => {
                let mask = self.value(mask);
                self.at.ins().vany_true(mask)
            }
            Expr::Neighbour(axis, side, of) => self.neighbour(axis, side, of),
            Expr::LoadRuns(access, run) => self.load_runs(access, run),
            Expr::Unzip(side, a, b) => self.shuffle([a, b], |lane| 2 * lane + side as u8),
            Expr::Derivative(..) | Expr::InGroup(_) | Expr::LoadWord(..) => panic!("the passes leave no {expr:?}"),
            Expr::Param | Expr::Const(_) | Expr::Undef | Expr::Root(_) | Expr::Geometry(_) => self.value(value),
        })
    }

    fn neighbour(&mut self, axis: Axis, side: Side, of: Value) -> clif::Value {
        let bit = if axis == Axis::X { 1 } else { 2 };
        self.shuffle([of; 2], |lane| if side == Side::Odd { lane | bit } else { lane & !bit })
    }

    /// Gives each lane the one that `source` names, where those of the second vector follow those of the first.
    fn shuffle(&mut self, vectors: [Value; 2], source: impl Fn(u8) -> u8) -> clif::Value {
        let bytes = (0..4 * REGISTER_LANES as u8).map(|byte| 4 * source(byte / 4) + byte % 4);
        let (order, vectors) = (self.at.func.dfg.immediates.push(bytes.collect()), vectors.map(|of| self.value(of)));
        let [a, b] = vectors.map(|vector| self.bitcast(I8X16, vector));
        let shuffled = self.at.ins().shuffle(a, b, order);
        self.bitcast(self.type_of(vectors[0]), shuffled)
    }
}
