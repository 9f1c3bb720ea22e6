//! Passes small shared variables as arguments and results, so that each function can promote its own copy.

use std::collections::BTreeMap;

use cranelift_entity::SecondaryMap;
use rustc_hash::{FxHashMap, FxHashSet};

use super::analysis::usage::{access, usage};
use crate::{Expr, Function, FunctionId, Module, Scalar, Stmt, Value, Variable};

/// The most elements that a call carries. Any more stay in memory.
const MOST_CARRIED: usize = 48;

/// The elements of shared variables that a function and its callees touch, and whether they set them.
type Touched = BTreeMap<(Variable, u32), bool>;

/// Rewrites calls to carry the shared variables that are accessed only at constant indices.
pub fn pass_globals(module: &mut Module) {
    let usage = usage(module);
    let mut carried: FxHashSet<_> = usage.iter().filter(|(_, u)| u.shared && !u.indexed).map(|(v, _)| v).collect();
    if carried.is_empty() {
        return;
    }
    let mut touched = SecondaryMap::<FunctionId, Touched>::new();
    for (id, function) in module.functions.iter().filter(|(id, _)| module.entry != Some(*id)) {
        let mut own = Touched::new();
        function.body.walk(&mut |stmt| {
            if let Stmt::Call { callee, .. } = *stmt {
                touched[callee].iter().for_each(|(&element, &set)| *own.entry(element).or_default() |= set);
            } else if let Some((variable, index)) = access(function, stmt)
                && let Some(index) = function.constant(index).filter(|_| carried.contains(&variable))
            {
                *own.entry((variable, index)).or_default() |= matches!(stmt, Stmt::Set { .. });
            }
        });
        while own.len() > MOST_CARRIED {
            own.pop_last().map(|((variable, _), _)| carried.remove(&variable));
        }
        touched[id] = own;
    }
    touched.values_mut().for_each(|own| own.retain(|(variable, _), _| carried.contains(variable)));

    for (id, function) in &mut module.functions {
        let mut copies = FxHashMap::default();
        for &(variable, _) in touched[id].keys() {
            copies.entry(variable).or_insert_with(|| module.variables.push(module.variables[variable].clone()));
        }
        Carrier { function, variables: &module.variables, copies }.rewrite(id, &touched);
    }
}

struct Carrier<'a> {
    function: &'a mut Function,
    variables: &'a cranelift_entity::PrimaryMap<Variable, crate::VariableData>,
    /// This function's copy of each variable. The entry point keeps the originals.
    copies: FxHashMap<Variable, Variable>,
}

impl Carrier<'_> {
    fn own(&self, variable: Variable) -> Variable {
        self.copies.get(&variable).copied().unwrap_or(variable)
    }

    fn get(&mut self, stmts: &mut Vec<Stmt>, (variable, index): (Variable, u32)) -> Value {
        let index = self.function.define(stmts, Scalar::I32.into(), Expr::Const(index));
        self.function.define(stmts, self.variables[variable].ty, Expr::Get(self.own(variable), index))
    }

    /// A new parameter, which `stmts` now store in the element.
    fn receive(&mut self, stmts: &mut Vec<Stmt>, (variable, index): (Variable, u32)) -> Value {
        let value = self.function.new_param(self.variables[variable].ty);
        let index = self.function.define(stmts, Scalar::I32.into(), Expr::Const(index));
        stmts.push(Stmt::Set { variable: self.own(variable), index, value });
        value
    }

    fn rewrite(mut self, id: FunctionId, touched: &SecondaryMap<FunctionId, Touched>) {
        let set_by = |id: FunctionId| touched[id].iter().filter(|(_, set)| **set).map(|(&element, _)| element);
        let (exit, mut body) = (self.function.exit, std::mem::take(&mut self.function.body));
        body.edit_blocks(&mut |block| {
            for mut stmt in std::mem::take(&mut block.stmts) {
                let mut after = Vec::new();
                match &mut stmt {
                    Stmt::Call { callee, args, results } => {
                        args.extend(touched[*callee].keys().map(|&element| self.get(&mut block.stmts, element)));
                        results.extend(set_by(*callee).map(|element| self.receive(&mut after, element)));
                    }
                    Stmt::Set { variable, .. } => *variable = self.own(*variable),
                    &mut Stmt::Let(value) => {
                        if let Expr::Get(variable, index) = self.function[value].expr {
                            self.function.values[value].expr = Expr::Get(self.own(variable), index);
                        }
                    }
                    _ => {}
                }
                block.stmts.push(stmt);
                block.stmts.append(&mut after);
            }
            if let Some(jump) = block.jump.as_mut().filter(|jump| jump.label == exit) {
                jump.args.extend(set_by(id).map(|element| self.get(&mut block.stmts, element)));
            }
        });
        for (variable, _) in set_by(id) {
            let result = self.function.new_param(self.variables[variable].ty);
            self.function.labels[exit].push(result);
        }
        let mut first = Vec::new();
        for &element in touched[id].keys() {
            let param = self.receive(&mut first, element);
            self.function.params.push(param);
        }
        body.stmts.splice(0..0, first);
        self.function.body = body;
    }
}
