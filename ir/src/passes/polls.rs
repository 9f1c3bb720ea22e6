//! Drops the polls of the stop flag from loops and functions that end soon anyway.

use cranelift_entity::SecondaryMap;

use super::analysis::trips::trips;
use crate::{Block, Function, FunctionId, Module, Stmt, with_stack};

/// The most statements that a loop or function without a poll may run: about a millisecond.
const LONGEST_UNPOLLED: u64 = 1 << 20;
const MOST_TRIPS: u32 = 1024;

/// Removes each poll whose innermost loop, or else whose function, is sure to end soon.
pub fn remove_needless_polls(module: &mut Module) {
    let mut bounds = SecondaryMap::new();
    for (id, function) in &mut module.functions {
        let mut body = std::mem::take(&mut function.body);
        bounds[id] = bound(function, &bounds, &mut body);
        if bounds[id] <= LONGEST_UNPOLLED {
            remove_polls(&mut body);
        }
        function.body = body;
    }
}

/// The most statements that `block` runs. Removes the polls of its short loops.
fn bound(function: &Function, bounds: &SecondaryMap<FunctionId, u64>, block: &mut Block) -> u64 {
    let mut total = 0_u64;
    for stmt in &mut block.stmts {
        let inner = stmt.blocks_mut().iter_mut().map(|inner| with_stack(|| bound(function, bounds, inner))).max();
        let mut own = inner.unwrap_or(0).saturating_add(1);
        if let Stmt::Call { callee, .. } = *stmt {
            own = own.saturating_add(bounds[callee]);
        } else if let Stmt::Loop { .. } = stmt {
            own = trips(function, stmt, MOST_TRIPS).map_or(u64::MAX, |trips| own.saturating_mul(trips.into()));
            if own <= LONGEST_UNPOLLED {
                stmt.blocks_mut().iter_mut().for_each(remove_polls);
            }
        }
        total = total.saturating_add(own);
    }
    total
}

fn remove_polls(block: &mut Block) {
    block.edit_blocks(&mut |block| block.stmts.retain(|stmt| !matches!(stmt, Stmt::Poll { .. })));
}
