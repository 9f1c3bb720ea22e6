//! Longer searches for a disagreement between engines than the tests have time for.

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use lanepipe::Source;
use lanepipe_jit_tests::{Engine, compare, random};

#[derive(Parser)]
enum Command {
    /// Runs random programs, and prints each that fails, shrunk
    Random {
        /// The first seed
        first: u64,
        /// The number of programs
        count: u64,
        /// Stop after this many failures
        #[arg(long, default_value_t = 1)]
        failures: u32,
    },
    /// Prints the random program of a seed
    Show { seed: u64 },
    /// Runs shaders on every engine
    Files { paths: Vec<PathBuf> },
}

fn main() -> lanepipe::Result<ExitCode> {
    // A panic is reported as a failure, and shrinking repeats it many times.
    std::panic::set_hook(Box::new(|_| ()));
    let mut failed = 0;
    match Command::parse() {
        Command::Random { first, count, failures } => {
            let mut tried = 0;
            while tried < count && failed < failures {
                let seed = first + tried;
                // If generated code crashes the process, this names the seed.
                eprint!("seed {seed}\r");
                if let Err(failure) = random::check(seed) {
                    println!("{}", random::shrink(seed, failure));
                    failed += 1;
                }
                tried += 1;
            }
            println!("{failed} of {tried} programs failed");
        }
        Command::Show { seed } => print!("{}", random::program(seed)),
        Command::Files { paths } => {
            for path in &paths {
                if let Err(failure) = compare(&Source::read(path)?, [37, 19], &Engine::all()) {
                    println!("{} {failure}", path.display());
                    failed += 1;
                }
            }
            println!("{failed} of {} files failed", paths.len());
        }
    }
    Ok(if failed == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
