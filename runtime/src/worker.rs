//! One thread's use of a kernel.
#![allow(unsafe_code, reason = "generated code follows the caller's pointers")]

use std::ptr;
use std::time::{Duration, Instant};

use lanepipe_ir::{Arguments, Quad};

use crate::code::Code;
use crate::error::Result;
use crate::kernel::{Compiled, Engine, Kernel};
use crate::scratch::Scratch;
use crate::trial::Trial;
use crate::watchdog::Session;

impl Kernel {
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
            // SAFETY: the caller's promise.
            Engine::Compiled(compiled) => unsafe { self.run_best(compiled) }.err().unwrap_or(0),
        };
        if status == 0 { Ok(()) } else { Err(self.session.interrupted(|| self.kernel.recipe.locate(status))) }
    }

    unsafe fn run_best(&mut self, compiled: &'a Compiled) -> Status<()> {
        let (best, trial) = compiled.standing();
        // SAFETY: the caller's promise. Only a kernel whose jobs may be repeated has a trial.
        unsafe {
            let Some(sample) = trial.and_then(Trial::sample) else {
                self.prepare(best)?;
                return status(best.run(self.arguments));
            };
            if sample.challenger_goes_first {
                let time = self.time(sample.challenger)?;
                sample.score.record(self.time(best)?, time);
            } else {
                sample.score.record(self.time(best)?, self.time(sample.challenger)?);
            }
        }
        Ok(())
    }

    /// Does the job with `code`, and gives its time without the prologue's.
    unsafe fn time(&mut self, code: &'a Code) -> Status<Duration> {
        // SAFETY: the caller's promise.
        unsafe { self.prepare(code)? };
        let start = Instant::now();
        // SAFETY: the same, and the prologue has run.
        status(unsafe { code.run(self.arguments) })?;
        Ok(start.elapsed())
    }

    /// Runs the prologue of `code`, unless it was the last to run.
    unsafe fn prepare(&mut self, code: &'a Code) -> Status<()> {
        if !self.prepared.as_ref().is_some_and(|(prepared, _)| ptr::eq(*prepared, code)) {
            self.prepared = None;
            let mut scratch = Scratch::take(code.scratch_size);
            self.arguments.scratch = scratch.address();
            // SAFETY: the buffer is large enough, and the caller vouches for the rest.
            status(unsafe { code.prepare(self.arguments) })?;
            self.prepared = Some((code, scratch));
        }
        Ok(())
    }
}

/// An error is the site of the poll that has stopped the code.
type Status<T> = std::result::Result<T, u32>;

fn status(site: u32) -> Status<()> {
    if site == 0 { Ok(()) } else { Err(site) }
}
