//! The library, through its public API.

mod raster;
mod shader;
