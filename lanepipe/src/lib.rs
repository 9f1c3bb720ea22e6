//! A GLSL shader compiler and software rasterizer for CPUs.

mod diagnostic;
mod error;
mod texture;

pub use diagnostic::{Diagnostic, Location, Severity};
pub use error::{Error, Result};
pub use texture::{Compare, Filter, Format, Region, Sampler, Shape, Swizzle, Texture, Wrap};
