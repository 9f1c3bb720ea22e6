//! Window space: the viewport transform, the subpixel grid and rectangles of pixels.

use bytemuck::{Pod, Zeroable, cast};
use wide::f32x4;

/// The bits of a vertex's position within its pixel.
pub const SUBPIXEL_BITS: u32 = 8;
/// One pixel, in subpixels.
pub(crate) const PIXEL: i32 = 1 << SUBPIXEL_BITS;

/// The largest point and the widest line, in pixels.
pub const MAX_POINT_SIZE: f32 = 1024.0;

/// Primitives are cut only where they leave this range of window coordinates. It surrounds the largest target and,
/// widened by half a point on each side, spans less than 2^15 pixels, which keeps edge functions within 32 bits.
pub(crate) const GUARD_BAND: [f32; 2] = [-7000.0, 23000.0];

/// The longest side of a viewport.
pub const LARGEST_VIEWPORT: u32 = 16384;

/// Sample positions are in `1 << SAMPLE_BITS` parts of a pixel.
pub(crate) const SAMPLE_BITS: i32 = 4;

/// Where each of 1, 4 or 8 samples is, from its pixel's centre. These are the positions that GPUs agree on.
pub(crate) fn sample_offsets(samples: u32) -> &'static [[i32; 2]] {
    match samples {
        8 => &[[1, -3], [-1, 3], [5, 1], [-3, -5], [-5, 5], [-7, -1], [3, 7], [7, -7]],
        4 => &[[-2, -6], [6, -2], [-6, 2], [2, 6]],
        _ => &[[0, 0]],
    }
}

/// Where one of `samples` is within its pixel, from 0 to 1.
pub fn sample_position(samples: u32, sample: usize) -> [f32; 2] {
    sample_offsets(samples)[sample].map(|offset| 0.5 + offset as f32 / (1 << SAMPLE_BITS) as f32)
}

/// Keeps a depth within 0..=1. NaN becomes zero.
pub(crate) fn clamp_depth(depth: f32) -> f32 {
    if depth > 0.0 { depth.min(1.0) } else { 0.0 }
}

/// A rectangle of pixels, from its bottom left one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[expect(missing_docs)]
pub struct Rect {
    pub x: i32,
    pub y: i32,
    pub width: u32,
    pub height: u32,
}

impl Rect {
    /// The one at the origin.
    pub fn of_size([width, height]: [u32; 2]) -> Self {
        Rect { x: 0, y: 0, width, height }
    }
}

/// A vertex in window space.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Corner {
    /// In subpixels, from the centre of pixel (0, 0).
    pub x: i32,
    pub y: i32,
    pub z: f32,
    /// 1 / w, which is linear in window space.
    pub reciprocal_w: f32,
}

impl Corner {
    pub const WORDS: usize = size_of::<Self>() / size_of::<u32>();

    /// The x of a vertex whose primitives need clipping.
    pub const OUTSIDE: i32 = i32::MIN;

    pub fn moved(self, x: i32, y: i32) -> Self {
        Self { x: self.x + x, y: self.y + y, ..self }
    }
}

/// Twice the area of a triangle, in square subpixels. It is positive if the corners run counter-clockwise.
#[inline]
pub(crate) fn signed_area([a, b, c]: [Corner; 3]) -> i64 {
    i64::from(b.x - a.x) * i64::from(c.y - a.y) - i64::from(c.x - a.x) * i64::from(b.y - a.y)
}

/// The map from normalised device coordinates to window space.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Viewport {
    pub scale: [f32; 3],
    pub offset: [f32; 3],
    /// The lowest z / w that is kept, and that the highest is one. `None` if depth is clamped instead.
    pub near: Option<f32>,
}

impl Viewport {
    /// The map onto `rect` and a range of depths, from z / w that starts at zero or else at -1.
    pub fn new(rect: Rect, [near, far]: [f32; 2], from_zero: bool) -> Self {
        let [x, y] = [rect.width as f32 / 2.0, rect.height as f32 / 2.0];
        let z = if from_zero { far - near } else { (far - near) / 2.0 };
        let offset = [rect.x as f32 + x, rect.y as f32 + y, if from_zero { near } else { near + z }];
        Self { scale: [x, y, z], offset, near: Some(if from_zero { 0.0 } else { -1.0 }) }
    }

    /// Whether a position is on the visible side of the near plane, and of the far plane.
    #[inline]
    pub fn keeps_depth(&self, [_, _, z, w]: [f32; 4]) -> [bool; 2] {
        self.near.map_or([true; 2], |near| [z >= near * w, z <= w])
    }

