//! Drawing without the GIL, in a way that Ctrl-C can stop.

use std::panic::resume_unwind;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use lanepipe::Canceller;
use pyo3::prelude::*;

const BETWEEN_CHECKS: Duration = Duration::from_millis(20);
const STACK_SIZE: usize = 8 << 20;

/// Runs `draw` until it gives something, which it does not if it was cancelled. Fails if a signal's handler raises.
///
/// Only the main thread runs handlers, and so cancels. That also stops the other threads' draws on the same device,
/// which start again. It holds the GIL meanwhile, so they do not spin, and no fork inherits a cancelled device.
pub fn interruptibly<T: Send>(
    py: Python,
    canceller: &Canceller,
    mut draw: impl FnMut() -> Option<T> + Send,
) -> PyResult<T> {
    let is_main = is_main_thread(py)?;
    loop {
        let outcome = if is_main { beside_signals(py, canceller, &mut draw)? } else { py.detach(&mut draw) };
        if let Some(outcome) = outcome {
            return Ok(outcome);
        }
    }
}

fn is_main_thread(py: Python) -> PyResult<bool> {
    let threading = py.import("threading")?;
    threading.call_method0("main_thread")?.getattr("ident")?.eq(threading.call_method0("get_ident")?)
}

/// Leaves `work` to another thread, so that this one is free to run Python's signal handlers.
fn beside_signals<T: Send>(py: Python, canceller: &Canceller, work: impl FnOnce() -> T + Send) -> PyResult<T> {
    thread::scope(|scope| {
        let (sender, mut receiver) = mpsc::channel();
        let builder = thread::Builder::new().name("lanepipe-call".into()).stack_size(STACK_SIZE);
        let worker = builder.spawn_scoped(scope, move || _ = sender.send(work()))?;
        loop {
            let waiting = &mut receiver;
            match py.detach(move || waiting.recv_timeout(BETWEEN_CHECKS)) {
                Ok(outcome) => return Ok(outcome),
                Err(RecvTimeoutError::Disconnected) => resume_unwind(worker.join().expect_err("it sent nothing")),
                Err(RecvTimeoutError::Timeout) => {}
            }
            if let Err(raised) = py.check_signals() {
                canceller.cancel();
                let joined = worker.join();
                canceller.resume();
                joined.unwrap_or_else(|panic| resume_unwind(panic));
                return Err(raised);
            }
        }
    })
}
