//! The threads of a device.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, OnceLock, PoisonError};
use std::time::{Duration, Instant};

use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::{Error, Result};

/// About what it costs to fall asleep and be woken. The caller spins for this long before it sleeps.
const WAKE_UP: Duration = Duration::from_micros(100);
const STACK_SIZE: usize = 16 << 20;

/// A rayon pool that starts when it is first needed, and that the caller's thread works along with.
#[derive(Debug)]
pub(crate) struct Crew {
    size: usize,
    pool: OnceLock<Result<ThreadPool, String>>,
}

impl Crew {
    pub fn new(size: usize) -> Self {
        Crew { size, pool: OnceLock::new() }
    }

    pub fn size(&self) -> usize {
        self.size
    }

    /// The pool, which has [`size`](Self::size) threads.
    pub fn pool(&self) -> Result<&ThreadPool> {
        let pool = self.pool.get_or_init(|| {
            let builder = ThreadPoolBuilder::new().num_threads(self.size).stack_size(STACK_SIZE);
            builder.thread_name(|index| format!("lanepipe-{index}")).build().map_err(|error| error.to_string())
        });
        pool.as_ref().map_err(|cause| Error::Unsupported(format!("cannot start {} threads: {cause}", self.size)))
    }

    /// Calls `work` on up to `most` threads at once, each with its index. The caller's is 0, and starts without waiting
    /// for the others to wake, so hand out the work from a shared queue.
    pub fn together(&self, most: usize, work: impl Fn(usize) -> Result<()> + Sync) -> Result<()> {
        let threads = most.min(self.size);
        if threads <= 1 {
            return work(0);
        }
        let (failure, busy) = (Mutex::new(None), AtomicUsize::new(threads));
        let take_part = &|index| {
            if let Err(error) = work(index) {
                failure.lock().unwrap_or_else(PoisonError::into_inner).get_or_insert(error);
            }
            busy.fetch_sub(1, Ordering::Relaxed);
        };
        self.pool()?.in_place_scope(|scope| {
            (1..threads).for_each(|index| scope.spawn(move |_| take_part(index)));
            take_part(0);
            let finished = Instant::now();
            while busy.load(Ordering::Relaxed) != 0 && finished.elapsed() < WAKE_UP {
                std::hint::spin_loop();
            }
        });
        failure.into_inner().unwrap_or_else(PoisonError::into_inner).map_or(Ok(()), Err)
    }
}
