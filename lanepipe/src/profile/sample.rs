//! Finds which instructions a thread spends its time at, by interrupting it.
#![allow(unsafe_code, reason = "only a signal's handler learns where a thread is")]

use crate::Result;

/// Does `work` on this thread, and gives the addresses at which it was interrupted.
#[cfg(not(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64"))))]
pub(crate) fn sample(_work: impl FnOnce() -> Result<()>) -> Result<Vec<usize>> {
    Err(crate::Error::Unsupported("profiles need Linux".into()))
}

/// Does `work` on this thread, and gives the addresses at which it was interrupted.
#[cfg(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64")))]
pub(crate) fn sample(work: impl FnOnce() -> Result<()>) -> Result<Vec<usize>> {
    use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
    use std::sync::mpsc::{RecvTimeoutError, channel};
    use std::sync::{Mutex, PoisonError};
    use std::time::Duration;

    use libc::{c_int, siginfo_t, ucontext_t};

    /// A process ignores this one by default, so it does no harm if it arrives late.
    const SIGNAL: c_int = libc::SIGURG;
    const INTERVAL: Duration = Duration::from_micros(150);
    static TURN: Mutex<()> = Mutex::new(());
    static LATEST: AtomicUsize = AtomicUsize::new(0);

    extern "C" fn note(_: c_int, _: &siginfo_t, context: &ucontext_t) {
        #[cfg(target_arch = "x86_64")]
        let address = context.uc_mcontext.gregs[libc::REG_RIP as usize];
        #[cfg(target_arch = "aarch64")]
        let address = context.uc_mcontext.pc;
        LATEST.store(address as usize, Relaxed);
    }

    let _turn = TURN.lock().unwrap_or_else(PoisonError::into_inner);
    // SAFETY: zeros are a valid `sigaction`, and the handler only stores a word.
    let (worker, usual) = unsafe {
        let (mut action, mut usual): (libc::sigaction, libc::sigaction) = std::mem::zeroed();
        (action.sa_sigaction, action.sa_flags) = (note as *const () as usize, libc::SA_SIGINFO | libc::SA_RESTART);
        libc::sigaction(SIGNAL, &action, &mut usual);
        (libc::pthread_self() as usize, usual)
    };
    let addresses = std::thread::scope(|scope| {
        let (working, end) = channel::<()>();
        let sampler = std::thread::Builder::new().name("lanepipe-sample".into()).spawn_scoped(scope, move || {
            let mut addresses = Vec::new();
            LATEST.store(0, Relaxed);
            while end.recv_timeout(INTERVAL) == Err(RecvTimeoutError::Timeout) {
                addresses.extend(Some(LATEST.swap(0, Relaxed)).filter(|&address| address != 0));
                // SAFETY: the worker outlives the scope.
                unsafe { libc::pthread_kill(worker as libc::pthread_t, SIGNAL) };
            }
            addresses
        });
        let sampler = sampler.map_err(|cause| crate::Error::Unsupported(format!("cannot start a thread: {cause}")))?;
        work()?;
        drop(working);
        Ok(sampler.join().expect("the sampler does not panic"))
    });
    // SAFETY: this was the process's own action.
    unsafe { libc::sigaction(SIGNAL, &usual, std::ptr::null_mut()) };
    addresses
}
