//! A module that is ready to run, and the faster code that it may move to.

use std::any::Any;
use std::fmt;
use std::sync::Arc;
use std::time::{Duration, Instant};

use lanepipe_ir::Interpreter;

use crate::code::Code;
use crate::compiler::{Compiler, Urgency};
use crate::error::{Error, Result};
use crate::options::Backend;
use crate::profile::KernelProfile;
use crate::trial::{Trial, Trials};
use crate::upgrade::{Price, Recipe, Upgrade, describe};
use crate::{dump, process};

/// About what an instruction takes, with its share of the constants.
const BYTES_PER_INSTRUCTION: usize = 32;
/// The pages and the records that even the smallest code takes.
const LEAST_BYTES: usize = 16 << 10;

/// A module on a runtime's back end. Its code is freed when it is dropped.
pub struct Kernel {
    pub(crate) engine: Engine,
    pub(crate) recipe: Arc<dyn Recipe>,
    profile: Option<Arc<KernelProfile>>,
    is_llvm: bool,
}

pub(crate) enum Engine {
    Interpreted(Interpreter),
    Compiled(Compiled),
}

/// The code that a kernel started with, and what may follow it.
pub(crate) struct Compiled {
    code: Arc<Code>,
    /// LLVM's, if that is Cranelift's.
    upgrade: Option<Arc<Upgrade>>,
    trials: Trials,
}

impl Compiled {
    fn for_good(code: Code) -> Self {
        Compiled { code: Arc::new(code), upgrade: None, trials: Trials::default() }
    }

    /// Cranelift's `code`, until LLVM's is worth its `price`.
    fn for_now(
        code: Arc<Code>,
        compiler: &Arc<Compiler>,
        recipe: &Arc<dyn Recipe>,
        most_lanes: u32,
        price: Price,
    ) -> Self {
        let upgrade = Some(Upgrade::new(compiler, recipe, most_lanes, price, describe(&**recipe, most_lanes)));
        Compiled { code, upgrade, trials: Trials::new(compiler, recipe, price) }
    }

