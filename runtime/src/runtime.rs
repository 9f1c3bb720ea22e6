//! A code generator, a pool of threads and a watchdog.

use std::sync::{Arc, Mutex};

use lanepipe_ir::Target;
use lanepipe_ir::passes::Machine;

use crate::cache::{KernelCache, Store};
use crate::compiler::Compiler;
use crate::error::{Error, Result};
use crate::options::{Backend, MOST_THREADS, Options, check_lanes, cores};
use crate::pool::ThreadPool;
use crate::process::{self, PerProcess};
use crate::watchdog::Watchdog;

/// A code generator, a pool of threads and a watchdog. Making one is cheap: threads start when they are first needed.
#[derive(Debug)]
pub struct Runtime {
    compiler: Arc<Compiler>,
    kernels: Arc<PerProcess<Mutex<Store>>>,
    pool: ThreadPool,
}

impl Runtime {
    /// Fails if an option is out of range, or asks for what this build or this CPU lacks.
    pub fn new(options: Options) -> Result<Self> {
        let target = Target::new(None, options.cpu.as_deref()).map_err(|error| Error::UnknownCpu(error.to_string()))?;
        if !target.runs_here() {
            return Err(Error::ForeignCpu(target.cpu().into()));
        }
        if options.backend == Backend::Llvm && !cfg!(feature = "llvm") {
            return Err(Error::NoLlvm);
        }
        options.lanes.map_or(Ok(()), check_lanes)?;
        let threads = options.threads.unwrap_or_else(cores);
        if !(1..=MOST_THREADS).contains(&threads) {
            return Err(Error::Threads { most: MOST_THREADS });
        }
        if options.timeout.is_zero() {
            return Err(Error::ZeroTimeout);
        }
        process::watch();
        let (watchdog, fastest) = (Watchdog::new(options.timeout), Machine::fastest(&target));
        let compiler = Arc::new(Compiler { options, target, fastest, watchdog });
        Ok(Runtime { compiler, kernels: Arc::default(), pool: ThreadPool::new(threads) })
    }

    /// The same runtime, with passes that aim at another machine than LLVM does.
    #[cfg(all(test, feature = "llvm"))]
    pub(crate) fn pretending(mut self, machine: Machine) -> Self {
        Arc::get_mut(&mut self.compiler).expect("it has no kernel yet").fastest = machine;
        self
    }

    /// The options that it was made with.
    pub fn options(&self) -> &Options {
        &self.compiler.options
    }

    /// Whether `a * b + c` rounds once. It does not if the options say so, or if the CPU has no such instruction.
    pub fn fuses(&self) -> bool {
        self.options().fma && self.compiler.target.has_fma()
    }

    /// The threads that draw.
    pub fn pool(&self) -> &ThreadPool {
        &self.pool
    }

    /// What stops its kernels.
    pub fn watchdog(&self) -> &Arc<Watchdog> {
        &self.compiler.watchdog
    }

    /// An empty cache, which shares the budget of the runtime's others.
    pub fn kernels(&self) -> KernelCache {
        KernelCache::new(self.compiler.clone(), self.kernels.clone())
    }
}
