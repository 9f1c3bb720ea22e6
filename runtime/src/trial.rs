//! Tries LLVM's code in narrower groups on a long job, and keeps the faster.
//!
//! Wide groups keep a core busy, and narrow ones spill less and have fewer idle lanes. Which counts for more depends on
//! the CPU and the picture, so it is measured: some jobs are done by both, which give the same bits.

use std::sync::Arc;
use std::sync::atomic::{AtomicI64, AtomicU32, Ordering::Relaxed};
use std::time::Duration;

use crate::code::Code;
use crate::compiler::Compiler;
use crate::upgrade::{Price, Recipe, Upgrade};

/// The registers for a value in each trial, and by what factor the work left must exceed its compile's time. The first gains
/// about a twentieth. The second seldom wins.
const ROUNDS: [(u32, f64); 2] = [(2, 16.0), (1, 128.0)];
/// The jobs that are done twice.
const SAMPLES: u32 = 32;
/// The jobs from one sample to the next. A common number of tiles in a row would put all samples in one column.
const STRIDE: u32 = 17;

/// A kernel's challengers, widest first. Each is tried only if the one before has won.
#[derive(Default)]
pub(crate) struct Trials(Vec<Trial>);

impl Trials {
    /// There are none unless the recipe's jobs may be repeated, and the lanes are the runtime's to choose.
    pub fn new(compiler: &Arc<Compiler>, recipe: &Arc<dyn Recipe>, llvm: Price) -> Self {
        if !recipe.is_repeatable() || compiler.options.lanes.is_some() {
            return Trials::default();
        }
        let trial = |(registers, margin)| {
            let price = Price { each: llvm.each * margin, instructions: llvm.instructions * registers / 4 };
            let lanes = registers * compiler.target.register_lanes();
            Trial { lanes, challenger: Upgrade::new(compiler, recipe, lanes, price, None), score: Score::default() }
        };
        Trials(ROUNDS.map(trial).into())
    }

    /// The fastest code so far, if `first` is what LLVM made first, and the trial that is yet to be decided.
    pub fn standing<'a>(&'a self, first: &'a Code) -> (&'a Code, Option<&'a Trial>) {
        let mut best = first;
        for trial in self.0.iter().filter(|trial| trial.lanes < first.lanes) {
            match (trial.score.has_won(), trial.challenger.code()) {
                (Some(true), Some(code)) => best = code,
                (None, code) if code.is_some() || !trial.challenger.is_settled() => return (best, Some(trial)),
                _ => break,
            }
        }
        (best, None)
    }
}

pub(crate) struct Trial {
    lanes: u32,
    pub challenger: Arc<Upgrade>,
    score: Score,
}

/// A job that both codes are to do.
pub(crate) struct Sample<'a> {
    pub challenger: &'a Code,
    /// They take turns, since the second finds the textures in the cache.
    pub challenger_goes_first: bool,
    pub score: &'a Score,
}

impl Trial {
    /// What to do with the next job, if it is one of the samples.
    pub fn sample(&self) -> Option<Sample<'_>> {
        let (challenger, score) = (self.challenger.code()?, &self.score);
        let challenger_goes_first = score.samples.load(Relaxed).is_multiple_of(2);
        let job = score.jobs.fetch_add(1, Relaxed);
        job.is_multiple_of(STRIDE).then_some(Sample { challenger, challenger_goes_first, score })
    }
}

#[derive(Default)]
pub(crate) struct Score {
    jobs: AtomicU32,
    samples: AtomicU32,
    nanoseconds_saved: AtomicI64,
}

impl Score {
    /// Counts one job's times. A thread may have lost its core during either, so no job counts for more than a quarter of
    /// the shorter.
    pub fn record(&self, holder: Duration, challenger: Duration) {
        if self.has_won().is_some() {
            return;
        }
        let [holder, challenger] = [holder, challenger].map(|time| time.as_nanos() as i64);
        let most = holder.min(challenger) / 4;
        self.nanoseconds_saved.fetch_add((holder - challenger).clamp(-most, most), Relaxed);
        self.samples.fetch_add(1, Relaxed);
    }

    fn has_won(&self) -> Option<bool> {
        (self.samples.load(Relaxed) >= SAMPLES).then(|| self.nanoseconds_saved.load(Relaxed) > 0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn verdict(microseconds: impl Fn(u32) -> [u64; 2], samples: u32) -> Option<bool> {
        let score = Score::default();
        for [holder, challenger] in (0..samples).map(microseconds) {
            score.record(Duration::from_micros(holder), Duration::from_micros(challenger));
        }
        score.has_won()
    }

    #[test]
    fn samples_reach_every_column_of_tiles() {
        for columns in (1..=16).chain([20, 30, 32]) {
            let sampled: Vec<_> = (0..SAMPLES).map(|sample| sample * STRIDE).collect();
            assert!((0..columns).all(|column| sampled.iter().any(|job| job % columns == column)), "{columns}");
        }
    }

    #[test]
    fn the_faster_wins_once_all_samples_are_in() {
        assert_eq!(verdict(|_| [100, 95], SAMPLES - 1), None);
        assert_eq!(verdict(|_| [100, 95], SAMPLES), Some(true));
        assert_eq!(verdict(|_| [95, 100], SAMPLES), Some(false));
        assert_eq!(verdict(|_| [100, 100], SAMPLES), Some(false));
    }

    #[test]
    fn dear_jobs_count_for_more_but_a_lost_core_does_not() {
        assert_eq!(verdict(|job| if job % 4 == 0 { [1000, 900] } else { [10, 12] }, SAMPLES), Some(true));
        assert_eq!(verdict(|job| if job == 7 { [100, 50_000] } else { [100, 95] }, SAMPLES), Some(true));
    }
}
