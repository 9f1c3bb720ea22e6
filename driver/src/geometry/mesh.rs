//! From shaded primitives to triangles in window space: clipping, culling, and the widening of points and lines.

use bytemuck::bytes_of;

use super::assemble::{Primitive, Shape};
use super::clip::{self, CORNER_WEIGHTS, ClipVertex, Weights};
use super::sieve::{Sieve, Sifted};
use super::style::StippleCounter;
use crate::interface::POSITION;
use crate::pipeline::Pipeline;
use crate::state::{PolygonMode, PolygonOffset, State};
use crate::style::{Figure, Style};
use crate::window::{Bounds, Corner, MAX_POINT_SIZE, PIXEL, Viewport, sample_offsets, signed_area};

/// A triangle that may cover pixels. It is a whole primitive, or a part of one that was clipped or widened.
#[derive(Clone, Copy)]
#[repr(C)]
pub(crate) struct Triangle {
    /// Where its corners start in [`Mesh::vertices`].
    pub corners: [u32; 3],
    /// The position in [`Mesh::weights`] of its corners' weights.
    pub weights: u32,
    /// Where the primitive's vertices start in [`Mesh::vertices`], the provoking vertex first.
    pub vertices: [u32; 3],
    pub primitive_id: u32,
    pub front_facing: bool,
    /// Whether it is the inside of a polygon, and not a point, a line or an outline.
    pub is_filled: bool,
    /// The pixels that it may cover, within the scissor.
    pub bounds: Bounds,
}

/// Shaded vertices and the triangles between them.
#[derive(Default)]
pub(crate) struct Mesh {
    /// One record for each vertex, laid out as [`interface`](crate::interface) says, and the corners that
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

    fn parent(self, primitive: &Primitive) -> Parent {
        Parent {
            vertices: self.locate(primitive, 0),
            primitive_id: primitive.id,
            hidden_edges: primitive.hidden_edges,
            front_facing: true,
            is_filled: false,
            depth_offset: 0.0,
        }
    }
}

/// What the parts of one primitive have in common.
#[derive(Clone, Copy)]
struct Parent {
    vertices: [u32; 3],
    primitive_id: u32,
    hidden_edges: u8,
    front_facing: bool,
    is_filled: bool,
    /// The polygon offset of an outline. Set-up adds that of a filled polygon.
    depth_offset: f32,
}

/// Adds the primitives of one draw to a mesh.
pub(crate) struct MeshBuilder<'a> {
    mesh: &'a mut Mesh,
    pipeline: &'a Pipeline,
    state: &'a State,
    viewport: Viewport,
    /// The pixels that the draw may touch.
    scissor: Bounds,
    counter: StippleCounter,
    sieve: Sieve,
}

impl<'a> MeshBuilder<'a> {
    pub fn new(mesh: &'a mut Mesh, pipeline: &'a Pipeline) -> Self {
        let Pipeline { state, viewport, scissor, .. } = pipeline;
        let offsets =
            sample_offsets(if pipeline.options.is_multisampled { pipeline.options.samples.into() } else { 1 });
        let sieve = Sieve::new(offsets, *scissor, [1, -1].map(|area| facing(state, area).is_some()));
        let counter = StippleCounter::default();
        MeshBuilder { mesh, pipeline, state, viewport: *viewport, scissor: *scissor, counter, sieve }
    }

    /// Adds primitives whose vertices are the records from `first_vertex` on.
    pub fn add(&mut self, shape: Shape, primitives: &[Primitive], first_vertex: usize) {
        let stride = self.pipeline.stride;
        let records = Records { first: first_vertex as u32, stride: stride as u32 };
        let parents = primitives.iter().map(|primitive| records.parent(primitive));
        match shape {
            Shape::Point => parents.for_each(|parent| self.point(parent)),
            Shape::Line => parents.for_each(|parent| self.line(parent)),
            Shape::Triangle
                if self.state.polygon_modes != [PolygonMode::Fill; 2] || self.pipeline.options.style.has_figures() =>
            {
                parents.for_each(|parent| self.polygon(parent));
            }
            Shape::Triangle => self.filled_triangles(primitives, records),
        }
    }

