//! Lane IR to LLVM IR: types, tables, and the functions' declarations.

mod control;
mod export;
mod lines;
mod memory;
mod ops;
mod writer;

use cranelift_entity::{EntitySet, PrimaryMap, SecondaryMap};
use inkwell::attributes::{Attribute, AttributeLoc};
use inkwell::context::Context;
use inkwell::module::Linkage;
use inkwell::targets::TargetMachine;
use inkwell::types::BasicType;
use inkwell::values::{FunctionValue, UnnamedAddress};
use lanepipe_ir::{Cell, Extent, Form, FunctionId, Module, Scalar, Shape, ShapeData, Target, Type, Variable};

use crate::{FramePointer, Options, machine};
use lines::LineTables;
use writer::{Ty, Val, Writer, shaped};

/// The symbols of code that is not exported.
pub(crate) const ENTRY: &str = "lanepipe_entry";
pub(crate) const PROLOGUE: &str = "lanepipe_prologue";

/// The parameters of every function: [`Arguments`](lanepipe_ir::Arguments).
const PARAMETERS: [&str; 5] = ["state", "uniforms", "job", "stop", "scratch"];
const STOP: usize = 3;
const SCRATCH: usize = 4;
/// What every target's C ABI gives.
const ABI_STACK_ALIGNMENT: usize = 16;
/// The kind of `uwtable` that holds at every instruction.
const ASYNCHRONOUS_UNWINDING: usize = 2;

/// What the translations of a module's functions share.
struct Unit<'a, 'c> {
    w: Writer<'c>,
    source: &'a Module,
    target: &'a Target,
    options: &'a Options,
    register: Extent,
    /// The CPU that the code is tuned for.
    tuning: String,
    shapes: PrimaryMap<Shape, Ty<'c>>,
    functions: PrimaryMap<FunctionId, FunctionValue<'c>>,
    tables: SecondaryMap<Variable, Option<Val<'c>>>,
    offsets: SecondaryMap<Variable, usize>,
    scratch_size: usize,
    /// The variables that some function other than the prologue sets.
    changing: EntitySet<Variable>,
}

pub(crate) fn module<'c>(
    context: &'c Context,
    machine: &TargetMachine,
    source: &Module,
    target: &Target,
    options: &Options,
) -> inkwell::module::Module<'c> {
    let Form::Registers { register, .. } = source.form else { panic!("back ends take register form") };
    let w = Writer { context, module: context.create_module("lanepipe"), builder: context.create_builder() };
    w.module.set_triple(&machine.get_triple());
    w.module.set_data_layout(&machine.get_target_data().get_data_layout());
    let (offsets, scratch_size) = source.scratch();
    let (shapes, functions, tables) = Default::default();
    let changing = source.changing_variables();
    let mut unit = Unit {
        w,
        tuning: machine::tuning(target),
        source,
        target,
        options,
        register,
        shapes,
        functions,
        tables,
        offsets,
        scratch_size,
        changing,
    };
    unit.declare_shapes();
    unit.declare_tables();
    unit.declare_functions();
    let line_tables = LineTables::new(&unit.w, source);
    source.functions.keys().for_each(|function| control::function(&unit, line_tables.as_ref(), function));
    drop(line_tables);
    unit.w.builder.unset_current_debug_location();
    if let Some(symbols) = &options.export {
        unit.export(symbols);
    }
    unit.w.module
}

