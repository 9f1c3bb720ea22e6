//! A program, its textures and a state, made ready for one framebuffer.

use std::fmt;
use std::sync::Arc;

use lanepipe_builtins::extended::{EXTENDED_UNITS, ExtendedState};
use lanepipe_builtins::format::TexelFormat;
use lanepipe_builtins::gl;
use lanepipe_builtins::state::COLOR_TARGETS;
use lanepipe_ir::Layout;

use crate::binding::{Binding, BoundState};
use crate::buffer::Bytes;
use crate::draw::Draw;
use crate::framebuffer::{DEPTH_STENCIL, Framebuffer};
use crate::grouping::Grouping;
use crate::image::{Encoding, Format, Image, Postponed};
use crate::kernel::options::FragmentOptions;
use crate::planes::Texel;
use crate::program::{Entry, Program, Request};
use crate::state::{PolygonMode, State};
use crate::style::StyleOptions;
use crate::window::{Bounds, Corner, LARGEST_VIEWPORT, Rect, Viewport, clamp_depth};

/// Small draws have few vertices, and would leave a larger group mostly idle.
const VERTEX_LANES: u32 = 32;

/// What consecutive draws share if only their uniforms' values and their vertices differ. Making one compiles nothing.
pub struct Pipeline {
    pub(crate) program: Arc<Program>,
    /// With all that has no effect here set to its default.
    pub(crate) state: State,
    textures: Vec<Option<Binding>>,
    pub(crate) framebuffer: Framebuffer,
    pub(crate) options: FragmentOptions,
    pub(crate) viewport: Viewport,
    /// The pixels within the targets, the viewport and the scissor.
    pub(crate) scissor: Bounds,
    /// The words of a vertex record, which is padded to a multiple of four.
    pub(crate) stride: usize,
    /// Where a record holds the point size, if that counts.
    pub(crate) point_size: Option<usize>,
    /// The step of a fixed-point depth buffer, or `None` for a float one.
    pub(crate) depth_step: Option<f32>,
}

impl Pipeline {
    /// `textures` is indexed by the unit of each of the program's samplers.
    pub fn new(
        program: &Arc<Program>,
        state: &State,
        textures: &[Option<Binding>],
        framebuffer: &Framebuffer,
    ) -> Arc<Self> {
        let (interface, mut state) = (&program.interface, state.clone());
        drop_what_has_no_effect(&mut state, framebuffer);
        let [width, height] = [state.viewport.width, state.viewport.height].map(|side| side.min(LARGEST_VIEWPORT));
        let rect = Rect { width, height, ..state.viewport };
        let mut viewport = Viewport::new(rect, state.depth_range, state.clip_zero_to_one);
        viewport.near.take_if(|_| state.depth_clamp);
        if state.clip_upper_left {
            viewport.scale[1] = -viewport.scale[1];
        }
        let rects = [rect, state.scissor.unwrap_or(rect)].map(Bounds::from);
        let options = fragment_options(program, &state, framebuffer);
        let depth = framebuffer.formats().depth_stencil;
        Arc::new(Pipeline {
            program: program.clone(),
            textures: textures.iter().take(EXTENDED_UNITS).cloned().collect(),
            framebuffer: framebuffer.clone(),
            options,
            viewport,
            scissor: rects.into_iter().fold(framebuffer.bounds(), Bounds::intersection),
            stride: (interface.record_words + usize::from(options.clip_distances)).next_multiple_of(4) + Corner::WORDS,
            point_size: interface.point_size.filter(|_| state.program_point_size),
            depth_step: (depth.encoding == TexelFormat::UNORM).then(|| 1.0 / ((1 << depth.bits) - 1) as f32),
            state,
        })
    }

    /// The bits of a target's pixels that it may write.
    pub(crate) fn changed_bits(&self, target: usize) -> Texel {
        match &self.framebuffer.depth_stencil {
            _ if !self.options.writes(target) => [0; 4],
            Some(surface) if target == DEPTH_STENCIL && self.state.stencil.enabled == 0 => surface.format.bits_of(1, 0),
            _ => [u32::MAX; 4],
        }
    }

    /// The images that it samples.
    pub(crate) fn images(&self) -> impl Iterator<Item = &Image> {
        self.textures.iter().flatten().map(|binding| &binding.image)
    }

    /// Whether it samples an image that it also draws into.
    pub(crate) fn feeds_back(&self) -> bool {
        self.images().any(|image| self.framebuffer.targets().any(|(_, surface)| surface.image == *image))
    }

