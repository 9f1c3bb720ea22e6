//! The move from Cranelift's code to LLVM's, which a background thread compiles once that seems to pay.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, Once, OnceLock, PoisonError, RwLock};
use std::time::Duration;

use lanepipe_ir::{Builder, Module};

use super::code::{Code, Goal};

/// LLVM's time to compile is about this, plus this many times Cranelift's. Taking Cranelift's time as the measure
/// makes the estimate fit the machine.
const LLVM_START: Duration = Duration::from_millis(5);
const LLVM_SLOWNESS: u32 = 10;

/// LLVM's code for a kernel, if and when there is any.
pub(super) struct Upgrade {
    /// Taken when the compiler starts.
    source: Mutex<Option<(Module, Goal)>>,
    /// `None` inside if LLVM failed. Cranelift's code then serves on.
    outcome: Arc<OnceLock<Option<Code>>>,
    started: Once,
    /// The time of slow drawing that is as dear as compiling.
    price: Duration,
    spent_nanoseconds: AtomicU64,
}

impl Upgrade {
    pub fn new(module: Module, goal: Goal, cranelift_time: Duration) -> Self {
        Upgrade {
            source: Mutex::new(Some((module, goal))),
            outcome: Arc::default(),
            started: Once::new(),
            price: LLVM_START + cranelift_time * LLVM_SLOWNESS,
            spent_nanoseconds: AtomicU64::new(0),
        }
    }

    pub fn code(&self) -> Option<&Code> {
        self.outcome.get()?.as_ref()
    }

    pub fn is_undecided(&self) -> bool {
        !self.started.is_completed()
    }

    pub fn is_compiling(&self) -> bool {
        self.started.is_completed() && self.outcome.get().is_none()
    }

    /// Counts time in Cranelift's code, for callers that cannot tell how much is to come. Buying when the rent has
    /// reached the price is never more than twice as dear as knowing the future.
    pub fn spend(&self, time: Duration) {
        let time = time.as_nanos() as u64;
        self.expect(Duration::from_nanos(self.spent_nanoseconds.fetch_add(time, Relaxed) + time));
    }

    /// Starts the compiler if Cranelift's code would run for long enough yet.
    pub fn expect(&self, time_left: Duration) {
        if time_left > self.price && self.is_undecided() {
            let source = self.source.lock().unwrap_or_else(PoisonError::into_inner).take();
            if let Some((module, goal)) = source {
                self.started.call_once(|| self.start(module, goal));
            }
        }
    }

    fn start(&self, module: Module, goal: Goal) {
        hold_up_exit(&goal);
        let outcome = self.outcome.clone();
        let compile = move || {
            let _compiling = COMPILING.read();
            outcome.get_or_init(|| goal.llvm(module).ok());
        };
        if std::thread::Builder::new().name("lanepipe-llvm".into()).spawn(compile).is_err() {
            self.outcome.get_or_init(|| None);
        }
    }
}

/// Read by each background compiler, and written for good when the process exits.
static COMPILING: RwLock<()> = RwLock::new(());

/// Makes `exit` wait for background compilers before it destroys LLVM's static objects under them.
#[allow(unsafe_code, reason = "the standard library has no `atexit`")]
fn hold_up_exit(goal: &Goal) {
    unsafe extern "C" {
        safe fn atexit(handler: extern "C" fn()) -> std::ffi::c_int;
    }
    extern "C" fn wait() {
        std::mem::forget(COMPILING.write());
    }
    static REGISTERED: Once = Once::new();
    REGISTERED.call_once(|| {
        // Handlers run newest first, and LLVM registers some on its first use. An empty module gets that over with.
        let b = Builder::new(Module::default());
        b.entry("nothing", || ());
        drop(goal.llvm(b.finish()));
        atexit(wait);
    });
}
