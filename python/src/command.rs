//! The command, and its way of selecting the OpenGL driver.

use std::ffi::OsString;
use std::path::PathBuf;

use lanepipe_cli::Selection;
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;

type Variables = Vec<(&'static str, OsString)>;

/// Runs the command, and ends the process.
#[pyfunction]
pub fn main(arguments: Vec<OsString>, driver_folder: PathBuf) {
    lanepipe_cli::locate_driver(driver_folder);
    lanepipe_cli::main_with(arguments)
}

/// The variables to set, the library to load, and the names that it answers to.
#[pyfunction]
pub fn selection(driver_folder: PathBuf) -> PyResult<(Variables, OsString, Vec<&'static str>)> {
    lanepipe_cli::locate_driver(driver_folder);
    let Selection { variables, preload, sonames } =
        lanepipe_cli::selection().map_err(|error| PyRuntimeError::new_err(format!("{error:#}")))?;
    Ok((variables, preload.into(), sonames))
}
