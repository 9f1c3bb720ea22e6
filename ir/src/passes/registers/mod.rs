//! Decides which values are in vector registers at each point, and writes out the loads and stores of the others.
//!
//! A group has far more values than a CPU has registers, so this traffic is a third of a heavy shader's instructions.
//! Here the registers are a cache in front of memory, and a back end only has to number them.
//!
//! | File | Job |
//! | --- | --- |
//! | `pool` | Puts constants in memory, where an instruction can take them from |
//! | `kinds` | Tells which values need a register |
//! | `schedule` | Orders straight code, so that a core has work while results are on their way |
//! | `liveness` | Finds when each value is next used |
//! | `homes` | Gives a value its place in memory |
//! | `walk` | Follows the `cache` through the code, and writes the loads and stores |

mod cache;
mod homes;
mod kinds;
mod liveness;
mod pool;
mod schedule;
mod walk;

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashSet;

use super::{Machine, remove_dead_code};
use crate::{FunctionId, Module, Stmt};
use homes::{Homes, SlotCounts, Slots};
use kinds::Kinds;
use liveness::Liveness;

/// Keeps each function of a module in register form within the machine's vector registers.
pub fn allocate_registers(module: &mut Module, machine: &Machine) {
    pool::pool_operands(module);
    remove_dead_code(module);

    let Module { functions, variables, prologue, .. } = module;
    let mut slots = Slots::default();
    let mut slots_used = SecondaryMap::<FunctionId, SlotCounts>::new();
    // Callees come first, so this has all that a function's calls may set.
    let mut set_so_far = FxHashSet::default();
    for (id, function) in functions.iter_mut().filter(|&(id, _)| Some(id) != *prologue) {
        let (mut set_here, mut callees) = (FxHashSet::default(), Vec::new());
        function.body.walk(&mut |stmt| match *stmt {
            Stmt::Set { variable, .. } => _ = set_here.insert(variable),
            Stmt::Call { callee, .. } => callees.push(slots_used[callee]),
            _ => {}
        });
        set_so_far.extend(&set_here);

        let kinds = Kinds::new(function, machine, if callees.is_empty() { &set_here } else { &set_so_far });
        schedule::schedule(function, &kinds, machine.registers);
        let liveness = Liveness::new(function, &kinds);
        let mut homes = Homes::new(&liveness, variables, &mut slots, &callees);
        walk::rewrite(function, &kinds, &liveness, &mut homes, machine.registers);
        slots_used[id] = homes.slots_used();
    }
}
