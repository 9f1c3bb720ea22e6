//! Moves what is the same for a whole draw into the prologue.
//!
//! The prologue is a slice of each function: its *steady* values, under its steady branches. Other branches are
//! flattened, which is safe because the values are pure. A short counted loop is sliced too, and what it computes
//! goes into tables with a row for each trip. The function then gets its steady values from variables.

mod plan;
mod slice;

use rustc_hash::FxHashMap;

use crate::{Block, Expr, Function, FunctionId, Module, Op, Scalar, Stmt, Value, Variable, with_stack};
use plan::Plan;

/// Where the prologue leaves a value.
#[derive(Clone, Copy)]
struct Home {
    variable: Variable,
    /// The number of sliced loops whose trips choose the row.
    loops: usize,
}

type Homes = FxHashMap<(FunctionId, Value), Home>;

/// Gives the module a prologue, unless it would be empty.
pub fn extract_prologue(module: &mut Module) {
    let plan = Plan::new(module);
    let (prologue, homes, new_variables) = slice::slice(module, &plan);
    if new_variables.is_empty() {
        return;
    }
    module.variables.extend(new_variables);
    for (id, function) in &mut module.functions {
        let mut body = std::mem::take(&mut function.body);
        let row = function.define(&mut Vec::new(), Scalar::I32.into(), Expr::Const(0));
        Reader { function, id, plan: &plan, homes: &homes, rows: vec![row] }.block(&mut body, None);
        function.body = body;
    }
    module.prologue = Some(module.functions.push(prologue));
}

/// Rewrites a function to get what the prologue has computed. What then goes unused is left for dead code removal.
struct Reader<'a> {
    function: &'a mut Function,
    id: FunctionId,
    plan: &'a Plan,
    homes: &'a Homes,
    /// The row of the tables outside all sliced loops, and in each open one.
    rows: Vec<Value>,
}

impl Reader<'_> {
    /// Each block gets a value afresh at its first use: a load is cheaper than a register held across blocks.
    fn fetch(&mut self, stmts: &mut Vec<Stmt>, fetched: &mut FxHashMap<Value, Value>, value: Value) -> Value {
        let Some(home) = self.homes.get(&(self.id, value)) else { return value };
        let get = Expr::Get(home.variable, self.rows[home.loops]);
        *fetched.entry(value).or_insert_with(|| self.function.define(stmts, self.function[value].ty, get))
    }

    fn op_with(&mut self, stmts: &mut Vec<Stmt>, op: Op, value: Value, bits: u32) -> Value {
        let constant = self.function.define(stmts, Scalar::I32.into(), Expr::Const(bits));
        self.function.define(stmts, Scalar::I32.into(), Expr::op(op, &[value, constant]))
    }

    /// If `block` is the body of a sliced loop, `counted` is that loop's `next` label.
    fn block(&mut self, block: &mut Block, counted: Option<crate::Label>) {
        let (mut stmts, mut fetched) = (Vec::with_capacity(block.stmts.len()), FxHashMap::default());
        for mut stmt in block.stmts.drain(..) {
            stmt.map_operands(|operand| self.fetch(&mut stmts, &mut fetched, operand));
            match &mut stmt {
                &mut Stmt::Let(value) => {
                    let expr = self.function[value].expr.map(|operand| self.fetch(&mut stmts, &mut fetched, operand));
                    self.function.values[value].expr = expr;
                }
                Stmt::Loop { next, inits, body, .. } if let Some(trips) = self.plan.trips(self.id, *next) => {
                    inits.push(self.op_with(&mut stmts, Op::IMul, self.rows[self.rows.len() - 1], trips));
                    let row = self.function.new_param(Scalar::I32.into());
                    self.function.labels[*next].push(row);
                    self.rows.push(row);
                    with_stack(|| self.block(body, Some(*next)));
                    self.rows.pop();
                }
                other => other.blocks_mut().iter_mut().for_each(|inner| with_stack(|| self.block(inner, None))),
            }
            stmts.push(stmt);
        }
        if let Some(jump) = &mut block.jump {
            jump.args.iter_mut().for_each(|arg| *arg = self.fetch(&mut stmts, &mut fetched, *arg));
            if Some(jump.label) == counted {
                jump.args.push(self.op_with(&mut stmts, Op::IAdd, self.rows[self.rows.len() - 1], 1));
            }
        }
        block.stmts = stmts;
    }
}
