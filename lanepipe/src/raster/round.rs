//! Running some batches: first all their geometry, then all the tiles that they touch.

use std::fmt;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::bins::{TILE_BITS, TILE_SIZE};
use super::geometry::{Batch, Binned, GeometryScratch};
use super::shading::{Tile, TileScratch};
use super::target::Framebuffer;
use super::window::Bounds;
use crate::{Device, Result};

/// Shading fewer pixels than this takes about as long as waking a thread.
const PIXELS_PER_THREAD: usize = 4 * TILE_SIZE * TILE_SIZE;

/// Buffers that a device keeps between rounds, since faulting their pages in again would cost as much as filling them.
#[derive(Default)]
pub(crate) struct Spares {
    binned: Mutex<Vec<Binned>>,
    geometry: Mutex<Vec<GeometryScratch>>,
    tiles: Mutex<Vec<TileScratch>>,
}

impl fmt::Debug for Spares {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Spares").finish_non_exhaustive()
    }
}

pub(super) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(super) fn run(device: &Device, framebuffer: &Framebuffer, batches: &[Batch]) -> Result<()> {
    let spares = device.spares();
    let mut binned = std::mem::take(&mut *lock(&spares.binned));
    binned.resize_with(binned.len().max(batches.len()), Binned::default);
    device.session(|session| {
        let slots: Vec<_> = binned.iter_mut().map(Mutex::new).collect();
        let threads = batches.iter().filter(|batch| !batch.pieces.is_empty()).count();
        share(device, threads, batches.len(), &spares.geometry, |index, scratch| {
            lock(&slots[index]).fill(&batches[index], session, scratch)
        })?;

        let binned = &binned[..batches.len()];
        let Some(area) = binned.iter().filter_map(|binned| binned.area).reduce(Bounds::union) else { return Ok(()) };
        let (tiles, pixels) = (area.cells(TILE_BITS), binned.iter().map(|binned| binned.pixels).sum::<usize>());
        share(device, pixels.div_ceil(PIXELS_PER_THREAD), tiles.area(), &spares.tiles, |index, scratch| {
            // Going up each column puts threads in different bands.
            let (x, y) = (tiles.left + (index / tiles.height()) as i32, tiles.bottom + (index % tiles.height()) as i32);
            let bounds = Bounds::of_cell(x, y, TILE_BITS).intersection(framebuffer.size.into());
            Tile::new(framebuffer, bounds, session, scratch).draw(batches, binned)
        })
    })?;
    *lock(&spares.binned) = binned;
    Ok(())
}

/// Does the tasks `0..count` on up to `threads` threads, each with a scratch from `spares`.
fn share<S: Default + Send>(
    device: &Device,
    threads: usize,
    count: usize,
    spares: &Mutex<Vec<S>>,
    task: impl Fn(usize, &mut S) -> Result<()> + Sync,
) -> Result<()> {
    let next = AtomicUsize::new(0);
    device.crew().together(threads.min(count), |_| {
        let mut scratch = lock(spares).pop().unwrap_or_default();
        let indices = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        indices.take_while(|&index| index < count).try_for_each(|index| task(index, &mut scratch))?;
        lock(spares).push(scratch);
        Ok(())
    })
}
