//! Facts about a module that several passes need. Nothing here changes it.

pub mod cost;
pub mod divergence;
pub mod floats;
pub mod graph;
pub mod opening;
pub mod trips;
pub mod usage;