    #[inline(never)]
    fn filled_triangles(&mut self, primitives: &[Primitive], records: Records) {
        let positive_is_front = faces_front(self.state, 1);
        let locate_corners = |primitive| records.locate(primitive, records.stride - Corner::WORDS as u32);
        for four in primitives.chunks(4) {
            let (words, mut corners) = (&self.mesh.vertices[..], [[Corner::default(); 4]; 3]);
            for lane in 0..4 {
                let [a, b, c] = locate_corners(&four[lane.min(four.len() - 1)]);
                [corners[0][lane], corners[1][lane], corners[2][lane]] =
                    [corner(words, a), corner(words, b), corner(words, c)];
            }
            let Sifted { kept, is_positive, is_unsure, bounds } = self.sieve.sift(corners);
            let mut left = (kept | is_unsure) & !(!0 << four.len());
            while left != 0 {
                let lane = left.trailing_zeros() as usize;
                let primitive = &four[lane];
                left &= left - 1;
                if is_unsure >> lane & 1 != 0 {
                    self.polygon(records.parent(primitive));
                    continue;
                }
                self.mesh.triangles.push(Triangle {
                    corners: locate_corners(primitive),
                    weights: WHOLE,
                    vertices: records.locate(primitive, 0),
                    primitive_id: primitive.id,
                    front_facing: (is_positive >> lane & 1 != 0) == positive_is_front,
                    is_filled: true,
                    bounds: bounds[lane],
                });
            }
        }
    }

