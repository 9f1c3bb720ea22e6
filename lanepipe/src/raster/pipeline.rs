//! A program, its textures and a state, made ready for the targets of one pass.

use std::sync::{Arc, OnceLock};
use std::time::Instant;

use lanepipe_builtins::format::TexelFormat;
use lanepipe_builtins::state as generated;

use super::assemble::Shape;
use super::encode::encode;
use super::kernel::fragment::FragmentOptions;
use super::program::Linked;
use super::setup::DepthOffset;
use super::target::Framebuffer;
use super::window::{Bounds, Corner, Viewport};
use super::{PolygonMode, PolygonOffset, Program, State, Topology, vertices};
use crate::engine::Kernel;
use crate::{Backend, Device, Error, Result, Uniforms};

/// The longest side of a viewport.
const LARGEST_VIEWPORT: u32 = 16384;

/// Which of two fragment kernels suits some triangles. Their pixels have the same bits.
#[derive(Clone, Copy)]
pub(super) enum Grain {
    /// Groups of at most 4x4, which waste few lanes on the edges of small triangles.
    Fine,
    /// Groups of at most 8x8, which keep the core busier inside large ones.
    Coarse,
}

impl Grain {
    /// The mean box, in pixels, from which large groups pay.
    const COARSE_FROM: usize = 1024;

    pub fn of(pixels: usize, triangles: usize) -> Self {
        if pixels < triangles * Self::COARSE_FROM { Grain::Fine } else { Grain::Coarse }
    }

    fn most_lanes(self, device: &Device) -> u32 {
        let options = device.options();
        // Only LLVM ever chooses more than 16 lanes.
        let may_be_wide = matches!(options.backend, Backend::Auto | Backend::Llvm) && options.lanes.is_none();
        if matches!(self, Grain::Coarse) && may_be_wide { 64 } else { 16 }
    }
}

/// What consecutive draws share if only their uniforms' values and their vertices differ.
pub(super) struct Pipeline {
    pub linked: Arc<Linked>,
    pub state: State,
    /// What the kernels read. It points into the textures of `textures`.
    pub generated: generated::State,
    textures: Uniforms,
    pub vertex_kernel: Arc<Kernel>,
    /// By grain.
    fragment_kernels: [OnceLock<Arc<Kernel>>; 2],
    fragment_options: FragmentOptions,
    pub viewport: Viewport,
    pub depth_range: [f32; 2],
    /// The pixels within the targets, the viewport and the scissor.
    pub scissor: Bounds,
    /// The words of a vertex record.
    pub stride: usize,
    /// Where a record holds the point size, if that counts.
    pub point_size: Option<usize>,
    depth_offset: Option<DepthOffset>,
}

impl Pipeline {
    pub fn new(device: &Device, program: &Program, state: &State, framebuffer: &Framebuffer) -> Result<Self> {
        let (linked, interface) = (program.linked.clone(), &program.linked.interface);
        if !linked.device.is(device) {
            return Err(Error::Invalid("the program and the pass are of different devices".into()));
        }
        let viewport = state.viewport.unwrap_or(framebuffer.size);
        if viewport.width.max(viewport.height) > LARGEST_VIEWPORT {
            return Err(Error::Invalid(format!("a viewport has at most {LARGEST_VIEWPORT} pixels on a side")));
        }
        let rects = [viewport, state.scissor.unwrap_or(viewport)].map(Bounds::from);
        let depth_range = state.depth_range.map(clamp_depth);
        let clip_distances = vertices::clip_planes(interface, state).count();
        let mut generated = encode(state, framebuffer.formats);
        program.uniforms.bind(&mut generated);

        let format = framebuffer.formats.depth_stencil;
        let step = (format.encoding == TexelFormat::UNORM).then(|| 1.0 / ((1 << format.bits) - 1) as f32);
        let is_offset = state.polygon_offset != PolygonOffset::default() && state.polygon_mode == PolygonMode::Fill;
        Ok(Pipeline {
            vertex_kernel: linked.vertex_kernel(&generated)?,
            fragment_kernels: Default::default(),
            fragment_options: FragmentOptions {
                clip_distances,
                flat_colors: state.flat_colors,
                two_sided_colors: state.two_sided_colors,
            },
            viewport: Viewport::new(viewport, depth_range),
            depth_range,
            scissor: rects.into_iter().fold(framebuffer.size.into(), Bounds::intersection),
            stride: interface.record_words + clip_distances + Corner::WORDS,
            point_size: interface.point_size.filter(|_| state.program_point_size),
            depth_offset: is_offset.then_some(DepthOffset { offset: state.polygon_offset, step }),
            textures: program.uniforms.clone(),
            state: state.clone(),
            generated,
            linked,
        })
    }

    /// Whether [`new`](Self::new) would make the same again, in the same pass.
    pub fn serves(&self, program: &Program, state: &State) -> bool {
        Arc::ptr_eq(&self.linked, &program.linked)
            && self.textures.shares_textures(&program.uniforms)
            && self.state == *state
    }

    pub fn fragment_kernel(&self, grain: Grain) -> Result<&Kernel> {
        let slot = &self.fragment_kernels[grain as usize];
        if let Some(kernel) = slot.get() {
            return Ok(kernel);
        }
        let most_lanes = grain.most_lanes(&self.linked.device);
        let kernel = self.linked.fragment_kernel(&self.generated, self.fragment_options, most_lanes)?;
        Ok(slot.get_or_init(|| kernel))
    }

    pub fn depth_offset(&self, topology: Topology) -> Option<&DepthOffset> {
        self.depth_offset.as_ref().filter(|_| topology.shape() == Shape::Triangle)
    }
}

/// Keeps a depth within 0..=1. NaN becomes zero.
pub(super) fn clamp_depth(depth: f32) -> f32 {
    if depth > 0.0 { depth.min(1.0) } else { 0.0 }
}

/// Does a job of `kernel`, and counts its time towards compiling faster code.
pub(super) fn timed<T>(kernel: &Kernel, job: impl FnOnce() -> T) -> T {
    let start = kernel.may_improve().then(Instant::now);
    let result = job();
    start.inspect(|start| kernel.spend(start.elapsed()));
    result
}
