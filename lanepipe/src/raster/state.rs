//! The fixed-function state of a draw, as plain data.

use lanepipe_frontend::limits::CLIP_DISTANCES;

use crate::Compare;

/// Everything about a draw that is not its program or its vertices. The default is OpenGL ES's initial state.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct State {
    /// Where clip space lands, at most 16384 on a side. `None` is the whole target.
    pub viewport: Option<Rect>,
    /// The depths of the near and the far plane, each clamped to 0..=1.
    pub depth_range: [f32; 2],
    /// Pixels outside this rectangle stay as they are.
    pub scissor: Option<Rect>,
    /// Which triangles to drop.
    pub cull: Cull,
    /// The winding of a triangle that faces the viewer.
    pub front_face: Winding,
    /// Whether triangles are filled or outlined.
    pub polygon_mode: PolygonMode,
    /// What is added to the depth of filled triangles.
    pub polygon_offset: PolygonOffset,
    /// The width of lines, in 1..=1024. Without multisampling it is rounded to whole pixels.
    pub line_width: f32,
    /// The side of points if the vertex shader does not write `gl_PointSize`. Either is clamped to 1..=1024.
    pub point_size: f32,
    /// Whether `gl_PointSize` counts, as it always does in OpenGL ES.
    pub program_point_size: bool,
    /// Which elements of `gl_ClipDistance`, or else of [`clip_planes`](Self::clip_planes), cut primitives.
    pub clip_enabled: [bool; CLIP_DISTANCES],
    /// For a vertex shader without `gl_ClipDistance`: planes in the space of `gl_ClipVertex`, or else of `gl_Position`.
    pub clip_planes: [[f32; 4]; CLIP_DISTANCES],
    /// The flat shade model: `gl_Color` and `gl_SecondaryColor`, unless redeclared, come from the provoking vertex.
    pub flat_colors: bool,
    /// Whether back faces read `gl_BackColor` and `gl_BackSecondaryColor`.
    pub two_sided_colors: bool,
    /// The samples of a multisampled target that may be covered, a bit for each.
    pub sample_mask: u32,
    /// Whether the first output's alpha is the share of a multisampled pixel that it covers.
    pub alpha_to_coverage: bool,
    /// Drops fragments by the alpha of their first output.
    pub alpha_test: Option<AlphaTest>,
    /// The stencil test. It passes if the pass has no stencil buffer.
    pub stencil: Option<Stencil>,
    /// The depth test. Without it, or without a depth buffer, every fragment passes and no depth is written.
    pub depth: Option<Depth>,
    /// How fragments mix with every colour target that is not of an integer format.
    pub blend: Option<Blend>,
    /// A bitwise operation in place of blending. Float and sRGB targets ignore it.
    pub logic_op: Option<LogicOp>,
    /// Which of red, green, blue and alpha are written.
    pub color_mask: [bool; 4],
}

impl Default for State {
    fn default() -> Self {
        Self {
            viewport: None,
            depth_range: [0.0, 1.0],
            scissor: None,
            cull: Cull::None,
            front_face: Winding::CounterClockwise,
            polygon_mode: PolygonMode::Fill,
            polygon_offset: PolygonOffset::default(),
            line_width: 1.0,
            point_size: 1.0,
            program_point_size: true,
            clip_enabled: [false; CLIP_DISTANCES],
            clip_planes: [[0.0; 4]; CLIP_DISTANCES],
            flat_colors: false,
            two_sided_colors: false,
            sample_mask: u32::MAX,
            alpha_to_coverage: false,
            alpha_test: None,
            stencil: None,
            depth: None,
            blend: None,
            logic_op: None,
            color_mask: [true; 4],
        }
    }
}

/// A rectangle of pixels. The origin is the target's bottom left corner.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[expect(clippy::exhaustive_structs, reason = "a rectangle has nothing more")]
pub struct Rect {
    /// The leftmost column.
    pub x: i32,
    /// The bottom row.
    pub y: i32,
    /// The number of columns.
    pub width: u32,
    /// The number of rows.
    pub height: u32,
}

/// Which triangles are dropped. Points and lines never are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs)]
pub enum Cull {
    None,
    Front,
    Back,
    FrontAndBack,
}

/// The order of a triangle's corners, with y pointing up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs)]
pub enum Winding {
    CounterClockwise,
    Clockwise,
}

