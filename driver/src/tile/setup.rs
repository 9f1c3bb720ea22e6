//! Triangle set-up: what the fragment kernel needs to know about one triangle in one tile.

use std::array;

use crate::geometry::{Mesh, Triangle, Weights};
use crate::kernel::triangle::Setup;
use crate::memory::prefetch;
use crate::pipeline::Pipeline;
use crate::state::{PolygonMode, PolygonOffset};
use crate::window::{Bounds, Corner, PIXEL, SAMPLE_BITS, SUBPIXEL_BITS};

/// Within a tile an edge function changes by less than this, so a value beyond it can be clamped without changing sign.
const EDGE_LIMIT: i64 = 1 << 30;

/// Bounds of more pixels than this are worth narrowing.
const LARGE: usize = 256;
/// The height of the strips that a large triangle is narrowed in. No group is taller.
const STRIP: i32 = 8;

/// The triangles that are set up at a time, so that their records are still in the first-level cache for the kernel.
pub(super) const TRIANGLES_PER_JOB: usize = 128;

/// What set-up needs of a pipeline.
#[derive(Clone, Copy)]
pub(super) struct SetupRules {
    pub offset: PolygonOffset,
    pub depth_step: Option<f32>,
    pub is_multisampled: bool,
    /// Whether large triangles are cut into strips.
    pub narrows: bool,
}

impl SetupRules {
    pub fn of(Pipeline { state, depth_step, options, .. }: &Pipeline) -> Self {
        let offset = state.polygon_offsets[PolygonMode::Fill as usize];
        SetupRules { offset, depth_step: *depth_step, is_multisampled: options.is_multisampled, narrows: true }
    }
}

impl Setup {
    /// False if all the centres of these pixels are outside one edge.
    #[inline]
    pub(super) fn may_cover(&self, Bounds { left, bottom, right, top }: Bounds) -> bool {
        let best = |[at_origin, per_x, per_y, _]: [i32; 4]| {
            at_origin + (per_x * left).max(per_x * right) + (per_y * bottom).max(per_y * top)
        };
        best(self.edges[0]) | best(self.edges[1]) | best(self.edges[2]) >= 0
    }
}

/// The records for one call of the fragment kernel.
#[derive(Default)]
pub(super) struct Setups {
    pub records: Vec<Setup>,
}

impl Setups {
    /// Replaces the records with those that draw, in the tile with these pixels, the triangles at `positions`.
    #[inline(never)]
    pub fn fill(&mut self, mesh: &Mesh, positions: &[u32], tile: Bounds, rules: SetupRules) {
        let triangles = positions.iter().map(|&position| &mesh.triangles[position as usize]);
        // The mesh has left the nearer caches by now. In short loops of their own, the misses of many triangles overlap.
        for triangle in triangles.clone() {
            prefetch(&triangle.corners);
            prefetch(&triangle.bounds.top);
        }
        for triangle in triangles.clone() {
            triangle.corners.iter().for_each(|&corner| prefetch(&mesh.vertices[corner as usize]));
            prefetch(&mesh.vertices[triangle.vertices[0] as usize]);
        }
        self.records.clear();
        for triangle in triangles {
            let (corners, weights) = (mesh.corners(triangle.corners), &mesh.weights[triangle.weights as usize]);
            set_up(triangle, &corners, weights, tile, rules, &mut self.records);
        }
    }
}

/// Appends the records that draw a triangle's part of a tile.
#[inline]
fn set_up(
    triangle: &Triangle,
    corners: &[Corner; 3],
    weights: &[Weights; 3],
    tile: Bounds,
    rules: SetupRules,
    out: &mut Vec<Setup>,
) {
    let bounds = triangle.bounds.intersection(tile).moved(-tile.left, -tile.bottom);
    if bounds.is_empty() {
        return;
    }
    let corner = |i: usize| corners[i].moved(-tile.left * PIXEL, -tile.bottom * PIXEL);
    let corners @ [a, b, c] = [corner(0), corner(1), corner(2)];
    let edges = [Edge::new(b, c), Edge::new(c, a), Edge::new(a, b)];
    // Each edge function is the area opposite one corner, so anywhere they add up to the whole.
    let area = edges[0].at_origin + edges[1].at_origin + edges[2].at_origin;

    let values = |i: usize| {
        let Corner { z, reciprocal_w, .. } = corners[i];
        [z, reciprocal_w, weights[i][0] * reciprocal_w, weights[i][1] * reciprocal_w]
    };
    let mut planes = planes([values(0), values(1), values(2)], &edges, area);
    let offset = rules.offset;
    if triangle.is_filled && offset != PolygonOffset::default() {
        planes[0][0] += offset.of(rules.depth_step, [planes[1][0], planes[2][0]], a.z.max(b.z).max(c.z));
    }

    let (sign, [first, second, third]) = (if area < 0 { -1 } else { 1 }, triangle.vertices);
    out.push(Setup {
        bounds: [bounds.left, bounds.bottom, bounds.right, bounds.top],
        planes: bytemuck::cast(planes),
        edges: [edges[0].per_pixel(sign), edges[1].per_pixel(sign), edges[2].per_pixel(sign)],
        primitive: [first, second, third | u32::from(triangle.front_facing) << 31, triangle.primitive_id],
    });
    if rules.narrows && bounds.area() > LARGE {
        narrow_last(out, rules.is_multisampled);
    }
}

