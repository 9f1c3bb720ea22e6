//! Bytes that the caller, the tiles and generated code all reach, each in its turn.
#![allow(unsafe_code, reason = "threads write disjoint parts of one allocation")]

use std::ops::Range;
use std::ptr::NonNull;

use bytemuck::Zeroable;
use lanepipe_ir::Expr;
use lanepipe_runtime::{Error, Result};

/// `count` zeros. Their pages cost nothing until they are written.
pub(crate) fn zeroed<T: Zeroable>(count: usize) -> Result<Vec<T>> {
    let bytes = (count as u64).saturating_mul(size_of::<T>() as u64);
    bytemuck::allocation::try_zeroed_vec(count).map_err(|()| Error::OutOfMemory { bytes })
}

/// Starts loading a value's first cache line.
#[inline(always)]
pub(crate) fn prefetch<T>(value: &T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: it is only a hint, and every x86-64 has the instruction.
    unsafe {
        std::arch::x86_64::_mm_prefetch(std::ptr::from_ref(value).cast(), std::arch::x86_64::_MM_HINT_T0);
    }
    let _ = value;
}

/// An allocation of whole words that any holder may write.
///
/// Nothing here orders the accesses. A queue orders its own, tiles are disjoint, and the Rust API writes only what it
/// holds alone. OpenGL leaves the rest to the program: if its contexts race, they get unspecified bytes. No address is
/// ever computed from those without a check.
#[derive(Debug)]
pub(crate) struct Memory {
    allocation: NonNull<[u32]>,
    /// The aligned part of it that is used.
    words: *mut [u32],
}

// SAFETY: it owns its words, which are plain numbers.
unsafe impl Send for Memory {}
// SAFETY: see above for who writes when.
unsafe impl Sync for Memory {}

impl Memory {
    /// A cache line, which OpenGL promises of mapped buffers.
    pub const ALIGNMENT: usize = 64;

    /// It pads, because an allocator that is asked for this alignment writes the zeros at once, and because generated
    /// code may load a few words past the last.
    pub fn zeroed(bytes: usize) -> Result<Self> {
        let len = bytes.div_ceil(4);
        let allocation = NonNull::from(Box::leak(zeroed(len + Self::ALIGNMENT / 4 + Expr::NEAR)?.into_boxed_slice()));
        let first = allocation.as_ptr().cast::<u32>().map_addr(|address| address.next_multiple_of(Self::ALIGNMENT));
        Ok(Memory { allocation, words: std::ptr::slice_from_raw_parts_mut(first, len) })
    }

    pub fn len(&self) -> usize {
        4 * self.words.len()
    }

    pub fn address(&self) -> *const u32 {
        self.words.cast()
    }

    fn part(&self, range: Range<usize>) -> *mut [u8] {
        assert!(range.start <= range.end && range.end <= self.len(), "{range:?} is outside {} bytes", self.len());
        std::ptr::slice_from_raw_parts_mut(self.words.cast::<u8>().wrapping_add(range.start), range.len())
    }

    pub fn bytes(&self, range: Range<usize>) -> &[u8] {
        // SAFETY: the part is in bounds, and it is this thread's turn to read it.
        unsafe { &*self.part(range) }
    }

    /// Fills `to` from `start` on. It may be some of this very memory.
    pub fn copy_to(&self, start: usize, to: &mut [u8]) {
        // SAFETY: both are in bounds, and it is this thread's turn to read.
        unsafe { std::ptr::copy(self.part(start..start + to.len()).cast(), to.as_mut_ptr(), to.len()) }
    }

    #[expect(clippy::mut_from_ref, reason = "the type is a cell")]
    pub fn bytes_mut(&self, range: Range<usize>) -> &mut [u8] {
        // SAFETY: the part is in bounds, and it is this thread's turn to write it.
        unsafe { &mut *self.part(range) }
    }
}

impl Default for Memory {
    fn default() -> Self {
        let allocation = NonNull::from(Box::leak(Box::default()));
        Memory { allocation, words: allocation.as_ptr() }
    }
}

impl Drop for Memory {
    fn drop(&mut self) {
        // SAFETY: it came from a box.
        drop(unsafe { Box::from_raw(self.allocation.as_ptr()) });
    }
}
