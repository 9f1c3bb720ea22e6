//! From shaded primitives to triangles in window space: clipping, culling, and the widening of points and lines.

use super::assemble::{Primitive, Shape};
use super::clip::{self, CORNER_WEIGHTS, ClipVertex, Weights};
use super::interface::POSITION;
use super::window::{Bounds, Corner, MAX_POINT_SIZE, PIXEL, Viewport, signed_area};
use super::{Cull, PolygonMode, State, Winding};

/// A triangle that may cover pixels. It is a whole primitive, or a part of one that was clipped or widened.
#[derive(Clone, Copy)]
pub(super) struct Triangle {
    /// Positions in [`Mesh::corners`].
    pub corners: [u32; 3],
    /// The position in [`Mesh::weights`] of its corners' weights.
    pub weights: u32,
    /// Where the primitive's vertices start in [`Mesh::vertices`], the provoking vertex first.
    pub vertices: [u32; 3],
    pub primitive_id: u32,
    pub front_facing: bool,
    /// The pixels that it may cover, within the scissor.
    pub bounds: Bounds,
}

/// Shaded vertices and the triangles between them.
#[derive(Default)]
pub(super) struct Mesh {
    /// One record for each vertex, laid out as [`interface`](super::interface) says.
    pub vertices: Vec<u32>,
    pub corners: Vec<Corner>,
    pub weights: Vec<[Weights; 3]>,
    pub triangles: Vec<Triangle>,
    polygon: Vec<ClipVertex>,
    projected: Vec<(Corner, Weights)>,
}

/// The position in [`Mesh::weights`] for a triangle that is a whole primitive.
const WHOLE: u32 = 0;

impl Mesh {
    pub fn clear(&mut self) {
        self.vertices.clear();
        self.corners.clear();
        self.triangles.clear();
        self.weights.clear();
        self.weights.push(CORNER_WEIGHTS);
    }

    fn position(&self, vertex: u32) -> [f32; 4] {
        let words = &self.vertices[vertex as usize + POSITION..][..4];
        std::array::from_fn(|axis| f32::from_bits(words[axis]))
    }
}

/// What the parts of one primitive have in common.
#[derive(Clone, Copy)]
struct Origin {
    vertices: [u32; 3],
    primitive_id: u32,
    front_facing: bool,
}

/// Adds the primitives of one draw to a mesh.
pub(super) struct MeshBuilder<'a> {
    pub mesh: &'a mut Mesh,
    pub state: &'a State,
    pub viewport: Viewport,
    /// The pixels that the draw may touch.
    pub scissor: Bounds,
    /// Where a record holds the point size, if the shader sets it.
    pub point_size: Option<usize>,
}

