//! The first phase of a round: from draws to triangles in bins.

mod adjacency;
mod amplify;
mod assemble;
mod batch;
mod bins;
mod clip;
mod mesh;
mod sieve;
mod style;
mod vertices;

pub(crate) use batch::{Batch, Binned, GeometryScratch, Piece, Recorded, VertexStage};
pub(crate) use clip::Weights;
pub(crate) use mesh::{Mesh, Triangle};
pub(crate) use vertices::Row;
