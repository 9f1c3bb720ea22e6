//! The kernels that a program's shaders are lowered into.

pub(crate) mod blocks;
pub(crate) mod bundles;
pub(crate) mod fragment;
pub(crate) mod geometry;
pub(crate) mod options;
pub(crate) mod pixels;
mod style;
pub(crate) mod triangle;
pub(crate) mod vertex;
