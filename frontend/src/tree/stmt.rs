//! Statements.

use cranelift_entity::entity_impl;

use super::{ExprId, VariableId};
use crate::Span;

/// Names a [`Stmt`].
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct StmtId(u32);
entity_impl!(StmtId, "stmt");

/// A statement.
#[derive(Clone, Debug)]
pub struct Stmt {
    /// What it does.
    pub kind: StmtKind,
    /// Its first token.
    pub span: Span,
}

/// The forms of statement.
#[derive(Clone, Debug)]
pub enum StmtKind {
    /// `;`, or a declaration of nothing but constants, types, prototypes or precisions.
    Empty,
    /// An expression, for its effects.
    Expr(ExprId),
    /// The variables of one declaration, in order.
    Declare(Vec<Declarator>),
    /// `{ .. }`.
    Block(Vec<StmtId>),
    /// An `if` with each `else if` that follows it. The first arm whose condition holds is run.
    If {
        /// At least one.
        arms: Vec<Arm>,
        /// The last `else`.
        otherwise: Option<StmtId>,
    },
    /// `for`, `while` or `do`.
    Loop(Loop),
    /// `switch`. Control falls from one case into the next.
    Switch {
        /// An `int` or `uint`.
        selector: ExprId,
        /// One for each label, in the order of the source.
        cases: Vec<Case>,
    },
    /// `break`.
    Break,
    /// `continue`.
    Continue,
    /// `return`.
    Return(Option<ExprId>),
    /// `discard`.
    Discard,
}

/// The start of a variable's life.
#[derive(Clone, Copy, Debug)]
pub struct Declarator {
    /// The variable.
    pub variable: VariableId,
    /// Its first value; without one, zero.
    pub initializer: Option<ExprId>,
}

/// One `if (condition) body`.
#[derive(Clone, Copy, Debug)]
pub struct Arm {
    /// A `bool`.
    pub condition: ExprId,
    /// What it guards.
    pub body: StmtId,
    /// The `if`.
    pub span: Span,
}

/// A loop of any kind.
#[derive(Clone, Copy, Debug)]
pub struct Loop {
    /// The keyword. A `do` loop tests after its body, the others before.
    pub kind: LoopKind,
    /// Runs once, first. For `while (bool b = e)` it also declares `b`, and the condition is `b = e`.
    pub init: Option<StmtId>,
    /// Without one the loop goes on.
    pub condition: Option<ExprId>,
    /// Runs after the body, and after `continue`.
    pub step: Option<ExprId>,
    /// The body.
    pub body: StmtId,
}

/// The keyword of a [`Loop`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "named as in GLSL")]
pub enum LoopKind {
    For,
    While,
    Do,
}

/// A label of a `switch`, with the statements up to the next. A variable declared there is in scope in later cases.
#[derive(Clone, Debug)]
pub struct Case {
    /// The bits of the value, or none for `default`.
    pub label: Option<u32>,
    /// Empty if another label follows at once.
    pub body: Vec<StmtId>,
    /// The `case` or `default`.
    pub span: Span,
}
