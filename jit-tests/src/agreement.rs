//! Holds engines to the interpreter's bits.

use std::fmt;
use std::panic::{self, AssertUnwindSafe};

use lanepipe::{Error, Source};

use crate::{Engine, Picture};

/// What went wrong on one engine.
#[derive(Clone, Debug)]
pub struct Disagreement {
    /// The engine.
    pub engine: Engine,
    /// The kind of fault.
    pub fault: Fault,
    /// For people.
    pub details: String,
}

/// A kind of fault. Shrinking keeps to one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Fault {
    /// The front end gave this message first.
    Rejected(String),
    /// Code generation or the draw gave an error.
    Failed,
    /// Something panicked.
    Panicked,
    /// The picture is not the interpreter's.
    Differs,
}

/// Draws `source` on each engine and on the interpreter. If they all agree, gives the interpreter's pictures: one for
/// each setting of FMA among the engines.
pub fn compare(source: &Source, size: [u32; 2], engines: &[Engine]) -> Result<Vec<Picture>, Disagreement> {
    let mut references = [None, None];
    for &engine in engines {
        let wanted = match &mut references[usize::from(engine.fuses())] {
            Some(wanted) => wanted,
            empty => empty.insert(draw(engine.reference(), source, size)?),
        };
        if let Some(details) = draw(engine, source, size)?.difference(wanted) {
            return Err(Disagreement { engine, fault: Fault::Differs, details });
        }
    }
    Ok(references.into_iter().flatten().collect())
}

fn draw(engine: Engine, source: &Source, size: [u32; 2]) -> Result<Picture, Disagreement> {
    let (fault, details) = match panic::catch_unwind(AssertUnwindSafe(|| Picture::draw(&engine.device(), source, size)))
    {
        Ok(Ok(picture)) => return Ok(picture),
        Ok(Err(error)) => (fault_of(&error), error.to_string()),
        Err(payload) => {
            let message = payload.downcast_ref::<String>().map(String::as_str).or(payload.downcast_ref().copied());
            (Fault::Panicked, format!("panic: {}", message.unwrap_or_default()))
        }
    };
    Err(Disagreement { engine, fault, details })
}

fn fault_of(error: &Error) -> Fault {
    let Error::Compile(diagnostics) = error else { return Fault::Failed };
    let first = diagnostics.iter().find(|diagnostic| diagnostic.severity() == lanepipe::Severity::Error);
    Fault::Rejected(first.map_or("", |diagnostic| diagnostic.message()).into())
}

impl fmt::Display for Disagreement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "with {}: {}", self.engine, self.details)
    }
}
