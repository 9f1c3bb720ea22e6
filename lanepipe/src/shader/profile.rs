//! Draws one pass for a [`Profile`].
#![allow(unsafe_code, reason = "generated code follows the pointers in the state")]

use std::sync::Arc;
use std::time::{Duration, Instant};

use lanepipe_builtins::format::TexelFormat;
use lanepipe_frontend::lower::Stage;
use lanepipe_ir::{Builder, Line, Module};
use lanepipe_runtime::{Kernel, Recipe, SourceLine};
use rustc_hash::FxHashMap;

use super::variant::Variant;
use super::{Frame, Shader, frame, state};
use crate::dialect::Fragment;
use crate::profile::count::{Counters, count};
use crate::profile::sample::sample;
use crate::profile::{Measured, Profile};
use crate::rectangle::{self, Canvas};
use crate::{Backend, Device, DeviceOptions, Error, Result};

/// Frames are drawn for at least this long, which gives some thousands of samples.
const SAMPLING_TIME: Duration = Duration::from_secs(1);

/// A module that is built already.
struct Built(Module, Arc<Fragment>);

impl Recipe for Built {
    fn build(&self) -> Module {
        self.0.clone()
    }

    fn locate(&self, site: u32) -> Option<SourceLine> {
        self.1.locate_stop(site)
    }
}

impl Shader {
    /// Measures each line of a pass, which is named as for [`trace`](Self::trace).
    ///
    /// It draws `frame` with LLVM's code on the calling thread for at least a second, and then once more to count lanes.
    /// Meanwhile it interrupts the thread with `SIGURG`, whose handler it replaces and puts back.
    ///
    /// # Errors
    /// If there is no such pass, the draw times out, this build has no LLVM, or the system is not Linux.
    pub fn profile(&mut self, frame: &Frame, pass: &str) -> Result<Profile> {
        let (fragment, uniforms, size @ [width, height]) = self.prepare(frame, pass)?;
        let position = self.position(pass)?;
        let is_image = position + 1 == self.steps.len();
        let format = if is_image { TexelFormat::RGBA8 } else { frame::pixel_format::<f32>() };
        let (bound, pitch) = (state(&uniforms, size), width as usize * format.bytes());
        let mut pixels: Vec<u32> = bytemuck::try_zeroed_vec(pitch / 4 * height as usize)
            .map_err(|()| Error::Invalid(format!("there is no memory for {width}x{height} pixels")))?;
        let samples_per_side = self.steps[position].samples_per_side;
        let variant = Variant {
            fragment: fragment.clone(),
            state: *bound.state,
            format,
            samples_per_side,
            keeps_discarded: false,
        };

        let build = |on_statement: fn(&Builder, Line)| {
            let b = Builder::new(variant.state.module(fragment.fuse));
            let Fragment { unit, reflection, sources, .. } = &*fragment;
            let (stage, sites) = Stage::with_lines(&b, unit, reflection, sources, on_statement);
            variant.build_entry(&stage);
            drop(stage);
            (b.finish(), sites)
        };
        let compile = |module: Module, lanes: Option<u32>| {
            let options =
                DeviceOptions { backend: Backend::Llvm, threads: Some(1), lanes, ..self.device.options().clone() };
            let (device, recipe) = (Device::new(options)?, Arc::new(Built(module, fragment.clone())));
            let kernel = device.runtime().kernels().get(Vec::new(), rectangle::MOST_LANES, || recipe);
            Ok::<_, Error>((device, kernel.map_err(Error::of)?))
        };
        let mut draw = |(device, kernel): &(Device, Arc<Kernel>), counters: &mut [u32]| {
            let mut canvas = Canvas::new(bytemuck::cast_slice_mut(&mut pixels), format, size, pitch, true);
            canvas.count_in(counters);
            // SAFETY: the kernel was built for this format, state and reflection, and `uniforms` holds on to the textures.
            // One that counts is given counters for its lines, and has one thread.
            unsafe { rectangle::draw(device.runtime(), kernel, &*bound.state, uniforms.words(), canvas, 0) }
                .map_err(Error::of)
        };

        let (mut module, sites) = build(|_, _| ());
        // The code's table has only numbers, which two files would share.
        module.lines.iter_mut().for_each(|(line, data)| data.number = line.as_u32());
        let timed = compile(module, self.device.options().lanes)?;
        let (start, mut frames) = (Instant::now(), 0);
        let addresses = sample(|| {
            while start.elapsed() < SAMPLING_TIME {
                draw(&timed, &mut [])?;
                frames += 1;
            }
            Ok(())
        })?;
        let (frame_time, lanes) = (start.elapsed() / frames.max(1), timed.1.lanes());
        let mut samples = FxHashMap::<u32, usize>::default();
        for number in addresses.iter().filter_map(|&address| timed.1.line_at(address)) {
            *samples.entry(number).or_default() += 1;
        }

        let (module, _) = build(count);
        let mut counters = Counters::new(module.lines.len());
        draw(&compile(module, Some(lanes))?, &mut counters.0)?;
        let measured = sites.into_iter().filter_map(|(site, line)| {
            let samples = samples.get(&line.as_u32()).copied().unwrap_or(0);
            // A line that never ran as written may have been moved to where it does.
            let active_lanes = counters.active_share(line, lanes).or((samples > 0).then_some(0.0))?;
            Some(Measured { site, samples, active_lanes })
        });
        Ok(Profile::new(&fragment, measured, addresses.len(), lanes, frame_time))
    }
}
