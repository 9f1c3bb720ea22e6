//! A runner for piglit's `.shader_test` files, on the library's public API.
//!
//! It supplies what those tests use of OpenGL's compatibility profile: `gl_Vertex` and its kin, the matrices, the
//! lights, and fixed functions for a stage that has no shader.

mod command;
mod fixed;
mod runner;
mod script;
mod textures;
mod window;
mod words;

use lanepipe::{Device, Severity};
pub use script::{Script, parse};

/// How a test ended.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// Every command ran, and every expectation was met.
    Pass,
    /// The test is malformed, or an expectation was not met.
    Fail(String),
    /// The test needs something that lanepipe or the runner lacks.
    Skip(String),
}

impl Outcome {
    fn at_line(self, line: usize) -> Self {
        match self {
            Outcome::Pass => self,
            Outcome::Fail(reason) => Outcome::Fail(format!("line {line}: {reason}")),
            Outcome::Skip(reason) => Outcome::Skip(format!("line {line}: {reason}")),
        }
    }
}

impl From<lanepipe::Error> for Outcome {
    fn from(mut error: lanepipe::Error) -> Self {
        if let lanepipe::Error::Compile(diagnostics) = &mut error {
            // The first line stands for the failure, so it must not be a warning.
            diagnostics.retain(|diagnostic| diagnostic.severity() == Severity::Error);
        }
        Outcome::Fail(error.to_string())
    }
}

fn fail<T>(reason: impl Into<String>) -> Result<T, Outcome> {
    Err(Outcome::Fail(reason.into()))
}

fn skip<T>(reason: impl Into<String>) -> Result<T, Outcome> {
    Err(Outcome::Skip(reason.into()))
}

/// Runs the test whose text this is.
pub fn run(device: &Device, text: &str) -> Outcome {
    parse(text).and_then(|script| runner::run(device, &script)).err().unwrap_or(Outcome::Pass)
}
