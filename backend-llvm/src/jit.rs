//! Loads an object file into this process, with ORC.
#![allow(unsafe_code, reason = "ORC has only a C interface")]

use std::ffi::{CStr, CString};
use std::ops::Range;
use std::ptr::null_mut;

use gimli::{DebugLine, DebugLineOffset, NativeEndian};
use inkwell::llvm_sys::core::LLVMCreateMemoryBufferWithMemoryRangeCopy;
use inkwell::llvm_sys::error::{LLVMDisposeErrorMessage, LLVMErrorRef, LLVMGetErrorMessage};
use inkwell::llvm_sys::orc2::lljit::{
    LLVMOrcCreateLLJIT, LLVMOrcDisposeLLJIT, LLVMOrcLLJITAddObjectFile, LLVMOrcLLJITGetMainJITDylib,
    LLVMOrcLLJITLookup, LLVMOrcLLJITRef,
};
use object::{Object, ObjectSection, ObjectSymbol};

use crate::Error;
use crate::translate::{ENTRY, PROLOGUE};

/// Machine code in executable memory, which is freed when this is dropped.
#[derive(Debug)]
pub struct Code {
    jit: LLVMOrcLLJITRef,
    entry: usize,
    prologue: Option<usize>,
    text: Range<usize>,
    lines: Vec<(usize, u32)>,
}

// SAFETY: once loaded, the JIT is only ever disposed of, and any thread may do that.
unsafe impl Send for Code {}
// SAFETY: a shared `Code` gives out nothing but addresses.
unsafe impl Sync for Code {}

impl Code {
    pub(crate) fn load(object: &[u8], has_prologue: bool) -> Result<Self, Error> {
        let mut jit = null_mut();
        // SAFETY: a null builder asks for the defaults.
        unsafe { check(LLVMOrcCreateLLJIT(&mut jit, null_mut()))? };
        let mut code = Code { jit, entry: 0, prologue: None, text: 0..0, lines: Vec::new() };
        // SAFETY: the JIT is alive, and takes over the buffer, which is a copy.
        unsafe {
            let buffer = LLVMCreateMemoryBufferWithMemoryRangeCopy(object.as_ptr().cast(), object.len(), c"".as_ptr());
            check(LLVMOrcLLJITAddObjectFile(jit, LLVMOrcLLJITGetMainJITDylib(jit), buffer))?;
        }
        code.entry = code.find(ENTRY)?;
        code.prologue = has_prologue.then(|| code.find(PROLOGUE)).transpose()?;
        code.text = text_around_entry(object).map_or(0..0, |[before, after]| code.entry - before..code.entry + after);
        code.lines = line_table(object, code.text.start).unwrap_or_default();
        Ok(code)
    }

    fn find(&self, symbol: &str) -> Result<usize, Error> {
        let (symbol, mut address) = (CString::new(symbol).map_err(Error::new)?, 0);
        // SAFETY: the JIT is alive and the name ends in a zero.
        unsafe { check(LLVMOrcLLJITLookup(self.jit, &mut address, symbol.as_ptr()))? };
        Ok(address as usize)
    }

    /// The address of the entry point, which takes [`Arguments`](lanepipe_ir::Arguments).
    pub fn entry(&self) -> usize {
        self.entry
    }

    /// The addresses of all its instructions.
    pub fn text(&self) -> Range<usize> {
        self.text.clone()
    }

    /// Each address where the instructions of a source line start and that line's number, in order. There are none unless
    /// the module had lines.
    pub fn lines(&self) -> &[(usize, u32)] {
        &self.lines
    }

    /// The address of the prologue, which takes the same.
    pub fn prologue(&self) -> Option<usize> {
        self.prologue
    }
}

/// The bytes of an object's instructions before its entry point, and from there on.
fn text_around_entry(object: &[u8]) -> Option<[usize; 2]> {
    let file = object::File::parse(object).ok()?;
    let entry = file.symbol_by_name(ENTRY)?;
    let size = file.section_by_index(entry.section_index()?).ok()?.size();
    Some([entry.address(), size - entry.address()].map(|bytes| bytes as usize))
}

/// The line table of an object whose instructions are at `start`. They are one section, so its addresses count from there.
fn line_table(object: &[u8], start: usize) -> Option<Vec<(usize, u32)>> {
    let section = object::File::parse(object).ok()?.section_by_name(".debug_line")?.data().ok()?;
    let program =
        DebugLine::new(section, NativeEndian).program(DebugLineOffset(0), size_of::<usize>() as u8, None, None);
    let (mut rows, mut table) = (program.ok()?.rows(), Vec::new());
    while let Some((_, row)) = rows.next_row().ok()? {
        table.push((start + row.address() as usize, row.line().map_or(0, |number| number.get() as u32)));
    }
    Some(table)
}

impl Drop for Code {
    fn drop(&mut self) {
        // SAFETY: this owns the JIT. Nothing can be done about a failure to unmap.
        let _ = unsafe { check(LLVMOrcDisposeLLJIT(self.jit)) };
    }
}

/// # Safety
/// `error` is null, or an error that nothing has consumed.
unsafe fn check(error: LLVMErrorRef) -> Result<(), Error> {
    if error.is_null() {
        return Ok(());
    }
    // SAFETY: taking the message consumes the error, and the message is copied before it is freed.
    unsafe {
        let message = LLVMGetErrorMessage(error);
        let copy = Error::new(CStr::from_ptr(message).to_string_lossy());
        LLVMDisposeErrorMessage(message);
        Err(copy)
    }
}
