//! Chooses the number of lanes in a group.

use super::Machine;
use super::analysis::usage::usage;
use crate::Module;

/// The most bytes of variables for one group, unless even the smallest group needs more.
const LARGEST_SCRATCH: u64 = 256 << 10;

/// The lane count for a masked module. More lanes hide the latency of long chains, but spill and diverge more.
pub(super) fn choose(module: &Module, machine: &Machine) -> u32 {
    if let Some(lanes) = machine.lanes {
        return lanes;
    }
    let usage = usage(module);
    let in_memory =
        module.variables.iter().filter(|(variable, data)| data.ty.varying && usage[*variable].user.is_some());
    let bytes_per_lane: u64 = in_memory.map(|(_, data)| 4 * u64::from(data.len)).sum();
    let mut lanes = (machine.register_lanes * machine.most_parts).min(machine.most_lanes);
    while lanes > machine.register_lanes && bytes_per_lane * u64::from(lanes) > LARGEST_SCRATCH {
        lanes /= 2;
    }
    lanes
}
