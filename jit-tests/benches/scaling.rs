//! Whether the time to compile grows in step with the source. An argument picks the shapes whose name has it.

use std::process::ExitCode;
use std::time::Duration;

use cpu_time::ProcessTime;
use lanepipe::{Backend, Source};
use lanepipe_jit_tests::shapes::{DOUBLING_CALLS, SHAPES};
use lanepipe_jit_tests::{COMPILERS, Engine, Picture};

const COUNTS: [u32; 3] = [30, 300, 3000];
/// The most that a source ten times as long may multiply the time by.
const MOST_GROWTH: f64 = 15.0;
const MOST_FOR_DOUBLING: Duration = Duration::from_secs(1);

/// The processor time from source to one pixel: the least of two runs, and of any more that start within a second.
fn time(backend: Backend, source: &Source) -> Duration {
    let (device, first) = (Engine::new(backend).device(), ProcessTime::now());
    let run = || {
        let start = ProcessTime::now();
        Picture::draw(&device, source, [1, 1]).unwrap();
        start.elapsed()
    };
    let more = std::iter::from_fn(|| (first.elapsed() < Duration::from_secs(1)).then(run));
    more.fold(run().min(run()), Duration::min)
}

fn main() -> ExitCode {
    let filter = std::env::args().skip(1).find(|argument| !argument.starts_with('-')).unwrap_or_default();
    let mut is_in_step = true;
    println!("{:26}{}", "ms for a count of", COUNTS.map(|count| format!("{count:9}")).concat());
    for &backend in COMPILERS {
        let label = |name| Some(format!("{backend:?}, {name}")).filter(|label| label.contains(&filter));
        for (label, shape) in SHAPES.iter().filter_map(|shape| Some((label(shape.name)?, shape))) {
            let times = COUNTS.map(|count| time(backend, &shape.source(count)).as_secs_f64() * 1e3);
            let growth = times.windows(2).map(|pair| pair[1] / pair[0]).fold(0.0, f64::max);
            println!("{label:26}{}   grows {growth:.1} times at most", times.map(|ms| format!("{ms:9.1}")).concat());
            is_in_step &= growth <= MOST_GROWTH;
        }
        if let Some(label) = label(DOUBLING_CALLS.name) {
            let time = time(backend, &DOUBLING_CALLS.source(24));
            println!("{label:26}{time:.1?} for 24");
            is_in_step &= time < MOST_FOR_DOUBLING;
        }
    }
    if is_in_step { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
