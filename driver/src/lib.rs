//! Images, buffers, pipelines and the rasterizer. Internal to lanepipe, with no stable interface.
//!
//! A [`Pass`] records clears and draws into one [`Framebuffer`], and runs when it is told to. A [`Queue`] cuts a stream
//! of commands into passes, and runs them later, beside its caller. Choices are OpenGL's [enums](gl), already
//! validated, and everything has its origin at the bottom left.
//!
//! A pass cuts its draws into batches, and runs a *round* of batches at a time:
//!
//! ```text
//! geometry, a thread to a batch:  assemble -> vertices -> kernel::vertex -> [amplify] -> mesh (clip, window) -> bins
//! shading, a thread to a tile:    attachment -> setup -> kernel::fragment -> kernel::pixels -> attachment
//! ```
//!
//! Each phase first has its kernels compiled, so no tile waits for a compiler.
//!
//! ```
//! use lanepipe_driver::{Clear, Device, Format, Framebuffer, Image, Options, Queue, Shape, Surface};
//!
//! let image = Image::new(Shape::D2(3, 1), Format::R8, 1, 4)?;
//! let mut framebuffer = Framebuffer { size: [2, 1], ..Framebuffer::default() };
//! framebuffer.colors[0] = Some(Surface::new(&image, 0, 0));
//!
//! let mut queue = Queue::new(&Device::new(Options::default())?);
//! queue.clear(&framebuffer, &Clear { colors: [Some([0.2; 4]); 8], ..Clear::default() })?;
//! queue.read_image(&image, image.whole(0), |_, _, row| assert_eq!(row, [51, 51, 0]))?;
//! # Ok::<(), lanepipe_driver::Error>(())
//! ```

mod attribute;
mod binding;
mod blit;
mod buffer;
mod capture;
mod clear;
mod device;
mod draw;
mod executor;
mod framebuffer;
mod geometry;
mod grouping;
mod image;
mod interface;
mod kernel;
mod memory;
mod pass;
mod pipeline;
mod planes;
mod program;
mod queue;
mod round;
mod state;
mod style;
mod tile;
mod window;

pub use attribute::{Attribute, Component, Input};
pub use binding::{Binding, BoundState, Sampler};
pub use blit::{Blit, Parts};
pub use buffer::{Buffer, Bytes, Keep};
pub use clear::Clear;
pub use device::Device;
pub use draw::{Counter, Draw, Indices, Topology};
pub use framebuffer::{Framebuffer, Surface};
pub use image::{Encoding, Format, Image, LONGEST_BUFFER, LONGEST_SIDE, Region, Shape, generate_mipmaps};
pub use lanepipe_builtins::gl;
pub use lanepipe_builtins::state::{
    AlphaTest, Blend, BlendFunction, COLOR_TARGETS, DepthTest, LogicOp, SAMPLER_UNITS, StencilFace, StencilTest,
    WriteMasks,
};
pub use lanepipe_runtime::profile::start as start_profile;
pub use lanepipe_runtime::{Backend, Error, Options, Result};
pub use pass::Pass;
pub use pipeline::Pipeline;
pub use program::{Program, source_line};
pub use queue::{Fence, Queue};
pub use state::{PolygonMode, PolygonOffset, State, coverage_mask};
pub use style::{EDGE_FLAGS, LineStipple, Style};
pub use window::{LARGEST_VIEWPORT, MAX_POINT_SIZE, Rect, SUBPIXEL_BITS, sample_position};
