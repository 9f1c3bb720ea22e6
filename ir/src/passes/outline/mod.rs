//! Cuts giant functions into *pieces*, since a back end's time grows faster than the length of a function.
//!
//! A piece is a run of statements that becomes a function. A value that is used outside its own piece is stored in a
//! variable, its *home*. A jump out of a piece stores its arguments too, and returns a number that tells the caller
//! where to go. All this comes after masking, so no lane can notice.

mod cut;
mod rebuild;
mod spill;

use cranelift_entity::{EntityRef, PrimaryMap, SecondaryMap};
use rustc_hash::FxHashMap;

use super::analysis::cost;
use crate::{Block, Expr, Function, FunctionId, Label, Module, Scalar, Stmt, Value, Variable, VariableData};

/// What a store counts for. LLVM's scheduler compares each with all the other accesses of its block.
const STORE_SIZE: u32 = 4;

/// Cuts each function of a masked module that has over `largest` operations, or a wide label, into pieces of
/// about `size`.
pub fn outline(module: &mut Module, largest: u32, size: u32) {
    let mut new_ids = SecondaryMap::<FunctionId, Option<FunctionId>>::new();
    for (id, mut function) in std::mem::take(&mut module.functions) {
        if module.functions.len() > id.index() {
            rename_callees(&mut function.body, |callee| new_ids[callee].expect("callees come first"));
        }
        let mut total = 0;
        function.body.walk(&mut |stmt| total += weight(&function, stmt));
        let mut homes = Homes { variables: &mut module.variables, known: FxHashMap::default() };
        let has_spilled = spill::spill_wide_labels(&mut function, &mut homes);
        if has_spilled || total > largest {
            let pieces = cut::cut(&mut function, &mut homes, size, module.functions.len());
            module.functions.extend(rebuild::rebuild(&function, &mut homes, pieces));
        } else {
            module.functions.push(function);
        }
        new_ids[id] = module.functions.keys().next_back();
    }
    [module.entry, module.prologue] = [module.entry, module.prologue].map(|id| new_ids[id?]);
}

fn weight(function: &Function, stmt: &Stmt) -> u32 {
    if let Stmt::Set { .. } = stmt { STORE_SIZE } else { cost::own_size(function, stmt) }
}

fn rename_callees(body: &mut Block, rename: impl Fn(FunctionId) -> FunctionId) {
    body.edit_blocks(&mut |block| {
        for stmt in &mut block.stmts {
            if let Stmt::Call { callee, .. } = stmt {
                *callee = rename(*callee);
            }
        }
    });
}

/// A function to be, whose values and labels are still the giant's.
struct Piece {
    params: Vec<Value>,
    exit: Label,
    body: Block,
}

struct Homes<'m> {
    variables: &'m mut PrimaryMap<Variable, VariableData>,
    known: FxHashMap<Value, Variable>,
}

impl Homes<'_> {
    fn of(&mut self, giant: &Function, value: Value) -> Variable {
        let data = VariableData { ty: giant[value].ty, len: 1, table: None };
        *self.known.entry(value).or_insert_with(|| self.variables.push(data))
    }
}

fn int(function: &mut Function, number: usize) -> Value {
    function.define(&mut Vec::new(), Scalar::I32.into(), Expr::Const(number as u32))
}
