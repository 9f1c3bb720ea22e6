//! Rough measures of code: how much there is, and how long it takes.

use crate::{Block, Expr, Function, Stmt};

/// The time of one evaluation, in additions.
pub fn time(expr: &Expr) -> u32 {
    match expr {
        Expr::Op(op, _) => op.cost(),
        Expr::Field { .. } | Expr::Element { .. } => 0,
        Expr::Derivative(..) => 4,
        _ => 1,
    }
}

/// The number of instructions that a statement comes to, without the blocks in it.
pub fn own_size(function: &Function, stmt: &Stmt) -> u32 {
    match stmt {
        Stmt::Let(value) => time(&function[*value].expr).min(1),
        Stmt::Call { args, results, .. } => 2 + (args.len() + results.len()) as u32,
        Stmt::If { .. } | Stmt::Loop { .. } => 3,
        Stmt::Scope { .. } | Stmt::Poll { .. } | Stmt::Trace { .. } => 0,
        Stmt::Set { .. } | Stmt::Write { .. } | Stmt::WriteBlock { .. } => 1,
    }
}

/// The number of instructions that a block comes to.
pub fn size(function: &Function, block: &Block) -> u32 {
    let mut total = 0;
    block.walk(&mut |stmt| total += own_size(function, stmt));
    total
}
