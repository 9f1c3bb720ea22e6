//! A GLSL shader compiler and software rasterizer for CPUs.
//!
//! A [`Device`] generates SIMD code and runs it on every core. A [`Shader`] colours a whole picture, from a [`Source`]
//! in plain GLSL or written for Shadertoy or GL Transitions. The picture has the same bits on every machine.
//!
//! ```
//! use lanepipe::{Device, Frame, Shader, Source};
//!
//! let text = "uniform float blue;
//!             void mainImage(out vec4 color, vec2 at) { color = vec4(at.x / iResolution.x, iTime, blue, 1); }";
//! let mut shader = Shader::compile(&Device::default(), &Source::new("ramp.glsl", text))?;
//! shader.set("blue", 0.2)?;
//!
//! let frame = Frame::new(2, 1).at(1.0);
//! let mut pixels = vec![0u8; frame.samples()];
//! shader.render(&frame, &mut pixels)?;
//! assert_eq!(pixels, [64, 255, 51, 255, 191, 255, 51, 255]);
//! # Ok::<(), lanepipe::Error>(())
//! ```
//!
//! Whatever a shader does, the worst outcome is an [`Error`]. It cannot reach memory that is not its own, and an endless
//! loop ends at the device's timeout.

// A struct that users can write as a literal can never gain a field.
#![warn(clippy::exhaustive_structs)]

mod device;
mod diagnostic;
mod dialect;
mod emit;
mod error;
mod profile;
mod project;
pub mod raster;
mod rectangle;
mod shader;
mod source;
mod texture;
mod trace;
mod uniforms;

pub use device::{Backend, Canceller, Device, DeviceOptions};
pub use diagnostic::{Diagnostic, Location, Severity};
pub use dialect::{Dialect, Stage, check};
pub use emit::{Emit, EmitOptions, Emitted, emit};
pub use error::{Error, Result};
pub use profile::{FileProfile, Profile, Usage};
pub use project::{Input, Media, MediaKind, Pass, Project, Sampling};
pub use shader::{Frame, Sample, Shader};
pub use source::Source;
pub use texture::{Compare, Filter, Format, Region, Sampler, Shape, Swizzle, Texture, Wrap};
pub use trace::{TraceEvent, TraceKind};
pub use uniforms::{Uniforms, Value};

/// The examples in the manual are tests.
#[cfg(doctest)]
#[doc = include_str!(concat!("../", env!("CARGO_PKG_README")))]
struct Manual;
