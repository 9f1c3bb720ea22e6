//! The pipeline state and the samplers, as generated code sees them.
//!
//! The JIT takes `fixed` fields as constants, and ahead-of-time code reads them as it runs. Choices are OpenGL's
//! [enums](crate::gl), and flags are zero for no. Each `Default` is OpenGL's initial state.

use lanepipe_ir::{Expr, Pointer, layout};

use crate::format::TexelFormat;
use crate::gl;

/// The number of texture units, for all stages together.
pub const SAMPLER_UNITS: usize = 32;

/// The number of colour targets.
pub const COLOR_TARGETS: usize = 8;

layout! {
    /// Everything about a draw but its shaders, uniforms and vertices.
    #[derive(Default)]
    pub struct State packed {
        /// The texture units.
        live samplers: [SamplerState; SAMPLER_UNITS],
        /// Where clip space lands.
        live viewport: Viewport,
        /// The scissor test.
        live scissor: ScissorTest,
        /// The alpha test.
        live alpha_test: AlphaTest,
        /// Blending, for all targets that are not integers.
        live blend: Blend,
        /// The stencil test.
        live stencil: StencilTest,
        /// The depth test.
        live depth: DepthTest,
        /// The logic op, which takes the place of blending.
        live logic_op: LogicOp,
        /// What may be written.
        live masks: WriteMasks,
        /// The formats that are drawn into.
        live targets: Targets,
    }

    /// A rectangle of pixels and a range of depths.
    pub struct Viewport {
        /// The left edge.
        live x: i32,
        /// The bottom edge.
        live y: i32,
        /// In pixels.
        live width: i32,
        /// In pixels.
        live height: i32,
        /// The depth of the near plane.
        live near: f32,
        /// The depth of the far plane.
        live far: f32,
    }

    /// Drops the fragments outside a rectangle.
    #[derive(Default)]
    pub struct ScissorTest {
        /// The left edge.
        live x: i32,
        /// The bottom edge.
        live y: i32,
        /// In pixels.
        live width: i32,
        /// In pixels.
        live height: i32,
        /// Whether the test is on.
        fixed enabled: u8,
    }

    /// Drops the fragments whose first colour's alpha fails a comparison.
    #[derive(PartialEq)]
    pub struct AlphaTest {
        /// The comparison's right side, from 0 to 1.
        live reference: f32,
        /// GL_NEVER to GL_ALWAYS.
        fixed function: u16,
        /// Whether the test is on.
        fixed enabled: u8,
    }

    /// How some channels of a fragment and of its pixel are combined.
    #[derive(PartialEq)]
    pub struct BlendFunction {
        /// The fragment's factor, such as GL_SRC_ALPHA.
        fixed source: u16,
        /// The pixel's factor.
        fixed destination: u16,
        /// GL_FUNC_ADD, GL_FUNC_SUBTRACT, GL_FUNC_REVERSE_SUBTRACT, GL_MIN or GL_MAX.
        fixed equation: u16,
    }

    /// Combines a fragment's colour with its pixel's.
    #[derive(Default, PartialEq)]
    pub struct Blend {
        /// GL_CONSTANT_COLOR.
        live constant: [f32; 4],
        /// For red, green and blue.
        live color: BlendFunction,
        /// For alpha.
        live alpha: BlendFunction,
        /// Whether blending is on.
        fixed enabled: u8,
    }

    /// The stencil test of the triangles that face one way.
    #[derive(PartialEq)]
    pub struct StencilFace {
        /// GL_NEVER to GL_ALWAYS.
        fixed function: u16,
        /// The operation, such as GL_KEEP, where the stencil test fails.
        fixed fail: u16,
        /// The operation where only the depth test fails.
        fixed depth_fail: u16,
        /// The operation where both pass.
        fixed pass: u16,
        /// The comparison's left side.
        live reference: u8,
        /// The bits that are compared.
        live compare_mask: u8,
    }

    /// Drops fragments by the pixel's stencil value, and updates it.
    #[derive(Default, PartialEq)]
    pub struct StencilTest {
        /// Front, then back.
        live faces: [StencilFace; 2],
        /// Whether the test is on.
        fixed enabled: u16,
    }

    /// Drops fragments by the pixel's depth, and updates it.
    #[derive(PartialEq)]
    pub struct DepthTest {
        /// GL_NEVER to GL_ALWAYS, with the fragment on the left.
        fixed function: u16,
        /// Whether the test is on. While it is off, no depth is written.
        fixed enabled: u8,
    }

    /// Combines a fragment's bits with its pixel's, in targets that are neither float nor sRGB.
    #[derive(PartialEq)]
    pub struct LogicOp {
        /// GL_CLEAR to GL_SET.
        fixed operation: u16,
        /// Whether it is on.
        fixed enabled: u8,
    }

    /// The parts of a pixel that may change.
    #[derive(PartialEq)]
    pub struct WriteMasks {
        /// For each target, bit 0 for red up to bit 3 for alpha.
        fixed colors: [u8; COLOR_TARGETS],
        /// The stencil bits, for front and back faces.
        live stencil: [u8; 2],
        /// Whether depth may.
        fixed depth: u8,
    }

    /// The formats of a framebuffer.
    pub struct Targets {
        /// Of each colour target.
        fixed colors: [TexelFormat; COLOR_TARGETS],
        /// Of the depth and stencil target. A test passes if the format lacks its part.
        fixed depth_stencil: TexelFormat,
    }

    /// A texture, and how it is sampled.
    ///
    /// A texel's index is `layer * layer_pitch + (first_row + y) * row_pitch + x`, where the first row of level l is
    /// `2 * height - (2 * height >> l) + l`. Per-lane levels thus need no table.
    pub struct SamplerState {
        /// The texels, each a whole number of words.
        live texels: Pointer<u32>,
        /// Read only if `footprint_words` is not zero. For each texel, a word for each channel, which holds that
        /// channel at (x, y), (x + 1, y), (x, y + 1) and (x + 1, y + 1), wrapping around.
        live footprints: Pointer<u32>,
        /// The number of texels in memory, padding included; at least one. Nothing past them is read.
        live texel_count: i32,
        /// Texels from one row to the next, in every level.
        live row_pitch: i32,
        /// Texels from one layer, slice or cube face to the next.
        live layer_pitch: i32,
        /// Width, height, and depth or number of layers, at level 0.
        live size: [i32; 3],
        /// The level that a level of detail of zero stands for.
        live base_level: i32,
        /// The last level that is used; at least the base level.
        live max_level: i32,
        /// Added to the level of detail.
        live lod_bias: f32,
        /// The least level of detail.
        live min_lod: f32,
        /// The greatest level of detail.
        live max_lod: f32,
        /// The colour outside, for GL_CLAMP_TO_BORDER. For integer formats it holds the integers' bits.
        live border: [f32; 4],
        /// The texels' format.
        fixed format: TexelFormat,
        /// GL_NEAREST or GL_LINEAR, where the level of detail is not positive.
        fixed mag_filter: u16,
        /// GL_NEAREST or GL_LINEAR, elsewhere.
        fixed min_filter: u16,
        /// GL_NONE, GL_NEAREST or GL_LINEAR, between levels.
        fixed mip_filter: u16,
        /// For each axis, GL_REPEAT, GL_CLAMP_TO_EDGE, GL_MIRRORED_REPEAT or GL_CLAMP_TO_BORDER.
        fixed wrap: [u16; 3],
        /// The source of each channel: GL_RED to GL_ALPHA, GL_ZERO or GL_ONE.
        fixed swizzle: [u16; 4],
        /// For shadow samplers, GL_NEVER to GL_ALWAYS, with the texel on the right.
        fixed compare: u16,
        /// The words of a texel's footprint: 0, 1, 2 or 4. Ahead-of-time code never uses it.
        fixed footprint_words: u16,
    }
}

