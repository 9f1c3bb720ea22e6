//! What desktop OpenGL adds to points, lines and polygons: stipple, smoothing, sprites and edge flags.

use bytemuck::{Pod, Zeroable};
use lanepipe_frontend::limits::VERTEX_ATTRIBUTES;

/// The location in [`Draw::inputs`](crate::Draw::inputs), past those of any shader, of the edge flags. An outline
/// leaves out the edge that starts at a vertex whose flag is zero.
pub const EDGE_FLAGS: usize = 2 * VERTEX_ATTRIBUTES;

/// Each part must be off unless the draws have the kind of primitive that it is for.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Style {
    /// The pixels that filled polygons may cover: rows from the bottom, with the leftmost pixel in the lowest bit.
    pub polygon_stipple: Option<[u32; 32]>,
    /// For lines and outlines.
    pub line_stipple: Option<LineStipple>,
    /// Whether points are round, with the share of each pixel that they cover multiplied into alpha.
    pub smooth_points: bool,
    /// The same for lines, which are then rectangles.
    pub smooth_lines: bool,
    /// A bit for each element of `gl_TexCoord` that is `gl_PointCoord`.
    pub replaced_coordinates: u8,
}

/// Dashes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LineStipple {
    /// The pixels that each bit of the pattern stands for.
    pub factor: u16,
    /// From its lowest bit up.
    pub pattern: u16,
    /// Whether it runs on from a line to the next, if that starts at its end.
    pub continues: bool,
}

/// What a fragment kernel is specialised for.
#[derive(Clone, Copy, Debug, Hash)]
pub(crate) struct StyleOptions {
    /// For front faces and back faces.
    pub stipples_faces: [bool; 2],
    pub stipples_lines: bool,
    pub smooths: bool,
    pub replaced_coordinates: u8,
}

impl StyleOptions {
    /// `fills` says which faces are filled.
    pub fn new(style: &Style, fills: [bool; 2]) -> Self {
        StyleOptions {
            stipples_faces: fills.map(|fills| fills && style.polygon_stipple.is_some()),
            stipples_lines: style.line_stipple.is_some(),
            smooths: style.smooth_points || style.smooth_lines,
            replaced_coordinates: style.replaced_coordinates,
        }
    }

    /// Whether a [`Figure`] lies before the record of each primitive's first vertex.
    pub fn has_figures(self) -> bool {
        self.stipples_lines || self.smooths
    }
}

/// The exact shape of a primitive, in pixels from the centre of pixel (0, 0): a box that has grown by a radius.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Figure {
    pub centre: [f32; 2],
    /// The direction of its first side.
    pub along: [f32; 2],
    pub half_sides: [f32; 2],
    pub radius: f32,
    /// A pixel's number along a stippled line: per x, per y, and at the origin.
    pub count: [f32; 3],
    pub bits_per_pixel: f32,
    pub pattern: u32,
}

impl Figure {
    pub const WORDS: usize = size_of::<Self>() / size_of::<u32>();

    /// One that covers every pixel.
    pub const WHOLE: Figure = Figure {
        centre: [0.0; 2],
        along: [1.0, 0.0],
        half_sides: [1e9; 2],
        radius: 0.0,
        count: [0.0; 3],
        bits_per_pixel: 0.0,
        pattern: u32::MAX,
    };
}
