//! `lanepipe.Device`.

use std::time::Duration;

use lanepipe::{Backend, DeviceOptions};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::error::{choose, exception};

const BACKENDS: [(&str, Backend); 4] = [
    ("auto", Backend::Auto),
    ("llvm", Backend::Llvm),
    ("cranelift", Backend::Cranelift),
    ("interp", Backend::Interpreter),
];

/// A code generator and a pool of threads, which shaders share.
///
/// `threads` is one for each core by default. `fma=False` gives the bits of a CPU without fused multiply-add. A group
/// of pixels that runs for `timeout` seconds counts as endless.
#[pyclass(frozen, module = "lanepipe")]
pub struct Device(pub lanepipe::Device);

#[pymethods]
impl Device {
    #[new]
    #[pyo3(signature = (*, threads = None, backend = "auto", fma = true, timeout = None))]
    fn new(threads: Option<isize>, backend: &str, fma: bool, timeout: Option<f64>) -> PyResult<Self> {
        let mut options = DeviceOptions::default();
        options.threads = threads.map(|threads| threads.max(0).cast_unsigned());
        options.backend = choose("backend", backend, &BACKENDS)?;
        options.fma = fma;
        if let Some(seconds) = timeout {
            options.timeout = Duration::try_from_secs_f64(seconds)
                .map_err(|_| PyValueError::new_err(format!("timeout must be a length of time, not {seconds}")))?;
        }
        lanepipe::Device::new(options).map(Device).map_err(exception)
    }
}
