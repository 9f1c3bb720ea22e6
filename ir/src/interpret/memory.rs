//! The interpreter's loads and stores. Only active lanes touch memory.
#![allow(unsafe_code, reason = "the module follows the caller's pointers")]

use std::ptr::with_exposed_provenance_mut as pointer;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use super::{Address, LaneSet, Lanes, lanes};
use crate::{Cell, PointerWidth};

/// A pointer, as a slot holds it.
#[inline]
pub(super) fn pack(address: usize) -> Lanes {
    [address as u32, (address as u64 >> 32) as u32, 0, 0]
}

/// The address `count` times `size` bytes past the pointer `base`. The count is signed.
#[inline]
pub(super) fn offset(base: Lanes, count: u32, size: u32) -> usize {
    let base = (u64::from(base[1]) << 32 | u64::from(base[0])) as usize;
    base.wrapping_add_signed((count.cast_signed() as isize).wrapping_mul(size as isize))
}

/// The word at `address`. It is atomic because other threads watch or set some, such as the stop flag.
///
/// # Safety
/// The word is aligned, and valid for as long as the result is used.
#[inline]
pub(super) unsafe fn word<'a>(address: usize) -> &'a AtomicU32 {
    // SAFETY: the caller's promise.
    unsafe { AtomicU32::from_ptr(pointer(address)) }
}

impl Address {
    #[inline]
    fn of(&self, slots: &[Lanes], lane: usize) -> usize {
        let mut index = slots[self.index as usize][lane];
        if let Some(stride) = self.stride {
            let (x, y) = (lane as u32 & 1, lane as u32 >> 1);
            index = index.wrapping_add(x).wrapping_add(y * slots[stride as usize][lane]);
        }
        offset(slots[self.base as usize], index, self.cell.size(PointerWidth::HOST))
    }

    /// # Safety
    /// Each active lane's cell is aligned and may be read.
    pub(super) unsafe fn read(&self, slots: &[Lanes], active: LaneSet) -> Lanes {
        let mut found = [0; 4];
        for lane in lanes(active) {
            let address = self.of(slots, lane);
            // SAFETY: the caller's promise.
            found[lane] = unsafe {
                match self.cell {
                    Cell::U8 => pointer::<u8>(address).read().into(),
                    Cell::U16 => pointer::<u16>(address).read().into(),
                    Cell::U32 | Cell::I32 | Cell::F32 => word(address).load(Relaxed),
                    Cell::Ptr => return pack(pointer::<usize>(address).read()),
                }
            };
        }
        found
    }

    /// # Safety
    /// Each active lane's cell is aligned and may be written.
    pub(super) unsafe fn write(&self, slots: &[Lanes], active: LaneSet, values: Lanes) {
        for lane in lanes(active) {
            let (address, bits) = (self.of(slots, lane), values[lane]);
            // SAFETY: the caller's promise.
            unsafe {
                match self.cell {
                    Cell::U8 => pointer::<u8>(address).write(bits as u8),
                    Cell::U16 => pointer::<u16>(address).write(bits as u16),
                    Cell::U32 | Cell::I32 | Cell::F32 => word(address).store(bits, Relaxed),
                    Cell::Ptr => pointer::<usize>(address).write(offset(values, 0, 0)),
                }
            }
        }
    }
}
