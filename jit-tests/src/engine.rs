//! The ways to run a shader.

use std::fmt;

use lanepipe::{Backend, Device, DeviceOptions};
use lanepipe_ir::Target;

/// The back ends of this build that generate machine code.
pub const COMPILERS: &[Backend] =
    if cfg!(feature = "llvm") { &[Backend::Cranelift, Backend::Llvm] } else { &[Backend::Cranelift] };

/// The sizes of a group.
pub const LANES: [u32; 5] = [4, 8, 16, 32, 64];

/// A back end and its options. It displays as the command line that selects it.
#[derive(Clone, Copy, Debug)]
pub struct Engine {
    backend: Backend,
    cpu: &'static str,
    fma: bool,
    lanes: Option<u32>,
    threads: usize,
}

impl Engine {
    /// `backend` on one thread, and otherwise as users get it.
    pub fn new(backend: Backend) -> Self {
        Engine { backend, cpu: Target::NATIVE, fma: true, lanes: None, threads: 1 }
    }

    /// The same on this many threads.
    pub fn with_threads(self, threads: usize) -> Self {
        Engine { threads, ..self }
    }

    /// The same with this many lanes.
    pub fn with_lanes(self, lanes: u32) -> Self {
        Engine { lanes: Some(lanes), ..self }
    }

    /// Each compiler at each lane count, for each CPU level that runs here, with and without FMA.
    pub fn all() -> Vec<Engine> {
        let mut engines = vec![Engine::new(Backend::Auto)];
        for &backend in COMPILERS {
            for (target, fma) in variants() {
                let lanes = LANES.map(Some).into_iter().chain([None]);
                let engine = |(lanes, threads)| Engine { backend, cpu: target.cpu(), fma, lanes, threads };
                engines.extend(lanes.zip((1..=3).cycle()).map(engine));
            }
        }
        engines
    }

    /// `auto`, and each compiler as users get it and at each lane count. The lane counts meet other CPU levels, FMA
    /// settings and thread counts at each `turn`.
    pub fn spread(turn: usize) -> Vec<Engine> {
        let (variants, mut engines) = (variants(), vec![Engine::new(Backend::Auto).with_threads(2)]);
        for &backend in COMPILERS {
            engines.push(Engine::new(backend));
            engines.extend(LANES.into_iter().zip(turn..).map(|(lanes, step)| {
                let (target, fma) = &variants[step % variants.len()];
                Engine { backend, cpu: target.cpu(), fma: *fma, lanes: Some(lanes), threads: 1 + step % 4 }
            }));
        }
        engines
    }

    /// Cranelift twice and LLVM once, with options that follow from `seed`.
    pub fn drawn_by_lot(seed: u64) -> Vec<Engine> {
        let (mut rng, variants) = (fastrand::Rng::with_seed(!seed), variants());
        let draw = |&backend: &Backend| {
            let (target, fma) = &variants[rng.usize(..variants.len())];
            // The lesser of two, since many lanes take long to compile.
            let lanes = LANES[rng.usize(..LANES.len()).min(rng.usize(..LANES.len()))];
            Engine { backend, cpu: target.cpu(), fma: *fma, lanes: Some(lanes), threads: 1 }
        };
        [Backend::Cranelift].iter().chain(COMPILERS).map(draw).collect()
    }

    /// Whether `a * b + c` rounds once, which alone decides the bits of a picture.
    pub fn fuses(self) -> bool {
        self.device().fuses()
    }

    /// The interpreter that must give the same bits.
    pub fn reference(self) -> Engine {
        Engine { fma: self.fuses(), ..Engine::new(Backend::Interpreter) }
    }

    /// The options of its device.
    pub fn options(self) -> DeviceOptions {
        let mut options = DeviceOptions::default();
        (options.backend, options.cpu, options.fma) = (self.backend, Some(self.cpu.into()), self.fma);
        (options.lanes, options.threads) = (self.lanes, Some(self.threads));
        options
    }

    /// A new device.
    pub fn device(self) -> Device {
        Device::new(self.options()).expect("an engine suits this machine")
    }
}

/// Each CPU level that runs here, with each setting of FMA that it has.
fn variants() -> Vec<(Target, bool)> {
    let both = Target::runnable().flat_map(|target| [(target.clone(), true), (target, false)]);
    both.filter(|(target, fma)| target.has_fma() || !fma).collect()
}

impl fmt::Display for Engine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let backend = format!("{:?}", self.backend).to_lowercase().replace("interpreter", "interp");
        write!(f, "--backend {backend} --cpu {} --threads {}", self.cpu, self.threads)?;
        self.lanes.map_or(Ok(()), |lanes| write!(f, " --lanes {lanes}"))?;
        f.write_str(if self.fma { "" } else { " --no-fma" })
    }
}