    /// The words of the corners at four positions in clip space, or of ones that [are outside](Corner::OUTSIDE).
    /// They have the bits that [`project_clipped`](Self::project_clipped) gives.
    #[inline]
    pub fn project(&self, position @ [_, _, z, w]: [f32x4; 4]) -> [f32x4; 4] {
        let reciprocal_w = f32x4::ONE / w;
        let [x, y, depth] = [0, 1, 2].map(|axis| position[axis] * reciprocal_w * self.scale[axis] + self.offset[axis]);
        // The margin leaves every vertex that the clipper could move to the clipper, whatever the rounding.
        let within = |value: f32x4| value.simd_gt(GUARD_BAND[0] + 64.0) & value.simd_lt(GUARD_BAND[1] - 64.0);
        let mut inside = within(x) & within(y) & reciprocal_w.simd_gt(0.0);
        if let Some(near) = self.near {
            inside &= z.simd_ge(w * near) & z.simd_le(w);
        }
        let [x, y] = [x, y].map(|value| cast((value * PIXEL as f32).fast_round_int() - PIXEL / 2));
        [inside.select(x, cast([Corner::OUTSIDE; 4])), y, depth, reciprocal_w]
    }

    /// The corner at a position that the clipper kept. Rounding may have left it just outside, and w may be zero.
    pub fn project_clipped(&self, position: [f32; 4]) -> Option<Corner> {
        let reciprocal_w = 1.0 / position[3];
        let [x, y, z] = [0, 1, 2].map(|axis| position[axis] * reciprocal_w * self.scale[axis] + self.offset[axis]);
        let is_finite = x.is_finite() && y.is_finite();
        let [x, y] = [x, y].map(|value| snap(value.clamp(GUARD_BAND[0], GUARD_BAND[1])));
        is_finite.then_some(Corner { x, y, z, reciprocal_w })
    }
}

/// The nearest subpixel to a window coordinate.
fn snap(coordinate: f32) -> i32 {
    // Adding this leaves the rounded integer in the low bits. Without SSE4.1, `round_ties_even` is a library call.
    const ROUND: f64 = (3u64 << 51) as f64;
    ((f64::from(coordinate) - 0.5) * f64::from(PIXEL) + ROUND).to_bits() as i32
}

/// A rectangle of pixels or of tiles, both ends included.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Bounds {
    pub left: i32,
    pub bottom: i32,
    pub right: i32,
    pub top: i32,
}

impl Bounds {
    /// The pixels whose centres lie in the box around a triangle, short of its right and top sides, once that has grown
    /// by `margin` subpixels.
    #[inline]
    pub fn around([a, b, c]: [Corner; 3], margin: i32) -> Self {
        Self {
            left: (a.x.min(b.x).min(c.x) + (PIXEL - 1 - margin)) >> SUBPIXEL_BITS,
            bottom: (a.y.min(b.y).min(c.y) + (PIXEL - 1 - margin)) >> SUBPIXEL_BITS,
            right: (a.x.max(b.x).max(c.x) + (margin - 1)) >> SUBPIXEL_BITS,
            top: (a.y.max(b.y).max(c.y) + (margin - 1)) >> SUBPIXEL_BITS,
        }
    }

    /// The pixels of the cell at (x, y) in a grid whose side is `1 << bits`.
    pub fn of_cell(x: i32, y: i32, bits: u32) -> Self {
        Self { left: x << bits, bottom: y << bits, right: ((x + 1) << bits) - 1, top: ((y + 1) << bits) - 1 }
    }

    pub fn is_empty(self) -> bool {
        (self.left > self.right) | (self.bottom > self.top)
    }

    pub fn width(self) -> usize {
        (self.right - self.left + 1) as usize
    }

    pub fn height(self) -> usize {
        (self.top - self.bottom + 1) as usize
    }

    pub fn area(self) -> usize {
        self.width() * self.height()
    }

    pub fn intersection(self, other: Self) -> Self {
        Self {
            left: self.left.max(other.left),
            bottom: self.bottom.max(other.bottom),
            right: self.right.min(other.right),
            top: self.top.min(other.top),
        }
    }

    pub fn union(self, other: Self) -> Self {
        Self {
            left: self.left.min(other.left),
            bottom: self.bottom.min(other.bottom),
            right: self.right.max(other.right),
            top: self.top.max(other.top),
        }
    }

    pub fn moved(self, x: i32, y: i32) -> Self {
        Self { left: self.left + x, bottom: self.bottom + y, right: self.right + x, top: self.top + y }
    }

    /// The cells that it touches in a grid whose side is `1 << bits`.
    pub fn cells(self, bits: u32) -> Self {
        Self { left: self.left >> bits, bottom: self.bottom >> bits, right: self.right >> bits, top: self.top >> bits }
    }
}

impl From<Rect> for Bounds {
    fn from(Rect { x, y, width, height }: Rect) -> Self {
        let last = |first: i32, count| first.saturating_add_unsigned(count).saturating_sub(1);
        Self { left: x, bottom: y, right: last(x, width), top: last(y, height) }
    }
}