    /// Fills in the uniforms that are the driver's. Kernels trust their number, and the size of each block.
    /// A draw that the geometry stage cannot take is emptied.
    pub(crate) fn complete(&self, draw: &mut Draw) {
        let (reflection, [near, far]) = (&self.program.linked().reflection, self.state.depth_range);
        if self.program.interface.amplifier.as_ref().is_some_and(|it| Some(it.input) != draw.topology.geometry_input())
        {
            draw.instances = 0;
        }
        draw.uniforms.resize(reflection.initial.len(), 0);
        for (word, value) in self.program.depth_range.into_iter().zip([near, far, far - near]) {
            if let Some(word) = word {
                draw.uniforms[word] = value.to_bits();
            }
        }
        for (index, block) in reflection.blocks.iter().enumerate() {
            let Some(word) = block.address else { continue };
            draw.blocks.resize(reflection.blocks.len(), Bytes::default());
            let bytes = &mut draw.blocks[index];
            if bytes.len() < block.size || !bytes.as_ptr().cast::<u32>().is_aligned() {
                *bytes = bytes.iter().copied().chain(std::iter::repeat(0)).take(block.size).collect::<Vec<_>>().into();
            }
            let address: [u32; 2] = bytemuck::cast(bytes.as_ptr().expose_provenance() as u64);
            draw.uniforms[word as usize..][..2].copy_from_slice(&address);
        }
    }

    /// The state that its vertex kernel reads, if any.
    pub(crate) fn vertex_state(&self) -> Option<BoundState> {
        self.program.vertices_sample.then(|| BoundState::new(&self.textures, 0))
    }

    /// For its vertex kernel, and then its geometry kernel if it has one.
    pub(crate) fn vertex_requests<'a>(&'a self, bound: Option<&'a BoundState>) -> impl Iterator<Item = Request<'a>> {
        let clamps_colors = self.state.clamp_vertex_colors;
        let geometry = self.program.interface.amplifier.as_ref().map(|_| Entry::Geometry { clamps_colors });
        [Entry::Vertex { clamps_colors }].into_iter().chain(geometry).zip(0..).map(move |(entry, position)| {
            let (mut key, state) = (bound.map_or_else(Vec::new, BoundState::key), bound.map(|bound| &*bound.state));
            key.push((u32::MAX - position, clamps_colors.into()));
            Request { program: &self.program, entry, state, key, most_lanes: VERTEX_LANES }
        })
    }

    /// The state that its fragment kernels read, for shading about so many pixels. A `spare` one, which an earlier call
    /// gave and which is unbound, saves writing all the units that are unused.
    pub(crate) fn fragment_state(&self, pixels: usize, spare: Option<Box<ExtendedState>>) -> BoundState {
        let mut bound =
            BoundState::as_they_are(&self.textures, pixels.try_into().unwrap_or(u32::MAX), spare.unwrap_or_default());
        let State { depth_range, alpha_test, stencil, depth, logic_op, masks, blends, sample_mask, .. } = self.state;
        (bound.state.blends, bound.state.sample_mask) = (blends, sample_mask);
        bound.state.polygon_stipple = self.state.style.polygon_stipple.unwrap_or_default();
        let common = &mut bound.state.common;
        [common.viewport.near, common.viewport.far] = depth_range;
        (common.alpha_test, common.stencil, common.depth) = (alpha_test, stencil, depth);
        (common.logic_op, common.masks, common.targets) = (logic_op, masks, self.framebuffer.formats());
        bound
    }

    /// The state of its probe, which notes what it reads of these images, if it reads any.
    pub(crate) fn probe_state(&self, probed: &[(Image, Arc<dyn Postponed>)]) -> Option<BoundState> {
        let mut bound = self
            .images()
            .any(|own| probed.iter().any(|(image, _)| image == own))
            .then(|| self.fragment_state(0, None))?;
        for (unit, binding) in bound.state.units.iter_mut().zip(&self.textures) {
            if let Some((_, drawing)) =
                probed.iter().find(|(image, _)| binding.as_ref().is_some_and(|own| own.image == *image))
            {
                (unit.wanted, unit.is_probed) = (drawing.wanted(), 1);
            }
        }
        Some(bound)
    }

    /// For a [probe's state](Self::probe_state), the kernel touches no target.
    pub(crate) fn fragment_request<'a>(
        &'a self,
        bound: &'a BoundState,
        grouping: Grouping,
        is_affine: bool,
    ) -> Request<'a> {
        let is_probe = bound.state.units[..self.textures.len()].iter().any(|unit| unit.is_probed != 0);
        let probing = FragmentOptions { used_targets: 0, written_targets: 0, counts_samples: false, ..self.options };
        let mut options = if is_probe { probing } else { self.options };
        options.takes_bundles = grouping == Grouping::Bundles;
        options.is_affine = is_affine && !options.takes_bundles && !is_probe && self.images().next().is_some();
        let (mut key, common) = (bound.key(), &bound.state.common);
        let tests: [&dyn Fixed; 5] =
            [&common.alpha_test, &common.stencil, &common.depth, &common.logic_op, &common.masks];
        for part in tests {
            part.add_to(&mut key);
        }
        for (target, surface) in self.framebuffer.targets() {
            key.push((target as u32, surface.format as u32));
            if let Some(blend) = bound.state.blends.get(target) {
                blend.add_to(&mut key);
            }
        }
        options.add_to(&mut key);
        let entry = Entry::Fragment(options);
        Request { program: &self.program, entry, state: Some(&bound.state), key, most_lanes: grouping.lanes() }
    }
}

