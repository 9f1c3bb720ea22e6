//! A module that is ready to run, and one thread's use of it.
#![allow(unsafe_code, reason = "generated code follows the caller's pointers")]

use std::any::Any;
use std::sync::Arc;
use std::time::{Duration, Instant};
use std::{fmt, ptr};

use lanepipe_ir::{Arguments, Interpreter, Quad};

use crate::code::Code;
use crate::compiler::{Compiler, Urgency};
use crate::error::{Error, Result};
use crate::options::Backend;
use crate::profile::KernelProfile;
use crate::scratch::Scratch;
use crate::upgrade::{Recipe, Upgrade, describe};
use crate::watchdog::Session;
use crate::{dump, process};

/// About what an instruction takes, with its share of the constants.
const BYTES_PER_INSTRUCTION: usize = 32;
/// The pages and the records that even the smallest code takes.
const LEAST_BYTES: usize = 16 << 10;

/// A module on a runtime's back end. Its code is freed when it is dropped.
pub struct Kernel {
    engine: Engine,
    recipe: Arc<dyn Recipe>,
    profile: Option<Arc<KernelProfile>>,
    is_llvm: bool,
}

enum Engine {
    Interpreted(Interpreter),
    Compiled { code: Arc<Code>, upgrade: Option<Arc<Upgrade>> },
}

impl fmt::Debug for Kernel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Kernel").finish_non_exhaustive()
    }
}

impl Kernel {
    /// Compiles now. A group has at most `most_lanes` lanes, unless the options fix their number.
    pub(crate) fn new(compiler: &Arc<Compiler>, recipe: Arc<dyn Recipe>, most_lanes: u32) -> Result<Self> {
        let module = recipe.build();
        if let Some(folder) = &compiler.options.dump {
            dump::write(folder, compiler, module.clone(), most_lanes)?;
        }
        let is_wanted = || !compiler.watchdog.is_cancelled();
        let (code, upgrade) = match compiler.options.backend {
            Backend::Interpreter => {
                let (engine, profile) =
                    (Engine::Interpreted(Interpreter::new(&module)), describe(&*recipe, most_lanes));
                return Ok(Kernel { engine, recipe, profile, is_llvm: false });
            }
            Backend::Llvm => {
                let module = compiler.for_llvm(module, most_lanes, &is_wanted)?;
                match compiler.llvm(&module, Urgency::Awaited, &is_wanted) {
                    Err(Error::Cancelled) if process::is_exiting() => {
                        (compiler.cranelift(recipe.build(), most_lanes, &is_wanted)?, None)
                    }
                    code => (code?, None),
                }
            }
            Backend::Auto if cfg!(feature = "llvm") => {
                let start = Instant::now();
                let code = compiler.cranelift(module, most_lanes, &is_wanted)?;
                let upgrade = Upgrade::new(compiler, &recipe, most_lanes, start.elapsed(), code.size);
                (code, Some(upgrade))
            }
            Backend::Auto | Backend::Cranelift => (compiler.cranelift(module, most_lanes, &is_wanted)?, None),
        };
        let profile =
            upgrade.as_ref().map_or_else(|| describe(&*recipe, most_lanes), |upgrade| upgrade.profile.clone());
        let is_llvm = compiler.options.backend == Backend::Llvm;
        if let Some(profile) = &profile {
            profile.name_code(code.text.clone(), if is_llvm { "LLVM" } else { "Cranelift" });
        }
        Ok(Kernel { engine: Engine::Compiled { code: Arc::new(code), upgrade }, recipe, profile, is_llvm })
    }

    /// The same Cranelift code, with a move to LLVM of its own that may choose up to `most_lanes`. There is none unless
    /// this kernel can move.
    pub(crate) fn widened(&self, most_lanes: u32) -> Option<Self> {
        let Engine::Compiled { code, upgrade: Some(upgrade) } = &self.engine else { return None };
        let upgrade = upgrade.widened(most_lanes);
        let (recipe, profile) = (self.recipe.clone(), upgrade.profile.clone());
        Some(Kernel {
            engine: Engine::Compiled { code: code.clone(), upgrade: Some(upgrade) },
            recipe,
            profile,
            is_llvm: false,
        })
    }

    /// What it was made from, if that is an `R`.
    pub fn recipe<R: Recipe>(&self) -> Option<&R> {
        (&*self.recipe as &dyn Any).downcast_ref()
    }

    /// About how much memory it holds.
    pub(crate) fn bytes(&self) -> usize {
        match &self.engine {
            Engine::Interpreted(_) => 8 * LEAST_BYTES,
            Engine::Compiled { code, .. } => LEAST_BYTES + code.size as usize * BYTES_PER_INSTRUCTION,
        }
    }

    /// The lanes in a group of the code that it started with.
    pub fn lanes(&self) -> u32 {
        if let Engine::Compiled { code, .. } = &self.engine { code.lanes } else { 4 }
    }

