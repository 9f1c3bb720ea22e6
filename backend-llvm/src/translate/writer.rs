//! inkwell's builder, over one type of value, so that the same code serves scalars and vectors.

use inkwell::basic_block::BasicBlock;
use inkwell::builder::{Builder, BuilderError};
use inkwell::context::Context;
use inkwell::module::Module;
use inkwell::types::{BasicType, BasicTypeEnum, VectorType};
use inkwell::values::{BasicValue, BasicValueEnum, InstructionOpcode, InstructionValue};
use inkwell::{AddressSpace, FloatPredicate, IntPredicate};

pub(super) type Val<'c> = BasicValueEnum<'c>;
pub(super) type Ty<'c> = BasicTypeEnum<'c>;

/// Appends instructions to a module's functions.
pub(super) struct Writer<'c> {
    pub context: &'c Context,
    pub module: Module<'c>,
    pub builder: Builder<'c>,
}

/// The result of building an instruction, which fails only if the translation is wrong.
#[track_caller]
pub(super) fn built<T>(result: Result<T, BuilderError>) -> T {
    result.expect("the builder is in a block, and the operands are well typed")
}

/// The lanes of a vector type.
pub(super) fn lanes_of(ty: Ty<'_>) -> Option<u32> {
    ty.is_vector_type().then(|| ty.into_vector_type().get_size())
}

