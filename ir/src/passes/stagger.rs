//! The order in which the parts of straight code are evaluated.
//!
//! Parts in step all want the same unit at once, such as the divider, and all hold their most values at once. So each
//! runs a little behind the one before.

/// The values by which the parts are behind each other, in all. From 20 to 36 frames are about equally fast.
const SPREAD: usize = 24;

/// The position in a run of `len` values of each evaluation in turn, and its part. No part gets ahead of a lower one.
pub(super) fn order(len: usize, parts: u32) -> impl Iterator<Item = (usize, u32)> {
    let start = move |part: u32| part as usize * (SPREAD / parts as usize);
    let at_step = move |step: usize| (0..parts).filter_map(move |part| Some((step.checked_sub(start(part))?, part)));
    let steps = if len == 0 { 0 } else { len + start(parts - 1) };
    (0..steps).flat_map(at_step).filter(move |&(position, _)| position < len)
}
