//! Compile time and pixels per second of object files, for x86-64 and for i386 in a real 32-bit process.
#![allow(missing_docs, reason = "criterion's macros define public functions")]

use std::time::{Duration, Instant};

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use lanepipe::{Emit, Frame, Source, emit};
use lanepipe_llvm_tests::{I386_AVX2, I386_SSE2, Object, X86_64, repository};

fn targets(criterion: &mut Criterion) {
    let frame = Frame::new(640, 360).at(3.0);
    for shader in ["ripples", "lagoon"] {
        let source = Source::read(repository(&format!("examples/shaders/{shader}.glsl"))).unwrap();
        for platform in [X86_64, I386_AVX2, I386_SSE2] {
            let mut options = platform.options();
            options.frame = frame;
            let mut group = criterion.benchmark_group(format!("{shader}/{}", platform.name));
            group.bench_function("compile", |bench| bench.iter(|| emit(&source, Emit::Object, &options).unwrap()));

            let object = Object::new(platform, &source, &options);
            object.link("");
            let time = |frames| {
                let start = Instant::now();
                object.run(frames, &[]).unwrap();
                start.elapsed()
            };
            group.throughput(Throughput::Elements((frame.width * frame.height).into()));
            // A run of no frames takes what starting the process and reading its picture do.
            let drawing = |frames: u64| time(frames as u32).saturating_sub(time(0)).max(Duration::from_nanos(1));
            group.bench_function("pixels", |bench| bench.iter_custom(drawing));
        }
    }
}

criterion_group! {
    name = benches;
    config = Criterion::default()
        .sample_size(10)
        .warm_up_time(Duration::from_millis(300))
        .measurement_time(Duration::from_secs(2));
    targets = targets
}
criterion_main!(benches);
