//! What lanepipe emits, checked by LLVM's own tools and run as real programs.

mod lit;
mod objects;
mod pipeline;
