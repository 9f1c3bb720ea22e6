//! Modules: functions, variables and layouts, and how their code is called.

use std::sync::Arc;

use cranelift_entity::{EntitySet, PrimaryMap, SecondaryMap, entity_impl};

use crate::{Axis, Function, Layouts, Line, LineData, Shape, Specialisation, Stmt, Type, Value};

/// A function of a module.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FunctionId(u32);
entity_impl!(FunctionId, "@");

/// A mutable array of scalars that each invocation has to itself, or a constant table.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Variable(u32);
entity_impl!(Variable, "$");

/// What a variable holds.
#[derive(Clone, Debug)]
pub struct VariableData {
    /// An element's type. A uniform variable has one copy for the whole group.
    pub ty: Type,
    /// The number of elements, at least one.
    pub len: u32,
    /// The contents of a constant table, which is never set. A varying one has one word, for every lane.
    pub table: Option<Arc<[u32]>>,
}

/// A rectangle of lanes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Extent {
    /// Lanes in a row.
    pub width: u32,
    /// Rows.
    pub height: u32,
}

impl Extent {
    /// The squarest group of `lanes` lanes, a power of two from 4 to 64.
    pub fn group(lanes: u32) -> Self {
        let height = 1 << (lanes.ilog2() / 2);
        Extent { width: lanes / height, height }
    }

    /// The number of lanes.
    pub fn lanes(self) -> u32 {
        self.width * self.height
    }

    /// The width or the height.
    pub fn along(self, axis: Axis) -> u32 {
        match axis {
            Axis::X => self.width,
            Axis::Y => self.height,
        }
    }

    /// The column or row of the lane with this number.
    pub fn position(self, lane: u32, axis: Axis) -> u32 {
        match axis {
            Axis::X => lane % self.width,
            Axis::Y => lane / self.width,
        }
    }
}

/// How far a module has come on its way to machine code.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Form {
    /// One invocation, with free control flow. The builder makes this, and the interpreter runs it.
    #[default]
    Scalar,
    /// Lane IR for a group of any size. Types say what varies, and branches are on uniform values only.
    /// A called function that needs the mask takes it as a parameter, and each returns a status first.
    Masked,
    /// Lane IR for back ends: each varying value is one machine register, and a group takes one or more.
    ///
    /// Functions have no parameters and return only a status. A divisor is never zero, nor -1 if it is signed, and a
    /// shift's count is below 32. Blocks, neighbours and lanes are those of one register. Only
    /// [`allocate_registers`](crate::passes::allocate_registers) makes variables that hold masks, and varying tables.
    Registers {
        /// The lanes that run together.
        group: Extent,
        /// The lanes in one register.
        register: Extent,
    },
}

/// A program.
#[derive(Clone, Debug, Default)]
pub struct Module {
    /// Which rules hold.
    pub form: Form,
    /// Every function.
    pub functions: PrimaryMap<FunctionId, Function>,
    /// Every variable.
    pub variables: PrimaryMap<Variable, VariableData>,
    /// Every shape of memory.
    pub layouts: Layouts,
    /// The function that does a job. In scalar form it has no parameters or results.
    pub entry: Option<FunctionId>,
    /// Runs once for each draw and scratch buffer, before `entry`, and leaves what it computes in variables.
    pub prologue: Option<FunctionId>,
    /// What [`Root::State`](crate::Root) points to.
    pub state: Option<Shape>,
    /// What [`Root::Uniforms`](crate::Root) points to.
    pub uniforms: Option<Shape>,
    /// What [`Root::Job`](crate::Root) points to.
    pub job: Option<Shape>,
    /// The state's `fixed` fields, where the code is only for these values.
    pub specialisation: Specialisation,
    /// Whether [`F32::mul_add`](crate::F32::mul_add) rounds once.
    pub fuse: bool,
    /// The lines that values come from.
    pub lines: PrimaryMap<Line, LineData>,
}

