//! The order in which the parts of straight code are evaluated.
//!
//! Parts in step all want the same unit at once, such as the divider, and all hold their most values at once. So each
//! runs a little behind the one before. Where one part alone fills the registers, it has work enough for a core with
//! little help, and the second half of the parts waits for the first to end.

use rustc_hash::FxHashMap;

use crate::{Function, Value};

/// The values by which a part is behind the one before. From 4 to 9 frames are equally fast, and 10% faster than at 0.
const LAG: usize = 5;

/// The position in `run` of each evaluation in turn, and its part. No part gets ahead of a lower one.
pub(super) fn order(
    function: &Function,
    run: &[Value],
    parts: u32,
    registers: u32,
) -> impl Iterator<Item = (usize, u32)> + use<> {
    let (len, registers) = (run.len(), registers as usize);
    let is_crowded = parts > 2 && len > registers && lifetimes(function, run) > len * registers;
    let (together, wait) = if is_crowded { (parts / 2, len) } else { (parts, 0) };
    let start = move |part: u32| (part / together) as usize * wait + part as usize * LAG;
    let at_step = move |step: usize| (0..parts).filter_map(move |part| Some((step.checked_sub(start(part))?, part)));
    let steps = if len == 0 { 0 } else { len + start(parts - 1) };
    (0..steps).flat_map(at_step).filter(move |&(position, _)| position < len)
}

/// The sum over the run's varying values of the steps from each to its last use there.
fn lifetimes(function: &Function, run: &[Value]) -> usize {
    let mut last_seen = FxHashMap::<Value, usize>::default();
    let mut total = 0;
    for (position, &value) in run.iter().enumerate() {
        function[value].expr.for_each_operand(|operand| {
            if let Some(last) = last_seen.get_mut(&operand) {
                total += position - std::mem::replace(last, position);
            }
        });
        if function[value].ty.varying {
            last_seen.insert(value, position);
        }
    }
    total
}
