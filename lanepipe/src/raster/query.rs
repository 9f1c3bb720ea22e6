//! Counting the samples that draws let through.

use lanepipe_driver::Counter;

/// An occlusion query, which any number of [draws](super::Draw::query) add to. It starts at zero.
#[derive(Debug, Default)]
pub struct Query(Counter);

impl Query {
    /// The samples that were covered, were not discarded and passed every test, whatever the write masks.
    ///
    /// A draw is sure to be counted only once its pass has [finished](super::Pass::finish).
    pub fn samples_passed(&self) -> u64 {
        self.0.get()
    }

    pub(super) fn counter(&self) -> Counter {
        self.0.clone()
    }
}
