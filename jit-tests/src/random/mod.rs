//! Random GLSL ES 3.00 programs that are well typed and always end.
//!
//! A program mixes what it computes into a hash, which becomes the pixel's colour.

mod expression;
mod forms;
mod generator;
mod shrink;
mod statement;
mod syntax;
mod types;

use std::fmt;

/// A generated fragment shader. It displays as its source.
#[derive(Clone, Debug)]
pub struct Program(syntax::Node);

impl Program {
    /// The program of this seed.
    pub fn new(seed: u64) -> Self {
        Program(generator::generate(seed))
    }

    /// A small program whose source still `fails`. Some that are tried do not compile.
    pub fn shrink(self, mut fails: impl FnMut(&str) -> bool) -> Self {
        Program(shrink::shrink(self.0, &mut fails))
    }
}

impl fmt::Display for Program {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&syntax::indent(&self.0.to_string()))
    }
}
