//! PNG, for notebooks and snapshots, so that the package needs no imaging library.

use image::codecs::png::PngEncoder;
use image::{ColorType, ImageEncoder, ImageError, ImageFormat};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

const COLOR_TYPES: [ColorType; 6] =
    [ColorType::L8, ColorType::Rgb8, ColorType::Rgba8, ColorType::L16, ColorType::Rgb16, ColorType::Rgba16];

/// Rows, columns and channels.
type Shape = (u32, u32, u8);

/// `samples` are bytes or 16-bit numbers, as their length tells.
#[pyfunction]
pub fn encode_png(py: Python, samples: &[u8], shape: Shape) -> PyResult<Vec<u8>> {
    let (height, width, channels) = shape;
    let length = |color: &ColorType| height as usize * width as usize * usize::from(color.bytes_per_pixel());
    let color =
        COLOR_TYPES.into_iter().find(|color| color.channel_count() == channels && length(color) == samples.len());
    let color = color.ok_or_else(|| PyValueError::new_err("no PNG holds these samples"))?;
    let mut file = Vec::new();
    py.detach(|| PngEncoder::new(&mut file).write_image(samples, width, height, color.into())).map_err(exception)?;
    Ok(file)
}

/// The samples, their shape, and the bytes of each.
#[pyfunction]
pub fn decode_png(py: Python, file: &[u8]) -> PyResult<(Vec<u8>, Shape, u8)> {
    let picture = py.detach(|| image::load_from_memory_with_format(file, ImageFormat::Png)).map_err(exception)?;
    let (color, height, width) = (picture.color(), picture.height(), picture.width());
    let channels = color.channel_count();
    Ok((picture.into_bytes(), (height, width, channels), color.bytes_per_pixel() / channels))
}

fn exception(error: ImageError) -> PyErr {
    PyValueError::new_err(error.to_string())
}
