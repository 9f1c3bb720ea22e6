//! Values, their types, and the expressions that define them.

use std::ops::Deref;

use cranelift_entity::entity_impl;
use cranelift_entity::packed_option::ReservedValue;

use crate::{Cell, Op, Shape, Variable};

/// An SSA value of one function.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Value(u32);
entity_impl!(Value, "%");

/// What one lane holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Scalar {
    /// IEEE single precision.
    F32,
    /// 32 bits, signed or not as the operation says.
    I32,
    /// A truth value. A varying one is a mask.
    Bool,
    /// An address.
    Ptr,
}

/// A value's type. In [`Form::Scalar`](crate::Form) nothing is marked varying yet.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Type {
    /// What each lane holds.
    pub scalar: Scalar,
    /// Whether each lane holds its own.
    pub varying: bool,
}

impl From<Scalar> for Type {
    fn from(scalar: Scalar) -> Self {
        Type { scalar, varying: false }
    }
}

/// A pointer that every function can reach.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Root {
    /// Pipeline state and samplers. The same for a whole draw.
    State,
    /// The program's uniforms. The same for a whole draw.
    Uniforms,
    /// The work of this call of the entry point.
    Job,
    /// A word that another thread sets to end the draw.
    Stop,
}

/// A fact about the group that only the choice of a lane count fixes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Geometry {
    /// The lane's position along an axis. Lanes are numbered row by row.
    Lane(Axis),
    /// The group's size along an axis: 2, 4 or 8.
    Size(Axis),
}

/// A direction in the group.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Axis {
    /// Along a row.
    X,
    /// From row to row.
    Y,
}

/// One of a quad's two columns or rows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Side {
    /// The one at the even position.
    Even,
    /// The one at the odd position.
    Odd,
}

/// The `index`th [`Cell`] from `base`. The index is signed. If it varies, the cell is 32 bits wide.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Access {
    /// A pointer.
    pub base: Value,
    /// A count of cells.
    pub index: Value,
    /// What is stored there.
    pub cell: Cell,
}

/// A part of the adjacent words that start at an [`Access`], whose index is not negative.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Run {
    /// The number of words: 2 or 4.
    pub len: u8,
    /// Which part, counted from zero.
    pub part: u8,
}

/// The one to three operands of an [`Op`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Operands([Value; 3]);

impl Operands {
    /// Holds `values`, which are three at most.
    pub fn new(values: &[Value]) -> Self {
        Operands(std::array::from_fn(|i| values.get(i).copied().unwrap_or(Value::reserved_value())))
    }
}

impl Deref for Operands {
    type Target = [Value];

    fn deref(&self) -> &[Value] {
        &self.0[..1 + usize::from(!self.0[1].is_reserved_value()) + usize::from(!self.0[2].is_reserved_value())]
    }
}

