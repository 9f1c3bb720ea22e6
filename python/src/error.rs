//! Errors as Python's exceptions.

use std::io;

use lanepipe::{Diagnostic, Error, Severity};
use pyo3::exceptions::{PyOSError, PyRuntimeError, PyValueError};
use pyo3::prelude::*;

pyo3::import_exception!(lanepipe._errors, ShaderError);

pub fn exception(error: Error) -> PyErr {
    exception_about("", error)
}

/// The same, with `subject` before the message.
pub fn exception_about(subject: &str, error: Error) -> PyErr {
    match &error {
        Error::Compile(_) | Error::TimedOut { .. } => shader_error(subject, &error.to_diagnostics()),
        Error::Read { path, cause, .. } => match cause.raw_os_error() {
            Some(number) => PyOSError::new_err((number, cause.kind().to_string(), path.clone().into_os_string())),
            None => PyOSError::new_err(format!("{subject}{error}")),
        },
        Error::UnknownUniform { .. } | Error::Invalid(_) => PyValueError::new_err(format!("{subject}{error}")),
        _ => PyRuntimeError::new_err(format!("{subject}{error}")),
    }
}

/// For a file that the command's decoders could not read.
pub fn media_exception(error: anyhow::Error) -> PyErr {
    let kind = error.downcast_ref::<io::Error>().map_or(io::ErrorKind::InvalidData, io::Error::kind);
    io::Error::new(kind, format!("{error:#}")).into()
}

fn shader_error(subject: &str, diagnostics: &[Diagnostic]) -> PyErr {
    let lines: Vec<_> = diagnostics.iter().map(Diagnostic::to_string).collect();
    let first_error = diagnostics.iter().find(|diagnostic| diagnostic.severity() == Severity::Error);
    let place = first_error.and_then(Diagnostic::location);
    ShaderError::new_err((
        format!("{subject}{}", lines.join("\n")),
        place.map(|place| place.file().to_owned()),
        place.map(|place| place.line()),
        place.map(|place| place.column()),
        place.map(|place| place.source_line().to_owned()),
    ))
}

/// The choice that the argument `argument` names as `given`.
pub fn choose<T: Copy>(argument: &str, given: &str, choices: &[(&str, T)]) -> PyResult<T> {
    choices.iter().find(|(name, _)| *name == given).map(|&(_, choice)| choice).ok_or_else(|| {
        let names: Vec<_> = choices.iter().map(|(name, _)| format!("'{name}'")).collect();
        PyValueError::new_err(format!("{argument} must be one of {}, not '{given}'", names.join(", ")))
    })
}
