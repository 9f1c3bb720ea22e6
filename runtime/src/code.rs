//! Machine code, from either back end.
#![allow(unsafe_code, reason = "generated code follows the caller's pointers")]

use std::ops::Range;

use lanepipe_ir::{Arguments, Form, Module, Type, passes};

use crate::trampoline;

/// Stack for the host's frames and for saved registers, whatever the code.
const BASE_STACK: usize = 64 << 10;

/// A compiled module, and what it needs to run.
pub(super) struct Code {
    entry: usize,
    prologue: Option<usize>,
    /// See [`passes::module_size`].
    pub size: u32,
    /// The addresses of its instructions.
    pub text: Range<usize>,
    /// The lanes in a group.
    pub lanes: u32,
    /// Each address where the instructions of a source line start and that line's number, in order.
    pub lines: Vec<(usize, u32)>,
    pub scratch_size: usize,
    stack_size: usize,
    _memory: Box<dyn Send + Sync>,
}

impl Code {
    pub fn new(
        module: &Module,
        entry: usize,
        prologue: Option<usize>,
        text: Range<usize>,
        memory: Box<dyn Send + Sync>,
    ) -> Self {
        // At worst every function is on the stack at once, and has spilled every value.
        let types = module.functions.values().flat_map(|function| function.values.values().map(|value| value.ty));
        let spills: usize = types.map(|ty: Type| module.element_size(ty).max(size_of::<usize>())).sum();
        let stack_size = BASE_STACK + 256 * module.functions.len() + spills;
        Code {
            entry,
            prologue,
            text,
            lanes: if let Form::Registers { group, .. } = module.form { group.lanes() } else { 0 },
            lines: Vec::new(),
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
