//! The move to faster code from LLVM, which is compiled once that seems to pay.

use std::any::Any;
use std::sync::atomic::{AtomicU32, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock, Weak};
use std::thread;
use std::time::Duration;

use lanepipe_ir::{Module, passes};

use crate::code::Code;
use crate::compiler::{Compiler, Urgency};
use crate::error::{Error, Result, SourceLine};
use crate::options::{Backend, cores};
use crate::process::{self, PerProcess, lock};
use crate::profile::{self, KernelProfile};

/// LLVM takes about this many times as long as Cranelift for each instruction. Taking Cranelift's time as the measure
/// makes the estimate fit the machine.
const LLVM_SLOWNESS: f64 = 7.0;
/// The compiler takes a core from the drawing, and its code is not infinitely fast. So the work left must exceed its
/// time by this factor.
const MARGIN: f64 = 1.3;
const STACK_SIZE: usize = 32 << 20;

/// How to make a kernel's module. It is kept in place of the module, which is larger.
pub trait Recipe: Any + Send + Sync {
    /// The module, in scalar form.
    fn build(&self) -> Module;

    /// What a profile calls the kernel.
    fn name(&self) -> String {
        String::new()
    }

    /// Whether doing a job twice has the effect of doing it once. If so, the runtime may, to compare two codes.
    fn is_repeatable(&self) -> bool {
        false
    }

    /// The place in the source of a poll's site.
    fn locate(&self, _site: u32) -> Option<SourceLine> {
        None
    }
}

/// A kernel's place in the profile, if that is on.
pub(crate) fn describe(recipe: &dyn Recipe, most_lanes: u32) -> Option<Arc<KernelProfile>> {
    KernelProfile::new(|| format!("{}, up to {most_lanes} lanes", recipe.name()))
}

/// What a compile is expected to cost.
#[derive(Clone, Copy)]
pub(crate) struct Price {
    /// In nanoseconds.
    pub each: f64,
    pub instructions: u32,
}

impl Price {
    /// That of a compile that has made `code` in `time`.
    pub fn paid(code: &Code, time: Duration) -> Self {
        Price { each: time.as_nanos() as f64 / f64::from(code.size.max(1)), instructions: code.size }
    }

    /// The slow drawing that is as dear as LLVM's compile, if this is the price of Cranelift's.
    pub fn of_llvm(self) -> Self {
        Price { each: self.each * LLVM_SLOWNESS * MARGIN, ..self }
    }
}

/// LLVM's code for a kernel, if and when there is any.
pub(crate) struct Upgrade {
    pub compiler: Arc<Compiler>,
    recipe: Arc<dyn Recipe>,
    most_lanes: u32,
    pub profile: Option<Arc<KernelProfile>>,
    /// The nanoseconds of slow drawing that are as dear as compiling one instruction.
    unit_price: f64,
    /// LLVM's module is inlined further than Cranelift's, so this is a guess until the passes have run.
    size: AtomicU32,
    spent_nanoseconds: AtomicU64,
    /// The most nanoseconds of slow drawing that anyone has foreseen.
    at_stake: AtomicU64,
    /// The generation of the process that has queued it, or `NOBODY`. A parent's request means nothing to a child.
    requested_by: AtomicU32,
    /// `None` inside if LLVM failed. The older code then serves on.
    outcome: OnceLock<Option<Code>>,
}

const NOBODY: u32 = u32::MAX;

impl Upgrade {
    /// It is to have at most `lanes` lanes, and is worth as much slow drawing as `price` says.
    pub fn new(
        compiler: &Arc<Compiler>,
        recipe: &Arc<dyn Recipe>,
        lanes: u32,
        price: Price,
        profile: Option<Arc<KernelProfile>>,
    ) -> Arc<Self> {
        Arc::new(Upgrade {
            compiler: compiler.clone(),
            recipe: recipe.clone(),
            most_lanes: lanes,
            profile,
            unit_price: price.each,
            size: AtomicU32::new(price.instructions),
            spent_nanoseconds: AtomicU64::new(0),
            at_stake: AtomicU64::new(0),
            requested_by: AtomicU32::new(NOBODY),
            outcome: OnceLock::new(),
        })
    }