/// What is drawn of a triangle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum PolygonMode {
    /// Its inside.
    Fill,
    /// Its edges.
    Line,
    /// Its corners.
    Point,
}

/// A shift in depth, as `glPolygonOffset` sets it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct PolygonOffset {
    /// Multiplies the triangle's steepest change of depth per pixel.
    pub factor: f32,
    /// Multiplies the smallest difference that the depth buffer resolves.
    pub units: f32,
}

/// Keeps a fragment if `alpha compare reference`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[expect(missing_docs)]
pub struct AlphaTest {
    pub compare: Compare,
    pub reference: f32,
}

impl AlphaTest {
    /// The test that `glAlphaFunc` sets.
    pub const fn new(compare: Compare, reference: f32) -> Self {
        Self { compare, reference }
    }
}

/// The depth test.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Depth {
    /// Keeps a fragment if `its depth compare the stored depth`.
    pub compare: Compare,
    /// Whether a fragment that is kept stores its depth.
    pub write: bool,
}

impl Depth {
    /// The nearest fragment wins.
    pub const LESS: Self = Self { compare: Compare::Less, write: true };
}

/// The stencil test.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stencil {
    /// For front faces, lines and points.
    pub front: StencilFace,
    /// For back faces.
    pub back: StencilFace,
}

/// The stencil test for one facing. The default passes everything and changes nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct StencilFace {
    /// Keeps a fragment if `reference compare the stored value`.
    pub compare: Compare,
    /// The value to compare, and the one that [`StencilOp::Replace`] stores.
    pub reference: u8,
    /// The bits that are compared.
    pub read_mask: u8,
    /// The bits that can change.
    pub write_mask: u8,
    /// What happens where the stencil test fails.
    pub fail: StencilOp,
    /// What happens where it passes and the depth test fails.
    pub depth_fail: StencilOp,
    /// What happens where both pass.
    pub pass: StencilOp,
}

impl Default for StencilFace {
    fn default() -> Self {
        let keep = StencilOp::Keep;
        Self {
            compare: Compare::Always,
            reference: 0,
            read_mask: !0,
            write_mask: !0,
            fail: keep,
            depth_fail: keep,
            pass: keep,
        }
    }
}

/// A change to a stencil value, named as in `glStencilOp`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs)]
pub enum StencilOp {
    Keep,
    Zero,
    Replace,
    Increment,
    Decrement,
    Invert,
    IncrementWrap,
    DecrementWrap,
}

/// How a fragment, the source, mixes with the stored pixel, the destination.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Blend {
    /// For red, green and blue.
    pub color: BlendEquation,
    /// For alpha.
    pub alpha: BlendEquation,
    /// The colour that the `Constant` factors read.
    pub constant: [f32; 4],
}

impl Blend {
    /// The sum of source and destination, each times its factor, in all four channels: `glBlendFunc`.
    pub const fn new(source: BlendFactor, destination: BlendFactor) -> Self {
        let equation = BlendEquation { source, destination, op: BlendOp::Add };
        Self { color: equation, alpha: equation, constant: [0.0; 4] }
    }
}

/// `op(the fragment × source, the stored pixel × destination)`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[expect(missing_docs)]
pub struct BlendEquation {
    pub source: BlendFactor,
    pub destination: BlendFactor,
    pub op: BlendOp,
}

/// A weight in blending, named as in `glBlendFunc`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[expect(missing_docs)]
pub enum BlendFactor {
    Zero,
    One,
    SrcColor,
    OneMinusSrcColor,
    SrcAlpha,
    OneMinusSrcAlpha,
    DstAlpha,
    OneMinusDstAlpha,
    DstColor,
    OneMinusDstColor,
    SrcAlphaSaturate,
    ConstantColor,
    OneMinusConstantColor,
    ConstantAlpha,
    OneMinusConstantAlpha,
}

/// The operation of a blend, named as in `glBlendEquation`. `Min` and `Max` ignore the factors.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[expect(missing_docs)]
pub enum BlendOp {
    Add,
    Subtract,
    ReverseSubtract,
    Min,
    Max,
}

/// A bitwise operation on fragment and stored pixel, named as in `glLogicOp`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs)]
pub enum LogicOp {
    Clear,
    And,
    AndReverse,
    Copy,
    AndInverted,
    Noop,
    Xor,
    Or,
    Nor,
    Equiv,
    Invert,
    OrReverse,
    CopyInverted,
    OrInverted,
    Nand,
    Set,
}
