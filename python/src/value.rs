//! What a uniform is set to.

use lanepipe::{Format, Input, Sampling, Shape, Wrap};
use pyo3::prelude::*;
use pyo3::types::PyBytes;

use crate::error::{choose, exception};

const FILTERS: [(&str, Sampling); 3] =
    [("nearest", Sampling::Nearest), ("linear", Sampling::Linear), ("mipmap", Sampling::Mipmap)];
const WRAPS: [(&str, Wrap); 3] = [("repeat", Wrap::Repeat), ("clamp", Wrap::Clamp), ("mirror", Wrap::Mirror)];

/// The type of a channel, by NumPy's name for it.
#[derive(Clone, Copy)]
pub enum Depth {
    Byte,
    Short,
    Float,
}

impl Depth {
    pub fn named(dtype: &str) -> PyResult<Self> {
        choose("dtype", dtype, &[("uint8", Depth::Byte), ("uint16", Depth::Short), ("float32", Depth::Float)])
    }
}

/// A picture, and how it is sampled.
#[pyclass(frozen, module = "lanepipe._native")]
pub struct Texture(Input);

#[pymethods]
impl Texture {
    /// `texels` are RGBA, from the bottom row up.
    #[new]
    fn new(
        py: Python,
        texels: &[u8],
        size: (u32, u32),
        dtype: &str,
        filter: Option<&str>,
        wrap: Option<&str>,
    ) -> PyResult<Self> {
        let format = match Depth::named(dtype)? {
            Depth::Byte => Format::Rgba8,
            Depth::Short => Format::Rgba16,
            Depth::Float => Format::Rgba32F,
        };
        let texture = py.detach(|| lanepipe::Texture::from_bytes(Shape::D2(size.0, size.1), format, texels));
        let mut input = Input::texture(&texture.map_err(exception)?);
        if let Some(filter) = filter {
            input = input.with_sampling(choose("filter", filter, &FILTERS)?);
        }
        if let Some(wrap) = wrap {
            input = input.with_wrap(choose("wrap", wrap, &WRAPS)?);
        }
        Ok(Texture(input))
    }
}

pub enum Value {
    Numbers(Vec<f64>),
    Texture(Input),
}

impl Value {
    /// From a [`Texture`], or from the bytes of an array of doubles.
    pub fn of(object: &Bound<PyAny>) -> PyResult<Self> {
        Ok(match object.cast::<PyBytes>() {
            Ok(doubles) => Value::Numbers(bytemuck::pod_collect_to_vec(doubles.as_bytes())),
            Err(_) => Value::Texture(object.cast::<Texture>()?.get().0.clone()),
        })
    }

    pub fn assign(&self, shader: &mut lanepipe::Shader, name: &str) -> lanepipe::Result<()> {
        match self {
            Value::Numbers(numbers) => shader.set(name, numbers),
            Value::Texture(input) => shader.set_input(name, input),
        }
    }
}
