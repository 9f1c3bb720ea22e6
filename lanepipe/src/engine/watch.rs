//! Stopping a draw: when it is cancelled, when it hangs, and when one of its threads has failed.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use lanepipe_ir::Builder;

use crate::{Error, Location, Result};

const RUNNING: u32 = 0;
/// The watchdog's suspicion. It holds only if a kernel sees it, for the host may have been the slow one.
const OVERDUE: u32 = 1;
const STOPPED: u32 = 2;

const LONGEST_TICK: Duration = Duration::from_millis(250);

/// What [`Root::Stop`](lanepipe_ir::Root) points to. It has a cache line to itself, since every loop reads it.
#[derive(Debug, Default)]
#[repr(C, align(64))]
struct Flags {
    stop: AtomicU32,
    /// The watchdog's ticks since any thread last began a group.
    idle_ticks: AtomicU32,
}

/// Tells the watchdog that a group begins. Every kernel that a [`Worker`](super::Worker) runs calls this for each.
pub(crate) fn heartbeat(b: &Builder) {
    let idle_ticks = b.stop_flag().offset((std::mem::offset_of!(Flags, idle_ticks) / size_of::<u32>()) as i32);
    // Writing each time would bounce the cache line between cores.
    b.when(idle_ticks.read().ne(0), || idle_ticks.write(0));
}

/// A device's sessions, and the watchdog thread that looks after them.
#[derive(Debug)]
pub(crate) struct Watch {
    timeout: Duration,
    watched: Mutex<Watched>,
}

#[derive(Debug, Default)]
struct Watched {
    sessions: Vec<Arc<Flags>>,
    cancelled: bool,
    has_watchdog: bool,
}

/// One draw, or one batch of draws, as its threads share it.
#[derive(Debug)]
pub(crate) struct Session<'a> {
    watch: &'a Watch,
    flags: Arc<Flags>,
    /// The fault that stopped the other threads.
    cause: Mutex<Option<Error>>,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Watch {
    pub fn new(timeout: Duration) -> Arc<Self> {
        Arc::new(Watch { timeout, watched: Mutex::default() })
    }

    pub fn set_cancelled(&self, cancelled: bool) {
        let mut watched = lock(&self.watched);
        watched.cancelled = cancelled;
        if cancelled {
            watched.sessions.iter().for_each(|flags| flags.stop.store(STOPPED, Relaxed));
        }
    }

    pub fn is_cancelled(&self) -> bool {
        lock(&self.watched).cancelled
    }

    pub fn session<T>(self: &Arc<Self>, work: impl FnOnce(&Session) -> Result<T>) -> Result<T> {
        let session = Session { watch: self, flags: Arc::default(), cause: Mutex::new(None) };
        self.enrol(session.flags.clone())?;
        work(&session).map_err(|error| lock(&session.cause).take().unwrap_or(error))
    }

    fn enrol(self: &Arc<Self>, flags: Arc<Flags>) -> Result<()> {
        let mut watched = lock(&self.watched);
        if watched.cancelled {
            return Err(Error::Cancelled);
        }
        if !watched.has_watchdog {
            let watch = self.clone();
            let started = std::thread::Builder::new().name("lanepipe-watch".into()).spawn(move || watch.patrol());
            started.map_err(|cause| Error::Unsupported(format!("cannot start a thread: {cause}")))?;
            watched.has_watchdog = true;
        }
        watched.sessions.push(flags);
        Ok(())
    }

    /// Counts ticks and not time, so that a process which was suspended does not seem to have hung.
    fn patrol(&self) {
        let tick = (self.timeout / 4).min(LONGEST_TICK);
        loop {
            std::thread::sleep(tick);
            let mut watched = lock(&self.watched);
            if watched.sessions.is_empty() {
                watched.has_watchdog = false;
                return;
            }
            for flags in &watched.sessions {
                if tick * flags.idle_ticks.fetch_add(1, Relaxed) >= self.timeout {
                    let _ = flags.stop.compare_exchange(RUNNING, OVERDUE, Relaxed, Relaxed);
                }
            }
        }
    }
}

impl Session<'_> {
    pub fn stop_address(&self) -> usize {
        Arc::as_ptr(&self.flags).expose_provenance()
    }

    pub fn is_stopped(&self) -> bool {
        self.flags.stop.load(Relaxed) == STOPPED
    }

    /// Tells the watchdog that the host is making progress. Fails if the session has been stopped.
    pub fn proceed(&self) -> Result<()> {
        let Flags { stop, idle_ticks } = &*self.flags;
        if idle_ticks.load(Relaxed) != 0 {
            idle_ticks.store(0, Relaxed);
        }
        if stop.load(Relaxed) != RUNNING && stop.compare_exchange(OVERDUE, RUNNING, Relaxed, Relaxed) == Err(STOPPED) {
            return Err(Error::Cancelled);
        }
        Ok(())
    }

    /// Stops the other threads, because a kernel has given up at the place that `locate` finds.
    pub fn interrupted(&self, locate: impl FnOnce() -> Option<Location>) -> Error {
        if self.flags.stop.swap(STOPPED, Relaxed) != STOPPED {
            *lock(&self.cause) = Some(Error::TimedOut { limit: self.watch.timeout, location: locate().map(Box::new) });
        }
        Error::Cancelled
    }
}

impl Drop for Session<'_> {
    fn drop(&mut self) {
        lock(&self.watch.watched).sessions.retain(|flags| !Arc::ptr_eq(flags, &self.flags));
    }
}
