//! A module that is ready to run, and one thread's use of it.
#![allow(unsafe_code, reason = "generated code follows the caller's pointers")]

use std::time::{Duration, Instant};
use std::{fmt, ptr};

use lanepipe_ir::{Arguments, Interpreter, Module, Quad};

use super::Session;
use super::code::{Code, Goal};
use super::scratch::Scratch;
use super::tier::Upgrade;
use crate::{Backend, Device, Location, Result};

/// A module on the device's back end. Its code is freed when it is dropped.
pub(crate) struct Kernel {
    engine: Engine,
    locate: Box<dyn Fn(u32) -> Option<Location> + Send + Sync>,
}

enum Engine {
    Interpreted(Interpreter),
    Compiled { code: Code, upgrade: Option<Box<Upgrade>> },
}

impl fmt::Debug for Kernel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Kernel").finish_non_exhaustive()
    }
}

impl Kernel {
    /// Compiles a module in scalar form. A group has at most `most_lanes` lanes unless the device fixes their number.
    /// `locate` finds a poll's site in the source.
    pub fn new(
        device: &Device,
        module: Module,
        most_lanes: u32,
        locate: impl Fn(u32) -> Option<Location> + Send + Sync + 'static,
    ) -> Result<Self> {
        let goal = Goal::new(device, most_lanes);
        let engine = match device.options().backend {
            Backend::Interpreter => Engine::Interpreted(Interpreter::new(&module)),
            Backend::Llvm => Engine::Compiled { code: goal.llvm(module)?, upgrade: None },
            Backend::Auto if cfg!(feature = "llvm") => {
                let start = Instant::now();
                let code = goal.cranelift(module.clone())?;
                let upgrade = Upgrade::new(module, goal, start.elapsed(), code.size);
                Engine::Compiled { code, upgrade: Some(Box::new(upgrade)) }
            }
            Backend::Auto | Backend::Cranelift => Engine::Compiled { code: goal.cranelift(module)?, upgrade: None },
        };
        Ok(Kernel { engine, locate: Box::new(locate) })
    }

    fn upgrade(&self) -> Option<&Upgrade> {
        if let Engine::Compiled { upgrade, .. } = &self.engine { upgrade.as_deref() } else { None }
    }

    /// Whether jobs now run LLVM's code in place of Cranelift's.
    pub fn has_improved(&self) -> bool {
        self.upgrade().and_then(Upgrade::code).is_some()
    }

    /// Whether faster code could still be asked for, by [`spend`](Self::spend) or [`expect`](Self::expect).
    pub fn may_improve(&self) -> bool {
        self.upgrade().is_some_and(Upgrade::is_undecided)
    }

    /// Whether a background thread is compiling faster code.
    pub fn is_improving(&self) -> bool {
        self.upgrade().is_some_and(Upgrade::is_compiling)
    }

    /// Says that a draw has waited this long for the kernel.
    pub fn spend(&self, time: Duration) {
        self.upgrade().inspect(|upgrade| upgrade.spend(time));
    }

    /// Says that draws will wait this long for the kernel, if it gets no faster.
    pub fn expect(&self, time_left: Duration) {
        self.upgrade().inspect(|upgrade| upgrade.expect(time_left));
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
pub(crate) struct Worker<'a> {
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
        if status == 0 { Ok(()) } else { Err(self.session.interrupted(|| (self.kernel.locate)(status))) }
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