    /// The number of the source line that the instruction at `address` comes from, if LLVM compiled a module with lines.
    pub fn line_at(&self, address: usize) -> Option<u32> {
        let Engine::Compiled { code, .. } = &self.engine else { return None };
        let &(_, number) = code.lines[..code.lines.partition_point(|&(start, _)| start <= address)].last()?;
        code.text.contains(&address).then_some(number)
    }

    fn upgrade(&self) -> Option<&Arc<Upgrade>> {
        if let Engine::Compiled { upgrade, .. } = &self.engine { upgrade.as_ref() } else { None }
    }

    /// Whether jobs now run LLVM's code in place of Cranelift's.
    pub fn has_improved(&self) -> bool {
        self.upgrade().is_some_and(|upgrade| upgrade.code().is_some())
    }

    /// Whether faster code could still be asked for, by [`spend`](Self::spend) or [`expect`](Self::expect).
    pub fn may_improve(&self) -> bool {
        self.upgrade().is_some_and(|upgrade| upgrade.is_undecided())
    }

    /// Whether a background thread is compiling faster code.
    pub fn is_improving(&self) -> bool {
        self.upgrade().is_some_and(|upgrade| upgrade.is_requested())
    }

    /// Says that a draw has waited this long for the kernel.
    pub fn spend(&self, time: Duration) {
        if let Some(upgrade) = self.upgrade() {
            upgrade.spend(time);
        }
    }

    /// Says that draws will wait this long for the kernel, if it gets no faster.
    pub fn expect(&self, time_left: Duration) {
        if let Some(upgrade) = self.upgrade() {
            upgrade.expect(time_left);
        }
    }

    /// Does `job`, and [spends](Self::spend) its time.
    pub fn timed<T>(&self, job: impl FnOnce() -> T) -> T {
        if self.profile.is_none() && self.upgrade().is_none_or(|upgrade| upgrade.is_settled()) {
            return job();
        }
        let start = Instant::now();
        let result = job();
        let time = start.elapsed();
        self.spend(time);
        if let Some(profile) = &self.profile {
            profile.add_time(time, self.is_llvm || self.has_improved());
        }
        result
    }

    /// Tells the profile that `all` lanes have run, of which some were `useful`.
    pub fn count_lanes(&self, useful: u64, all: u64) {
        if let Some(profile) = &self.profile {
            profile.add_lanes(useful, all);
        }
    }

    /// Lets this thread do jobs with one state and one set of uniforms. Its first job also runs the prologue.
    pub fn worker<'a, S, U: ?Sized>(&'a self, session: &'a Session<'a>, state: &'a S, uniforms: &'a U) -> Worker<'a> {
        let arguments = Arguments {
            state: ptr::from_ref(state).expose_provenance(),
            uniforms: ptr::from_ref(uniforms).expose_provenance(),
            stop: session.stop_address(),
            ..Arguments::default()
        };
        Worker { kernel: self, session, arguments, quad: None, prepared: None }
    }
}

/// One thread's variables for one kernel, state and set of uniforms.
pub struct Worker<'a> {
    kernel: &'a Kernel,
    session: &'a Session<'a>,
    arguments: Arguments,
    quad: Option<Quad>,
    /// The code whose prologue has run, and the buffer that it filled.
    prepared: Option<(&'a Code, Scratch)>,
}

impl<'a> Worker<'a> {
    /// Does one job, with the best code that there is by now.
    ///
    /// # Safety
    /// The state, the uniforms and the job have the shapes that the module gives them, and the state's fixed fields
    /// have the values that it was built for. All memory that it reaches from them is valid, and no other thread uses
    /// what it writes.
    pub unsafe fn run<J>(&mut self, job: &J) -> Result<()> {
        self.session.proceed()?;
        self.arguments.job = ptr::from_ref(job).expose_provenance();
        let status = match &self.kernel.engine {
            Engine::Interpreted(interpreter) => {
                let quad = self.quad.get_or_insert_with(|| interpreter.quad());
                // SAFETY: the caller's promise.
                unsafe { interpreter.run(quad, self.arguments) }
            }
            Engine::Compiled { code, upgrade } => {
                // SAFETY: the caller's promise.
                unsafe { self.run_code(upgrade.as_deref().and_then(Upgrade::code).unwrap_or(code)) }
            }
        };
        if status == 0 { Ok(()) } else { Err(self.session.interrupted(|| self.kernel.recipe.locate(status))) }
    }

    unsafe fn run_code(&mut self, code: &'a Code) -> u32 {
        if !self.prepared.as_ref().is_some_and(|(prepared, _)| ptr::eq(*prepared, code)) {
            self.prepared = None;
            let mut scratch = Scratch::take(code.scratch_size);
            self.arguments.scratch = scratch.address();
            // SAFETY: the buffer is large enough, and the caller vouches for the rest.
            match unsafe { code.prepare(self.arguments) } {
                0 => self.prepared = Some((code, scratch)),
                status => return status,
            }
        }
        // SAFETY: the same, and the prologue has run.
        unsafe { code.run(self.arguments) }
    }
}
