//! The device: which code is generated, and which threads run it.

use std::sync::Arc;
use std::time::Duration;

use lanepipe_runtime::{self as runtime, Runtime, Watchdog};

use crate::{Error, Result};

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
        let runtime::Options { cpu, fma, threads, lanes, timeout, .. } = runtime::Options::default();
        DeviceOptions { backend: Backend::Auto, cpu, fma, threads, lanes, timeout }
    }
}

/// A code generator and a pool of threads. Clones share them.
///
/// Making one is cheap: threads start when a draw first needs them. It goes on working in a forked child.
#[derive(Clone, Debug)]
pub struct Device {
    options: Arc<DeviceOptions>,
    pub(crate) driver: lanepipe_driver::Device,
}

/// Stops a device's draws, and the compiling that they wait for, from any thread.
#[derive(Clone, Debug)]
pub struct Canceller(Arc<Watchdog>);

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

/// It runs before `main`, since no device need ever be used on the main thread.
#[cfg(all(feature = "llvm", target_os = "linux"))]
#[allow(unsafe_code, reason = "the loader calls what is in this section")]
#[unsafe(link_section = ".init_array")]
#[used]
static AT_START: extern "C" fn() = runtime::process::leave_llvm_with_main_thread;

impl Device {
    /// A device with these options.
    ///
    /// # Errors
    /// If an option is out of range, or asks for what this build or this CPU lacks.
    pub fn new(options: DeviceOptions) -> Result<Self> {
        let backend = match options.backend {
            Backend::Auto => runtime::Backend::Auto,
            Backend::Llvm => runtime::Backend::Llvm,
            Backend::Cranelift => runtime::Backend::Cranelift,
            Backend::Interpreter => runtime::Backend::Interpreter,
        };
        let DeviceOptions { cpu, fma, threads, lanes, timeout, .. } = options.clone();
        let driver =
            lanepipe_driver::Device::new(runtime::Options { backend, cpu, fma, threads, lanes, timeout, dump: None })
                .map_err(Error::of)?;
        Ok(Device { options: Arc::new(options), driver })
    }

    /// The options that it was made with.
    pub fn options(&self) -> &DeviceOptions {
        &self.options
    }

    /// Whether `a * b + c` rounds once. It does not if the options say so, or if the CPU has no such instruction.
    pub fn fuses(&self) -> bool {
        self.driver.fuses()
    }

    /// The number of threads that draw.
    pub fn threads(&self) -> usize {
        self.runtime().pool().size()
    }

    /// A handle that stops this device's draws.
    pub fn canceller(&self) -> Canceller {
        Canceller(self.runtime().watchdog().clone())
    }

    pub(crate) fn runtime(&self) -> &Runtime {
        self.driver.runtime()
    }
}