impl<'c> Unit<'_, 'c> {
    fn lanes(&self) -> u32 {
        self.register.lanes()
    }

    /// Whether a mask is `<N x i1>`. If not it is `<N x i32>`, as it is in a register, because LLVM would pack an
    /// `<N x i1>` into narrow integers wherever it leaves a block.
    ///
    /// Sixteen lanes always take AVX-512's way, so that it can be tested on a CPU that has to split them.
    fn masks_are_bits(&self) -> bool {
        self.target.has_mask_registers() || self.lanes() == 16
    }

    fn ty(&self, Type { scalar, varying }: Type) -> Ty<'c> {
        let element = match scalar {
            Scalar::F32 => self.w.float(),
            Scalar::Bool if !varying || self.masks_are_bits() => self.w.int(1),
            Scalar::I32 | Scalar::Bool => self.w.int(32),
            Scalar::Ptr => self.w.pointer(),
        };
        shaped(element, varying.then(|| self.lanes()))
    }

    fn cell(&self, cell: Cell) -> Ty<'c> {
        match cell {
            Cell::U8 => self.w.int(8),
            Cell::U16 => self.w.int(16),
            _ => self.ty(cell.scalar().into()),
        }
    }

    fn declare_shapes(&mut self) {
        for (_, data) in self.source.layouts.iter() {
            let ty = match *data {
                ShapeData::Number(cell) => self.cell(cell),
                ShapeData::Pointer(_) => self.w.pointer(),
                ShapeData::Array(element, len) => self.shapes[element].array_type(len).into(),
                ShapeData::Struct(ref data) => {
                    let fields: Vec<_> = data.fields.iter().map(|field| self.shapes[field.shape]).collect();
                    let named = self.w.context.opaque_struct_type(&format!("struct.{}", data.name));
                    named.set_body(&fields, data.packed);
                    named.into()
                }
            };
            self.shapes.push(ty);
        }
    }

    fn declare_tables(&mut self) {
        let word = self.w.context.i32_type();
        for (variable, data) in &self.source.variables {
            let (name, contents) = match data.table.as_deref() {
                None => continue,
                Some(&[bits]) if data.ty.varying => {
                    (format!("splat.{bits:08x}"), self.w.vector((0..self.lanes()).map(|_| bits)))
                }
                Some(table) => {
                    let words: Vec<_> = table.iter().map(|&bits| word.const_int(bits.into(), false)).collect();
                    ("table".into(), word.const_array(&words).into())
                }
            };
            let global = self.w.module.add_global(contents.get_type(), None, &name);
            global.set_initializer(&contents);
            global.set_alignment(self.source.element_size(data.ty) as u32);
            global.set_constant(true);
            global.set_linkage(Linkage::Private);
            global.set_unnamed_address(UnnamedAddress::Global);
            self.tables[variable] = Some(global.as_pointer_value().into());
        }
    }

    fn declare_functions(&mut self) {
        let tuning = self.tuning.clone();
        for (id, source) in &self.source.functions {
            let symbol = [(self.source.entry, ENTRY), (self.source.prologue, PROLOGUE)]
                .into_iter()
                .find_map(|(root, symbol)| (root == Some(id)).then_some(symbol));
            let is_public = symbol.is_some() && self.options.export.is_none();
            // The dot keeps a user's name apart from every symbol of C's.
            let name = symbol.map_or_else(|| format!("glsl.{}", source.name), String::from);
            let function = self.declare(&name, if is_public { Linkage::External } else { Linkage::Internal }, &tuning);
            let scratch = AttributeLoc::Param(SCRATCH as u32);
            function.add_attribute(AttributeLoc::Function, self.attribute("noinline", 0));
            function.add_attribute(scratch, self.attribute("noalias", 0));
            function.add_attribute(scratch, self.attribute("align", Module::SCRATCH_ALIGNMENT));
            if self.scratch_size > 0 {
                function.add_attribute(scratch, self.attribute("dereferenceable", self.scratch_size));
            }
            self.functions.push(function);
        }
    }

    fn attribute(&self, name: &str, value: usize) -> Attribute {
        self.w.context.create_enum_attribute(Attribute::get_named_enum_kind_id(name), value as u64)
    }

    fn declare(&self, name: &str, linkage: Linkage, tuning: &str) -> FunctionValue<'c> {
        let signature = self.w.int(32).fn_type(&PARAMETERS.map(|_| self.w.pointer().into()), false);
        let function = self.w.module.add_function(name, signature, Some(linkage));
        function.get_param_iter().zip(PARAMETERS).for_each(|(parameter, name)| parameter.set_name(name));
        let frame_pointer = match self.options.frame_pointer {
            FramePointer::None => None,
            FramePointer::NonLeaf => Some(("frame-pointer", "non-leaf")),
            FramePointer::All => Some(("frame-pointer", "all")),
        };
        let width = (32 * self.lanes()).to_string();
        let attributes = [
            ("target-cpu", self.target.baseline()),
            ("tune-cpu", tuning),
            ("min-legal-vector-width", &width),
            ("prefer-vector-width", &width),
            ("denormal-fp-math", "preserve-sign,preserve-sign"),
        ];
        // On Windows LLVM has no inline probes, and would take this for the name of a function to call.
        let probes = (!self.target.is_windows()).then_some(("probe-stack", "inline-asm"));
        for (key, value) in attributes.into_iter().chain(probes).chain(frame_pointer) {
            function.add_attribute(AttributeLoc::Function, self.w.context.create_string_attribute(key, value));
        }
        function.add_attribute(AttributeLoc::Function, self.attribute("nounwind", 0));
        // Windows takes a function without an unwind table for a leaf that has no frame.
        if self.target.is_windows() {
            function.add_attribute(AttributeLoc::Function, self.attribute("uwtable", ASYNCHRONOUS_UNWINDING));
        }
        // LLVM does not realign the stack for spills alone, and a register that straddles two cache lines is slow.
        let register_bytes = 4 * self.lanes() as usize;
        if register_bytes > ABI_STACK_ALIGNMENT {
            function.add_attribute(AttributeLoc::Function, self.attribute("alignstack", register_bytes));
        }
        function
    }

    /// Calls a function, and gives its status.
    fn call(&self, callee: FunctionValue<'c>, arguments: &[Val<'c>]) -> Val<'c> {
        let arguments: Vec<_> = arguments.iter().map(|&argument| argument.into()).collect();
        let call = writer::built(self.w.builder.build_call(callee, &arguments, "status"));
        call.try_as_basic_value().unwrap_basic()
    }
}
