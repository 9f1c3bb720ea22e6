//! Shades every pixel of a picture with one function, on all of a device's threads.
#![allow(unsafe_code, reason = "generated code follows the caller's pointers")]

mod canvas;
mod kernel;
mod schedule;

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

pub(crate) use canvas::Canvas;
pub(crate) use kernel::{build, centre, counters};
use lanepipe_runtime::{Kernel, Result, Runtime, cores};
use schedule::Queue;

/// The most lanes in a group.
pub(crate) const MOST_LANES: u32 = (schedule::GROUP * schedule::GROUP) as u32;

/// How long the first tiles must have taken before they are trusted to predict the rest. Before that, page faults and
/// threads that are waking count for too much.
const FAIR_SAMPLE: Duration = Duration::from_millis(1);

/// Fills `canvas`. `frames_to_come` says how many more such pictures the kernel is known to have to draw.
/// Gives the nanoseconds that the threads spent shading, in all.
///
/// # Safety
/// The kernel is [`build`]'s for the canvas's format, and `state` and `uniforms` are as
/// [`Worker::run`](lanepipe_runtime::Worker::run) needs them.
pub(crate) unsafe fn draw<S: Sync, U: Sync + ?Sized>(
    runtime: &Runtime,
    kernel: &Kernel,
    state: &S,
    uniforms: &U,
    canvas: Canvas,
    frames_to_come: u32,
) -> Result<u64> {
    let (queue, start) = (Queue::new(canvas.size, kernel.may_improve() || kernel.is_on_trial()), Instant::now());
    let time_left = |elapsed: Duration| {
        let tiles_left = (f64::from(frames_to_come) + 1.0) * queue.len() as f64 - queue.taken() as f64;
        Duration::try_from_secs_f64(elapsed.as_secs_f64() * tiles_left / queue.taken() as f64).unwrap_or(Duration::MAX)
    };
    // While LLVM compiles, a core does more good there than in slow code.
    let must_yield = || kernel.is_improving() && runtime.pool().size() >= cores();
    let most_threads = if canvas.is_shared { queue.len() } else { 1 };
    let threads = (runtime.pool().size() - usize::from(must_yield())).clamp(1, most_threads);
    let nanoseconds = AtomicU64::new(0);
    runtime.watchdog().session(|session| {
        runtime.pool().together(threads, |thread| {
            let (mut worker, mut spare) = (kernel.worker(session, state, uniforms), Vec::new());
            // SAFETY: the queue hands out each pixel once, and the caller vouches for the rest.
            let shade = |strip| unsafe { canvas.shade(&mut worker, strip, &mut spare) };
            let joined = Instant::now();
            queue.drain(threads, shade, || {
                if kernel.may_improve() && start.elapsed() > FAIR_SAMPLE {
                    kernel.expect(time_left(start.elapsed()));
                }
                let is_spare = thread > 0 && thread + 1 == runtime.pool().size();
                while is_spare && must_yield() && queue.taken() < queue.len() && !session.is_stopped() {
                    std::thread::sleep(Duration::from_micros(200));
                }
            })?;
            nanoseconds.fetch_add(joined.elapsed().as_nanos() as u64, Relaxed);
            Ok(())
        })
    })?;
    kernel.spend(start.elapsed());
    kernel.expect(time_left(start.elapsed()));
    Ok(nanoseconds.into_inner())
}
