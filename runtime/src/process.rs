//! Being a guest in someone else's process, which may fork or exit at any moment, and whose signals are not ours.
#![allow(unsafe_code, reason = "the standard library knows nothing of fork, exit or signal masks")]

use std::marker::PhantomData;
use std::mem::MaybeUninit;
use std::ptr::null_mut;
use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed};
use std::sync::atomic::{AtomicBool, AtomicPtr, AtomicU32};
use std::sync::{Condvar, Mutex, MutexGuard, Once, PoisonError};
use std::thread;

use crate::error::{Error, Result};

/// The number of forks between the first process and this one.
static GENERATION: AtomicU32 = AtomicU32::new(0);
static IS_EXITING: AtomicBool = AtomicBool::new(false);

/// Passed by whatever a fork must not cut in two, and that ends soon.
pub static WORK: Gate = Gate::new();
/// Passed by whoever is inside LLVM, which has locks and static objects of its own. It may be passed within [`WORK`].
pub(crate) static LLVM: Gate = Gate::new();

/// Locks a mutex whose contents a panic cannot leave unsound.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Waits for as long as `condition` holds.
pub fn wait_while<'a, T>(
    changed: &Condvar,
    guard: MutexGuard<'a, T>,
    condition: impl FnMut(&mut T) -> bool,
) -> MutexGuard<'a, T> {
    changed.wait_while(guard, condition).unwrap_or_else(PoisonError::into_inner)
}

pub(crate) fn generation() -> u32 {
    GENERATION.load(Relaxed)
}

/// Whether LLVM's static objects may be gone.
pub fn is_exiting() -> bool {
    IS_EXITING.load(Relaxed)
}

/// Asks to be told of forks and of the exit.
pub(crate) fn watch() {
    extern "C" fn before_fork() {
        WORK.close();
        LLVM.close();
    }
    extern "C" fn in_parent() {
        LLVM.open();
        WORK.open();
    }
    extern "C" fn in_child() {
        GENERATION.fetch_add(1, Relaxed);
    }
    static WATCHING: Once = Once::new();
    WATCHING.call_once(|| {
        // SAFETY: the handlers live as long as this library.
        unsafe { libc::pthread_atfork(Some(before_fork), Some(in_parent), Some(in_child)) };
        leave_llvm_at_exit();
    });
}

/// Stops every compile, since `exit` is about to destroy LLVM's static objects. Only a program that links the Rust
/// library gets here: the OpenGL driver is linked so that nothing in it is destroyed, and this is never registered.
extern "C" fn leave_llvm() {
    IS_EXITING.store(true, Relaxed);
    LLVM.close();
    LLVM.open();
}

/// A static object that a compile is the first to use is destroyed before any handler of ours runs. But `exit` destroys
/// its own thread's locals earlier still. This does nothing on any thread but the main one.
#[cfg(target_os = "linux")]
pub extern "C" fn leave_llvm_with_main_thread() {
    struct Leaving;
    impl Drop for Leaving {
        fn drop(&mut self) {
            leave_llvm();
        }
    }
    thread_local!(static LEAVING: Leaving = const { Leaving });
    // SAFETY: neither call has a precondition. glibc has had a function for the first only since 2.30.
    if unsafe { libc::syscall(libc::SYS_gettid) == libc::getpid().into() } {
        _ = LEAVING.try_with(|_| ());
    }
}

/// Makes every compile give up before `exit` destroys the static objects that exist by now.
pub(crate) fn leave_llvm_at_exit() {
    // SAFETY: the handler lives as long as this library.
    unsafe { libc::atexit(leave_llvm) };
}

/// Starts a thread that takes none of the process's signals.
pub(crate) fn spawn(builder: thread::Builder, work: impl FnOnce() + Send + 'static) -> Result<()> {
    let (mut blocked, mut before) = (MaybeUninit::uninit(), MaybeUninit::uninit());
    // SAFETY: each set is filled before it is read. A new thread inherits the mask, and this one gets its own back.
    let spawned = unsafe {
        libc::sigfillset(blocked.as_mut_ptr());
        // A fault must still reach the host's crash reporter.
        for fault in [libc::SIGSEGV, libc::SIGBUS, libc::SIGILL, libc::SIGFPE, libc::SIGSYS] {
            libc::sigdelset(blocked.as_mut_ptr(), fault);
        }
        libc::pthread_sigmask(libc::SIG_SETMASK, blocked.as_ptr(), before.as_mut_ptr());
        let spawned = builder.spawn(work);
        libc::pthread_sigmask(libc::SIG_SETMASK, before.as_ptr(), null_mut());
        spawned
    };
    spawned.map(drop).map_err(|cause| Error::Spawn(cause.to_string()))
}