/// `element`, or a vector of `lanes` of them.
pub(super) fn shaped(element: Ty<'_>, lanes: Option<u32>) -> Ty<'_> {
    match (element, lanes) {
        (Ty::IntType(int), Some(lanes)) => int.vec_type(lanes).into(),
        (Ty::FloatType(float), Some(lanes)) => float.vec_type(lanes).into(),
        _ => element,
    }
}

impl<'c> Writer<'c> {
    pub fn int(&self, bits: u32) -> Ty<'c> {
        let bits = bits.try_into().expect("no integer is empty");
        self.context.custom_width_int_type(bits).expect("no integer is huge").into()
    }

    pub fn float(&self) -> Ty<'c> {
        self.context.f32_type().into()
    }

    pub fn pointer(&self) -> Ty<'c> {
        self.context.ptr_type(AddressSpace::default()).into()
    }

    pub fn i32(&self, value: u32) -> Val<'c> {
        self.context.i32_type().const_int(value.into(), false).into()
    }

    /// These bits, cut to size, in each lane of `ty`.
    pub fn constant(&self, ty: Ty<'c>, bits: u32) -> Val<'c> {
        match ty {
            Ty::VectorType(vector) => {
                let lane = self.constant(vector.get_element_type(), bits);
                VectorType::const_vector(&vec![lane; vector.get_size() as usize]).into()
            }
            Ty::IntType(int) => int.const_int(u64::from(bits) & u64::MAX >> (64 - int.get_bit_width()), false).into(),
            Ty::FloatType(_) => self.bitcast(self.i32(bits), ty),
            _ => ty.const_zero(),
        }
    }

    pub fn vector(&self, lanes: impl Iterator<Item = u32>) -> Val<'c> {
        VectorType::const_vector(&lanes.map(|lane| self.i32(lane)).collect::<Vec<_>>()).into()
    }

    pub fn binary(&self, opcode: InstructionOpcode, a: Val<'c>, b: Val<'c>) -> Val<'c> {
        built(self.builder.build_binop(opcode, a, b, ""))
    }

    /// `a` combined with a constant.
    pub fn immediate(&self, opcode: InstructionOpcode, a: Val<'c>, bits: u32) -> Val<'c> {
        self.binary(opcode, a, self.constant(a.get_type(), bits))
    }

    pub fn not(&self, value: Val<'c>) -> Val<'c> {
        self.immediate(InstructionOpcode::Xor, value, u32::MAX)
    }

    pub fn negate(&self, value: Val<'c>) -> Val<'c> {
        match value {
            Val::VectorValue(vector) => built(self.builder.build_float_neg(vector, "")).into(),
            _ => built(self.builder.build_float_neg(value.into_float_value(), "")).into(),
        }
    }

    /// Converts each lane to `element`.
    pub fn convert(&self, opcode: InstructionOpcode, value: Val<'c>, element: Ty<'c>) -> Val<'c> {
        built(self.builder.build_cast(opcode, value, shaped(element, lanes_of(value.get_type())), ""))
    }

    pub fn bitcast(&self, value: Val<'c>, ty: Ty<'c>) -> Val<'c> {
        built(self.builder.build_bit_cast(value, ty, ""))
    }

    pub fn icmp(&self, predicate: IntPredicate, a: Val<'c>, b: Val<'c>) -> Val<'c> {
        let builder = &self.builder;
        match a {
            Val::VectorValue(a) => built(builder.build_int_compare(predicate, a, b.into_vector_value(), "")).into(),
            Val::PointerValue(a) => built(builder.build_int_compare(predicate, a, b.into_pointer_value(), "")).into(),
            _ => built(builder.build_int_compare(predicate, a.into_int_value(), b.into_int_value(), "")).into(),
        }
    }

    /// Compares `value` with zero.
    pub fn test(&self, predicate: IntPredicate, value: Val<'c>) -> Val<'c> {
        self.icmp(predicate, value, value.get_type().const_zero())
    }

    pub fn fcmp(&self, predicate: FloatPredicate, a: Val<'c>, b: Val<'c>) -> Val<'c> {
        let builder = &self.builder;
        match a {
            Val::VectorValue(a) => built(builder.build_float_compare(predicate, a, b.into_vector_value(), "")).into(),
            _ => built(builder.build_float_compare(predicate, a.into_float_value(), b.into_float_value(), "")).into(),
        }
    }

    pub fn select(&self, condition: Val<'c>, yes: Val<'c>, no: Val<'c>) -> Val<'c> {
        built(match condition {
            Val::VectorValue(vector) => self.builder.build_select(vector, yes, no, ""),
            _ => self.builder.build_select(condition.into_int_value(), yes, no, ""),
        })
    }

    pub fn extract(&self, vector: Val<'c>, lane: u32) -> Val<'c> {
        built(self.builder.build_extract_element(vector.into_vector_value(), self.i32(lane).into_int_value(), ""))
    }

    pub fn insert(&self, vector: Val<'c>, lane: u32, value: Val<'c>) -> Val<'c> {
        let lane = self.i32(lane).into_int_value();
        built(self.builder.build_insert_element(vector.into_vector_value(), value, lane, "")).into()
    }

    pub fn shuffle(&self, a: Val<'c>, b: Val<'c>, lanes: impl Iterator<Item = u32>) -> Val<'c> {
        let [a, b, lanes] = [a, b, self.vector(lanes)].map(Val::into_vector_value);
        built(self.builder.build_shuffle_vector(a, b, lanes, "")).into()
    }

    /// Lanes of one vector, in any order and number.
    pub fn permute(&self, vector: Val<'c>, lanes: impl Iterator<Item = u32>) -> Val<'c> {
        self.shuffle(vector, vector.get_type().into_vector_type().get_poison().into(), lanes)
    }

    pub fn splat(&self, value: Val<'c>, lanes: u32) -> Val<'c> {
        let blank = shaped(value.get_type(), Some(lanes)).into_vector_type().get_poison();
        self.permute(self.insert(blank.into(), 0, value), (0..lanes).map(|_| 0))
    }

    /// Calls an intrinsic by its full name. It returns a `result`, or nothing.
    pub fn try_intrinsic(&self, name: &str, result: Option<Ty<'c>>, args: &[Val<'c>]) -> Option<Val<'c>> {
        let function = self.module.get_function(name).unwrap_or_else(|| {
            let params: Vec<_> = args.iter().map(|arg| arg.get_type().into()).collect();
            let void = || self.context.void_type().fn_type(&params, false);
            self.module.add_function(name, result.map_or_else(void, |result| result.fn_type(&params, false)), None)
        });
        let args: Vec<_> = args.iter().map(|&arg| arg.into()).collect();
        built(self.builder.build_call(function, &args, "")).try_as_basic_value().basic()
    }

    pub fn intrinsic(&self, name: &str, result: Ty<'c>, args: &[Val<'c>]) -> Val<'c> {
        self.try_intrinsic(name, Some(result), args).expect("it has a result")
    }

    /// Calls `llvm.<name>` for the type of the first argument, which is also the result's.
    pub fn overloaded(&self, name: &str, args: &[Val<'c>]) -> Val<'c> {
        let ty = args[0].get_type();
        self.intrinsic(&format!("llvm.{name}.{}", suffix(ty)), ty, args)
    }

    /// The address `index` elements past `base`.
    #[allow(unsafe_code, reason = "inkwell marks every GEP unsafe")]
    pub fn element(&self, element: Ty<'c>, base: Val<'c>, index: Val<'c>) -> Val<'c> {
        let index = index.into_int_value();
        if index.get_zero_extended_constant() == Some(0) {
            return base;
        }
        // SAFETY: a single index is right for any element type.
        built(unsafe { self.builder.build_gep(element, base.into_pointer_value(), &[index], "") }).into()
    }

    pub fn load(&self, ty: Ty<'c>, address: Val<'c>, alignment: u32) -> (Val<'c>, InstructionValue<'c>) {
        let value = built(self.builder.build_load(ty, address.into_pointer_value(), ""));
        let load = value.as_instruction_value().expect("loads are not folded");
        load.set_alignment(alignment).expect("a power of two");
        (value, load)
    }

    pub fn store(&self, address: Val<'c>, value: Val<'c>, alignment: u32) -> InstructionValue<'c> {
        let store = built(self.builder.build_store(address.into_pointer_value(), value));
        store.set_alignment(alignment).expect("a power of two");
        store
    }

    /// The address of a new word in the current function's frame.
    pub fn stack_word(&self, name: &str) -> Val<'c> {
        let start = self.current_block().get_parent().and_then(|function| function.get_first_basic_block());
        let (start, builder) = (start.expect("the block is in a function"), self.context.create_builder());
        match start.get_first_instruction() {
            Some(first) => builder.position_before(&first),
            None => builder.position_at_end(start),
        }
        built(builder.build_alloca(self.int(32), name)).into()
    }

    pub fn current_block(&self) -> BasicBlock<'c> {
        self.builder.get_insert_block().expect("the builder is in a block")
    }
}

/// How an overloaded intrinsic's name spells a type.
pub(super) fn suffix(ty: Ty<'_>) -> String {
    match ty {
        Ty::VectorType(vector) => format!("v{}{}", vector.get_size(), suffix(vector.get_element_type())),
        Ty::IntType(int) => format!("i{}", int.get_bit_width()),
        _ => "f32".into(),
    }
}
