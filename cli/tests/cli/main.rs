//! The `lanepipe` binary, run as users run it.

mod debug;
mod dialects;
mod failures;
mod files;
mod filters;
mod hosts;
mod inputs;
mod limits;
mod media;
mod outputs;
mod piglit;
#[cfg(feature = "llvm")]
mod profile;
mod projects;
mod snapshots;
mod sound;
mod supersampling;
mod support;
mod uniforms;
mod usage;
mod videos;
mod watch;
