//! The caller's pixels, as threads share them.
#![allow(unsafe_code, reason = "threads and generated code write disjoint parts of one buffer")]

use std::marker::PhantomData;

use lanepipe_builtins::format::TexelFormat;
use lanepipe_ir::Pointer;
use lanepipe_runtime::{Result, Worker};

use super::kernel::TileJob;
use super::schedule::{GROUP, Strip, TILE_WIDTH};

/// A picture to fill.
pub(crate) struct Canvas<'a> {
    /// The bottom left pixel.
    origin: *mut u8,
    /// Bytes from a row to the one above it.
    pitch: isize,
    pub size: [usize; 2],
    pub format: TexelFormat,
    /// Whether the kernel reads the pixels that are there, so as to leave some as they are.
    pub keeps: bool,
    /// Whether other threads are to help fill it.
    pub is_shared: bool,
    counters: *mut u32,
    pixels: PhantomData<&'a mut [u8]>,
}

// SAFETY: only `shade` writes through a shared canvas, and its callers keep their strips apart.
unsafe impl Sync for Canvas<'_> {}

impl<'a> Canvas<'a> {
    /// Rows of pixels that start `pitch` bytes apart, with the picture's top or its bottom first.
    ///
    /// # Panics
    /// If they do not fit in `bytes`, overlap, or are none.
    pub fn new(bytes: &'a mut [u8], format: TexelFormat, size: [u32; 2], pitch: usize, top_first: bool) -> Self {
        let size @ [width, height] = size.map(|side| side as usize);
        let (row, last_row) = (width * format.words() * 4, (height.max(1) - 1).saturating_mul(pitch));
        assert!(width * height > 0 && row <= pitch && last_row.saturating_add(row) <= bytes.len(), "not a picture");
        let pitch = if height == 1 { row } else { pitch } as isize;
        let (origin, pitch) = if top_first { (last_row, -pitch) } else { (0, pitch) };
        Canvas {
            origin: bytes.as_mut_ptr().wrapping_add(origin),
            pitch,
            size,
            format,
            keeps: false,
            is_shared: true,
            counters: std::ptr::null_mut(),
            pixels: PhantomData,
        }
    }

    /// Gives the kernel its [counters](super::counters), which only one thread may use.
    pub fn count_in(&mut self, counters: &'a mut [u32]) {
        (self.counters, self.is_shared) = (counters.as_mut_ptr(), false);
    }

    fn address(&self, x: usize, y: usize) -> *mut u8 {
        self.origin.wrapping_offset(y as isize * self.pitch).wrapping_add(x * self.format.words() * 4)
    }

    /// The row pitch in words, if the kernel can write here itself.
    fn direct_pitch(&self) -> Option<i32> {
        let is_aligned = self.origin.cast::<u32>().is_aligned() && self.pitch % 4 == 0;
        let band = i32::try_from(self.pitch * GROUP as isize).ok()?;
        (is_aligned && self.format.words() == 1).then_some(band / (4 * GROUP as i32))
    }

    /// Fills a strip. What the kernel cannot write in place goes through `spare`.
    ///
    /// # Safety
    /// The strip is in the picture, and no other thread has any of it. The worker may be [run](Worker::run), and its
    /// kernel is [`build`](super::build)'s for this format.
    pub(super) unsafe fn shade(&self, worker: &mut Worker, strip: Strip, spare: &mut Vec<u32>) -> Result<()> {
        let Strip { mut left, bottom, width, height } = strip;
        let (right, whole) = (left + width, width / GROUP * GROUP);
        let job = |pixels: *mut u32, row_pitch, left: usize, width: usize| TileJob {
            pixels: Pointer::new(pixels),
            row_pitch,
            plane_pitch: PLANE as i32,
            corner: [left as i32, bottom as i32],
            size: [width as i32, height as i32],
            counters: Pointer::new(self.counters),
        };
        if let Some(pitch) = self.direct_pitch().filter(|_| height == GROUP && whole > 0) {
            // SAFETY: these are whole groups, so the kernel writes nothing outside the strip.
            unsafe { worker.run(&job(self.address(left, bottom).cast(), pitch, left, whole))? };
            left += whole;
        }
        for left in (left..right).step_by(TILE_WIDTH) {
            let width = TILE_WIDTH.min(right - left);
            spare.resize(PLANE * self.format.words(), 0);
            let pixels = |row| {
                // SAFETY: the row is a part of the strip, and is borrowed once at a time.
                unsafe {
                    std::slice::from_raw_parts_mut(self.address(left, bottom + row).cast(), width * self.format.words())
                }
            };
            if self.keeps {
                for row in 0..height {
                    separate(self.format.words(), pixels(row), &mut spare[row * TILE_WIDTH..]);
                }
            }
            // SAFETY: each plane has room for a whole tile.
            unsafe { worker.run(&job(spare.as_mut_ptr(), TILE_WIDTH as i32, left, width))? };
            for row in 0..height {
                interleave(self.format.words(), &spare[row * TILE_WIDTH..], pixels(row));
            }
        }
        Ok(())
    }
}

/// The words in one plane of a tile.
const PLANE: usize = TILE_WIDTH * GROUP;

fn separate(words: usize, from: &[[u8; 4]], planes: &mut [u32]) {
    for (x, pixel) in from.chunks_exact(words).enumerate() {
        for (word, &bytes) in pixel.iter().enumerate() {
            planes[word * PLANE + x] = u32::from_ne_bytes(bytes);
        }
    }
}

fn interleave(words: usize, planes: &[u32], to: &mut [[u8; 4]]) {
    // A constant count lets rustc turn the loop into shuffles.
    fn pixels<const WORDS: usize>(planes: &[u32], to: &mut [[u8; 4]]) {
        let to = to.as_chunks_mut::<WORDS>().0;
        let rows: [&[u32]; WORDS] = std::array::from_fn(|word| &planes[word * PLANE..][..to.len()]);
        for (x, pixel) in to.iter_mut().enumerate() {
            *pixel = rows.map(|row| row[x].to_ne_bytes());
        }
    }
    [pixels::<1>, pixels::<2>, pixels::<3>, pixels::<4>][words - 1](planes, to);
}
