//! Expressions. Operands are evaluated once, from left to right.

use cranelift_entity::entity_impl;
use smallvec::SmallVec;

use super::{Builtin, FunctionId, Precision, VariableId};
use crate::Span;
use crate::types::Type;

/// Names an [`Expr`].
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ExprId(u32);
entity_impl!(ExprId, "expr");

/// The arguments of a call or constructor.
pub type Arguments = SmallVec<[ExprId; 4]>;

/// A value as a run of [`Unit::words`](super::Unit::words): one for each component, matrices column after column.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Constant {
    /// The index of the first word.
    pub start: u32,
    /// The number of words.
    pub len: u32,
}

/// An expression.
#[derive(Clone, Debug)]
pub struct Expr {
    /// What it computes.
    pub kind: ExprKind,
    /// The type of the result.
    pub ty: Type,
    /// The precision of the result.
    pub precision: Precision,
    /// Its operator, or the name that it calls or mentions.
    pub span: Span,
}

/// The forms of expression. A *place* is a variable, or an index, field or swizzle of a place.
#[derive(Clone, Debug)]
pub enum ExprKind {
    /// A literal, or what a constant expression came to.
    Constant(Constant),
    /// A variable that is not [`Storage::Const`](super::Storage::Const).
    Variable(VariableId),
    /// A component of a vector, a column of a matrix or an element of an array, by an `int` or `uint` index.
    Index(ExprId, ExprId),
    /// The field of a struct with this index.
    Field(ExprId, u32),
    /// Components of a vector, or in lenient mode of a scalar.
    Swizzle(ExprId, Swizzle),
    /// An operator on each component.
    Unary(UnaryOp, ExprId),
    /// `++` or `--` on each component of a place.
    Step(Step, ExprId),
    /// An operator. `&&` and `||` evaluate their right side only if it decides.
    Binary(BinaryOp, ExprId, ExprId),
    /// `place = value`, or with an operator `place op= value`. The result is what was stored.
    Assign(Option<BinaryOp>, ExprId, ExprId),
    /// `condition ? a : b`, where only the chosen side is evaluated. The type may be `void`.
    Select(ExprId, ExprId, ExprId),
    /// `a, b`.
    Comma(ExprId, ExprId),
    /// The operand in the same shape with another component type. To `bool` means "is not zero".
    Convert(ExprId),
    /// A constructor of this expression's type.
    ///
    /// For a struct or array there is one argument for each part. Otherwise the arguments' components already have the
    /// right type. A lone scalar fills a vector or a matrix's diagonal; a lone matrix is copied over an identity
    /// matrix; in all other cases components are taken in order and those left over are dropped.
    Construct(Arguments),
    /// A call of a user's function.
    ///
    /// The argument of an `out` or `inout` parameter is a place. That of an `out` parameter alone may have other
    /// components than the parameter (`float` for an `out int`), and the value is converted as it is copied back.
    Call(FunctionId, Arguments),
    /// A call of a built-in function. Where GLSL lets a scalar stand for a vector, as in `min(v, 0.0)`, it stays one.
    Builtin(Builtin, Arguments),
}

/// One to four indices of components.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Swizzle {
    indices: [u8; 4],
    len: u8,
}

impl Swizzle {
    /// Takes at most four indices.
    pub fn new(indices: &[u8]) -> Swizzle {
        let mut swizzle = Swizzle { indices: [0; 4], len: indices.len() as u8 };
        swizzle.indices[..indices.len()].copy_from_slice(indices);
        swizzle
    }

    /// For each component of the result, the one that it comes from.
    pub fn indices(&self) -> &[u8] {
        &self.indices[..self.len.into()]
    }

    /// Whether it names a component twice.
    pub fn repeats(&self) -> bool {
        let indices = self.indices();
        (1..indices.len()).any(|at| indices[..at].contains(&indices[at]))
    }
}

/// An operator with one operand. A unary `+` leaves no node.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum UnaryOp {
    /// `-`
    Negate,
    /// `!`
    Not,
    /// `~`
    BitNot,
}

/// The four forms of `++` and `--`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs, reason = "the names say it")]
pub enum Step {
    PreIncrement,
    PreDecrement,
    PostIncrement,
    PostDecrement,
}

/// An operator with two operands.
///
/// From `Add` to `BitXor` they work on each component, and one side may be a scalar that stands for all. Both sides
/// have the same component type, except in a shift.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs, reason = "the names say it")]
pub enum BinaryOp {
    Add,
    Subtract,
    /// `*` on two scalars or two vectors.
    Multiply,
    /// `*` on a vector and a scalar, in either order.
    VectorScale,
    /// `*` on a matrix and a scalar, in either order.
    MatrixScale,
    Divide,
    Remainder,
    ShiftLeft,
    ShiftRight,
    BitAnd,
    BitOr,
    BitXor,
    VectorTimesMatrix,
    MatrixTimesVector,
    MatrixTimesMatrix,
    /// Whether all components of two values of one type are equal.
    Equal,
    /// Whether any component differs.
    NotEqual,
    Less,
    Greater,
    LessEqual,
    GreaterEqual,
    And,
    Or,
    Xor,
}

impl ExprKind {
    /// The operands, in the order of the source.
    pub fn operands(&self) -> Arguments {
        let mut operands = Arguments::new();
        self.clone().for_each_operand(|operand| operands.push(*operand));
        operands
    }

    /// Lets `visit` see or replace each operand.
    pub fn for_each_operand(&mut self, mut visit: impl FnMut(&mut ExprId)) {
        use ExprKind::*;
        match self {
            Constant(_) | Variable(_) => {}
            Field(a, _) | Swizzle(a, _) | Unary(_, a) | Step(_, a) | Convert(a) => visit(a),
            Index(a, b) | Binary(_, a, b) | Assign(_, a, b) | Comma(a, b) => [a, b].into_iter().for_each(visit),
            Select(a, b, c) => [a, b, c].into_iter().for_each(visit),
            Construct(arguments) | Call(_, arguments) | Builtin(_, arguments) => arguments.iter_mut().for_each(visit),
        }
    }
}
