//! The syntax tree: the form of a source, with no name resolved.
//!
//! An expression is a run of [`Node`]s in postfix order and an `else if` chain is a list, so the tree is only as deep
//! as the source is nested.

use std::ops::Range;

use smallvec::SmallVec;

use crate::tree::{Interpolation, LoopKind, Precision, Step};
use crate::types::Type;
use crate::{Punct, Span, Symbol};

/// A parsed unit.
#[derive(Debug, Default)]
pub struct Syntax {
    pub declarations: Vec<Declaration>,
    /// The nodes of every [`Expression`].
    pub nodes: Vec<Node>,
}

#[derive(Clone, Copy, Debug)]
pub struct Name {
    pub symbol: Symbol,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Expression {
    pub nodes: Range<usize>,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub struct Node {
    pub kind: NodeKind,
    pub span: Span,
}

/// One step of an expression. It takes its operands from the steps before it.
#[derive(Clone, Copy, Debug)]
pub enum NodeKind {
    /// A scalar of this type, and its bits.
    Literal(Type, u32),
    Name(Symbol),
    Prefix(Punct),
    Step(Step),
    Binary(Punct),
    /// `=`, or the operator that is joined to it.
    Assign(Option<Punct>),
    Select,
    Comma,
    Index,
    Field(Symbol),
    /// `.name()`.
    Method(Symbol),
    /// With [`Brackets::Sized`], the size comes before the arguments.
    Call {
        callee: TypeName,
        brackets: Brackets,
        arguments: u32,
    },
}

/// What stands between a constructor's type and its arguments.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Brackets {
    None,
    Empty,
    Sized,
}

#[derive(Clone, Copy, Debug)]
pub enum TypeName {
    Keyword(Type),
    Named(Symbol),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StorageKeyword {
    Attribute,
    Varying,
    Uniform,
    In,
    Out,
    InOut,
}

#[derive(Clone, Copy, Debug)]
pub enum Qualifier {
    Invariant,
    Interpolation(Interpolation),
    /// One entry of a `layout(..)`.
    Layout(Symbol, Option<i64>),
    Centroid,
    Const,
    Storage(StorageKeyword),
    Precision(Precision),
}

pub type QualifierList = SmallVec<[(Qualifier, Span); 1]>;

/// `[]` or `[size]`.
#[derive(Debug)]
pub struct ArraySuffix {
    pub size: Option<Expression>,
    pub span: Span,
}

#[derive(Debug)]
pub struct TypeSpecifier {
    pub base: BaseType,
    pub array: Option<Box<ArraySuffix>>,
    pub span: Span,
}

#[derive(Debug)]
pub enum BaseType {
    Name(TypeName),
    Struct(Option<Name>, Vec<Variables>),
}

/// A declaration of any number of variables, or of members.
#[derive(Debug)]
pub struct Variables {
    pub qualifiers: QualifierList,
    pub ty: TypeSpecifier,
    pub declarators: Vec<Declarator>,
}

#[derive(Debug)]
pub struct Declarator {
    pub name: Name,
    pub array: Option<Box<ArraySuffix>>,
    pub initializer: Option<Expression>,
}

#[derive(Debug)]
pub struct Parameter {
    pub qualifiers: QualifierList,
    pub ty: TypeSpecifier,
    pub name: Option<Name>,
    pub array: Option<Box<ArraySuffix>>,
}

#[derive(Debug)]
pub struct Function {
    pub qualifiers: QualifierList,
    pub result: TypeSpecifier,
    pub name: Name,
    pub parameters: Vec<Parameter>,
    pub body: Option<Statement>,
}

#[derive(Debug)]
pub struct Block {
    pub qualifiers: QualifierList,
    pub name: Name,
    pub members: Vec<Variables>,
    pub instance: Option<Declarator>,
}

#[derive(Debug)]
pub enum Declaration {
    Variables(Variables),
    Function(Box<Function>),
    Block(Box<Block>),
    /// `precision highp float;`
    Precision(Precision, TypeSpecifier),
    /// `invariant a, b;`
    Invariant(Vec<Name>),
    /// `layout(std140) uniform;`
    Defaults(QualifierList, Span),
    /// A stray `;` outside functions.
    Empty(Span),
}

#[derive(Debug)]
pub struct Statement {
    pub kind: StatementKind,
    pub span: Span,
}

#[derive(Debug)]
pub enum StatementKind {
    Empty,
    Expression(Expression),
    Declaration(Box<Declaration>),
    Block(Vec<Statement>),
    If(Vec<Arm>, Option<Box<Statement>>),
    Loop(Box<Loop>),
    Switch(Expression, Vec<Statement>),
    /// `case value:` or `default:`.
    Label(Option<Expression>),
    Break,
    Continue,
    Return(Option<Expression>),
    Discard,
}

#[derive(Debug)]
pub struct Arm {
    pub condition: Expression,
    pub body: Statement,
    pub span: Span,
}

#[derive(Debug)]
pub struct Loop {
    pub kind: LoopKind,
    pub init: Option<Statement>,
    pub condition: Option<Condition>,
    pub step: Option<Expression>,
    pub body: Statement,
}

#[derive(Debug)]
pub enum Condition {
    Expression(Expression),
    /// One variable, with an initialiser.
    Declaration(Variables),
}
