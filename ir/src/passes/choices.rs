//! Turns a select on a uniform condition into a branch, where `sink` can then move much work into one arm.
//!
//! Such selects come from `x = dear(); if (uniform) x = other;`.

use cranelift_entity::SecondaryMap;

use super::analysis::cost;
use crate::{Block, Expr, Function, Jump, Module, Stmt, Value};

/// Work that takes longer than this, in additions, is worth a branch that is always guessed right.
const WORTH_A_BRANCH: u32 = 10;

/// Branches on the dear choices of a masked module. Neighbouring selects on one condition share a branch.
pub fn branch_on_dear_choices(module: &mut Module) {
    for function in module.functions.values_mut() {
        let savings = savings(function);
        let mut body = std::mem::take(&mut function.body);
        body.edit_blocks(&mut |block| {
            let mut stmts = std::mem::take(&mut block.stmts).into_iter().peekable();
            while let Some(stmt) = stmts.next() {
                let Some((condition, first)) = choice(function, &stmt) else {
                    block.stmts.push(stmt);
                    continue;
                };
                let mut choices = vec![first];
                while let Some((same, next)) = stmts.peek().and_then(|stmt| choice(function, stmt))
                    && same == condition
                    && !choices.iter().any(|earlier| next.arms.contains(&earlier.value))
                {
                    choices.push(next);
                    stmts.next();
                }
                if choices.iter().flat_map(|choice| choice.arms).map(|arm| savings[arm]).sum::<u32>() > WORTH_A_BRANCH {
                    block.stmts.push(branch(function, condition, &choices));
                } else {
                    block.stmts.extend(choices.iter().map(|choice| Stmt::Let(choice.value)));
                }
            }
        });
        function.body = body;
    }
}

struct Choice {
    value: Value,
    arms: [Value; 2],
}

/// The condition and the rest, if `stmt` selects a varying value on a uniform condition.
fn choice(function: &Function, stmt: &Stmt) -> Option<(Value, Choice)> {
    let Stmt::Let(value) = *stmt else { return None };
    let Expr::Select(condition, yes, no) = function[value].expr else { return None };
    (function[value].ty.varying && !function[condition].ty.varying)
        .then_some((condition, Choice { value, arms: [yes, no] }))
}

fn branch(function: &mut Function, condition: Value, choices: &[Choice]) -> Stmt {
    choices.iter().for_each(|choice| function.values[choice.value].expr = Expr::Param);
    let label = function.labels.push(choices.iter().map(|choice| choice.value).collect());
    let jump = |arm: usize| Jump { label, args: choices.iter().map(|choice| choice.arms[arm]).collect() };
    Stmt::If { label, condition, arms: Box::new([0, 1].map(|arm| Block { stmts: Vec::new(), jump: Some(jump(arm)) })) }
}

/// For each value with one use, the time of the varying work that only it needs, as far as that matters.
fn savings(function: &Function) -> SecondaryMap<Value, u32> {
    let mut uses = SecondaryMap::<Value, u32>::with_capacity(function.values.len());
    function.body.walk_blocks(&mut |block| {
        block.stmts.iter().for_each(|stmt| function.for_each_use(stmt, |operand| uses[operand] += 1));
        block.jump.iter().flat_map(|jump| &jump.args).for_each(|&arg| uses[arg] += 1);
    });
    let mut savings = SecondaryMap::with_capacity(function.values.len());
    function.body.walk(&mut |stmt| match *stmt {
        Stmt::Let(value) if uses[value] == 1 && function[value].ty.varying && function[value].expr.is_pure() => {
            let mut time = cost::time(&function[value].expr);
            function[value].expr.for_each_operand(|operand| time += savings[operand]);
            savings[value] = time.min(WORTH_A_BRANCH + 1);
        }
        _ => {}
    });
    savings
}
