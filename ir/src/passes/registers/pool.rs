//! Puts whole registers of constants and of the prologue's values in memory, where an instruction can take them from.

use cranelift_entity::{EntitySet, PrimaryMap, SecondaryMap};
use rustc_hash::FxHashMap;

use crate::{Expr, Function, Module, Op, Scalar, Stmt, Type, Value, ValueData, Variable, VariableData};

/// The most rows of a prologue's table that is widened. A longer one would crowd the cache.
const MOST_ROWS: u32 = 64;

/// Turns constant operands, and splats of what the prologue computed, into `Get`s of varying variables.
pub(super) fn pool_operands(module: &mut Module) {
    let changing = module.changing_variables();
    let Module { functions, variables, prologue, .. } = module;
    let mut pool = Pool { variables, constants: FxHashMap::default(), wide: SecondaryMap::new() };
    for (_, function) in functions.iter_mut().filter(|&(id, _)| Some(id) != *prologue) {
        let (mut body, mut shared) = (std::mem::take(&mut function.body), Shared::default());
        body.walk(&mut |stmt| {
            let Stmt::Let(value) = *stmt else { return };
            let expr = function[value].expr;
            if let Expr::Splat(narrow) = expr
                && let Expr::Get(variable, row) = function[narrow].expr
                && !changing.contains(variable)
                && let Some(wide) = pool.widened(variable)
            {
                function.values[value].expr = Expr::Get(wide, row);
            } else if takes_constants_as_they_come(function, expr) {
                function.values[value].expr = expr.map(|operand| match pool.place(function, operand, &changing) {
                    Some(place) => shared.get(function, function[operand].ty, place),
                    None => operand,
                });
            }
        });
        body.stmts.splice(0..0, shared.stmts);
        function.body = body;
    }
    if let Some(prologue) = *prologue {
        pool.store_wide(&mut functions[prologue]);
    }
}

/// Whether a back end would make the same instruction of `expr` for any constant. It would not of a shift, for one.
fn takes_constants_as_they_come(function: &Function, expr: Expr) -> bool {
    use Op::*;
    match expr {
        Expr::Op(op, _) => op.operands()[0] == Scalar::F32 || matches!(op, IAdd | ISub | IAnd | IOr | IXor),
        Expr::Select(_, yes, no) => ![yes, no].iter().any(|&arm| function.constant(arm) == Some(0)),
        _ => false,
    }
}

/// Integers of all zeros or all ones are made without a load, and back ends know what they do.
fn is_worth_pooling(ty: Type, bits: u32) -> bool {
    ty.varying && (ty.scalar == Scalar::F32 || ty.scalar == Scalar::I32 && bits != 0 && bits != u32::MAX)
}

struct Pool<'m> {
    variables: &'m mut PrimaryMap<Variable, VariableData>,
    constants: FxHashMap<(Type, u32), Variable>,
    /// The varying copy of each of the prologue's variables.
    wide: SecondaryMap<Variable, Option<Variable>>,
}

impl Pool<'_> {
    /// The variable and the row that hold `value` wherever the function runs, if there are any.
    fn place(&mut self, function: &Function, value: Value, changing: &EntitySet<Variable>) -> Option<(Variable, u32)> {
        let ValueData { ty, expr } = function[value];
        match expr {
            Expr::Const(bits) if is_worth_pooling(ty, bits) => {
                let table = || self.variables.push(VariableData { ty, len: 1, table: Some([bits].into()) });
                Some((*self.constants.entry((ty, bits)).or_insert_with(table), 0))
            }
            Expr::Get(variable, row) if self.variables[variable].ty.varying && !changing.contains(variable) => {
                Some((variable, function.constant(row)?))
            }
            _ => None,
        }
    }

    fn widened(&mut self, variable: Variable) -> Option<Variable> {
        let VariableData { ty, len: len @ ..=MOST_ROWS, table: None } = self.variables[variable] else { return None };
        let data = VariableData { ty: Type { varying: true, ..ty }, len, table: None };
        Some(*self.wide[variable].get_or_insert_with(|| self.variables.push(data)))
    }

    /// Has the prologue fill each varying copy beside its original.
    fn store_wide(&self, prologue: &mut Function) {
        let mut body = std::mem::take(&mut prologue.body);
        body.edit_blocks(&mut |block| {
            for stmt in std::mem::take(&mut block.stmts) {
                if let Stmt::Set { variable, index, value } = stmt
                    && let Some(variable) = self.wide[variable]
                {
                    let value = prologue.define(&mut block.stmts, self.variables[variable].ty, Expr::Splat(value));
                    block.stmts.push(Stmt::Set { variable, index, value });
                }
                block.stmts.push(stmt);
            }
        });
        prologue.body = body;
    }
}

/// One value for each place that a function reads, defined at its start.
#[derive(Default)]
struct Shared {
    values: FxHashMap<(Variable, u32), Value>,
    stmts: Vec<Stmt>,
}

impl Shared {
    fn get(&mut self, function: &mut Function, ty: Type, place @ (variable, row): (Variable, u32)) -> Value {
        *self.values.entry(place).or_insert_with(|| {
            let row = function.define(&mut self.stmts, Scalar::I32.into(), Expr::Const(row));
            function.define(&mut self.stmts, ty, Expr::Get(variable, row))
        })
    }
}
