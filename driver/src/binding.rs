//! How an image is sampled, and the state that tells generated code so.

use std::sync::Arc;

use lanepipe_builtins::extended::{ExtendedState, ExtendedUnit};
use lanepipe_builtins::gl;
use lanepipe_builtins::state::SamplerState;
use lanepipe_ir::{Layout, Pointer};
use lanepipe_runtime::Key;

use crate::image::{Encoding, Footprints, Image};

/// The most probes of an anisotropic sample.
const MOST_PROBES: f32 = 16.0;

/// How an image is sampled. Every combination works: missing levels go unused, and integers are never filtered.
///
/// The fields are those of [`SamplerState`]. The default takes the nearest texel of the first level.
#[derive(Clone, Copy, Debug, PartialEq)]
#[expect(missing_docs)]
pub struct Sampler {
    pub mag_filter: u16,
    pub min_filter: u16,
    pub mip_filter: u16,
    pub wrap: [u16; 3],
    pub border: [f32; 4],
    pub lod_bias: f32,
    pub min_lod: f32,
    pub max_lod: f32,
    pub base_level: u32,
    pub max_level: u32,
    pub compare: u16,
    pub swizzle: [u16; 4],
    pub max_anisotropy: f32,
    /// Whether a cube is filtered across its edges.
    pub seamless: bool,
    pub decode_srgb: bool,
}

impl Default for Sampler {
    fn default() -> Self {
        Sampler {
            mag_filter: gl::NEAREST,
            min_filter: gl::NEAREST,
            mip_filter: gl::NONE,
            wrap: [gl::REPEAT; 3],
            border: [0.0; 4],
            lod_bias: 0.0,
            min_lod: -1000.0,
            max_lod: 1000.0,
            base_level: 0,
            max_level: 1000,
            compare: gl::LEQUAL,
            swizzle: SamplerState::RGBA,
            max_anisotropy: 1.0,
            seamless: true,
            decode_srgb: true,
        }
    }
}

/// What a texture unit samples. A unit without one gives (0, 0, 0, 1).
#[derive(Clone, Debug, PartialEq)]
#[expect(missing_docs)]
pub struct Binding {
    pub image: Image,
    pub sampler: Sampler,
}

impl Binding {
    /// Whatever the sampler's type and coordinates, generated code reads only the image's own memory through these.
    fn unit(&self, pixels: u32) -> (SamplerState, ExtendedUnit, Option<Arc<Footprints>>) {
        let Binding { image, sampler } = self;
        let format = if sampler.decode_srgb { image.format() } else { image.format().without_srgb() };
        let base_level = sampler.base_level.min(image.levels() - 1);
        let max_level = sampler.max_level.clamp(base_level, image.levels() - 1);
        let allowed = |filter| if format.is_integer() && filter == gl::LINEAR { gl::NEAREST } else { filter };
        let [mag_filter, min_filter] = [sampler.mag_filter, sampler.min_filter].map(allowed);
        let filters = mag_filter == gl::LINEAR || min_filter == gl::LINEAR;
        let footprints = if filters { image.footprints(pixels) } else { None };
        let in_range = |channel: f32| match format.encoding() {
            Encoding::Unorm | Encoding::Srgb => channel.clamp(0.0, 1.0),
            Encoding::Snorm => channel.clamp(-1.0, 1.0),
            Encoding::Float | Encoding::Uint | Encoding::Int => channel,
        };
        let (layout, memory) = image.texels();
        let state = SamplerState {
            texels: Pointer::new(memory.address()),
            footprints: footprints.as_ref().map_or_else(Pointer::default, |own| Pointer::new(own.words.as_ptr())),
            texel_count: layout.count as i32,
            row_pitch: layout.row_pitch as i32,
            layer_pitch: layout.layer_pitch as i32,
            size: image.shape().size(0).map(u32::cast_signed),
            base_level: base_level.cast_signed(),
            max_level: max_level.cast_signed(),
            lod_bias: sampler.lod_bias,
            min_lod: sampler.min_lod,
            max_lod: sampler.max_lod,
            border: sampler.border.map(in_range),
            format: format.texel(),
            mag_filter,
            min_filter,
            mip_filter: if max_level > base_level { allowed(sampler.mip_filter) } else { gl::NONE },
            wrap: sampler.wrap.map(|wrap| if wrap == gl::CLAMP { gl::CLAMP_TO_BORDER } else { wrap }),
            swizzle: sampler.swizzle,
            compare: sampler.compare,
            footprint_words: footprints.as_ref().map_or(0, |own| own.words_per_texel),
        };
        let extended = ExtendedUnit {
            max_anisotropy: sampler.max_anisotropy.min(MOST_PROBES),
            is_anisotropic: (sampler.max_anisotropy >= 2.0 && min_filter == gl::LINEAR).into(),
            has_seams: (!sampler.seamless && matches!(image.shape(), crate::image::Shape::Cube(_))).into(),
            clamped_axes: (0..3).filter(|&axis| sampler.wrap[axis] == gl::CLAMP).map(|axis| 1 << axis).sum(),
            ..layout.unit
        };
        (state, extended, footprints)
    }
}

/// The state that a kernel reads. It points into images, and is valid while those live unchanged.
#[derive(Debug)]
pub struct BoundState {
    /// At first, OpenGL's initial state but for the texture units.
    pub state: Box<ExtendedState>,
    units: usize,
    _footprints: Vec<Arc<Footprints>>,
}

impl BoundState {
    /// Binds each unit's texture, for shading about so many `pixels`.
    pub fn new(textures: &[Option<Binding>], pixels: u32) -> Self {
        textures.iter().flatten().for_each(|binding| binding.image.catch_up());
        Self::as_they_are(textures, pixels, Box::default())
    }

    /// The same, for a caller that sees to any postponed drawing of the texels that will be read. No unit of
    /// `state` is bound yet.
    pub(crate) fn as_they_are(textures: &[Option<Binding>], pixels: u32, mut state: Box<ExtendedState>) -> Self {
        let mut held = Vec::new();
        for (index, binding) in textures.iter().enumerate() {
            let Some((common, extended, footprints)) = binding.as_ref().map(|binding| binding.unit(pixels)) else {
                continue;
            };
            (state.samplers[index], state.units[index]) = (common, extended);
            held.extend(footprints);
        }
        BoundState { state, units: textures.len(), _footprints: held }
    }

    /// Its state, with no unit bound.
    pub(crate) fn unbind(mut self) -> Box<ExtendedState> {
        self.state.samplers[..self.units].fill(SamplerState::default());
        self.state.units[..self.units].fill(ExtendedUnit::default());
        self.state
    }

    /// The fixed fields of those units.
    pub fn key(&self) -> Key {
        let mut key = Key::with_capacity(20 * self.units + 128);
        for (common, extended) in self.state.samplers.iter().zip(&self.state.units).take(self.units) {
            common.collect_fixed(false, 0, &mut key);
            extended.collect_fixed(false, 0, &mut key);
        }
        key
    }
}
