//! The builder of scalar IR. Code that uses it reads like the formula that it generates.

mod control;
mod emitter;
mod handles;
mod place;

use std::cell::{RefCell, RefMut};
use std::marker::PhantomData;

pub use control::{Exit, Values};
pub(crate) use emitter::Emitter;
pub use handles::{Bool, F32, Handle, I32, Operand, Val};
pub use place::{Place, RawPlace};

use crate::{Axis, Expr, FunctionId, Geometry, Line, Module, Op, Scalar, Stmt, Value, Variable, VariableData};

/// Builds a module in scalar form, and folds constants as it goes.
///
/// A handle belongs to the function, and the block, that was being built when it was made. Outside any function, the
/// builder is a calculator: constants fold and the rest is thrown away.
pub struct Builder {
    module: RefCell<Module>,
    /// The functions under construction, innermost last.
    emitters: RefCell<Vec<Emitter>>,
}

impl Builder {
    /// Starts adding to `module`.
    pub fn new(module: Module) -> Self {
        Builder { module: RefCell::new(module), emitters: RefCell::new(vec![Emitter::new("")]) }
    }

    /// The module as built.
    pub fn finish(self) -> Module {
        self.module.into_inner()
    }

    /// The module so far. Build nothing while you hold it.
    pub fn module(&self) -> RefMut<'_, Module> {
        self.module.borrow_mut()
    }

    fn emitter(&self) -> RefMut<'_, Emitter> {
        RefMut::map(self.emitters.borrow_mut(), |all| all.last_mut().expect("the calculator's is never popped"))
    }

    fn wrap(&self, value: Value) -> Val<'_> {
        Val { builder: self, value }
    }

    fn emit(&self, scalar: Scalar, expr: Expr) -> Val<'_> {
        let mut emitter = self.emitter();
        let folded = emitter.fold(&self.module.borrow(), scalar.into(), expr);
        self.wrap(folded.unwrap_or_else(|| emitter.value(scalar.into(), expr)))
    }

    fn push(&self, stmt: Stmt) {
        self.emitter().push(stmt);
    }

    /// A constant of any type, from its bits.
    pub fn constant(&self, scalar: Scalar, bits: u32) -> Val<'_> {
        self.emit(scalar, Expr::Const(bits))
    }

    /// A float constant.
    pub fn f32(&self, value: f32) -> F32<'_> {
        self.constant(Scalar::F32, value.to_bits()).f32()
    }

    /// An integer constant.
    pub fn i32(&self, value: i32) -> I32<'_> {
        self.u32(value.cast_unsigned())
    }

    /// An integer constant, from its bits.
    pub fn u32(&self, value: u32) -> I32<'_> {
        self.constant(Scalar::I32, value).i32()
    }

    /// A constant truth value.
    pub fn bool(&self, value: bool) -> Bool<'_> {
        self.constant(Scalar::Bool, value.into()).bool()
    }

    /// Applies any operation.
    pub fn op<'b>(&'b self, op: Op, operands: &[Val<'b>]) -> Val<'b> {
        debug_assert!(operands.iter().map(|operand| operand.scalar()).eq(op.operands().iter().copied()), "{op:?}");
        let values: smallvec::SmallVec<[Value; 3]> = operands.iter().map(|operand| operand.value).collect();
        self.emit(op.result(), Expr::op(op, &values))
    }

    /// The lane's column in its group.
    pub fn lane_x(&self) -> I32<'_> {
        self.geometry(Geometry::Lane(Axis::X))
    }

    /// The lane's row in its group.
    pub fn lane_y(&self) -> I32<'_> {
        self.geometry(Geometry::Lane(Axis::Y))
    }

    /// The number of columns in a group: 2, 4 or 8.
    pub fn group_width(&self) -> I32<'_> {
        self.geometry(Geometry::Size(Axis::X))
    }

    /// The number of rows in a group: 2, 4 or 8.
    pub fn group_height(&self) -> I32<'_> {
        self.geometry(Geometry::Size(Axis::Y))
    }

    fn geometry(&self, geometry: Geometry) -> I32<'_> {
        self.emit(Scalar::I32, Expr::Geometry(geometry)).i32()
    }

    /// A new variable of `len` elements. Set each element before you get it.
    pub fn variable(&self, scalar: Scalar, len: u32) -> Variable {
        self.module().variables.push(VariableData { ty: scalar.into(), len: len.max(1), table: None })
    }

    /// A constant table of these bits, of which there is at least one word.
    pub fn table(&self, scalar: Scalar, bits: &[u32]) -> Variable {
        let data = VariableData { ty: scalar.into(), len: bits.len() as u32, table: Some(bits.into()) };
        self.module().variables.push(data)
    }

    /// An element of a variable or table. The index is clamped.
    pub fn get<'b>(&'b self, variable: Variable, index: impl Operand<'b, I32<'b>>) -> Val<'b> {
        let VariableData { ty, len, .. } = self.module().variables[variable];
        self.emit(ty.scalar, Expr::Get(variable, self.clamp_index(index, len).val().value))
    }

    /// Sets an element of a variable. The index is clamped.
    pub fn set<'b>(&'b self, variable: Variable, index: impl Operand<'b, I32<'b>>, value: impl Handle<'b>) {
        let VariableData { ty, len, .. } = self.module().variables[variable];
        debug_assert_eq!(ty.scalar, value.val().scalar());
        self.push(Stmt::Set { variable, index: self.clamp_index(index, len).val().value, value: value.val().value });
    }

    fn clamp_index<'b>(&'b self, index: impl Operand<'b, I32<'b>>, len: u32) -> I32<'b> {
        if len == 1 { self.i32(0) } else { index.lift(self).clamp(0, len as i32 - 1) }
    }

    /// A new variable of one element, set to `initial`.
    pub fn local<'b, T: Handle<'b>>(&'b self, initial: T) -> Local<'b, T> {
        let variable = self.variable(initial.val().scalar(), 1);
        self.set(variable, 0, initial);
        Local { builder: self, variable, element: PhantomData }
    }

    /// Builds a function, from its parameters' types and from `body`, which gives its results.
    /// This may happen in the middle of another function.
    pub fn function<'b>(
        &'b self,
        name: &str,
        params: &[Scalar],
        body: impl FnOnce(&[Val<'b>]) -> Vec<Val<'b>>,
    ) -> FunctionId {
        let mut emitter = Emitter::new(name);
        emitter.function.params = params.iter().map(|&scalar| emitter.function.new_param(scalar.into())).collect();
        let params: Vec<_> = emitter.function.params.iter().map(|&value| self.wrap(value)).collect();
        let exit = emitter.function.exit;
        self.emitters.borrow_mut().push(emitter);
        self.arrive(exit, &crate::with_stack(|| body(&params)));
        let emitter = self.emitters.borrow_mut().pop().expect("pushed above");
        self.module().functions.push(emitter.finish())
    }

    /// Builds the module's entry point.
    pub fn entry(&self, name: &str, body: impl FnOnce()) {
        let entry = self.function(name, &[], |_| {
            body();
            Vec::new()
        });
        self.module().entry = Some(entry);
    }

    /// Calls a finished function, and gives its results.
    pub fn call<'b>(&'b self, callee: FunctionId, args: &[Val<'b>]) -> Vec<Val<'b>> {
        let results: Vec<_> =
            self.module().functions[callee].results().map(|ty| self.emitter().function.new_param(ty)).collect();
        let handles = results.iter().map(|&value| self.wrap(value)).collect();
        self.push(Stmt::Call { callee, args: values(args), results });
        handles
    }

    /// Ends the entry point with the status `site`, which is not zero, if the stop flag is set.
    /// Put one in each loop and function of a user's; passes drop those that bounded work does not need.
    pub fn poll(&self, site: u32) {
        debug_assert_ne!(site, 0);
        self.push(Stmt::Poll { site });
    }

    /// Has what is built from now on in this function come from `line`.
    pub fn set_line(&self, line: Line) {
        self.emitter().line = Some(line);
    }

    /// Shows `shown` to the interpreter's observer.
    pub fn trace(&self, site: u32, shown: &[Val<'_>]) {
        self.push(Stmt::Trace { site, values: values(shown) });
    }
}

fn values(handles: &[Val<'_>]) -> Vec<Value> {
    handles.iter().map(|handle| handle.value).collect()
}

/// A typed variable of one element.
#[derive(Clone, Copy)]
pub struct Local<'b, T> {
    builder: &'b Builder,
    variable: Variable,
    element: PhantomData<T>,
}

impl<'b, T: Handle<'b>> Local<'b, T> {
    /// Its value now.
    pub fn get(self) -> T {
        T::from_val(self.builder.get(self.variable, 0))
    }

    /// Gives it a new value.
    pub fn set(self, value: impl Operand<'b, T>) {
        self.builder.set(self.variable, 0, value.lift(self.builder));
    }
}
