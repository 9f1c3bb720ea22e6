//! IR that is built by hand or at random must leave the interpreter's bits on each back end and level of CPU.
#![allow(unsafe_code, reason = "generated code follows the job's pointers")]

mod cache;
mod operations;
mod programs;
mod random;
#[cfg(feature = "llvm")]
mod registers;
#[cfg(feature = "llvm")]
mod trials;

use std::sync::Arc;

use lanepipe_ir::{Builder, Handle, I32, Layout, Module, Pointer, Scalar, Target, Val, layout, verify};

use crate::{Backend, Kernel, Options, Recipe, Runtime};

/// The width and the height of the picture, which is the largest group.
const SIDE: i32 = 8;
const PIXELS: usize = (SIDE * SIDE) as usize;

/// One word for each pixel.
type Plane = [u32; PIXELS];
type Uniforms = [u32; 64];

layout! {
    /// The planes that a test reads and writes.
    struct Job {
        /// The first input.
        live inputs: Pointer<u32>,
        /// The first output.
        live outputs: Pointer<u32>,
    }
}

/// What a test's program sees of one pixel.
#[derive(Clone, Copy)]
struct Pixel<'b> {
    b: &'b Builder,
    /// The index of the group's corner in a plane.
    corner: I32<'b>,
}

impl<'b> Pixel<'b> {
    fn input(self, plane: usize) -> I32<'b> {
        let first = self.b.job::<Job>().at(Job::inputs()).follow();
        first.offset(self.corner + (plane * PIXELS) as i32).read_block(self.b.i32(SIDE))
    }

    fn output(self, plane: usize, value: impl Handle<'b>) {
        let first = self.b.job::<Job>().at(Job::outputs()).follow();
        first.offset(self.corner + (plane * PIXELS) as i32).write_block(self.b.i32(SIDE), to_word(value.val()));
    }
}

fn uniform<'b>(b: &'b Builder, index: I32<'b>) -> I32<'b> {
    let shape = Uniforms::shape(&mut b.module().layouts);
    b.uniforms(shape).index(index).load().i32()
}

fn to_word(value: Val<'_>) -> I32<'_> {
    match value.scalar() {
        Scalar::F32 => value.f32().to_bits(),
        Scalar::Bool => value.bool().to_i32(),
        _ => value.i32(),
    }
}

/// A module that runs `program` for each pixel.
fn module(program: impl FnOnce(Pixel<'_>)) -> Module {
    let b = Builder::new(Module::default());
    b.entry("picture", || {
        b.count(0, SIDE, b.group_height(), |y| {
            b.count(0, SIDE, b.group_width(), |x| program(Pixel { b: &b, corner: y * SIDE + x }));
        });
    });
    let module = b.finish();
    verify(&module).unwrap();
    module
}

fn runtime(backend: Backend, cpu: Option<&str>, lanes: Option<u32>) -> Runtime {
    Runtime::new(Options { backend, cpu: cpu.map(String::from), lanes, ..Options::default() }).unwrap()
}

fn interpreter() -> Runtime {
    runtime(Backend::Interpreter, None, None)
}

/// Each back end at each level that this CPU has, with each of these numbers of lanes.
fn compilers(lane_counts: &[u32]) -> Vec<Runtime> {
    let mut runtimes = Vec::new();
    for backend in [Backend::Cranelift].into_iter().chain(cfg!(feature = "llvm").then_some(Backend::Llvm)) {
        for target in Target::runnable() {
            runtimes.extend(lane_counts.iter().map(|&lanes| runtime(backend, Some(target.cpu()), Some(lanes))));
        }
    }
    runtimes
}

impl Recipe for Module {
    fn build(&self) -> Module {
        self.clone()
    }
}

/// A module on one runtime.
struct Program<'d>(&'d Runtime, Arc<Kernel>);

impl<'d> Program<'d> {
    fn new(runtime: &'d Runtime, module: &Module) -> Self {
        Program(runtime, runtime.kernels().get(Vec::new(), 64, || Arc::new(module.clone())).unwrap())
    }

    fn run(&self, uniforms: &Uniforms, inputs: &[Plane], outputs: usize) -> Vec<Plane> {
        let mut planes = vec![[0; PIXELS]; outputs];
        let job =
            Job { inputs: Pointer::new(inputs.as_ptr().cast()), outputs: Pointer::new(planes.as_mut_ptr().cast()) };
        // SAFETY: each test says how many planes it uses, and none has a state.
        self.0.watchdog().session(|session| unsafe { self.1.worker(session, &(), uniforms).run(&job) }).unwrap();
        planes
    }
}

/// Runs a module of two inputs and four outputs on some small numbers, and holds each runtime to the interpreter.
fn assert_agreement(name: &str, module: &Module, runtimes: &[Runtime]) {
    let mut random = fastrand::Rng::with_seed(1);
    let mut small = |_| random.i32(-4..12).cast_unsigned();
    let cases = [(); 4].map(|()| (std::array::from_fn(&mut small), [(); 2].map(|()| std::array::from_fn(&mut small))));
    let results = |runtime| {
        let program = Program::new(runtime, module);
        cases.each_ref().map(|(uniforms, inputs)| program.run(uniforms, inputs, 4))
    };
    let interpreter = interpreter();
    let expected = results(&interpreter);
    for runtime in runtimes {
        assert!(results(runtime) == expected, "{name} differs with {:?}:\n{module:#}", runtime.options());
    }
}
