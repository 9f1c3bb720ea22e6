//! The second phase of a round: clearing and shading one tile at a time.

mod attachment;
mod block_set;
mod bundles;
mod cover;
mod lazy;
mod setup;
mod shading;

pub(crate) use lazy::LazyRound;
pub(crate) use shading::{FragmentStage, SpareStates, Tile, TileScratch};
