//! The first few random programs. `agree random` runs more.

use std::ops::Range;

use lanepipe_jit_tests::random;

fn agree(seeds: Range<u64>) {
    for seed in seeds {
        if let Err(failure) = random::check(seed) {
            panic!("{failure}\n{}", random::shrink(seed, failure.clone()));
        }
    }
}

#[test]
fn engines_agree_on_random_programs() {
    agree(0..60);
}

#[test]
fn indices_within_indices_stay_within_the_limit_on_nesting() {
    agree(1903..1904);
}
