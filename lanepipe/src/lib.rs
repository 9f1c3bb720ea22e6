//! A GLSL shader compiler and software rasterizer for CPUs.

mod device;
mod diagnostic;
mod engine;
mod error;
mod rectangle;
mod texture;

pub use device::{Backend, Canceller, Device, DeviceOptions};
pub use diagnostic::{Diagnostic, Location, Severity};
pub use error::{Error, Result};
pub use texture::{Compare, Filter, Format, Region, Sampler, Shape, Swizzle, Texture, Wrap};
