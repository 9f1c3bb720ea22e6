//! Which values need a vector register, and where they are when they have none.

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use crate::passes::Machine;
use crate::{Expr, Function, Op, Scalar, Stmt, Value, Variable};

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Kind {
    /// It is left to the back end: a uniform value, a constant, or a mask that has a register of another kind.
    #[default]
    Other,
    /// It must be stored if it is to leave its register.
    Computed,
    /// It is a `Get` of what stays in memory anyway.
    Stored,
    /// It is no instruction, for its users take its operand in its place: a cast, or a negation that they have built in.
    View(Value),
}

/// The values that must be in registers for one statement.
pub(super) type Sources = SmallVec<[Value; 4]>;

pub(super) struct Kinds(SecondaryMap<Value, Kind>);

impl std::ops::Index<Value> for Kinds {
    type Output = Kind;

    fn index(&self, value: Value) -> &Kind {
        &self.0[value]
    }
}

impl Kinds {
    /// `changing` has the variables that may be set while the function runs.
    pub fn new(function: &Function, machine: &Machine, changing: &FxHashSet<Variable>) -> Self {
        let mut kinds = Kinds(SecondaryMap::with_capacity(function.values.len()));
        for (value, data) in function.values.iter().filter(|(_, data)| data.ty.varying && !data.expr.floats()) {
            kinds.0[value] = match data.expr {
                _ if data.ty.scalar == Scalar::Bool && machine.has_mask_registers => Kind::Other,
                Expr::Get(variable, index) if !function[index].ty.varying && !changing.contains(&variable) => {
                    Kind::Stored
                }
                Expr::Op(Op::ToBits | Op::FromBits | Op::FNeg | Op::Not, of) => Kind::View(of[0]),
                _ => Kind::Computed,
            };
        }
        function.body.walk_blocks(&mut |block| {
            for stmt in &block.stmts {
                let user = if let Stmt::Let(value) = *stmt { Some(function[value].expr) } else { None };
                function.for_each_use(stmt, |operand| kinds.note_use(function, operand, user));
            }
            block.jump.iter().flat_map(|jump| &jump.args).for_each(|&arg| kinds.note_use(function, arg, None));
        });
        kinds
    }

    /// A negation is an instruction after all, unless each user is a multiply-add, or an `and` of masks.
    fn note_use(&mut self, function: &Function, value: Value, user: Option<Expr>) {
        let is_built_in = match function[value].expr {
            Expr::Op(Op::FNeg, _) => matches!(user, Some(Expr::Op(Op::Fma, _))),
            Expr::Op(Op::Not, _) => matches!(user, Some(Expr::Op(Op::And, _))),
            _ => true,
        };
        if !is_built_in && self[value] != Kind::Other {
            self.0[value] = Kind::Computed;
        }
    }

    /// The value that must be in a register for `value` to be used, if there is one.
    pub fn source(&self, mut value: Value) -> Option<Value> {
        while let Kind::View(operand) = self[value] {
            value = operand;
        }
        (self[value] != Kind::Other).then_some(value)
    }

    /// The sources of a statement's operands, each once.
    pub fn sources(&self, function: &Function, stmt: &Stmt) -> Sources {
        let mut sources = Sources::new();
        function.for_each_use(stmt, |operand| {
            sources.extend(self.source(operand).filter(|source| !sources.contains(source)));
        });
        sources
    }

    /// Whether `stmt` defines what is made anew at each use.
    pub fn is_deferred(&self, stmt: &Stmt) -> bool {
        matches!(*stmt, Stmt::Let(value) if matches!(self[value], Kind::Stored | Kind::View(_)))
    }
}