/// Twice the signed area of the triangle between an edge and a point, as a function of the point in subpixels.
struct Edge {
    at_origin: i64,
    per_x: i32,
    per_y: i32,
}

impl Edge {
    fn new(from: Corner, to: Corner) -> Self {
        let at_origin = i64::from(from.x) * i64::from(to.y) - i64::from(from.y) * i64::from(to.x);
        Self { at_origin, per_x: from.y - to.y, per_y: to.x - from.x }
    }

    /// The function for whole pixels. Dropping the subpixel bits changes the sign at no pixel's centre.
    fn per_pixel(&self, sign: i32) -> [i32; 4] {
        let (per_x, per_y) = (self.per_x * sign, self.per_y * sign);
        // The fill rule: a centre on the edge itself belongs to the triangle on its right, or else above it.
        let owns_ties = (per_x > 0) | ((per_x == 0) & (per_y > 0));
        let exact = self.at_origin * i64::from(sign) - i64::from(!owns_ties);
        let fraction = (exact as i32 & (PIXEL - 1)) >> (SUBPIXEL_BITS as i32 - SAMPLE_BITS);
        [(exact >> SUBPIXEL_BITS).clamp(-EDGE_LIMIT, EDGE_LIMIT) as i32, per_x, per_y, fraction]
    }
}

/// The linear functions that take `values` at the corners.
#[inline(always)]
fn planes([first, second, third]: [[f32; 4]; 3], edges: &[Edge; 3], area: i64) -> [[f32; 4]; 3] {
    let per_area = 1.0 / area as f32;
    let per_pixel = per_area * PIXEL as f32;
    let mix = |to_second: f32, to_third: f32| -> [f32; 4] {
        array::from_fn(|i| (second[i] - first[i]) * to_second + (third[i] - first[i]) * to_third)
    };
    let to_origin = mix(edges[1].at_origin as f32 * per_area, edges[2].at_origin as f32 * per_area);
    [
        array::from_fn(|i| first[i] + to_origin[i]),
        mix(edges[1].per_x as f32 * per_pixel, edges[2].per_x as f32 * per_pixel),
        mix(edges[1].per_y as f32 * per_pixel, edges[2].per_y as f32 * per_pixel),
    ]
}

/// Cuts the last triangle, a large one, into horizontal strips that are no wider than they must be, so that the kernel
/// does not search the empty part of its bounds. Strips of one width are joined.
#[inline(never)]
fn narrow_last(out: &mut Vec<Setup>, is_multisampled: bool) {
    let Some(setup) = out.pop() else { return };
    let [left, bottom, right, top] = setup.bounds;
    let keeps_all = |[at_origin, per_x, per_y, _]: [i32; 4]| {
        at_origin + (per_x * left).min(per_x * right) + (per_y * bottom).min(per_y * top) >= 0
    };
    if setup.edges.into_iter().all(keeps_all) {
        return out.push(setup);
    }
    let first = out.len();
    for start in (bottom & !1..=top).step_by(STRIP as usize) {
        let (bottom, top) = (start.max(bottom), (start + STRIP - 1).min(top));
        let (mut left, mut right) = (left, right);
        for [at_origin, per_x, per_y, _] in setup.edges {
            let at_best_sample = if is_multisampled { (per_x.abs() + per_y.abs()) / 2 + 1 } else { 0 };
            let best = at_origin + at_best_sample + (per_y * bottom).max(per_y * top);
            if best + (per_x * left).max(per_x * right) < 0 {
                right = -1;
                break;
            } else if best + per_x * left < 0 {
                left = -best.div_euclid(per_x);
            } else if best + per_x * right < 0 {
                right = best.div_euclid(-per_x);
            }
        }
        match out[first..].last_mut() {
            _ if left > right => {}
            Some(Setup { bounds: [l, _, r, t], .. }) if (*l, *r, *t) == (left, right, bottom - 1) => *t = top,
            _ => out.push(Setup { bounds: [left, bottom, right, top], ..setup }),
        }
    }
}