    /// The general way for a triangle: it may need clipping, and need not be filled.
    #[inline(never)]
    fn polygon(&mut self, parent: Parent) {
        let positions = parent.vertices.map(|vertex| self.mesh.position(vertex));
        if clip::is_invisible(&self.viewport, &positions) {
            return;
        }
        clip::clip_triangle(&self.viewport, positions, &mut self.mesh.polygon);
        let mut polygon = std::mem::take(&mut self.mesh.projected);
        polygon.clear();
        polygon.extend(self.mesh.polygon.iter().filter_map(|vertex| project(&self.viewport, vertex)));

        let fan = (2..polygon.len()).map(|last| [polygon[0], polygon[last - 1], polygon[last]]);
        let area_of = |part: &[(Corner, Weights); 3]| signed_area(part.map(|(corner, _)| corner));
        let area: i64 = fan.clone().map(|part| area_of(&part)).sum();
        if let Some(front_facing) = facing(self.state, area) {
            let mode = self.state.polygon_modes[usize::from(!front_facing)];
            let largest = fan.clone().max_by_key(|part| area_of(part).abs()).filter(|_| mode != PolygonMode::Fill);
            let depth_offset = largest.map_or(0.0, |part| self.depth_offset(mode, part.map(|(corner, _)| corner)));
            let parent = Parent { front_facing, is_filled: mode == PolygonMode::Fill, depth_offset, ..parent };
            match mode {
                // Snapping can turn a sliver over, and then it lies on its neighbours.
                PolygonMode::Fill => {
                    let parent = self.with_figure(parent, Figure::WHOLE);
                    fan.filter(|part| area_of(part).signum() == area.signum()).for_each(|part| self.part(parent, part));
                }
                PolygonMode::Line => {
                    self.counter.link(parent.primitive_id, Some(parent.primitive_id));
                    for (&start, &end) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
                        if edges_at(start.1) & edges_at(end.1) & parent.hidden_edges == 0 {
                            self.widen(parent, start, end);
                        }
                    }
                }
                PolygonMode::Point => {
                    for corner in (0..3).filter(|corner| parent.hidden_edges >> corner & 1 == 0) {
                        if self.state.style.replaced_coordinates == 0 {
                            self.square(parent, parent.vertices[corner], |_, _| CORNER_WEIGHTS[corner]);
                        } else {
                            self.point(Parent { vertices: [parent.vertices[corner]; 3], ..parent });
                        }
                    }
                }
            }
        }
        self.mesh.projected = polygon;
    }

    /// The offset of a polygon in the plane of these corners.
    fn depth_offset(&self, mode: PolygonMode, corners @ [a, b, c]: [Corner; 3]) -> f32 {
        let (offset, area) = (self.state.polygon_offsets[mode as usize], signed_area(corners));
        if offset == PolygonOffset::default() {
            return 0.0;
        }
        let scale = if area == 0 { 0.0 } else { PIXEL as f32 / area as f32 };
        let slope = |to_b: i32, to_c: i32| ((b.z - a.z) * to_c as f32 - (c.z - a.z) * to_b as f32) * scale;
        let slopes = [slope(b.y - a.y, c.y - a.y), slope(b.x - a.x, c.x - a.x)];
        offset.of(self.pipeline.depth_step, slopes, a.z.max(b.z).max(c.z))
    }

    fn line(&mut self, parent: Parent) {
        let positions = [0, 1].map(|end| self.mesh.position(parent.vertices[end]));
        if !clip::is_invisible(&self.viewport, &positions)
            && let Some(ends) = clip::clip_line(&self.viewport, positions)
            && let [Some(provoking), Some(other)] = ends.map(|vertex| project(&self.viewport, &vertex))
        {
            let mut ends = [(other, parent.vertices[1]), (provoking, parent.vertices[0])];
            if self.state.first_vertex_provokes {
                ends.reverse();
            }
            let [(start, first), (end, last)] = ends;
            self.counter.link(first, self.state.style.line_stipple.filter(|stipple| stipple.continues).map(|_| last));
            self.widen(parent, start, end);
        }
    }

    /// Adds a line as a parallelogram whose short sides are parallel to an axis, so that each column or row along
    /// the line gets as many pixels as the line is wide. With multisampling or smoothing it is a rectangle.
    fn widen(&mut self, parent: Parent, start: (Corner, Weights), end: (Corner, Weights)) {
        let Style { smooth_lines, line_stipple, .. } = self.state.style;
        let mut figure =
            if smooth_lines { Figure::line(start.0, end.0, clamp_size(self.state.line_width)) } else { Figure::WHOLE };
        if let Some(stipple) = line_stipple {
            figure = self.counter.dash(
                figure,
                stipple,
                [start.0, end.0],
                smooth_lines || self.pipeline.options.is_multisampled,
            );
        }
        let parent = self.with_figure(parent, figure);
        if smooth_lines {
            let corners = [(start, [-1.0, -1.0]), (end, [1.0, -1.0]), (end, [1.0, 1.0]), (start, [-1.0, 1.0])];
            return self.quad(parent, corners.map(|((end, weights), signs)| (figure.around(end, signs), weights)));
        }
        let half = clamp_size(self.state.line_width).round() as i32 * PIXEL / 2;
        let (dx, dy) = (end.0.x - start.0.x, end.0.y - start.0.y);
        if self.pipeline.options.is_multisampled {
            let length = f64::from(dx).mul_add(dx.into(), f64::from(dy) * f64::from(dy)).sqrt();
            let scale = f64::from(clamp_size(self.state.line_width)) * f64::from(PIXEL / 2) / length;
            let [x, y] = [-dy, dx].map(|part| (f64::from(part) * scale).round() as i32);
            let side = |(corner, weights): (Corner, Weights), sign: i32| (corner.moved(sign * x, sign * y), weights);
            return self.quad(parent, [side(start, -1), side(end, -1), side(end, 1), side(start, 1)]);
        }
        let side = |(corner, weights): (Corner, Weights), across: i32| {
            // The fill rule takes a centre on the left or bottom side. A line must take the one at its start.
            let (x, y) = if dx.abs() >= dy.abs() { (i32::from(dx < 0), across) } else { (across, i32::from(dy < 0)) };
            (corner.moved(x, y), weights)
        };
        self.quad(parent, [side(start, -half), side(end, -half), side(end, half), side(start, half)]);
    }

    /// A point's three vertices are the same, which frees the weights to be `gl_PointCoord`.
    fn point(&mut self, parent: Parent) {
        let is_upwards = self.state.point_origin_lower_left;
        self.square(parent, parent.vertices[0], |x, y| [f32::from(x > 0), f32::from((y > 0) == is_upwards)]);
    }

    /// Adds a square around a vertex. `weights` gets the signs of a corner's offset.
    fn square(&mut self, parent: Parent, vertex: u32, weights: impl Fn(i32, i32) -> Weights) {
        let position = self.mesh.position(vertex);
        let Some(centre) =
            self.viewport.project_clipped(position).filter(|_| !clip::is_invisible(&self.viewport, &[position]))
        else {
            return;
        };
        let written = self.pipeline.point_size.map(|word| f32::from_bits(self.mesh.vertices[vertex as usize + word]));
        let size = clamp_size(written.unwrap_or(self.state.point_size));
        let (figure, size) = if self.state.style.smooth_points {
            (Figure::disc(centre, size), size + 1.0)
        } else {
            (Figure::WHOLE, size)
        };
        let parent = self.with_figure(parent, figure);
        let half = (size * PIXEL as f32 / 2.0) as i32;
        let corner = |x: i32, y: i32| (centre.moved(x * half, y * half), weights(x, y));
        self.quad(parent, [corner(-1, -1), corner(1, -1), corner(1, 1), corner(-1, 1)]);
    }

    /// Gives a primitive a copy of its first vertex with the `figure` before it, if the kernel reads figures.
    fn with_figure(&mut self, mut parent: Parent, figure: Figure) -> Parent {
        if self.pipeline.options.style.has_figures() {
            let (words, first) = (&mut self.mesh.vertices, parent.vertices[0] as usize);
            words.extend_from_slice(bytemuck::cast_slice(&[figure]));
            parent.vertices[0] = words.len() as u32;
            words.extend_from_within(first..first + self.pipeline.stride);
        }
        parent
    }

    fn quad(&mut self, parent: Parent, [a, b, c, d]: [(Corner, Weights); 4]) {
        self.part(parent, [a, b, c]);
        self.part(parent, [a, c, d]);
    }

    fn part(&mut self, parent: Parent, part: [(Corner, Weights); 3]) {
        let Parent { vertices, primitive_id, front_facing, is_filled, depth_offset, .. } = parent;
        let corners = part.map(|(corner, _)| Corner { z: corner.z + depth_offset, ..corner });
        let bounds = Bounds::around(corners, self.sieve.margin).intersection(self.scissor);
        if bounds.is_empty() || signed_area(corners) == 0 {
            return;
        }
        let mesh = &mut *self.mesh;
        let (first, own) = (mesh.vertices.len() as u32, part.map(|(_, weights)| weights));
        mesh.vertices.extend_from_slice(bytemuck::cast_slice(&corners));
        // Points, and lines that are not clipped, take turns at the same two.
        let known = (mesh.weights.len().saturating_sub(2)..mesh.weights.len())
            .find(|&known| bytes_of(&mesh.weights[known]) == bytes_of(&own));
        let weights = known.unwrap_or_else(|| {
            mesh.weights.push(own);
            mesh.weights.len() - 1
        }) as u32;
        let corners = [0, 1, 2].map(|corner| first + corner * Corner::WORDS as u32);
        mesh.triangles.push(Triangle { corners, weights, vertices, primitive_id, front_facing, is_filled, bounds });
    }
}

fn faces_front(state: &State, signed_area: i64) -> bool {
    (signed_area > 0) != (state.front_is_clockwise != state.clip_upper_left)
}

/// Whether a polygon with this signed area faces the front, unless it is culled.
fn facing(state: &State, area: i64) -> Option<bool> {
    let front = faces_front(state, area);
    let face = usize::from(!front);
    (!state.cull[face] && (area != 0 || state.polygon_modes[face] != PolygonMode::Fill)).then_some(front)
}

fn project(viewport: &Viewport, vertex: &ClipVertex) -> Option<(Corner, Weights)> {
    Some((viewport.project_clipped(vertex.position())?, vertex.weights()))
}

/// The edges of a triangle that a point with these weights lies on, as [`Primitive::hidden_edges`] counts them.
fn edges_at([second, third]: Weights) -> u8 {
    u8::from(third == 0.0) | u8::from(second + third > 1.0 - 4.0 * f32::EPSILON) << 1 | u8::from(second == 0.0) << 2
}

fn clamp_size(size: f32) -> f32 {
    if size >= 1.0 { size.min(MAX_POINT_SIZE) } else { 1.0 }
}
