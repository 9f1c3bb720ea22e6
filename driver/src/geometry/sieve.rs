//! Dropping, four at a time, the triangles that face away, miss the scissor or fall between samples. A dense mesh in a
//! small picture is mostly such, and testing one here costs a twentieth of setting it up and finding no fragment.

use bytemuck::cast;
use wide::{f32x4, i32x4};

use crate::window::{Bounds, Corner, PIXEL, SAMPLE_BITS, SUBPIXEL_BITS};

/// Whole numbers below this are exact as floats.
const EXACT: f32 = (1 << f32::MANTISSA_DIGITS) as f32;

/// What a draw's triangles are tested against.
pub(super) struct Sieve {
    /// How far from its centre a pixel has samples.
    pub margin: i32,
    scissor: [f32x4; 4],
    /// Whether a triangle stays if its signed area is positive, and if it is negative.
    keeps_sign: [f32x4; 2],
    samples: &'static [[i32; 2]],
    /// Twice the area that covers a sample or two on average. A larger triangle is not worth the search.
    largest_speck: f32,
}

/// What is left of four triangles. Each set has a bit for each.
pub(super) struct Sifted {
    pub kept: u32,
    pub is_positive: u32,
    /// Those that must go the general way: they need clipping, or floats cannot tell the sign of their area.
    pub is_unsure: u32,
    /// The pixels that each may cover.
    pub bounds: [Bounds; 4],
}

impl Sieve {
    pub fn new(samples: &'static [[i32; 2]], scissor: Bounds, keeps_sign: [bool; 2]) -> Self {
        let farthest = samples.as_flattened().iter().fold(0, |most, offset| most.max(offset.abs()));
        Sieve {
            margin: farthest * (PIXEL >> SAMPLE_BITS),
            scissor: [scissor.left, scissor.bottom, scissor.right, scissor.top].map(|side| f32x4::splat(side as f32)),
            keeps_sign: keeps_sign.map(|keeps| cast([-i32::from(keeps); 4])),
            samples,
            largest_speck: (3 * PIXEL * PIXEL) as f32 / samples.len() as f32,
        }
    }

    /// `corners` has the first of each triangle, then the second and the third.
    #[inline(always)]
    pub fn sift(&self, corners: [[Corner; 4]; 3]) -> Sifted {
        let position = |corners: [Corner; 4]| {
            let [x, y, ..]: [i32x4; 4] = cast(f32x4::transpose(cast(corners)));
            (cast::<_, f32x4>(x.simd_eq(Corner::OUTSIDE)), [x.round_float(), y.round_float()])
        };
        let [(cuts_a, a), (cuts_b, b), (cuts_c, c)] =
            [position(corners[0]), position(corners[1]), position(corners[2])];
        // Rounding keeps the order of the two products, or makes them equal.
        let (gained, lost) = ((b[0] - a[0]) * (c[1] - a[1]), (c[0] - a[0]) * (b[1] - a[1]));
        let (is_positive, is_negative) = (gained.simd_gt(lost), gained.simd_lt(lost));
        let is_unsure = cuts_a | cuts_b | cuts_c | gained.simd_eq(lost) & gained.abs().simd_ge(EXACT);
        let mut kept = (is_positive & self.keeps_sign[0] | is_negative & self.keeps_sign[1]) & !is_unsure;

        let pixel = |subpixels: f32x4, bias: i32| ((subpixels.fast_trunc_int() + bias) >> SUBPIXEL_BITS).round_float();
        let low = |axis: usize| pixel(a[axis].fast_min(b[axis]).fast_min(c[axis]), PIXEL - 1 - self.margin);
        let high = |axis: usize| pixel(a[axis].fast_max(b[axis]).fast_max(c[axis]), self.margin - 1);
        let (first, last) = ([low(0), low(1)], [high(0), high(1)]);
        let [left, bottom] = [first[0].fast_max(self.scissor[0]), first[1].fast_max(self.scissor[1])];
        let [right, top] = [last[0].fast_min(self.scissor[2]), last[1].fast_min(self.scissor[3])];
        kept &= left.simd_le(right) & bottom.simd_le(top);

        let more = [last[0] - first[0], last[1] - first[1]];
        let is_speck =
            kept & more[0].fast_max(more[1]).simd_le(1.0) & (gained - lost).abs().simd_le(self.largest_speck);
        if is_speck.any() {
            let relative = |[x, y]: [f32x4; 2]| [x - first[0] * PIXEL as f32, y - first[1] * PIXEL as f32];
            let side = 1 + i32::from((is_speck & (more[0] + more[1]).simd_gt(0.0)).any());
            kept &= !(is_speck & self.misses([relative(a), relative(b), relative(c)], is_negative, side));
        }
        let whole = |side: f32x4| cast(side.fast_trunc_int());
        let bounds = cast(f32x4::transpose([whole(left), whole(bottom), whole(right), whole(top)]));
        Sifted {
            kept: kept.to_bitmask(),
            is_positive: is_positive.to_bitmask(),
            is_unsure: is_unsure.to_bitmask(),
            bounds,
        }
    }

    /// Whether triangles cover no sample in a square of one or two pixels from the origin. Their corners are so near it
    /// that all products are exact. A tie counts as covered.
    #[inline(always)]
    fn misses(&self, [a, b, c]: [[f32x4; 2]; 3], is_negative: f32x4, side: i32) -> f32x4 {
        let sign = is_negative & f32x4::splat(-0.0);
        let edge = |[x0, y0]: [f32x4; 2], [x1, y1]: [f32x4; 2]| {
            [(x0 * y1 - y0 * x1) ^ sign, (y0 - y1) ^ sign, (x1 - x0) ^ sign]
        };
        let (edges, mut best) = ([edge(a, b), edge(b, c), edge(c, a)], f32x4::splat(-1.0));
        let least = |[a, b, c]: [f32x4; 3]| a.fast_min(b).fast_min(c);
        let moved = |at: [f32x4; 3], term: usize| -> [f32x4; 3] {
            let moved = |edge: usize| at[edge] + edges[edge][term] * PIXEL as f32;
            [moved(0), moved(1), moved(2)]
        };
        for &[x, y] in self.samples {
            let [x, y] = [(x * (PIXEL >> SAMPLE_BITS)) as f32, (y * (PIXEL >> SAMPLE_BITS)) as f32];
            let at = |[at_origin, per_x, per_y]: [f32x4; 3]| at_origin + per_x * x + per_y * y;
            let first = [at(edges[0]), at(edges[1]), at(edges[2])];
            best = best.fast_max(least(first));
            if side == 2 {
                let beside = moved(first, 1);
                best = best.fast_max(least(beside)).fast_max(least(moved(first, 2)).fast_max(least(moved(beside, 2))));
            }
        }
        best.simd_lt(0.0)
    }
}
