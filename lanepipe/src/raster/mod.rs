//! The drawing pipeline of OpenGL ES 3.0: points, lines and triangles through a vertex and a fragment shader.
//!
//! Link a [`Program`] and open a [`Pass`] on some textures. Each call of [`Pass::draw`] takes the program with its
//! uniforms, a [`State`], and a [`Draw`] that lends it vertices. Windows have their origin at the bottom left.
//!
//! ```
//! use lanepipe::raster::{Attribute, Clear, Draw, Pass, Program, State, Target, Topology};
//! use lanepipe::{Device, Format, Shape, Source, Texture};
//!
//! let device = Device::default();
//! let vertex = Source::new("a.vert", "attribute vec2 corner; void main() { gl_Position = vec4(corner, 0, 1); }");
//! let fragment = Source::new("a.frag", "void main() { gl_FragColor = vec4(1); }");
//! let program = Program::new(&device, &[vertex], &[fragment])?;
//! let corners = [[-1.0, -1.0], [0.5, -1.0], [-1.0, 0.5]];
//! let triangle = Draw::new(Topology::Triangles, 0..3).attribute(0, Attribute::floats(&corners));
//!
//! let mut picture = Texture::new(Shape::D2(2, 2), Format::R8)?;
//! let mut pass = Pass::new(&device, [Target::new(&mut picture)], None)?;
//! pass.clear(Clear::default().color([0.2; 4]))?;
//! pass.draw(&program, &State::default(), &triangle)?;
//! pass.finish()?;
//! assert_eq!(picture.read(0)?, [255, 51, 51, 51]);
//! # Ok::<(), lanepipe::Error>(())
//! ```

mod attribute;
mod blit;
mod draw;
mod encode;
mod pass;
mod program;
mod query;
mod reflect;
mod state;
mod target;

pub use attribute::{Attribute, Component};
pub use blit::Blit;
pub use draw::{Draw, Indices, Topology};
pub use pass::Pass;
pub use program::Program;
pub use query::Query;
pub use reflect::{Member, Port, Uniform};
pub use state::{
    AlphaTest, Blend, BlendEquation, BlendFactor, BlendOp, Cull, Depth, LogicOp, PolygonMode, PolygonOffset, Rect,
    State, Stencil, StencilFace, StencilOp, Winding,
};
pub use target::{Clear, Target};
