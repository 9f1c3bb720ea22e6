//! Chooses the number of lanes in a group.

use super::Machine;
use super::analysis::{cost, usage::usage};
use crate::Module;

/// The most registers for one value. Eight are no faster than four, and take twice as long to compile. Two spill and
/// diverge less, but wait more: the runtime tries them on a long job.
const MOST_PARTS: u32 = 4;
/// Past this many instructions a function falls out of the core's caches, and decoding them sets the pace.
const MOST_INSTRUCTIONS: u32 = 10_000;
/// The most bytes of variables for one group, unless even the smallest group needs more.
const LARGEST_SCRATCH: u64 = 256 << 10;

/// The lane count for a masked module. More lanes hide the latency of long chains, but spill and diverge more.
pub(super) fn choose(module: &Module, machine: &Machine) -> u32 {
    if let Some(lanes) = machine.lanes {
        return lanes;
    }
    // Such code waits for memory and not for its chains, so more parts would only take longer to compile.
    if module.functions.values().any(|function| cost::wide_labels(function).next().is_some()) {
        return machine.register_lanes;
    }
    let usage = usage(module);
    let in_memory =
        module.variables.iter().filter(|(variable, data)| data.ty.varying && usage[*variable].user.is_some());
    let bytes_per_lane: u64 = in_memory.map(|(_, data)| 4 * u64::from(data.len)).sum();
    let per_group = module.functions.iter().filter(|&(id, _)| module.prologue != Some(id));
    let largest = per_group.map(|(_, function)| cost::size(function, &function.body)).max().unwrap_or(0);
    let is_too_many = |lanes: u32| {
        bytes_per_lane * u64::from(lanes) > LARGEST_SCRATCH
            || largest > MOST_INSTRUCTIONS * machine.register_lanes / lanes
    };
    let mut lanes = (machine.register_lanes * MOST_PARTS).min(machine.most_lanes);
    while lanes > machine.register_lanes && is_too_many(lanes) {
        lanes /= 2;
    }
    lanes
}
