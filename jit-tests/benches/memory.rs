//! Whether memory stays flat while several threads compile, draw and drop programs. It reads Linux's `/proc`.

use std::fs;
use std::process::ExitCode;

use lanepipe::{Device, Source};
use lanepipe_jit_tests::{COMPILERS, Engine, Picture, random};

const THREADS: u64 = 4;
const ROUNDS: usize = 10;
/// Each round compiles the same programs, so that none needs more than the first did.
const PROGRAMS_PER_ROUND: u64 = 200;
/// The most growth from the second round to the last. One page kept for each program would be 6.25 MiB.
const MOST_GROWTH_MIB: f64 = 4.0;

fn resident_mib() -> f64 {
    let status = fs::read_to_string("/proc/self/status").unwrap();
    let line = status.lines().find_map(|line| line.strip_prefix("VmRSS:")).unwrap();
    line.trim_end_matches("kB").trim().parse::<f64>().unwrap() / 1024.0
}

fn round(device: &Device) {
    std::thread::scope(|scope| {
        for thread in 0..THREADS {
            scope.spawn(move || {
                for seed in (thread..PROGRAMS_PER_ROUND).step_by(THREADS as usize) {
                    Picture::draw(device, &Source::new("random.glsl", random::program(seed)), [2, 2]).unwrap();
                }
            });
        }
    });
}

fn main() -> ExitCode {
    let mut is_flat = true;
    println!("MiB resident after each {PROGRAMS_PER_ROUND} programs on {THREADS} threads");
    for &backend in COMPILERS {
        let device = Engine::new(backend).device();
        let sizes = [(); ROUNDS].map(|()| {
            round(&device);
            resident_mib()
        });
        println!("{backend:?}: {sizes:.1?}");
        is_flat &= sizes[ROUNDS - 1] - sizes[1] < MOST_GROWTH_MIB;
    }
    if is_flat { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