impl MeshBuilder<'_> {
    /// Adds primitives whose vertices are the records from `first_vertex` on, `stride` words apart.
    pub fn add(&mut self, shape: Shape, primitives: &[Primitive], first_vertex: usize, stride: usize) {
        let first_corner = self.mesh.corners.len() as u32;
        let records = self.mesh.vertices[first_vertex..].chunks_exact(stride);
        let position = |record: &[u32]| std::array::from_fn(|axis| f32::from_bits(record[POSITION + axis]));
        self.mesh.corners.extend(records.map(|record| self.viewport.project(position(record))));

        for &Primitive { slots: [a, b, c], id } in primitives {
            let vertex = |slot: u32| first_vertex as u32 + slot * stride as u32;
            let origin = Origin { vertices: [vertex(a), vertex(b), vertex(c)], primitive_id: id, front_facing: true };
            match shape {
                Shape::Point => self.point(origin),
                Shape::Line => self.line(origin),
                Shape::Triangle => self.triangle(origin, [first_corner + a, first_corner + b, first_corner + c]),
            }
        }
    }

    #[inline]
    fn triangle(&mut self, origin: Origin, indices: [u32; 3]) {
        let corner = |corner: usize| self.mesh.corners[indices[corner] as usize];
        let corners @ [a, b, c] = [corner(0), corner(1), corner(2)];
        if a.is_outside() | b.is_outside() | c.is_outside() || self.state.polygon_mode != PolygonMode::Fill {
            return self.polygon(origin);
        }
        let bounds = Bounds::around(corners).intersection(self.scissor);
        if let Some(front_facing) = self.facing(signed_area(corners))
            && !bounds.is_empty()
        {
            let Origin { vertices, primitive_id, .. } = origin;
            let triangle = Triangle { corners: indices, weights: WHOLE, vertices, primitive_id, front_facing, bounds };
            self.mesh.triangles.push(triangle);
        }
    }

    /// Whether a polygon with this signed area faces the front, unless it is culled.
    fn facing(&self, area: i64) -> Option<bool> {
        let front = (area > 0) == (self.state.front_face == Winding::CounterClockwise);
        let culled = match self.state.cull {
            Cull::None => false,
            Cull::Front => front,
            Cull::Back => !front,
            Cull::FrontAndBack => true,
        };
        (!culled && (area != 0 || self.state.polygon_mode != PolygonMode::Fill)).then_some(front)
    }

    /// The general way for a triangle: it may need clipping, and need not be filled.
    #[inline(never)]
    fn polygon(&mut self, origin: Origin) {
        let positions = origin.vertices.map(|vertex| self.mesh.position(vertex));
        if clip::is_invisible(&positions) {
            return;
        }
        clip::clip_triangle(&self.viewport, positions, &mut self.mesh.polygon);
        let mut polygon = std::mem::take(&mut self.mesh.projected);
        polygon.clear();
        polygon.extend(self.mesh.polygon.iter().filter_map(|vertex| project(&self.viewport, vertex)));

        let fan = (2..polygon.len()).map(|last| [polygon[0], polygon[last - 1], polygon[last]]);
        let area_of = |part: &[(Corner, Weights); 3]| signed_area(part.map(|(corner, _)| corner));
        let area: i64 = fan.clone().map(|part| area_of(&part)).sum();
        if let Some(front_facing) = self.facing(area) {
            let origin = Origin { front_facing, ..origin };
            match self.state.polygon_mode {
                // Snapping can turn a sliver over, and then it lies on its neighbours.
                PolygonMode::Fill => {
                    fan.filter(|part| area_of(part).signum() == area.signum()).for_each(|part| self.part(origin, part));
                }
                PolygonMode::Line => {
                    (0..polygon.len()).for_each(|i| self.widen(origin, polygon[i], polygon[(i + 1) % polygon.len()]));
                }
                PolygonMode::Point => {
                    for (vertex, weights) in origin.vertices.into_iter().zip(CORNER_WEIGHTS) {
                        self.square(origin, vertex, |_, _| weights);
                    }
                }
            }
        }
        self.mesh.projected = polygon;
    }

    fn line(&mut self, origin: Origin) {
        let positions = [0, 1].map(|end| self.mesh.position(origin.vertices[end]));
        if !clip::is_invisible(&positions)
            && let Some(ends) = clip::clip_line(&self.viewport, positions)
            && let [Some(end), Some(start)] = ends.map(|vertex| project(&self.viewport, &vertex))
        {
            self.widen(origin, start, end);
        }
    }

    /// Adds a line as a parallelogram whose short sides are parallel to an axis, so that each column or row along
    /// the line gets as many pixels as the line is wide.
    fn widen(&mut self, origin: Origin, start: (Corner, Weights), end: (Corner, Weights)) {
        let half = clamp_size(self.state.line_width).round() as i32 * PIXEL / 2;
        let (dx, dy) = (end.0.x - start.0.x, end.0.y - start.0.y);
        let side = |(corner, weights): (Corner, Weights), across: i32| {
            // The fill rule takes a centre on the left or bottom side. A line must take the one at its start.
            let (x, y) = if dx.abs() >= dy.abs() { (i32::from(dx < 0), across) } else { (across, i32::from(dy < 0)) };
            (corner.moved(x, y), weights)
        };
        self.quad(origin, [side(start, -half), side(end, -half), side(end, half), side(start, half)]);
    }

    /// A point's three vertices are the same, which frees the weights to be `gl_PointCoord`.
    fn point(&mut self, origin: Origin) {
        self.square(origin, origin.vertices[0], |x, y| [f32::from(x > 0), f32::from(y < 0)]);
    }

    /// Adds a square around a vertex. `weights` gets the signs of a corner's offset.
    fn square(&mut self, origin: Origin, vertex: u32, weights: impl Fn(i32, i32) -> Weights) {
        let position = self.mesh.position(vertex);
        let Some(centre) = self.viewport.project_clipped(position).filter(|_| !clip::is_invisible(&[position])) else {
            return;
        };
        let written = self.point_size.map(|word| f32::from_bits(self.mesh.vertices[vertex as usize + word]));
        let size = clamp_size(written.unwrap_or(self.state.point_size));
        let half = (size * PIXEL as f32 / 2.0) as i32;
        let corner = |x: i32, y: i32| (centre.moved(x * half, y * half), weights(x, y));
        self.quad(origin, [corner(-1, -1), corner(1, -1), corner(1, 1), corner(-1, 1)]);
    }

    fn quad(&mut self, origin: Origin, [a, b, c, d]: [(Corner, Weights); 4]) {
        self.part(origin, [a, b, c]);
        self.part(origin, [a, c, d]);
    }

    fn part(&mut self, Origin { vertices, primitive_id, front_facing }: Origin, part: [(Corner, Weights); 3]) {
        let corners = part.map(|(corner, _)| corner);
        let bounds = Bounds::around(corners).intersection(self.scissor);
        if bounds.is_empty() || signed_area(corners) == 0 {
            return;
        }
        let mesh = &mut *self.mesh;
        let (first, weights) = (mesh.corners.len() as u32, mesh.weights.len() as u32);
        mesh.corners.extend(corners);
        mesh.weights.push(part.map(|(_, weights)| weights));
        let corners = [first, first + 1, first + 2];
        mesh.triangles.push(Triangle { corners, weights, vertices, primitive_id, front_facing, bounds });
    }
}

fn project(viewport: &Viewport, vertex: &ClipVertex) -> Option<(Corner, Weights)> {
    Some((viewport.project_clipped(vertex.position())?, vertex.weights()))
}

fn clamp_size(size: f32) -> f32 {
    if size >= 1.0 { size.min(MAX_POINT_SIZE) } else { 1.0 }
}
