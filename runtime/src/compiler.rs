//! From scalar IR to [`Code`], through the passes and either back end.

use std::sync::Arc;

use lanepipe_ir::passes::{self, Machine};
use lanepipe_ir::{Module, Target};

use crate::code::Code;
use crate::error::{Error, Result};
use crate::options::Options;
use crate::watchdog::Watchdog;

/// Asked now and then during a compile, which gives up with [`Error::Cancelled`] if the answer is no.
pub(crate) type IsWanted<'a> = &'a dyn Fn() -> bool;

/// Whether some thread needs a compile to return.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Urgency {
    Awaited,
    Background,
}

/// What a runtime's kernels are compiled with.
#[derive(Debug)]
pub(crate) struct Compiler {
    pub options: Options,
    pub target: Target,
    /// What the passes aim at for LLVM.
    pub fastest: Machine,
    pub watchdog: Arc<Watchdog>,
}

impl Compiler {
    pub fn cranelift(&self, module: Module, most_lanes: u32, is_wanted: IsWanted) -> Result<Code> {
        let module = self.vectorise(module, Machine { most_lanes, ..Machine::soonest(&self.target) }, is_wanted)?;
        let code = lanepipe_backend_cranelift::compile_while(&module, &self.target, is_wanted);
        let code = code.map_err(backend_error)?.ok_or(Error::Cancelled)?;
        Ok(Code::new(&module, code.entry(), code.prologue(), code.text(), Box::new(code)))
    }

    /// The module as [`llvm`](Self::llvm) takes it.
    pub fn for_llvm(&self, module: Module, most_lanes: u32, is_wanted: IsWanted) -> Result<Module> {
        self.vectorise(module, Machine { most_lanes, ..self.fastest }, is_wanted)
    }

    fn vectorise(&self, module: Module, machine: Machine, is_wanted: IsWanted) -> Result<Module> {
        let machine = Machine { lanes: self.options.lanes, ..machine };
        passes::compile_while(module, &machine, is_wanted).map_err(backend_error)?.ok_or(Error::Cancelled)
    }

    #[cfg(not(feature = "llvm"))]
    pub fn llvm(&self, _: &Module, _: Urgency, _: IsWanted) -> Result<Code> {
        Err(Error::NoLlvm)
    }

    /// It is also cancelled by the process's exit.
    #[cfg(feature = "llvm")]
    pub fn llvm(&self, module: &Module, urgency: Urgency, is_wanted: IsWanted) -> Result<Code> {
        use crate::process;

        let permit = process::LLVM.enter();
        if process::is_exiting() {
            return Err(Error::Cancelled);
        }
        // Exit handlers run newest first, and LLVM registers some on its first use. A trivial module gets that over with.
        static WARM: std::sync::Once = std::sync::Once::new();
        WARM.call_once(|| {
            let b = lanepipe_ir::Builder::new(Module::default());
            b.entry("nothing", || ());
            if let Ok(nothing) = self.for_llvm(b.finish(), 4, &|| true) {
                drop(lanepipe_backend_llvm::compile(&nothing, &self.target));
            }
            process::leave_llvm_at_exit();
        });
        let goes_on = || {
            permit.give_way();
            // Even giving up takes LLVM a tenth of the compile, which the exit need not wait for.
            if urgency == Urgency::Background && process::is_exiting() {
                permit.stop_for_good();
            }
            is_wanted() && !process::is_exiting()
        };
        let code = lanepipe_backend_llvm::compile_while(module, &self.target, &goes_on);
        let code = code.map_err(backend_error)?.ok_or(Error::Cancelled)?;
        let lines = code.lines().to_vec();
        let mut code = Code::new(module, code.entry(), code.prologue(), code.text(), Box::new(LlvmMemory(Some(code))));
        code.lines = lines;
        Ok(code)
    }
}

/// Frees its code through LLVM, unless LLVM may be gone.
#[cfg(feature = "llvm")]
struct LlvmMemory(Option<lanepipe_backend_llvm::Code>);

#[cfg(feature = "llvm")]
impl Drop for LlvmMemory {
    fn drop(&mut self) {
        let _permit = crate::process::LLVM.enter();
        let code = self.0.take();
        if crate::process::is_exiting() {
            std::mem::forget(code);
        }
    }
}

pub(crate) fn backend_error(error: impl ToString) -> Error {
    Error::Backend(error.to_string())
}
