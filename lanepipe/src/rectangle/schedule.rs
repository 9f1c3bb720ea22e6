//! Hands out a picture's tiles to threads.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

/// The side of the largest group. Tiles are made of whole ones.
pub(super) const GROUP: usize = 8;
pub(super) const TILE_WIDTH: usize = 16 * GROUP;

/// How long a thread works between visits to the queue: long enough to hide them, and short enough to end together.
const BATCH_TIME: Duration = Duration::from_micros(25);

/// Pixels to shade in one call: a piece of one band of rows.
#[derive(Clone, Copy, Debug)]
pub(super) struct Strip {
    pub left: usize,
    pub bottom: usize,
    pub width: usize,
    pub height: usize,
}

/// The tiles that no thread has taken yet.
pub(super) struct Queue {
    size: [usize; 2],
    columns: usize,
    bands: usize,
    /// Bands from one that is handed out to the next.
    band_step: usize,
    next: AtomicUsize,
}

impl Queue {
    /// If `scattered`, the first tiles are a fair sample of the picture, so that their time predicts the rest.
    pub fn new(size @ [width, height]: [usize; 2], scattered: bool) -> Self {
        let bands = height.div_ceil(GROUP);
        let is_coprime =
            |&step: &usize| !(2..=step).any(|factor| step.is_multiple_of(factor) && bands.is_multiple_of(factor));
        let band_step = if scattered { (1..=bands * 5 / 8).rev().find(is_coprime).unwrap_or(1) } else { 1 };
        Queue { size, columns: width.div_ceil(TILE_WIDTH), bands, band_step, next: AtomicUsize::new(0) }
    }

    pub fn len(&self) -> usize {
        self.columns * self.bands
    }

    pub fn taken(&self) -> usize {
        self.next.load(Relaxed).min(self.len())
    }

    /// Shades batches of tiles until none is left. `between` is called after each batch.
    pub fn drain<E>(
        &self,
        threads: usize,
        mut shade: impl FnMut(Strip) -> Result<(), E>,
        mut between: impl FnMut(),
    ) -> Result<(), E> {
        let mut batch = 1;
        loop {
            let (first, start) = (self.next.fetch_add(batch, Relaxed), Instant::now());
            if first >= self.len() {
                return Ok(());
            }
            let end = (first + batch).min(self.len());
            self.strips(first, end).try_for_each(&mut shade)?;
            let wanted = if start.elapsed() < BATCH_TIME { batch * 2 } else { batch / 2 };
            // Cheap tiles may be followed by dear ones, so no thread takes much of what is left.
            batch = wanted.min((self.len() - end) / (4 * threads)).max(1);
            between();
        }
    }

    /// The tiles from `first` up to `end`, with neighbours in a band joined.
    fn strips(&self, first: usize, end: usize) -> impl Iterator<Item = Strip> {
        let [width, height] = self.size;
        (first / self.columns..end.div_ceil(self.columns)).map(move |turn| {
            let edge = |tile: usize| (tile.saturating_sub(turn * self.columns) * TILE_WIDTH).min(width);
            let bottom = turn * self.band_step % self.bands * GROUP;
            Strip { left: edge(first), bottom, width: edge(end) - edge(first), height: GROUP.min(height - bottom) }
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_pixel_is_handed_out_once() {
        for size @ [width, height] in [[1, 1], [37, 19], [128, 8], [129, 97], [1000, 240], [5, 2000]] {
            for scattered in [false, true] {
                let mut visits = vec![0; width * height];
                let visit = |Strip { left, bottom, width: across, height }| {
                    for row in visits.chunks_mut(width).skip(bottom).take(height) {
                        row[left..][..across].iter_mut().for_each(|count| *count += 1);
                    }
                    Ok::<(), ()>(())
                };
                Queue::new(size, scattered).drain(1, visit, || ()).unwrap();
                assert!(visits.iter().all(|&count| count == 1), "{size:?}");
            }
        }
    }
}
