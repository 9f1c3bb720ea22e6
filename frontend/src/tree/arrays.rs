//! Arrays declared with `[]`, which get their sizes when all their uses are known.

use rustc_hash::FxHashMap;

use super::{Block, ExprId, ExprKind, Membership, Unit, VariableId};
use crate::types::{StructId, Type, Types};

/// What can be declared as an array without a size.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum ArrayOwner {
    Variable(VariableId),
    /// A member of a block that has an instance name.
    Member(StructId, u32),
}

impl Unit {
    /// The declaration that gives `expr` its type, if it is a variable or a member.
    pub(crate) fn array_owner(&self, expr: ExprId) -> Option<ArrayOwner> {
        match self[expr].kind {
            ExprKind::Variable(variable) => Some(ArrayOwner::Variable(variable)),
            ExprKind::Field(base, index) => match self[base].ty {
                Type::Struct(id) => Some(ArrayOwner::Member(id, index)),
                _ => None,
            },
            _ => None,
        }
    }

    /// Gives each array that has no size the one that `length` says.
    pub(crate) fn size_arrays(&mut self, length: impl Fn(ArrayOwner) -> u32) {
        let sized = |types: &mut Types, ty, owner| {
            if types.is_unsized(ty) { types.array(types.without_array(ty), length(owner)) } else { ty }
        };
        for (id, variable) in self.variables.iter_mut() {
            variable.ty = sized(&mut self.types, variable.ty, ArrayOwner::Variable(id));
        }
        for &Block { members, .. } in self.blocks.values() {
            self.types.retype_fields(members, |types, index, ty| sized(types, ty, ArrayOwner::Member(members, index)));
        }
        self.spread_array_sizes();
    }

    /// Brings blocks and expressions up to date with the sizes of variables and members.
    pub(crate) fn spread_array_sizes(&mut self) {
        let member_types: FxHashMap<_, _> =
            self.globals.iter().filter_map(|&id| Some((self[id].block?, self[id].ty))).collect();
        for (id, block) in &self.blocks {
            let of_variable = |index| member_types.get(&Membership::Member(id, index)).copied();
            self.types.retype_fields(block.members, |_, index, ty| of_variable(index).unwrap_or(ty));
        }
        for expr in self.exprs.keys() {
            match self.array_owner(expr).filter(|_| self[expr].ty.is_array()) {
                Some(ArrayOwner::Variable(variable)) => self.exprs[expr].ty = self[variable].ty,
                Some(ArrayOwner::Member(id, index)) => self.exprs[expr].ty = self.types[id].fields[index as usize].ty,
                None => {}
            }
        }
    }
}
