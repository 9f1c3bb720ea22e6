//! The rasterizer, through its public API.

mod blits;
mod cliffs;
mod coverage;
mod determinism;
mod fragments;
mod misuse;
mod multisampling;
mod programs;
mod queries;
mod released;
mod samplers;
mod states;
mod targets;

use std::sync::LazyLock;

use lanepipe::raster::{Attribute, Blend, BlendFactor, Clear, Draw, Pass, Program, State, Target, Topology};
use lanepipe::{Backend, Device, DeviceOptions, Format, Shape, Source, Texture};
use proptest::prelude::Strategy;
use proptest::test_runner::{Config, RngAlgorithm, TestCaseResult, TestRng, TestRunner};

static DEVICE: LazyLock<Device> = LazyLock::new(|| device(Backend::Cranelift, 2, None));

/// The whole viewport, as a strip.
const SCREEN: [[f32; 2]; 4] = [[-1.0, -1.0], [1.0, -1.0], [-1.0, 1.0], [1.0, 1.0]];

const PASS_THROUGH: &str = "in vec4 position; void main() { gl_Position = position; }";

fn device(backend: Backend, threads: usize, lanes: Option<u32>) -> Device {
    let mut options = DeviceOptions::default();
    (options.backend, options.threads, options.lanes) = (backend, Some(threads), lanes);
    Device::new(options).unwrap()
}

fn source(text: &str) -> Source {
    Source::new("test", format!("#version 330\n{text}"))
}

fn link(device: &Device, vertex: &str, fragment: &str) -> Program {
    Program::new(device, &[source(vertex)], &[source(fragment)]).unwrap_or_else(|error| panic!("{error}"))
}

/// A program that draws its attribute 0 in the colour `tint`.
fn tinted(tint: [f32; 4]) -> Program {
    static PROGRAM: LazyLock<Program> = LazyLock::new(|| {
        link(&DEVICE, PASS_THROUGH, "uniform vec4 tint; out vec4 color; void main() { color = tint; }")
    });
    let mut program = PROGRAM.clone();
    program.uniforms_mut().set("tint", tint).unwrap();
    program
}

fn state(edit: impl FnOnce(&mut State)) -> State {
    let mut state = State::default();
    edit(&mut state);
    state
}

fn adding() -> State {
    state(|state| state.blend = Some(Blend::new(BlendFactor::One, BlendFactor::One)))
}

fn shapes<const N: usize>(topology: Topology, positions: &[[f32; N]]) -> Draw<'_> {
    Draw::new(topology, 0..positions.len() as u32).attribute(0, Attribute::floats(positions))
}

fn screen() -> Draw<'static> {
    shapes(Topology::TriangleStrip, &SCREEN)
}

fn texture([width, height]: [u32; 2], format: Format) -> Texture {
    Texture::new(Shape::D2(width, height), format).unwrap()
}

/// The float colours that some draws leave on black, with depth cleared to one and stencil to zero.
fn picture(size: [u32; 2], draws: &[(&Program, &State, &Draw)]) -> Vec<[f32; 4]> {
    let (mut color, mut depth) = (texture(size, Format::Rgba32F), texture(size, Format::Depth24Stencil8));
    let mut pass = Pass::new(&DEVICE, [Target::new(&mut color)], Some(Target::new(&mut depth))).unwrap();
    pass.clear(Clear::default().depth(1.0)).unwrap();
    draws.iter().for_each(|(program, state, draw)| pass.draw(program, state, draw).unwrap());
    pass.finish().unwrap();
    color.read_colors(0).unwrap()
}

fn reds(size: [u32; 2], draws: &[(&Program, &State, &Draw)]) -> Vec<f32> {
    picture(size, draws).into_iter().map(|[red, ..]| red).collect()
}

/// Each pixel's red as a digit, a word to a row, from the top.
fn digits(size: [u32; 2], draws: &[(&Program, &State, &Draw)]) -> String {
    let reds = reds(size, draws);
    let rows = reds.chunks(size[0] as usize).rev().map(|row| row.iter().map(f32::to_string).collect());
    rows.collect::<Vec<String>>().join(" ")
}

/// Checks a property on the same `cases` values in every run.
fn for_all<S: Strategy>(cases: u32, strategy: S, property: impl Fn(S::Value) -> TestCaseResult) {
    let config = Config { cases, failure_persistence: None, max_shrink_iters: 100, ..Config::default() };
    let mut runner = TestRunner::new_with_rng(config, TestRng::deterministic_rng(RngAlgorithm::ChaCha));
    runner.run(&strategy, property).unwrap_or_else(|failure| panic!("{failure}"));
}
