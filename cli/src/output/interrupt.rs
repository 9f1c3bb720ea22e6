//! Ctrl-C and its kin. They end the process at once, whatever it is doing, after clearing away what is unfinished.

use std::io;
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Child, ChildStderr, ChildStdin, Command, ExitStatus, Stdio};
use std::sync::{Mutex, MutexGuard, PoisonError};

use signal_hook::consts::{SIGINT, SIGTERM, SIGXFSZ};
use signal_hook::iterator::Signals;

use crate::report;

pub(super) struct Unfinished {
    pub files: Vec<PathBuf>,
    helper: Option<Child>,
}

impl Unfinished {
    fn kill_helper(&mut self) {
        if let Some(mut child) = self.helper.take() {
            child.kill().and_then(|()| child.wait()).ok();
        }
    }
}

/// While this is held, an interrupt waits.
pub(super) fn unfinished() -> MutexGuard<'static, Unfinished> {
    static UNFINISHED: Mutex<Unfinished> = Mutex::new(Unfinished { files: Vec::new(), helper: None });
    UNFINISHED.lock().unwrap_or_else(PoisonError::into_inner)
}

pub fn watch_for_interrupts() -> io::Result<()> {
    // With a handler for SIGXFSZ, a write past the limit on a file's size fails as one to a full disk does.
    let mut signals = Signals::new([SIGINT, SIGTERM, SIGXFSZ])?;
    let watch = move || {
        signals.forever().find(|&signal| signal != SIGXFSZ);
        let mut unfinished = unfinished();
        unfinished.kill_helper();
        for path in &unfinished.files {
            std::fs::remove_file(path).ok();
        }
        report::lines(["\nerror: interrupted; no unfinished file was kept"]);
        crate::exit(1)
    };
    std::thread::Builder::new().name("interrupts".into()).spawn::<_, ()>(watch).map(drop)
}

/// The one other program that may be running. It is killed when this is dropped, or on an interrupt.
pub struct Helper(());

impl Helper {
    /// Starts `command`, with pipes for its input and its messages.
    pub fn spawn(command: &mut Command) -> io::Result<(Helper, ChildStdin, ChildStderr)> {
        let mut unfinished = unfinished();
        // In a group of its own, it does not hear Ctrl-C and wind up a file that is too short.
        let mut child = command.stdin(Stdio::piped()).stderr(Stdio::piped()).process_group(0).spawn()?;
        let (input, messages) = child.stdin.take().zip(child.stderr.take()).expect("both are piped");
        unfinished.helper = Some(child);
        Ok((Helper(()), input, messages))
    }

    /// Call it once the program's messages have ended, since an interrupt waits meanwhile.
    pub fn wait(self) -> io::Result<ExitStatus> {
        let mut unfinished = unfinished();
        unfinished.helper.take().expect("it was spawned").wait()
    }
}

impl Drop for Helper {
    fn drop(&mut self) {
        unfinished().kill_helper();
    }
}
