//! Runs IR: on which back end, on which threads, and until when.
//!
//! A module becomes a [`Kernel`]. A draw opens a [`Session`] and calls the [`Crew`] together. Each thread then makes a
//! [`Worker`], and gives it jobs.

mod code;
mod crew;
mod kernel;
mod scratch;
mod tier;
mod trampoline;
mod watch;

pub(crate) use crew::Crew;
pub(crate) use kernel::{Kernel, Worker};
pub(crate) use watch::{Session, Watch, heartbeat};

#[cfg(test)]
mod tests;
