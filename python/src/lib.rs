//! `lanepipe._native`, the module behind the Python package. Internal to lanepipe, with no stable interface.
//!
//! The package checks and converts arrays, so what arrives here is plain bytes. `lanepipe/_native.pyi` has the types.

mod command;
mod device;
mod error;
mod interrupt;
mod playback;
mod png;
mod shader;
mod value;

#[pyo3::pymodule(gil_used = true)]
mod _native {
    #[pymodule_export]
    use crate::{
        command::{main, selection},
        device::Device,
        png::{decode_png, encode_png},
        shader::Shader,
        value::Texture,
    };

    #[pymodule_export]
    #[expect(non_upper_case_globals)]
    const __version__: &str = env!("CARGO_PKG_VERSION");
    #[pymodule_export]
    const LONGEST_SIDE: u32 = lanepipe::Frame::LONGEST_SIDE;
}
