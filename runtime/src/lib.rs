//! Runs IR: on which back end, on which threads, and until when. Internal to lanepipe, with no stable interface.
//!
//! A [`Recipe`] becomes a [`Kernel`], which a [`KernelCache`] keeps. A draw opens a [`Session`] and calls the
//! [`ThreadPool`] together. Each thread then makes a [`Worker`], and gives it jobs.
//!
//! All of it goes on working in a forked child, in `atexit` handlers and in the destructors of thread-locals. No lock
//! is held while another is taken, or across a compile or a wait.
//!
//! ```
//! use std::sync::atomic::{AtomicUsize, Ordering};
//!
//! use lanepipe_runtime::{Options, Runtime};
//!
//! let runtime = Runtime::new(Options { threads: Some(3), ..Options::default() })?;
//! let sum = AtomicUsize::new(0);
//! runtime.pool().for_each(10, |task| Ok(_ = sum.fetch_add(task, Ordering::Relaxed)))?;
//! assert_eq!(sum.into_inner(), 45);
//! # Ok::<(), lanepipe_runtime::Error>(())
//! ```

mod cache;
mod code;
mod compiler;
mod dump;
mod error;
mod kernel;
mod options;
mod pool;
pub mod process;
pub mod profile;
mod runtime;
mod scratch;
mod trampoline;
mod trial;
mod upgrade;
mod watchdog;
mod worker;

pub use cache::{KernelCache, Key};
pub use error::{Error, Result, SourceLine};
pub use kernel::Kernel;
pub use options::{Backend, Options, check_lanes, cores};
pub use pool::ThreadPool;
pub use runtime::Runtime;
pub use upgrade::Recipe;
pub use watchdog::{Session, Watchdog, heartbeat};
pub use worker::Worker;

#[cfg(test)]
mod tests;
