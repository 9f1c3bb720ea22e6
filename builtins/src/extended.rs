//! The state of JIT code: the one that C headers declare, and what only the driver has.
//!
//! Programs in C depend on the layout of [`State`], so a new piece of state goes here.

use lanepipe_ir::{Builder, Layout, Module, Place, Pointer, ShapeData, Specialisation, layout};

use crate::state::{Blend, COLOR_TARGETS, SAMPLER_UNITS, SamplerState, State};

/// The number of texture units, for a vertex, a geometry and a fragment stage together.
pub const EXTENDED_UNITS: usize = 3 * SAMPLER_UNITS / 2;

layout! {
    /// Everything about a draw but its shaders, uniforms and vertices.
    pub struct ExtendedState {
        /// The texture units.
        live samplers: [SamplerState; EXTENDED_UNITS],
        /// The rest of each texture unit.
        live units: [ExtendedUnit; EXTENDED_UNITS],
        /// Blending, for each target.
        live blends: [Blend; COLOR_TARGETS],
        /// The pixels that stippled polygons may cover, a word for each row.
        live polygon_stipple: [u32; 32],
        /// The samples that may be covered, a bit for each.
        live sample_mask: u32,
        /// Whether a row of pixels probably reads along a row of texels, as when one picture is copied to another. It
        /// changes no result. Each texture then has [`NEAR`](lanepipe_ir::Expr::NEAR) words to spare at its end.
        fixed is_affine: u16,
        /// Aligns the next field, which is packed.
        live padding: u16,
        /// The part that objects have too. Its `samplers` and `blend` are unused.
        live common: State,
    }

    /// What a [`SamplerState`] leaves out.
    ///
    /// Images are tight here. Texels of one or two bytes share their words, and the smaller levels lie side by side in
    /// a strip beside level 0: level l starts at texel `strip + step * (span - (span >> (l - 1)))`.
    #[derive(Default)]
    pub struct ExtendedUnit {
        /// If the unit is probed, the [notes](crate::texture::probe) of its texture.
        live wanted: Pointer<u32>,
        /// The first texel of level 1.
        live strip: i32,
        /// Texels from one place to the next along the strip.
        live step: i32,
        /// The longest side of level 0, which the strip runs along.
        live span: i32,
        /// For a multisampled texture, the layers that stand for one.
        live samples: i32,
        /// The most probes of an anisotropic sample.
        live max_anisotropy: f32,
        /// Whether that is more than one.
        fixed is_anisotropic: u16,
        /// Whether a cube's faces are filtered each alone, by the wrap modes.
        fixed has_seams: u16,
        /// A bit for each axis whose coordinate is clamped to the texture before it is wrapped, as by `GL_CLAMP`.
        fixed clamped_axes: i32,
        /// Whether the block of each texel that is read is noted in `wanted`.
        fixed is_probed: u16,
    }
}

impl Default for ExtendedState {
    fn default() -> Self {
        ExtendedState {
            samplers: [SamplerState::default(); EXTENDED_UNITS],
            units: [ExtendedUnit::default(); EXTENDED_UNITS],
            blends: Default::default(),
            polygon_stipple: [0; 32],
            sample_mask: 0,
            is_affine: 0,
            padding: 0,
            common: State::default(),
        }
    }
}

impl ExtendedState {
    /// Whether a kernel notes what it reads of some unit.
    pub fn is_probe(&self) -> bool {
        self.units.iter().any(|unit| unit.is_probed != 0)
    }

    /// An empty module whose state is this one, with its fixed fields folded in.
    pub fn module(&self, fuse: bool) -> Module {
        let mut module = Module { specialisation: Specialisation::of(self), ..Module::new(fuse) };
        module.state = Some(Self::shape(&mut module.layouts));
        module
    }
}

impl ExtendedUnit {
    /// The first texel of a level.
    pub fn first_texel(&self, level: u32) -> usize {
        let Some(after_first) = level.checked_sub(1) else { return 0 };
        self.strip as usize + self.step as usize * (self.span - (self.span >> after_first)) as usize
    }
}

/// The extended state, if the module has one.
pub fn extended_state(b: &Builder) -> Option<Place<'_, ExtendedState>> {
    let module = b.module();
    let is_extended = matches!(&module.layouts[module.state?], ShapeData::Struct(data) if data.name == "ExtendedState");
    drop(module);
    is_extended.then(|| b.state())
}

/// The state that every module has.
pub fn common_state(b: &Builder) -> Place<'_, State> {
    extended_state(b).map_or_else(|| b.state(), |state| state.at(ExtendedState::common()))
}