/// A part of the state whose fixed fields belong in a key.
trait Fixed {
    fn add_to(&self, key: &mut Vec<(u32, u32)>);
}

impl<T: Layout> Fixed for T {
    fn add_to(&self, key: &mut Vec<(u32, u32)>) {
        self.collect_fixed(false, 0, key);
    }
}

impl fmt::Debug for Pipeline {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Pipeline").field("state", &self.state).finish_non_exhaustive()
    }
}

/// States that draw the same then share a kernel.
fn drop_what_has_no_effect(state: &mut State, framebuffer: &Framebuffer) {
    fn unless<T: Default>(counts: bool, value: &mut T) {
        if !counts {
            *value = T::default();
        }
    }
    let depth_stencil = framebuffer.depth_stencil.as_ref().map(|surface| surface.format);
    unless(state.alpha_test.enabled != 0, &mut state.alpha_test);
    let has_bytes = |format: Format| format.encoding() == Encoding::Unorm && format.channel_bits().contains(&8);
    let is_rounded = framebuffer.target(0).is_some_and(|surface| has_bytes(surface.format));
    state.tests_alpha_as_stored &= state.alpha_test.enabled != 0 && is_rounded;
    if state.tests_alpha_as_stored {
        state.alpha_test.reference = (state.alpha_test.reference * 255.0).round_ties_even() / 255.0;
    }
    unless(state.logic_op.enabled != 0, &mut state.logic_op);
    unless(state.depth.enabled != 0 && depth_stencil.is_some_and(|format| format.has_depth()), &mut state.depth);
    unless(state.stencil.enabled != 0 && depth_stencil.is_some_and(|format| format.has_stencil()), &mut state.stencil);
    unless(state.depth.enabled != 0, &mut state.masks.depth);
    for (target, surface) in framebuffer.colors.iter().enumerate() {
        unless(surface.is_some(), &mut state.masks.colors[target]);
        unless(state.masks.colors[target] != 0 && state.blends[target].enabled != 0, &mut state.blends[target]);
    }
    state.depth_range = state.depth_range.map(clamp_depth);
    state.multisample &= framebuffer.samples() > 1;
}

fn fragment_options(program: &Program, state: &State, framebuffer: &Framebuffer) -> FragmentOptions {
    let interface = &program.interface;
    let colors =
        (0..COLOR_TARGETS).filter(|&target| interface.colors[target].is_some() && state.masks.colors[target] != 0);
    let colors: u16 = colors.map(|target| 1 << target).sum();
    let tests = state.depth.enabled != 0 || state.stencil.enabled != 0;
    let operations = state.stencil.faces.map(|face| [face.fail, face.depth_fail, face.pass]);
    let updates = state.masks.depth != 0 || operations.as_flattened().iter().any(|&operation| operation != gl::KEEP);
    let has_colors = interface.imports.iter().any(|import| import.name.ends_with("Color"));
    FragmentOptions {
        used_targets: colors | u16::from(tests) << DEPTH_STENCIL,
        written_targets: colors | u16::from(updates) << DEPTH_STENCIL,
        takes_bundles: false,
        is_affine: false,
        clip_distances: interface.clip_planes(state.clip_enabled).count() as u8,
        samples: framebuffer.samples() as u8,
        is_multisampled: state.multisample,
        masks_samples: state.multisample && state.sample_mask.trailing_ones() < framebuffer.samples(),
        alpha_to_coverage: state.multisample && state.alpha_to_coverage,
        alpha_to_one: state.multisample && state.alpha_to_one,
        tests_alpha_byte: state.tests_alpha_as_stored,
        counts_lanes: lanepipe_runtime::profile::is_on(),
        counts_samples: state.counts_samples,
        flat_colors: has_colors && state.flat_colors,
        two_sided_colors: has_colors && state.two_sided_colors,
        clamps_colors: state.clamp_fragment_colors,
        clamps_depth: state.depth_clamp,
        style: StyleOptions::new(&state.style, state.polygon_modes.map(|mode| mode == PolygonMode::Fill)),
    }
}
