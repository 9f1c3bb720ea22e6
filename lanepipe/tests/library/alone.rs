//! Tests that need a process to themselves: to fork it, end it, count its allocations, or outlive its hanging.
#![allow(unsafe_code, reason = "the standard library has no alarm")]

use std::alloc::System;
use std::process::Command;
use std::{env, thread};

use stats_alloc::{INSTRUMENTED_SYSTEM, StatsAlloc};

#[global_allocator]
pub static HEAP: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

const IS_ALONE: &str = "LANEPIPE_TEST_IS_ALONE";
/// Only a hang takes this long.
const SECONDS: u32 = 600;

/// Runs the calling test again in a new process, which does `test` and exits. Gives what that has printed.
pub fn alone(test: impl FnOnce()) -> String {
    alone_until_main_ends(test).unwrap_or_else(|| std::process::exit(0))
}

/// The same, but in the new process it returns, with nothing.
pub fn alone_until_main_ends(test: impl FnOnce()) -> Option<String> {
    if env::var_os(IS_ALONE).is_some() {
        die_if_hung();
        test();
        return None;
    }
    let mut command = Command::new(env::current_exe().unwrap());
    command.args(["--exact", "--nocapture", thread::current().name().unwrap()]).env(IS_ALONE, "1");
    let output = command.output().unwrap();
    let [printed, complaints] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    eprint!("{complaints}");
    assert!(output.status.success() && printed.contains("running 1 test"), "{}: {printed}", output.status);
    Some(printed)
}

/// A forked child inherits no alarm, and must call this itself.
pub fn die_if_hung() {
    // SAFETY: it only sets a timer.
    unsafe { libc::alarm(SECONDS) };
}

/// The blocks that Rust code allocates during `work`. Compiling a kernel takes thousands.
pub fn allocations(work: impl FnOnce()) -> usize {
    let before = HEAP.stats().allocations;
    work();
    HEAP.stats().allocations - before
}