    pub fn price(&self) -> Price {
        Price { each: self.unit_price, instructions: self.size.load(Relaxed) }
    }

    pub fn code(&self) -> Option<&Code> {
        self.outcome.get()?.as_ref()
    }

    pub fn is_settled(&self) -> bool {
        self.outcome.get().is_some()
    }

    pub fn is_requested(&self) -> bool {
        !self.is_settled() && self.requested_by.load(Relaxed) == process::generation()
    }

    pub fn is_undecided(&self) -> bool {
        !self.is_settled() && !self.is_requested()
    }

    /// Counts time in the older code, for callers that cannot tell how much is to come. Buying when the rent has
    /// reached the price is never more than twice as dear as knowing the future.
    pub fn spend(self: &Arc<Self>, time: Duration) {
        let time = time.as_nanos() as u64;
        self.expect(Duration::from_nanos(self.spent_nanoseconds.fetch_add(time, Relaxed) + time));
    }

    /// Asks for the code if the older would run for long enough yet.
    pub fn expect(self: &Arc<Self>, time_left: Duration) {
        self.at_stake.fetch_max(time_left.as_nanos().try_into().unwrap_or(u64::MAX), Relaxed);
        let generation = process::generation();
        if self.is_undecided() && self.pays() && self.requested_by.swap(generation, Relaxed) != generation {
            match self.urgency() {
                Urgency::Background => request(self),
                Urgency::Awaited => self.clone().attempt(),
            }
        }
    }

    /// Only `auto` may leave a thread in LLVM between calls.
    fn urgency(&self) -> Urgency {
        if self.compiler.options.backend == Backend::Auto { Urgency::Background } else { Urgency::Awaited }
    }

    fn pays(&self) -> bool {
        self.at_stake.load(Relaxed) as f64 > self.unit_price * f64::from(self.size.load(Relaxed))
    }

    /// There is no code if it turns out not to pay yet.
    fn compile(self: &Arc<Self>) -> Result<Option<Code>> {
        let is_wanted = || Arc::strong_count(self) > 1 && !self.compiler.watchdog.is_cancelled();
        let module = self.compiler.for_llvm(self.recipe.build(), self.most_lanes, &is_wanted)?;
        self.size.store(passes::module_size(&module), Relaxed);
        self.pays().then(|| self.compiler.llvm(&module, self.urgency(), &is_wanted)).transpose()
    }

    fn attempt(self: &Arc<Self>) {
        match profile::shared(true, || profile::span("compiling in the background", || self.compile())) {
            Ok(Some(code)) => {
                if let Some(profile) = &self.profile {
                    profile.name_code(code.text.clone(), "LLVM");
                }
                let _ = self.outcome.set(Some(code));
            }
            Ok(None) | Err(Error::Cancelled) if !process::is_exiting() => self.requested_by.store(NOBODY, Relaxed),
            _ => _ = self.outcome.set(None),
        }
    }
}

/// The upgrades that wait for a thread.
#[derive(Default)]
struct CompileQueue {
    waiting: Vec<Weak<Upgrade>>,
    threads: usize,
}

static QUEUE: PerProcess<Mutex<CompileQueue>> = PerProcess::new();

fn request(upgrade: &Arc<Upgrade>) {
    let mut queue = lock(QUEUE.get());
    queue.waiting.push(Arc::downgrade(upgrade));
    if queue.threads < cores().div_ceil(2) {
        match process::spawn(thread::Builder::new().name("lanepipe-llvm".into()).stack_size(STACK_SIZE), serve) {
            Ok(()) => queue.threads += 1,
            Err(_) => _ = upgrade.outcome.set(None),
        }
    }
}

/// Compiles until nothing waits, the kernel with the most time at stake first.
fn serve() {
    loop {
        let mut queue = lock(QUEUE.get());
        let mut waiting: Vec<_> = queue.waiting.iter().filter_map(Weak::upgrade).collect();
        waiting.sort_by_cached_key(|upgrade| upgrade.at_stake.load(Relaxed));
        let Some(next) = waiting.pop() else {
            queue.waiting.clear();
            queue.threads -= 1;
            return;
        };
        queue.waiting = waiting.iter().map(Arc::downgrade).collect();
        drop((queue, waiting));
        next.attempt();
    }
}
