//! A shader that any number of threads can draw with, while another sets its uniforms or forks.
//!
//! No draw holds a lock. Each works on a duplicate that is its own meanwhile.

use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use lanepipe::{Canceller, Error, Frame, Project, Source};
use lanepipe_runtime::process::lock;
use numpy::{PyArray1, PyArrayMethods, PyReadwriteArray1};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::device::Device;
use crate::error::{exception, exception_about, media_exception};
use crate::interrupt::interruptibly;
use crate::playback::Playback;
use crate::value::{Depth, Value};

#[derive(FromPyObject)]
enum Origin {
    /// A name and a text.
    Text(String, String),
    File(PathBuf),
}

/// The width, the height, the time of frame 0, the frame's number and the rate.
type Moment = (u32, u32, f64, u32, f64);
type Assignments<'py> = Vec<(String, Bound<'py, PyAny>)>;

struct State {
    /// It has every uniform and texture, and never draws.
    original: Arc<lanepipe::Shader>,
    /// The duplicate that drew last, whose buffers the next frame may go on from.
    latest: Option<lanepipe::Shader>,
}

#[pyclass(frozen, module = "lanepipe._native")]
pub struct Shader {
    /// Locked only under the GIL, and so never at a fork.
    state: Mutex<State>,
    playback: Playback,
    canceller: Canceller,
}

#[pymethods]
impl Shader {
    #[new]
    fn new(
        py: Python,
        device: &Device,
        origin: Origin,
        defines: Vec<(String, String)>,
        include_dirs: Vec<PathBuf>,
        alpha: bool,
    ) -> PyResult<Self> {
        let compile = || {
            let mut project = read(origin, defines, include_dirs)?;
            if alpha {
                project.keep_alpha();
            }
            lanepipe::Shader::compile_project(&device.0, &project)
        };
        let mut shader = py.detach(compile).map_err(exception)?;
        py.detach(|| shader.load_media(lanepipe_cli::load_media)).map_err(media_exception)?;
        let playback = Playback::default();
        playback.attach(&mut shader);
        let state = Mutex::new(State { original: Arc::new(shader), latest: None });
        Ok(Shader { state, playback, canceller: device.0.canceller() })
    }

    fn warnings(&self) -> Vec<String> {
        self.original().warnings().iter().map(ToString::to_string).collect()
    }

    fn has_sampler(&self, name: &str) -> bool {
        self.original().has_sampler(name)
    }

    fn set(&self, name: &str, value: &Bound<PyAny>) -> PyResult<()> {
        let value = Value::of(value)?;
        let mut changed = self.duplicate();
        value.assign(&mut changed, name).map_err(exception)?;
        lock(&self.state).original = Arc::new(changed);
        Ok(())
    }

    fn render(&self, py: Python, moment: Moment, dtype: &str, out: &Bound<PyArray1<u8>>) -> PyResult<()> {
        let (frame, depth, mut out) = (frame(moment), Depth::named(dtype)?, borrow(out)?);
        let bytes = out.as_slice_mut()?;
        let mut shader = self.duplicate();
        if let Some(latest) = lock(&self.state).latest.take() {
            shader.go_on_from(latest);
        }
        let outcome = interruptibly(py, &self.canceller, || {
            let outcome = match depth {
                Depth::Byte => shader.render(&frame, bytes),
                Depth::Short => shader.render::<u16>(&frame, bytemuck::cast_slice_mut(bytes)),
                Depth::Float => shader.render::<f32>(&frame, bytemuck::cast_slice_mut(bytes)),
            };
            (!matches!(outcome, Err(Error::Cancelled))).then_some(outcome)
        })?;
        lock(&self.state).latest = Some(shader);
        outcome.map_err(exception)
    }

    fn render_batch(
        &self,
        py: Python,
        parameters: Vec<Assignments>,
        moment: Moment,
        dtype: &str,
        out: &Bound<PyArray1<u8>>,
    ) -> PyResult<()> {
        let (frame, depth, mut out) = (frame(moment), Depth::named(dtype)?, borrow(out)?);
        let bytes = out.as_slice_mut()?;
        let convert = |set: Assignments| set.into_iter().map(|(name, value)| Ok((name, Value::of(&value)?))).collect();
        let parameters: Vec<Vec<_>> = parameters.into_iter().map(convert).collect::<PyResult<_>>()?;
        let prepare = |number: usize, shader: &mut lanepipe::Shader| {
            self.playback.attach(shader);
            parameters[number].iter().try_for_each(|(name, value)| value.assign(shader, name))
        };
        let original = self.original();
        let outcome = interruptibly(py, &self.canceller, || {
            let outcome = match depth {
                Depth::Byte => original.render_batch(&frame, bytes, prepare),
                Depth::Short => original.render_batch::<u16>(&frame, bytemuck::cast_slice_mut(bytes), prepare),
                Depth::Float => original.render_batch::<f32>(&frame, bytemuck::cast_slice_mut(bytes), prepare),
            };
            (!matches!(outcome, Err((_, Error::Cancelled)))).then_some(outcome)
        })?;
        outcome.map_err(|(number, error)| exception_about(&format!("parameters[{number}]: "), error))
    }
}

impl Shader {
    fn original(&self) -> Arc<lanepipe::Shader> {
        lock(&self.state).original.clone()
    }

    fn duplicate(&self) -> lanepipe::Shader {
        let mut shader = self.original().duplicate();
        self.playback.attach(&mut shader);
        shader
    }
}

fn read(origin: Origin, defines: Vec<(String, String)>, include_dirs: Vec<PathBuf>) -> lanepipe::Result<Project> {
    let (source, is_json) = match origin {
        Origin::Text(name, text) => (Source::new(name, text), false),
        Origin::File(path) => {
            (Source::read(&path)?, path.extension().is_some_and(|end| end.eq_ignore_ascii_case("json")))
        }
    };
    let source = defines.into_iter().fold(source, |source, (name, body)| source.define(name, body));
    let source = include_dirs.into_iter().fold(source, Source::include_dir);
    if is_json { Project::from_json(&source) } else { Ok(Project::new(source)) }
}

fn frame((width, height, start, index, rate): Moment) -> Frame {
    let mut frame = Frame::new(width, height).at(start);
    (frame.index, frame.count, frame.rate) = (index, index.saturating_add(1), rate);
    frame
}

fn borrow<'py>(out: &Bound<'py, PyArray1<u8>>) -> PyResult<PyReadwriteArray1<'py, u8>> {
    out.try_readwrite().map_err(|_| PyValueError::new_err("out is being drawn into by another thread"))
}
