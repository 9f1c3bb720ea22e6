//! The time of each stage of the compiler, and of shading, on the example shaders.
#![allow(missing_docs, reason = "criterion's macros define public functions")]

use std::time::Duration;

use criterion::{BatchSize, Criterion, Throughput, criterion_group, criterion_main};
use lanepipe::{Frame, Source};
use lanepipe_frontend::reflect::Reflection;
use lanepipe_frontend::tree::{ShaderStage, Unit};
use lanepipe_frontend::{self as frontend, Diagnostics, Preprocessed, Sources, Strictness, lower};
use lanepipe_ir::passes::{self, Machine};
use lanepipe_ir::{Builder, Handle, Module, Target};
use lanepipe_jit_tests::{COMPILERS, Engine, load, shaders};

/// The library's stages are private, so this stands in for its Shadertoy dialect.
const PRELUDE: &str = "#version 300 es
    precision highp float;
    uniform vec3 iResolution;
    uniform float iTime;
    uniform int iFrame;
    out vec4 result;
    void mainImage(out vec4 colour, vec2 at);
    void main() { mainImage(result, gl_FragCoord.xy); }\n";

fn preprocess(source: &Source) -> Preprocessed {
    let mut sources = Sources::default();
    let texts = [sources.add("prelude", PRELUDE), sources.add(source.name(), source.text())];
    frontend::preprocess(&mut sources, &texts, &Default::default(), &mut Diagnostics::default())
}

fn check(tokens: &Preprocessed) -> Unit {
    let mut diagnostics = Diagnostics::new(Strictness::Lenient);
    let unit = frontend::check(tokens, ShaderStage::Fragment, true, &mut diagnostics);
    let unit = frontend::link(vec![unit], &mut diagnostics);
    assert!(!diagnostics.has_errors(), "{diagnostics:?}");
    unit
}

/// A module that shades one group.
fn lower(unit: &Unit) -> Module {
    let reflection = Reflection::new(&[unit]).expect("the uniforms are within the limits");
    let b = Builder::new(Module::new(Target::host().has_fma()));
    let stage = lower::Stage::new(&b, unit, &reflection);
    b.entry("shade", || {
        let words = b.job::<u32>();
        stage.set_input("gl_FragCoord", [b.lane_x(), b.lane_y()].map(|lane| (words.read() + lane).to_f32().val()));
        stage.run();
        (0..3).for_each(|word| words.offset(64 * word).write_block(b.i32(8), stage.output("result", word as u32)));
    });
    drop(stage);
    b.finish()
}

fn compiling(criterion: &mut Criterion) {
    let target = Target::host();
    // Sampling is specialised to the texture, which only the library can do.
    for source in shaders("examples/shaders").iter().filter(|source| !source.text().contains("iChannel")) {
        let mut group = criterion.benchmark_group(format!("compile/{}", short_name(source)));
        let tokens = preprocess(source);
        let unit = check(&tokens);
        let module = lower(&unit);
        group.bench_function("preprocess", |bencher| bencher.iter(|| preprocess(source)));
        group.bench_function("check", |bencher| bencher.iter(|| check(&tokens)));
        group.bench_function("lower", |bencher| bencher.iter(|| lower(&unit)));
        let mut back_end = |name: &str, machine: Machine, generate: &dyn Fn(&Module)| {
            let vectorise = |module| passes::compile(module, &machine).unwrap();
            group.bench_function(format!("passes for {name}"), |bencher| {
                bencher.iter_batched(|| module.clone(), vectorise, BatchSize::LargeInput);
            });
            let vectorised = vectorise(module.clone());
            group.bench_function(name, |bencher| bencher.iter(|| generate(&vectorised)));
        };
        back_end("Cranelift", Machine::soonest(&target), &|module| {
            lanepipe_backend_cranelift::compile(module, &target).unwrap();
        });
        #[cfg(feature = "llvm")]
        back_end("Llvm", Machine::fastest(&target), &|module| {
            lanepipe_backend_llvm::compile(module, &target).unwrap();
        });
    }
}

fn shading(criterion: &mut Criterion) {
    let frame = Frame::new(320, 180).at(3.0);
    let mut pixels = vec![0u8; frame.samples()];
    for source in &shaders("examples/shaders") {
        let mut group = criterion.benchmark_group(format!("shade/{}", short_name(source)));
        group.throughput(Throughput::Elements(u64::from(frame.width * frame.height)));
        for &backend in COMPILERS {
            let mut shader = load(&Engine::new(backend).device(), source).unwrap();
            group.bench_function(format!("{backend:?}"), |bencher| {
                bencher.iter(|| shader.render(&frame, &mut pixels).unwrap());
            });
        }
    }
}

fn short_name(source: &Source) -> &str {
    source.name().rsplit('/').next().unwrap_or_default().trim_end_matches(".glsl")
}

criterion_group! {
    name = benches;
    config = Criterion::default()
        .sample_size(10)
        .warm_up_time(Duration::from_millis(200))
        .measurement_time(Duration::from_secs(1));
    targets = compiling, shading
}
criterion_main!(benches);
