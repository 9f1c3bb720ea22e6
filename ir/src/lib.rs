//! lanepipe's IR: its data, builder, passes and interpreter. Internal to lanepipe, with no stable interface.
//!
//! A [`Function`] is structured SSA over 32-bit scalars. It describes one invocation, and a *group* of invocations,
//! the *lanes*, runs it together. A group is a rectangle of whole 2x2 quads. A value is *uniform* if the lanes that
//! compute it together agree on it, and *varying* if not. A [`Module`] is in one of three [`Form`]s.
//!
//! # Rules
//!
//! - A value is evaluated at its [`Stmt::Let`] and visible from there to the end of that block. Constants, roots and
//!   the group's geometry *float*: they have no `Let` and are visible everywhere.
//! - Control merges only at [`Label`]s, and a label's parameters are the only way for a value to leave a block.
//!   A jump goes to a construct that encloses it. Only the end of a loop's own body jumps to its `next` label.
//! - Every [`Op`] is total, and [`Op::evaluate`] is its one definition. Passes and back ends preserve its bits.
//! - A function calls only those with lower ids, so each [`Variable`] has one static home per invocation. A variable holds nothing on entry
//!   to the innermost block that has all its accesses: write it before reading it.
//! - Memory is accessed for inactive lanes too, and an [`Expr::Load`] may run wherever its operands are known. Whoever
//!   builds an index keeps it in bounds regardless of control flow. The builder does so for variables and arrays.
//! - Pointers are uniform.
//!
//! ```
//! use lanepipe_ir::{Builder, Module};
//!
//! let b = Builder::new(Module::default());
//! let x = b.f32(0.5);
//! assert_eq!((x * x * (3.0 - 2.0 * x)).constant(), Some(0.5));
//! ```

mod build;
mod expr;
mod function;
mod interpret;
mod layout;
mod lines;
mod module;
mod op;
pub mod passes;
mod shared;
mod target;
mod text;
mod verify;

pub use build::{Bool, Builder, Exit, F32, Handle, I32, Local, Operand, Place, RawPlace, Val, Values};
pub use expr::{Access, Axis, Expr, Geometry, Operands, Root, Run, Scalar, Side, Type, Value};
pub use function::{Block, Function, Jump, Label, Stmt, ValueData};
pub use interpret::{Interpreter, Quad, Trace};
pub use layout::{Cell, FieldData, Layouts, PointerWidth, Shape, ShapeData, StructData};
pub use lines::{Line, LineData, Lines};
pub use module::{Arguments, Extent, Form, FunctionId, Module, Variable, VariableData};
pub use op::Op;
pub use shared::{Field, Layout, Pointer, Specialisation};
pub use target::{Level, Target, TargetError, Triple};
pub use text::ParseError;
pub use verify::{VerifyError, verify};

/// Runs `work`, on a fresh stack segment if this one is nearly full. Every recursion over blocks or calls uses it.
pub fn with_stack<T>(work: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(128 << 10, 4 << 20, work)
}
