//! Images, which shaders sample and draw into.

mod codec;
mod footprints;
mod format;
mod layout;
mod mipmap;
mod samples;
mod shape;
mod storage;

pub(crate) use footprints::Footprints;
pub use format::{Encoding, Format};
pub use mipmap::generate_mipmaps;
pub(crate) use mipmap::{generate_mipmaps_on, mix};
pub(crate) use samples::SampleTileMut;
pub use shape::{LONGEST_BUFFER, LONGEST_SIDE, Region, Shape};
pub use storage::Image;
pub(crate) use storage::{InUse, Mark, Postponed};