impl SamplerState {
    /// The swizzle that changes nothing.
    pub const RGBA: [u16; 4] = [gl::RED, gl::GREEN, gl::BLUE, gl::ALPHA];

    /// The first row of a `level`, in a texture of this `height` at level 0.
    pub fn first_row(height: u32, level: u32) -> u32 {
        2 * height - ((2 * height) >> level) + level
    }
}

/// A unit without a texture: one texel that samples as opaque black.
impl Default for SamplerState {
    fn default() -> Self {
        static BLANK: [u32; Expr::NEAR] = [0; _];
        SamplerState {
            texels: Pointer::new(BLANK.as_ptr()),
            footprints: Pointer::default(),
            texel_count: 1,
            row_pitch: 0,
            layer_pitch: 0,
            size: [1; 3],
            base_level: 0,
            max_level: 0,
            lod_bias: 0.0,
            min_lod: -1000.0,
            max_lod: 1000.0,
            border: [0.0; 4],
            format: TexelFormat::RGBA8,
            mag_filter: gl::NEAREST,
            min_filter: gl::NEAREST,
            mip_filter: gl::NONE,
            wrap: [gl::REPEAT; 3],
            swizzle: [gl::ZERO, gl::ZERO, gl::ZERO, gl::ONE],
            compare: gl::LEQUAL,
            footprint_words: 0,
        }
    }
}

macro_rules! defaults {
    ($($name:ident $fields:tt)*) => {$(
        impl Default for $name {
            fn default() -> Self {
                $name $fields
            }
        }
    )*};
}

defaults! {
    Viewport { x: 0, y: 0, width: 0, height: 0, near: 0.0, far: 1.0 }
    AlphaTest { reference: 0.0, function: gl::ALWAYS, enabled: 0 }
    BlendFunction { source: gl::ONE, destination: gl::ZERO, equation: gl::FUNC_ADD }
    StencilFace {
        function: gl::ALWAYS, fail: gl::KEEP, depth_fail: gl::KEEP, pass: gl::KEEP, reference: 0, compare_mask: 0xff,
    }
    DepthTest { function: gl::LESS, enabled: 0 }
    LogicOp { operation: gl::COPY, enabled: 0 }
    WriteMasks { colors: [0xf; COLOR_TARGETS], stencil: [0xff; 2], depth: 1 }
    Targets { colors: [TexelFormat::RGBA8; COLOR_TARGETS], depth_stencil: TexelFormat::NONE }
}
