//! Images, which shaders sample and draw into.

mod codec;
mod copy;
mod footprints;
mod format;
mod layout;
mod mark;
mod mipmap;
mod multisample;
mod samples;
mod shape;
mod storage;

pub(crate) use codec::mix;
pub(crate) use footprints::Footprints;
pub use format::{Encoding, Format};
pub(crate) use mark::Mark;
pub use mipmap::generate_mipmaps;
pub(crate) use mipmap::generate_mipmaps_on;
pub(crate) use samples::SampleTileMut;
pub use shape::{LONGEST_BUFFER, LONGEST_SIDE, Region, Shape};
pub use storage::Image;
pub(crate) use storage::{InUse, Postponed};