    /// The best code by now, and the trial that may replace it.
    pub fn standing(&self) -> (&Code, Option<&Trial>) {
        let first = self.upgrade.as_ref().map_or(Some(&*self.code), |upgrade| upgrade.code());
        first.map_or((&self.code, None), |first| self.trials.standing(first))
    }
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
        let start = Instant::now();
        let compiled = match compiler.options.backend {
            Backend::Interpreter => {
                let (engine, profile) =
                    (Engine::Interpreted(Interpreter::new(&module)), describe(&*recipe, most_lanes));
                return Ok(Kernel { engine, recipe, profile, is_llvm: false });
            }
            Backend::Llvm => {
                let module = compiler.for_llvm(module, most_lanes, &is_wanted)?;
                match compiler.llvm(&module, Urgency::Awaited, &is_wanted) {
                    Err(Error::Cancelled) if process::is_exiting() => {
                        Compiled::for_good(compiler.cranelift(recipe.build(), most_lanes, &is_wanted)?)
                    }
                    code => {
                        let code = Arc::new(code?);
                        let trials = Trials::new(compiler, &recipe, Price::paid(&code, start.elapsed()));
                        Compiled { code, upgrade: None, trials }
                    }
                }
            }
            Backend::Auto if cfg!(feature = "llvm") => {
                let code = Arc::new(compiler.cranelift(module, most_lanes, &is_wanted)?);
                let price = Price::paid(&code, start.elapsed()).of_llvm();
                Compiled::for_now(code, compiler, &recipe, most_lanes, price)
            }
            Backend::Auto | Backend::Cranelift => {
                Compiled::for_good(compiler.cranelift(module, most_lanes, &is_wanted)?)
            }
        };
        let upgrade = compiled.upgrade.as_ref();
        let profile = upgrade.map_or_else(|| describe(&*recipe, most_lanes), |upgrade| upgrade.profile.clone());
        let is_llvm = compiler.options.backend == Backend::Llvm;
        if let Some(profile) = &profile {
            profile.name_code(compiled.code.text.clone(), if is_llvm { "LLVM" } else { "Cranelift" });
        }
        Ok(Kernel { engine: Engine::Compiled(compiled), recipe, profile, is_llvm })
    }

    /// The same Cranelift code, with a move to LLVM of its own that may choose up to `most_lanes`. There is none unless
    /// this kernel can move.
    pub(crate) fn widened(&self, most_lanes: u32) -> Option<Self> {
        let (code, upgrade) = (self.compiled()?.code.clone(), self.upgrade()?);
        let compiled = Compiled::for_now(code, &upgrade.compiler, &self.recipe, most_lanes, upgrade.price());
        let (recipe, profile) = (self.recipe.clone(), compiled.upgrade.as_ref()?.profile.clone());
        Some(Kernel { engine: Engine::Compiled(compiled), recipe, profile, is_llvm: false })
    }

    fn compiled(&self) -> Option<&Compiled> {
        if let Engine::Compiled(compiled) = &self.engine { Some(compiled) } else { None }
    }

    /// What it was made from, if that is an `R`.
    pub fn recipe<R: Recipe>(&self) -> Option<&R> {
        (&*self.recipe as &dyn Any).downcast_ref()
    }

    /// About how much memory it holds.
    pub(crate) fn bytes(&self) -> usize {
        match &self.engine {
            Engine::Interpreted(_) => 8 * LEAST_BYTES,
            Engine::Compiled(Compiled { code, .. }) => LEAST_BYTES + code.size as usize * BYTES_PER_INSTRUCTION,
        }
    }

    /// The lanes in a group of the code that it started with.
    pub fn lanes(&self) -> u32 {
        self.compiled().map_or(4, |compiled| compiled.code.lanes)
    }

    /// The number of the source line that the instruction at `address` comes from, if LLVM compiled a module with lines.
    pub fn line_at(&self, address: usize) -> Option<u32> {
        let code = &self.compiled()?.code;
        let &(_, number) = code.lines[..code.lines.partition_point(|&(start, _)| start <= address)].last()?;
        code.text.contains(&address).then_some(number)
    }

    fn upgrade(&self) -> Option<&Arc<Upgrade>> {
        self.compiled()?.upgrade.as_ref()
    }

    pub(crate) fn trial(&self) -> Option<&Trial> {
        self.compiled()?.standing().1
    }

    /// The compile that slow drawing would pay for.
    fn next_compile(&self) -> Option<&Arc<Upgrade>> {
        self.trial().map(|trial| &trial.challenger).or(self.upgrade())
    }

    /// Whether jobs now run LLVM's code in place of Cranelift's.
    pub fn has_improved(&self) -> bool {
        self.upgrade().is_some_and(|upgrade| upgrade.code().is_some())
    }

    /// Whether LLVM's code could still be asked for, by [`spend`](Self::spend) or [`expect`](Self::expect).
    pub fn may_improve(&self) -> bool {
        self.upgrade().is_some_and(|upgrade| upgrade.is_undecided())
    }

    /// Whether a background thread is compiling LLVM's code in place of Cranelift's.
    pub fn is_improving(&self) -> bool {
        self.upgrade().is_some_and(|upgrade| upgrade.is_requested())
    }

    /// Whether some of the next jobs may be timed to choose between two codes. They should be a fair sample.
    pub fn is_on_trial(&self) -> bool {
        self.trial().is_some_and(|trial| !trial.challenger.is_undecided())
    }

    /// Says that a draw has waited this long for the kernel. Unless the back end is `auto`, this may compile.
    pub fn spend(&self, time: Duration) {
        if let Some(upgrade) = self.next_compile() {
            upgrade.spend(time);
        }
    }

    /// Says that draws will wait this long for the kernel, if it gets no faster. That may compile too.
    pub fn expect(&self, time_left: Duration) {
        if let Some(upgrade) = self.next_compile() {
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
}
