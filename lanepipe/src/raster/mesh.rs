//! From shaded primitives to triangles in window space: clipping, culling, and the widening of points and lines.

use super::assemble::{Primitive, Shape};
use super::clip::{self, CORNER_WEIGHTS, ClipVertex, Weights};
use super::interface::POSITION;
use super::window::{Bounds, Corner, MAX_POINT_SIZE, PIXEL, Viewport, signed_area};
use super::{Cull, PolygonMode, State, Winding};

/// A triangle that may cover pixels. It is a whole primitive, or a part of one that was clipped or widened.
#[derive(Clone, Copy)]
pub(super) struct Triangle {
    /// Where its corners start in [`Mesh::vertices`].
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
    /// One record for each vertex, laid out as [`interface`](super::interface) says, and the corners that
    /// clipping and widening make. Set-up reads a record's corner, which brings the rest into the cache for the kernel.
    pub vertices: Vec<u32>,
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
        self.triangles.clear();
        self.weights.clear();
        self.weights.push(CORNER_WEIGHTS);
    }

    #[inline]
    pub fn corners(&self, [a, b, c]: [u32; 3]) -> [Corner; 3] {
        [corner(&self.vertices, a), corner(&self.vertices, b), corner(&self.vertices, c)]
    }

    fn position(&self, vertex: u32) -> [f32; 4] {
        let words = &self.vertices[vertex as usize + POSITION..][..4];
        std::array::from_fn(|axis| f32::from_bits(words[axis]))
    }
}

#[inline]
fn corner(words: &[u32], start: u32) -> Corner {
    bytemuck::cast_slice(&words[start as usize..start as usize + Corner::WORDS])[0]
}

/// Where the vertex records of some primitives are in [`Mesh::vertices`].
#[derive(Clone, Copy)]
struct Records {
    first: u32,
    stride: u32,
}

impl Records {
    /// Where `word` is in the record of each vertex of a primitive.
    #[inline]
    fn locate(self, &Primitive { slots: [a, b, c], .. }: &Primitive, word: u32) -> [u32; 3] {
        let at = |slot: u32| self.first + slot * self.stride + word;
        [at(a), at(b), at(c)]
    }

    fn origin(self, primitive: &Primitive) -> Origin {
        Origin { vertices: self.locate(primitive, 0), primitive_id: primitive.id, front_facing: true }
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
        let records = Records { first: first_vertex as u32, stride: stride as u32 };
        let origins = primitives.iter().map(|primitive| records.origin(primitive));
        match shape {
            Shape::Point => origins.for_each(|origin| self.point(origin)),
            Shape::Line => origins.for_each(|origin| self.line(origin)),
            Shape::Triangle if self.state.polygon_mode != PolygonMode::Fill => {
                origins.for_each(|origin| self.polygon(origin));
            }
            Shape::Triangle => {
                project_records(self.viewport, &mut self.mesh.vertices[first_vertex..], stride);
                let mut rest = primitives;
                while let [clipped, later @ ..] = self.whole_triangles(rest, records) {
                    self.polygon(records.origin(clipped));
                    rest = later;
                }
            }
        }
    }

    /// Adds filled triangles until one needs clipping, and gives that one and those after it.
    #[inline(never)]
    fn whole_triangles<'p>(&mut self, primitives: &'p [Primitive], records: Records) -> &'p [Primitive] {
        let (scissor, if_positive, if_negative) = (self.scissor, self.facing(1), self.facing(-1));
        let (words, triangles) = (&self.mesh.vertices[..], &mut self.mesh.triangles);
        for (position, primitive) in primitives.iter().enumerate() {
            let corners = records.locate(primitive, records.stride - Corner::WORDS as u32);
            let [a, b, c] = [corner(words, corners[0]), corner(words, corners[1]), corner(words, corners[2])];
            if a.is_outside() | b.is_outside() | c.is_outside() {
                return &primitives[position..];
            }
            let area = signed_area([a, b, c]);
            let Some(front_facing) = (if area > 0 { if_positive } else { if_negative }) else { continue };
            let bounds = Bounds::around([a, b, c]).intersection(scissor);
            if area != 0 && !bounds.is_empty() {
                let (vertices, primitive_id) = (records.locate(primitive, 0), primitive.id);
                triangles.push(Triangle { corners, weights: WHOLE, vertices, primitive_id, front_facing, bounds });
            }
        }
        &[]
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
        let (first, weights) = (mesh.vertices.len() as u32, mesh.weights.len() as u32);
        mesh.vertices.extend_from_slice(bytemuck::cast_slice(&corners));
        mesh.weights.push(part.map(|(_, weights)| weights));
        let corners = [0, 1, 2].map(|corner| first + corner * Corner::WORDS as u32);
        mesh.triangles.push(Triangle { corners, weights, vertices, primitive_id, front_facing, bounds });
    }
}

/// Fills in the corner of each record.
fn project_records(viewport: Viewport, records: &mut [u32], stride: usize) {
    for record in records.chunks_exact_mut(stride) {
        let corner = viewport.project(bytemuck::cast_slice(&record[POSITION..POSITION + 4])[0]);
        bytemuck::cast_slice_mut(&mut record[stride - Corner::WORDS..])[0] = corner;
    }
}

fn project(viewport: &Viewport, vertex: &ClipVertex) -> Option<(Corner, Weights)> {
    Some((viewport.project_clipped(vertex.position())?, vertex.weights()))
}

fn clamp_size(size: f32) -> f32 {
    if size >= 1.0 { size.min(MAX_POINT_SIZE) } else { 1.0 }
}
