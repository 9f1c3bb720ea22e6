//! The move from Cranelift's code to LLVM's, which a background thread compiles once that seems to pay.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, Once, OnceLock, RwLock};
use std::time::Duration;

use lanepipe_ir::{Builder, Form, Module, passes};

use super::code::{Code, Goal};

/// LLVM takes about this many times as long as Cranelift for each instruction. Taking Cranelift's time as the measure
/// makes the estimate fit the machine.
const LLVM_SLOWNESS: f64 = 7.0;
/// The compiler takes a core from the drawing, and its code is not infinitely fast. So the work left must exceed its
/// time by this factor.
const MARGIN: f64 = 1.3;

/// LLVM's code for a kernel, if and when there is any.
pub(super) struct Upgrade {
    goal: Goal,
    /// Taken when the compiler starts.
    source: Mutex<Option<Source>>,
    /// `None` inside if LLVM failed. Cranelift's code then serves on.
    outcome: Arc<OnceLock<Option<Code>>>,
    started: Once,
    /// The seconds of slow drawing that are as dear as compiling one instruction.
    unit_price: f64,
    spent_nanoseconds: AtomicU64,
}

/// LLVM's module is inlined further than Cranelift's, so its size is a guess until the passes have run.
struct Source {
    module: Module,
    size: u32,
}

impl Upgrade {
    /// `module` is in scalar form. Cranelift took `time` to make `size` instructions of it.
    pub fn new(module: Module, goal: Goal, time: Duration, size: u32) -> Self {
        Upgrade {
            goal,
            source: Mutex::new(Some(Source { module, size })),
            outcome: Arc::default(),
            started: Once::new(),
            unit_price: time.as_secs_f64() / f64::from(size.max(1)) * LLVM_SLOWNESS * MARGIN,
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
        // Another thread that holds the lock is deciding already.
        let Ok(mut source) = self.source.try_lock() else { return };
        let pays = |source: &mut Source| time_left.as_secs_f64() > self.unit_price * f64::from(source.size);
        while let Some(Source { module, .. }) = source.take_if(pays) {
            if module.form != Form::Scalar {
                return self.started.call_once(|| self.start(module));
            }
            match self.goal.vectorise_for_llvm(module) {
                Ok(module) => *source = Some(Source { size: passes::module_size(&module), module }),
                Err(_) => self.started.call_once(|| _ = self.outcome.set(None)),
            }
        }
    }

    fn start(&self, module: Module) {
        hold_up_exit(&self.goal);
        let (goal, outcome) = (self.goal.clone(), self.outcome.clone());
        let compile = move || {
            let _compiling = COMPILING.read();
            outcome.get_or_init(|| goal.finish_with_llvm(&module).ok());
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
