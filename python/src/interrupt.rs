//! Drawing without the GIL, in a way that Ctrl-C can stop.
//!
//! Python's handler only notes a signal for the main thread, which cannot look while it draws. Handing the draw to
//! another thread would cost up to a millisecond on a busy machine. So a handler of ours stands in meanwhile, and wakes
//! a thread that cancels.
#![allow(unsafe_code, reason = "the standard library has no signal handlers")]

use std::ffi::c_int;
use std::io::{self, PipeWriter, Read};
use std::os::fd::AsRawFd;
use std::sync::atomic::{AtomicI32, Ordering::SeqCst};
use std::sync::{Mutex, MutexGuard};
use std::{mem, ptr, thread};

use lanepipe::Canceller;
use lanepipe_runtime::process::{PerProcess, lock};
use libc::SIGINT;
use pyo3::prelude::*;

/// The descriptor of [`Watch::alarm`], for the handler.
static ALARM: AtomicI32 = AtomicI32::new(-1);
/// The action that our handler stands in for. Only the main thread writes it, and not while the handler is installed.
// SAFETY: zeros are the default action.
static mut DISPLACED: libc::sigaction = unsafe { mem::zeroed() };

#[derive(Default)]
struct Watch {
    /// A byte here wakes the thread that cancels.
    alarm: Option<PipeWriter>,
    /// That of the device on which the main thread is drawing.
    canceller: Option<Canceller>,
}

fn watch() -> MutexGuard<'static, Watch> {
    static WATCH: PerProcess<Mutex<Watch>> = PerProcess::new();
    lock(WATCH.get())
}

/// Runs `draw` until it gives something, which it does not if it was cancelled. Fails if a signal's handler raises.
///
/// Cancelling the main thread's draw also stops those of other threads on the same device, so they start again.
pub fn interruptibly<T: Send>(
    py: Python,
    canceller: &Canceller,
    mut draw: impl FnMut() -> Option<T> + Send,
) -> PyResult<T> {
    let is_main = is_main_thread(py)?;
    loop {
        py.check_signals()?;
        let outcome = py.detach(|| {
            let _listening = is_main.then(|| Listening::start(canceller)).transpose()?;
            io::Result::Ok(draw())
        })?;
        if let Some(outcome) = outcome {
            return Ok(outcome);
        }
        // A forked child may have inherited the device in the moment that it was cancelled.
        if let Watch { canceller: None, .. } = *watch() {
            canceller.resume();
        }
    }
}

fn is_main_thread(py: Python) -> PyResult<bool> {
    let threading = py.import("threading")?;
    threading.call_method0("main_thread")?.getattr("ident")?.eq(threading.call_method0("get_ident")?)
}

/// While it lives, SIGINT also cancels a device's draws. It is for the main thread.
struct Listening;

impl Listening {
    fn start(canceller: &Canceller) -> io::Result<Self> {
        let mut watch = watch();
        if watch.alarm.is_none() {
            ALARM.store(watch.alarm.insert(start_watcher()?).as_raw_fd(), SeqCst);
        }
        watch.canceller = Some(canceller.clone());
        let handler = on_interrupt as extern "C" fn(c_int) as libc::sighandler_t;
        // SAFETY: zeros are a valid action, and `DISPLACED` is written only if the handler is not installed. It may be,
        // in a child that another thread forked during a draw.
        unsafe {
            let mut action: libc::sigaction = mem::zeroed();
            libc::sigaction(SIGINT, ptr::null(), &mut action);
            if action.sa_sigaction != handler {
                DISPLACED = action;
            }
            if action.sa_sigaction != libc::SIG_IGN {
                (action.sa_sigaction, action.sa_flags) = (handler, libc::SA_ONSTACK | libc::SA_NODEFER);
                libc::sigaction(SIGINT, &action, ptr::null_mut());
            }
        }
        Ok(Listening)
    }
}

impl Drop for Listening {
    fn drop(&mut self) {
        step_aside();
        if let Some(canceller) = watch().canceller.take().filter(Canceller::is_cancelled) {
            canceller.resume();
        }
    }
}

fn start_watcher() -> io::Result<PipeWriter> {
    let (mut alarms, alarm) = io::pipe()?;
    thread::Builder::new().name("lanepipe-ctrl-c".into()).spawn(move || {
        while alarms.read_exact(&mut [0]).is_ok() {
            if let Some(canceller) = &watch().canceller {
                canceller.cancel();
            }
        }
    })?;
    Ok(alarm)
}

fn step_aside() {
    // SAFETY: it is an action that was installed before, and nothing is writing it.
    unsafe { libc::sigaction(SIGINT, &raw const DISPLACED, ptr::null_mut()) };
}

/// Passes the signal on, at once because of `SA_NODEFER`. So Python knows of it by the time that the draw has stopped.
extern "C" fn on_interrupt(_: c_int) {
    step_aside();
    // SAFETY: a signal handler may make both calls, and the pipe is never closed.
    unsafe {
        libc::raise(SIGINT);
        libc::write(ALARM.load(SeqCst), [0u8].as_ptr().cast(), 1);
    }
}
