//! The device: which code is generated, and which threads run it.

use std::num::NonZero;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use lanepipe_ir::Target;

use crate::engine::{Crew, Session, Watch};
use crate::raster::Spares;
use crate::{Error, Result};

/// The most threads that a device may have.
const MOST_THREADS: usize = 1024;

/// What turns shaders into something that runs. Pictures have the same bits on each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Backend {
    /// Starts on Cranelift, and moves to LLVM when the work that is left repays compiling again.
    #[default]
    Auto,
    /// The fastest frames. It needs the Cargo feature `llvm`.
    Llvm,
    /// The soonest frame.
    Cranelift,
    /// The slow reference that the others are tested against.
    Interpreter,
}

/// How to make a [`Device`]. Start from the default and set fields.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct DeviceOptions {
    /// The code generator.
    pub backend: Backend,
    /// Limits code to the instructions of this CPU, as llc spells it: `x86-64-v3`, say. The default is this machine's.
    pub cpu: Option<String>,
    /// Whether `a * b + c` rounds once, where the CPU can. This is the only option that changes a picture's bits.
    pub fma: bool,
    /// The threads that draw, the caller's included. The default is one for each core.
    pub threads: Option<usize>,
    /// The invocations that run together: 4, 8, 16, 32 or 64. The default is a choice for each shader.
    pub lanes: Option<u32>,
    /// How long one group of pixels or vertices may run before the draw fails. The default is 10 seconds.
    pub timeout: Duration,
}

impl Default for DeviceOptions {
    fn default() -> Self {
        let timeout = Duration::from_secs(10);
        DeviceOptions { backend: Backend::Auto, cpu: None, fma: true, threads: None, lanes: None, timeout }
    }
}

/// A code generator and a pool of threads. Clones share them.
///
/// Making one is cheap: threads start when a draw first needs them.
#[derive(Clone, Debug)]
pub struct Device(Arc<Shared>);

#[derive(Debug)]
struct Shared {
    options: DeviceOptions,
    target: Target,
    crew: Crew,
    watch: Arc<Watch>,
    spares: Spares,
}

/// Stops a device's draws from any thread.
#[derive(Clone, Debug)]
pub struct Canceller(Arc<Watch>);

impl Canceller {
    /// Makes each draw fail with [`Error::Cancelled`]: those under way, and later ones until [`resume`](Self::resume).
    pub fn cancel(&self) {
        self.0.set_cancelled(true);
    }

    /// Lets later draws run.
    pub fn resume(&self) {
        self.0.set_cancelled(false);
    }

    /// Whether draws are being cancelled.
    pub fn is_cancelled(&self) -> bool {
        self.0.is_cancelled()
    }
}

impl Default for Device {
    fn default() -> Self {
        Device::new(DeviceOptions::default()).expect("the default options suit every machine")
    }
}

impl Device {
    /// A device with these options.
    ///
    /// # Errors
    /// If an option is out of range, or asks for what this build or this CPU lacks.
    pub fn new(options: DeviceOptions) -> Result<Self> {
        let target = Target::new(None, options.cpu.as_deref()).map_err(|error| Error::Invalid(error.to_string()))?;
        if !target.runs_here() {
            return Err(Error::Unsupported(format!("this CPU lacks instructions that `{}` has", target.cpu())));
        }
        if options.backend == Backend::Llvm && !cfg!(feature = "llvm") {
            let message = "this build has no LLVM back end: choose Cranelift, or build with the Cargo feature `llvm`";
            return Err(Error::Unsupported(message.into()));
        }
        options.lanes.map_or(Ok(()), check_lanes)?;
        let threads = options.threads.unwrap_or_else(cores);
        if !(1..=MOST_THREADS).contains(&threads) {
            return Err(Error::Invalid(format!("the number of threads must be from 1 to {MOST_THREADS}")));
        }
        if options.timeout.is_zero() {
            return Err(Error::Invalid("the timeout must be longer than zero".into()));
        }
        let (crew, watch) = (Crew::new(threads), Watch::new(options.timeout));
        Ok(Device(Arc::new(Shared { options, target, crew, watch, spares: Spares::default() })))
    }

    /// The options that it was made with.
    pub fn options(&self) -> &DeviceOptions {
        &self.0.options
    }

    /// Whether `a * b + c` rounds once. It does not if the options say so, or if the CPU has no such instruction.
    pub fn fuses(&self) -> bool {
        self.0.options.fma && self.0.target.has_fma()
    }

    /// The number of threads that draw.
    pub fn threads(&self) -> usize {
        self.0.crew.size()
    }

    /// A handle that stops this device's draws.
    pub fn canceller(&self) -> Canceller {
        Canceller(self.0.watch.clone())
    }

    pub(crate) fn target(&self) -> &Target {
        &self.0.target
    }

    /// Whether `other` is a clone of it.
    pub(crate) fn is(&self, other: &Device) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    pub(crate) fn spares(&self) -> &Spares {
        &self.0.spares
    }

    pub(crate) fn crew(&self) -> &Crew {
        &self.0.crew
    }

    /// Does `work`, whose kernels the watchdog and the canceller can stop. The first fault is the result.
    pub(crate) fn session<T>(&self, work: impl FnOnce(&Session) -> Result<T>) -> Result<T> {
        self.0.watch.session(work)
    }
}

pub(crate) fn check_lanes(lanes: u32) -> Result<()> {
    let is_valid = lanes.is_power_of_two() && (4..=64).contains(&lanes);
    is_valid.then_some(()).ok_or_else(|| Error::Invalid("the number of lanes must be 4, 8, 16, 32 or 64".into()))
}

/// Asking reads several files of the control group, so it is done once.
pub(crate) fn cores() -> usize {
    static CORES: OnceLock<usize> = OnceLock::new();
    *CORES.get_or_init(|| std::thread::available_parallelism().map_or(1, NonZero::get).min(MOST_THREADS))
}
