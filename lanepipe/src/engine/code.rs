//! Machine code, from either back end.
#![allow(unsafe_code, reason = "generated code follows the caller's pointers")]

use lanepipe_ir::passes::{self, Machine};
use lanepipe_ir::{Arguments, Module, Target, Type};

use super::trampoline;
use crate::{Device, Error, Result};

/// Stack for the host's frames and for saved registers, whatever the code.
const BASE_STACK: usize = 64 << 10;

/// What code is generated for, whichever back end does it.
#[derive(Clone, Debug)]
pub(super) struct Goal {
    target: Target,
    lanes: Option<u32>,
    most_lanes: u32,
}

impl Goal {
    pub fn new(device: &Device, most_lanes: u32) -> Self {
        Goal { target: device.target().clone(), lanes: device.options().lanes, most_lanes }
    }

    fn vectorise(&self, module: Module, machine: Machine) -> Result<Module> {
        let machine = Machine { lanes: self.lanes, most_lanes: self.most_lanes, ..machine };
        passes::compile(module, &machine).map_err(backend_error)
    }

    pub fn cranelift(&self, module: Module) -> Result<Code> {
        let module = self.vectorise(module, Machine::soonest(&self.target))?;
        let code = lanepipe_backend_cranelift::compile(&module, &self.target).map_err(backend_error)?;
        Ok(Code::new(&module, code.entry(), code.prologue(), Box::new(code)))
    }

    pub fn llvm(&self, module: Module) -> Result<Code> {
        self.finish_with_llvm(&self.vectorise_for_llvm(module)?)
    }

    pub fn vectorise_for_llvm(&self, module: Module) -> Result<Module> {
        self.vectorise(module, Machine::fastest(&self.target))
    }

    #[cfg(feature = "llvm")]
    pub fn finish_with_llvm(&self, module: &Module) -> Result<Code> {
        let code = lanepipe_backend_llvm::compile(module, &self.target).map_err(backend_error)?;
        Ok(Code::new(module, code.entry(), code.prologue(), Box::new(code)))
    }

    #[cfg(not(feature = "llvm"))]
    pub fn finish_with_llvm(&self, _: &Module) -> Result<Code> {
        Err(Error::Unsupported("this build has no LLVM back end".into()))
    }
}

fn backend_error(error: impl ToString) -> Error {
    Error::Backend(error.to_string())
}

/// A compiled module, and what it needs to run.
pub(super) struct Code {
    entry: usize,
    prologue: Option<usize>,
    /// See [`passes::module_size`].
    pub size: u32,
    pub scratch_size: usize,
    stack_size: usize,
    _memory: Box<dyn Send + Sync>,
}

impl Code {
    fn new(module: &Module, entry: usize, prologue: Option<usize>, memory: Box<dyn Send + Sync>) -> Self {
        // At worst every function is on the stack at once, and has spilled every value.
        let types = module.functions.values().flat_map(|function| function.values.values().map(|value| value.ty));
        let spills: usize = types.map(|ty: Type| module.element_size(ty).max(size_of::<usize>())).sum();
        let stack_size = BASE_STACK + 256 * module.functions.len() + spills;
        Code {
            entry,
            prologue,
            size: passes::module_size(module),
            scratch_size: module.scratch().1,
            stack_size,
            _memory: memory,
        }
    }

    /// Runs the prologue, and gives its status.
    ///
    /// # Safety
    /// All memory that the module reaches from `arguments` is valid.
    pub unsafe fn prepare(&self, arguments: Arguments) -> u32 {
        // SAFETY: the caller's promise.
        self.prologue.map_or(0, |prologue| unsafe { self.call(prologue, arguments) })
    }

    /// Runs the entry point, and gives its status.
    ///
    /// # Safety
    /// The same, and the prologue has filled this scratch buffer from this state and these uniforms.
    pub unsafe fn run(&self, arguments: Arguments) -> u32 {
        // SAFETY: the caller's promise.
        unsafe { self.call(self.entry, arguments) }
    }

    unsafe fn call(&self, address: usize, arguments: Arguments) -> u32 {
        // SAFETY: the address is in `self`, the stack has room, and the callers vouch for the arguments.
        stacker::maybe_grow(self.stack_size, 2 * self.stack_size, || unsafe { trampoline::call(address, arguments) })
    }
}
