//! Random GLSL ES 3.00 programs that are well typed and always end.
//!
//! A program mixes what it computes into a hash, which becomes the pixel's colour.

mod expression;
mod forms;
mod generator;
mod shrink;
mod statement;
mod syntax;
mod types;

use lanepipe::Source;

use crate::{Disagreement, Engine, compare};

/// More than one group of most lane counts, with partial quads at both edges.
const SIZE: [u32; 2] = [11, 7];

/// The program of this seed.
pub fn program(seed: u64) -> String {
    syntax::indent(&generator::generate(seed).to_string())
}

/// Runs the program of this seed on the engines that the seed picks.
pub fn check(seed: u64) -> Result<(), Disagreement> {
    check_text(&program(seed), &Engine::drawn_by_lot(seed))
}

/// A small program that fails as that of `seed` does, under a comment that says how.
pub fn shrink(seed: u64, mut failure: Disagreement) -> String {
    let small = shrink::shrink(generator::generate(seed), &mut |text| {
        let again = check_text(text, &[failure.engine]).err().filter(|again| again.fault == failure.fault);
        again.map(|again| failure = again).is_some()
    });
    let summary = failure.to_string();
    format!("// Seed {seed} {}\n{}", summary.lines().next().unwrap_or_default(), syntax::indent(&small.to_string()))
}

fn check_text(text: &str, engines: &[Engine]) -> Result<(), Disagreement> {
    compare(&Source::new("random.glsl", text), SIZE, engines).map(drop)
}