/// The addresses that every compiled function takes, as five C pointers in this order. It returns a `u32` status:
/// zero, or the site of the poll that found the stop flag set.
#[derive(Clone, Copy, Debug, Default)]
pub struct Arguments {
    /// [`Root::State`](crate::Root).
    pub state: usize,
    /// [`Root::Uniforms`](crate::Root).
    pub uniforms: usize,
    /// [`Root::Job`](crate::Root).
    pub job: usize,
    /// [`Root::Stop`](crate::Root).
    pub stop: usize,
    /// The thread's variables: see [`Module::scratch`].
    pub scratch: usize,
}

impl Module {
    /// Whether it is in [`Form::Registers`].
    pub(crate) fn has_registers(&self) -> bool {
        matches!(self.form, Form::Registers { .. })
    }

    /// Whether some function takes a derivative.
    pub fn has_derivatives(&self) -> bool {
        let mut values = self.functions.values().flat_map(|function| function.values.values());
        values.any(|value| matches!(value.expr, crate::Expr::Derivative(..)))
    }

    /// Calls `visit` on each argument of a jump, a loop or a call and the parameter that it defines, and likewise on results.
    pub(crate) fn for_each_flow(&self, mut visit: impl FnMut((FunctionId, Value), (FunctionId, Value))) {
        let mut flow = |(from, args): (FunctionId, &[Value]), (to, params): (FunctionId, &[Value])| {
            args.iter().zip(params).for_each(|(&arg, &param)| visit((from, arg), (to, param)));
        };
        for (id, function) in &self.functions {
            function.body.walk(&mut |stmt| match *stmt {
                Stmt::Loop { next, ref inits, .. } => flow((id, inits), (id, &function.labels[next])),
                Stmt::Call { callee, ref args, ref results } => {
                    let called = &self.functions[callee];
                    flow((id, args), (callee, &called.params));
                    flow((callee, &called.labels[called.exit]), (id, results));
                }
                _ => {}
            });
            function.body.walk_blocks(&mut |block| {
                if let Some(jump) = &block.jump {
                    flow((id, &jump.args), (id, &function.labels[jump.label]));
                }
            });
        }
    }

    /// The variables that some function other than the prologue sets.
    pub fn changing_variables(&self) -> EntitySet<Variable> {
        let mut changing = EntitySet::new();
        for (_, function) in self.functions.iter().filter(|&(id, _)| Some(id) != self.prologue) {
            function.body.walk(&mut |stmt| {
                if let Stmt::Set { variable, .. } = *stmt {
                    changing.insert(variable);
                }
            });
        }
        changing
    }

    /// Whether any of its functions has a loop.
    pub fn has_loops(&self) -> bool {
        let mut has_loops = false;
        for function in self.functions.values() {
            function.body.walk(&mut |stmt| has_loops |= matches!(stmt, Stmt::Loop { .. }));
        }
        has_loops
    }

    /// The alignment of the scratch buffer, in bytes.
    pub const SCRATCH_ALIGNMENT: usize = 64;

    /// An empty module whose builder fuses multiply-adds or not.
    pub fn new(fuse: bool) -> Self {
        Module { fuse, ..Module::default() }
    }

    /// The entry point.
    ///
    /// # Panics
    /// If the module has none yet.
    pub fn entry(&self) -> FunctionId {
        self.entry.expect("a finished module has an entry point")
    }

    /// Each variable's byte offset in the scratch buffer, tables aside, and the buffer's size.
    ///
    /// A varying element is an aligned register, a uniform pointer takes 8 bytes, and any other element 4.
    pub fn scratch(&self) -> (SecondaryMap<Variable, usize>, usize) {
        let mut offsets = SecondaryMap::new();
        let mut size = 0_usize;
        for (variable, data) in self.variables.iter().filter(|(_, data)| data.table.is_none()) {
            let element = self.element_size(data.ty);
            offsets[variable] = size.next_multiple_of(element);
            size = offsets[variable] + element * data.len as usize;
        }
        (offsets, size)
    }

    /// The bytes from one element of a variable of this type to the next.
    pub fn element_size(&self, ty: Type) -> usize {
        match self.form {
            Form::Registers { register, .. } if ty.varying => 4 * register.lanes() as usize,
            _ if ty.scalar == crate::Scalar::Ptr => 8,
            _ => 4,
        }
    }
}
