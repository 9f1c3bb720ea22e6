//! Facts about a module that several passes need. Nothing here changes it.

pub mod cost;
pub mod divergence;
pub mod graph;
pub mod trips;
pub mod usage;
