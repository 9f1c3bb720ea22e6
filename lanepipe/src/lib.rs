//! A GLSL shader compiler and software rasterizer for CPUs.

mod diagnostic;
mod error;

pub use diagnostic::{Diagnostic, Location, Severity};
pub use error::{Error, Result};
