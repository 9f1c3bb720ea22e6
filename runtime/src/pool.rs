//! The threads that draw.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, OnceLock};
use std::time::{Duration, Instant};
use std::{io, panic, thread};

use crate::error::{Error, Result};
use crate::process::{self, PerProcess, lock};
use crate::profile;

/// About what it costs to fall asleep and be woken. The caller spins for this long before it sleeps.
const WAKE_UP: Duration = Duration::from_micros(100);
const STACK_SIZE: usize = 16 << 20;

/// A rayon pool that starts when it is first needed, and that the caller's thread works along with.
#[derive(Debug)]
pub struct ThreadPool {
    size: usize,
    rayon: PerProcess<OnceLock<Result<rayon::ThreadPool>>>,
}

impl ThreadPool {
    pub(crate) fn new(size: usize) -> Self {
        ThreadPool { size, rayon: PerProcess::new() }
    }

    /// The most threads that work together.
    pub fn size(&self) -> usize {
        self.size
    }

    /// The pool itself, which has [`size`](Self::size) threads.
    pub fn rayon(&self) -> Result<&rayon::ThreadPool> {
        let spawn = |thread: rayon::ThreadBuilder| {
            let builder = thread::Builder::new().name(format!("lanepipe-{}", thread.index())).stack_size(STACK_SIZE);
            process::spawn(builder, || thread.run()).map_err(io::Error::other)
        };
        let build = || rayon::ThreadPoolBuilder::new().num_threads(self.size).spawn_handler(spawn).build();
        let pool = self.rayon.get().get_or_init(|| build().map_err(|cause| Error::Spawn(cause.to_string())));
        pool.as_ref().map_err(Error::clone)
    }

    /// Calls `work` on a thread of the pool, where parallel iterators use the pool.
    pub fn install<T: Send>(&self, work: impl FnOnce() -> T + Send) -> Result<T> {
        let rayon = self.rayon()?;
        if is_in_another_pool(rayon) { on_a_new_thread(|| rayon.install(work)) } else { Ok(rayon.install(work)) }
    }

    /// Calls `work` on up to `most` threads at once, each with its index. The caller's is 0, and starts without waiting
    /// for the others to wake, so hand out the work from a shared queue.
    pub fn together(&self, most: usize, work: impl Fn(usize) -> Result<()> + Sync) -> Result<()> {
        let threads = most.min(self.size);
        if threads <= 1 {
            return profile::shared(most > 1, || work(0));
        }
        let rayon = self.rayon()?;
        if is_in_another_pool(rayon) {
            let work: &(dyn Fn(usize) -> Result<()> + Sync) = &work;
            return on_a_new_thread(|| self.together(most, work))?;
        }
        let (failure, busy) = (Mutex::new(None), AtomicUsize::new(threads));
        let take_part = &|index| {
            if let Err(error) = profile::shared(true, || work(index)) {
                lock(&failure).get_or_insert(error);
            }
            busy.fetch_sub(1, Relaxed);
        };
        profile::span(profile::WAITING, || {
            rayon.in_place_scope(|scope| {
                for index in 1..threads {
                    scope.spawn(move |_| take_part(index));
                }
                take_part(0);
                let finished = Instant::now();
                while busy.load(Relaxed) != 0 && finished.elapsed() < WAKE_UP {
                    std::hint::spin_loop();
                }
            })
        });
        lock(&failure).take().map_or(Ok(()), Err)
    }

    /// Shares the tasks `0..count` among up to `most` threads. Each thread's `work` takes them as it gets to them.
    pub fn share(
        &self,
        most: usize,
        count: usize,
        work: impl Fn(&mut dyn Iterator<Item = usize>) -> Result<()> + Sync,
    ) -> Result<()> {
        let next = AtomicUsize::new(0);
        self.together(most.min(count), |_| {
            work(&mut std::iter::repeat_with(|| next.fetch_add(1, Relaxed)).take_while(|&task| task < count))
        })
    }

    /// Does the tasks `0..count`, each of which is worth a thread.
    pub fn for_each(&self, count: usize, task: impl Fn(usize) -> Result<()> + Sync) -> Result<()> {
        self.share(count, count, |mut tasks| Iterator::try_for_each(&mut tasks, &task))
    }
}

/// Rayon has such a thread take up its own pool's next task while it waits for ours. That task could want a lock that
/// the caller holds, and would never get it.
fn is_in_another_pool(ours: &rayon::ThreadPool) -> bool {
    rayon::current_thread_index().is_some() && ours.current_thread_index().is_none()
}

/// The calling thread does nothing meanwhile.
fn on_a_new_thread<T: Send>(work: impl FnOnce() -> T + Send) -> Result<T> {
    thread::scope(|scope| {
        let spawned = thread::Builder::new().stack_size(STACK_SIZE).spawn_scoped(scope, work);
        let joined = spawned.map_err(|cause| Error::Spawn(cause.to_string()))?.join();
        Ok(joined.unwrap_or_else(|panic| panic::resume_unwind(panic)))
    })
}