/// A value that a forked child makes anew, since the threads that it refers to, or that have locked it, are gone.
/// The parent's value is leaked there.
#[derive(Debug)]
pub struct PerProcess<T>(AtomicPtr<(u32, T)>, PhantomData<Mutex<T>>);

impl<T> Default for PerProcess<T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T> PerProcess<T> {
    /// None yet.
    pub const fn new() -> Self {
        PerProcess(AtomicPtr::new(null_mut()), PhantomData)
    }
}

impl<T: Sync> PerProcess<T> {
    /// This process's value. `make` gets that of an ancestor, if there is one, and must not wait for its locks.
    pub fn get_or(&self, make: impl FnOnce(Option<&T>) -> T) -> &T {
        let known = self.0.load(Acquire);
        // SAFETY: no value is freed while `self` is borrowed.
        let inherited = match unsafe { known.as_ref() } {
            Some((made_in, value)) if *made_in == generation() => return value,
            other => other.map(|(_, value)| value),
        };
        let new = Box::into_raw(Box::new((generation(), make(inherited))));
        let kept = self.0.compare_exchange(known, new, AcqRel, Acquire).map_or_else(
            |theirs| {
                // SAFETY: no other thread has seen it.
                drop(unsafe { Box::from_raw(new) });
                theirs
            },
            |_| new,
        );
        // SAFETY: as above.
        unsafe { &(*kept).1 }
    }

    /// This process's value, which starts as the default.
    pub fn get(&self) -> &T
    where
        T: Default,
    {
        self.get_or(|_| T::default())
    }
}

impl<T> Drop for PerProcess<T> {
    fn drop(&mut self) {
        let known = *self.0.get_mut();
        // SAFETY: it came from a box, and nothing borrows it.
        unsafe {
            if known.as_ref().is_some_and(|(made_in, _)| *made_in == generation()) {
                drop(Box::from_raw(known));
            }
        }
    }
}

/// A stretch of code that any number of threads may be in, but none while the process forks.
#[derive(Debug)]
pub struct Gate(PerProcess<(Mutex<Traffic>, Condvar)>);

#[derive(Debug, Default)]
struct Traffic {
    inside: usize,
    closers: usize,
}

/// A thread's stay within a [`Gate`]. It must not enter that gate again, or fork.
#[derive(Debug)]
pub struct Permit(&'static Gate);

impl Gate {
    const fn new() -> Self {
        Gate(PerProcess::new())
    }

    /// Waits until it is open.
    pub fn enter(&'static self) -> Permit {
        let (traffic, changed) = self.0.get();
        wait_while(changed, lock(traffic), |traffic| traffic.closers > 0).inside += 1;
        Permit(self)
    }

    fn leave(&self) {
        let (traffic, changed) = self.0.get();
        let mut traffic = lock(traffic);
        traffic.inside -= 1;
        if traffic.closers > 0 {
            changed.notify_all();
        }
    }

    fn close(&self) {
        let (traffic, changed) = self.0.get();
        let mut traffic = lock(traffic);
        traffic.closers += 1;
        drop(wait_while(changed, traffic, |traffic| traffic.inside > 0));
    }

    fn open(&self) {
        let (traffic, changed) = self.0.get();
        lock(traffic).closers -= 1;
        changed.notify_all();
    }
}

impl Permit {
    /// Lets a waiting fork go first. An exit may not, for it would destroy what this thread is about to come back to.
    pub fn give_way(&self) {
        let (traffic, changed) = self.0.0.get();
        let mut traffic = lock(traffic);
        if traffic.closers > 0 && !is_exiting() {
            traffic.inside -= 1;
            changed.notify_all();
            wait_while(changed, traffic, |traffic| traffic.closers > 0).inside += 1;
        }
    }

    /// Lets the exit go ahead, by never running again.
    pub fn stop_for_good(&self) -> ! {
        self.0.leave();
        loop {
            thread::park();
        }
    }
}

impl Drop for Permit {
    fn drop(&mut self) {
        self.0.leave();
    }
}