/// How a value is defined.
///
/// Once types vary, the operands of a varying `Op` or `Select` vary too, but for a shift's count and a `Select`'s
/// condition, which may be uniform.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Expr {
    /// A parameter of the function or of a label, or a call's result.
    Param,
    /// These bits, in every lane.
    Const(u32),
    /// A value that no active lane uses. Passes may pick any, and engines pick zero.
    Undef,
    /// One of the function's hidden pointers.
    Root(Root),
    /// In [`Form::Registers`](crate::Form) only `Lane` is left, and gives the position within one register.
    Geometry(Geometry),
    /// An operation.
    Op(Op, Operands),
    /// A condition, the value where it holds, and the value where it does not.
    Select(Value, Value, Value),
    /// The quad's odd neighbour minus the even one, or zero unless both are here together. Scalar form only.
    Derivative(Axis, Value),
    /// Whether a truth value holds in any active lane of the group. It is uniform, so a branch on it masks nothing.
    /// Groups differ between engines, so it may only spare work that would have no effect. Scalar form only.
    InGroup(Value),

    /// The address of a struct's field.
    Field {
        /// The struct's address.
        base: Value,
        /// The struct.
        shape: Shape,
        /// The field's position.
        field: u32,
    },
    /// The address `index` elements past `base`.
    Element {
        /// The address of element zero.
        base: Value,
        /// An element.
        shape: Shape,
        /// A uniform, signed count.
        index: Value,
    },
    /// Memory that does not change while the entry point runs. It may be loaded early, or once for several uses.
    Load(Access),
    /// A `Load` of a word, where the lanes of a row probably read within a few words after the first one's. The
    /// [`NEAR`](Self::NEAR) words from each index on are valid.
    LoadNear(Access),
    /// A `Load` of one word of a run, all of which is valid. Not in [`Form::Registers`](crate::Form).
    LoadWord(Access, Run),
    /// Memory that may change, or be valid only here. It is read in order, each time.
    Read(Access),
    /// The word at `index + x + y * stride` for the lane at (x, y). The index and the stride are uniform.
    ReadBlock(Access, Value),
    /// A variable's element.
    Get(Variable, Value),

    /// A uniform value in every lane. Not in scalar form.
    Splat(Value),
    /// Whether a mask holds in any lane. Not in scalar form.
    Any(Value),
    /// The value in that column (`X`) or row (`Y`) of the lane's quad. Not in scalar form.
    Neighbour(Axis, Side, Value),
    /// The runs of each four lanes, laid end to end and cut into parts of four words. Not in scalar form.
    LoadRuns(Access, Run),
    /// In each four lanes, the two even or odd lanes of one value and then those of the other. Not in scalar form.
    Unzip(Side, Value, Value),
}

impl Expr {
    /// The most words that a [`LoadNear`](Self::LoadNear) loads from one index: a row of the widest group.
    pub const NEAR: usize = 8;

    /// An operation on `operands`.
    pub fn op(op: Op, operands: &[Value]) -> Self {
        Expr::Op(op, Operands::new(operands))
    }

    /// Whether it needs no `Let`.
    pub fn floats(&self) -> bool {
        matches!(self, Expr::Const(_) | Expr::Undef | Expr::Root(_) | Expr::Geometry(_))
    }

    /// Whether its value follows from its operands alone, so that it may be shared or moved.
    pub fn is_pure(&self) -> bool {
        !matches!(
            self,
            Expr::Param | Expr::Derivative(..) | Expr::InGroup(_) | Expr::Read(_) | Expr::ReadBlock(..) | Expr::Get(..)
        )
    }

    /// The same expression over other operands.
    #[inline]
    pub fn map(mut self, mut replace: impl FnMut(Value) -> Value) -> Self {
        let mut visit = |value: &mut Value| *value = replace(*value);
        match &mut self {
            Expr::Param | Expr::Const(_) | Expr::Undef | Expr::Root(_) | Expr::Geometry(_) => {}
            Expr::Op(_, operands) => operands.0.iter_mut().filter(|value| !value.is_reserved_value()).for_each(visit),
            Expr::Select(a, b, c) | Expr::ReadBlock(Access { base: a, index: b, .. }, c) => {
                [a, b, c].into_iter().for_each(visit);
            }
            Expr::Element { base, index, .. }
            | Expr::Load(Access { base, index, .. })
            | Expr::LoadNear(Access { base, index, .. })
            | Expr::LoadWord(Access { base, index, .. }, _)
            | Expr::LoadRuns(Access { base, index, .. }, _)
            | Expr::Read(Access { base, index, .. }) => [base, index].into_iter().for_each(visit),
            Expr::Unzip(_, a, b) => [a, b].into_iter().for_each(visit),
            Expr::Derivative(_, value)
            | Expr::InGroup(value)
            | Expr::Field { base: value, .. }
            | Expr::Get(_, value)
            | Expr::Splat(value)
            | Expr::Any(value)
            | Expr::Neighbour(_, _, value) => visit(value),
        }
        self
    }

    /// Calls `visit` on each operand, in order.
    #[inline]
    pub fn for_each_operand(&self, mut visit: impl FnMut(Value)) {
        self.map(|value| {
            visit(value);
            value
        });
    }

    /// Whether `test` holds for some operand.
    #[inline]
    pub fn any_operand(&self, mut test: impl FnMut(Value) -> bool) -> bool {
        let mut found = false;
        self.for_each_operand(|value| found |= test(value));
        found
    }
}
