//! Counts how often each line runs, in a group and in each of its lanes.

use lanepipe_ir::{Builder, Line};

use crate::rectangle::{self, MOST_LANES};

/// The words for one line: the count of the group, and one for each lane.
const WORDS: usize = 1 + MOST_LANES as usize;

/// Builds the counting of one run of `line`.
pub(crate) fn count(b: &Builder, line: Line) {
    let group = rectangle::counters(b).offset((line.as_u32() as usize * WORDS) as i32);
    let runs = group.read();
    // All the counts of a line stop together, which keeps their ratio.
    b.when(runs.lt(i32::MAX), || {
        group.write(runs + 1);
        let (lanes, width) = (group.offset(1), b.group_width());
        lanes.write_block(width, lanes.read_block(width) + 1);
    });
}

/// The memory that a kernel counts in.
pub(crate) struct Counters(pub Vec<u32>);

impl Counters {
    pub fn new(lines: usize) -> Self {
        Counters(vec![0; lines * WORDS])
    }

    /// The share of a group's `lanes` that were active at `line`, unless it never ran.
    pub fn active_share(&self, line: Line, lanes: u32) -> Option<f64> {
        let (&runs, each) = self.0[line.as_u32() as usize * WORDS..][..WORDS].split_first()?;
        let active: f64 = each.iter().copied().map(f64::from).sum();
        (runs > 0).then(|| active / f64::from(runs) / f64::from(lanes))
    }
}
