//! Which pixels a primitive covers.

use lanepipe::raster::{Cull, Indices, PolygonMode, Rect, Winding};
use proptest::array::{uniform2, uniform3};
use proptest::collection::vec;
use proptest::prelude::*;

use super::*;

/// Crosses tiles, and ends in the middle of one.
const SIZE: [u32; 2] = [83, 70];
/// The cells on a side of a mesh.
const CELLS: usize = 6;

/// How often each pixel is drawn.
fn counts(size: [u32; 2], draw: &Draw) -> Vec<f32> {
    reds(size, &[(&tinted([1.0; 4]), &adding(), draw)])
}

/// A point of a grid from -1 to 1, its w, and which way the cell above and to its right is split.
type Node = ([f32; 2], f32, bool);

/// A grid whose inner points are shaken, though not so much that a cell folds.
fn grid() -> impl Strategy<Value = Vec<Node>> {
    vec((uniform2(-0.2f32..0.2), 0.1f32..10.0, any::<bool>()), (CELLS + 1).pow(2)).prop_map(|mut nodes| {
        for (index, (point, ..)) in nodes.iter_mut().enumerate() {
            let cell = [index % (CELLS + 1), index / (CELLS + 1)];
            let shake = f32::from(cell.iter().all(|step| (1..CELLS).contains(step)));
            *point = [0, 1].map(|axis| (cell[axis] as f32 + shake * point[axis]) / CELLS as f32 * 2.0 - 1.0);
        }
        nodes
    })
}

/// The corners of the grid's triangles, in both windings, each placed by `place`.
fn triangles(nodes: &[Node], place: impl Fn(&Node) -> [f32; 4]) -> Vec<[f32; 4]> {
    let cells = (0..CELLS * CELLS).map(|cell| cell + cell / CELLS).map(|a| [a, a + 1, a + CELLS + 1, a + CELLS + 2]);
    let corners = cells.flat_map(|[a, b, c, d]| if nodes[a].2 { [a, b, d, a, c, d] } else { [a, b, c, d, b, c] });
    corners.map(|corner| place(&nodes[corner])).collect()
}

#[test]
fn a_mesh_covers_each_pixel_once() {
    // The largest scales leave the guard band.
    let scales = prop_oneof![Just(1.0f32), 1.0f32..3.0, 3.0f32..1e5];
    for_all(60, (grid(), uniform2(scales)), |(nodes, scale)| {
        let positions = triangles(&nodes, |&([x, y], w, _)| [x * scale[0] * w, y * scale[1] * w, 0.0, w]);
        prop_assert!(counts(SIZE, &shapes(Topology::Triangles, &positions)).iter().all(|&count| count == 1.0));
        Ok(())
    });
}

#[test]
fn a_mesh_with_its_vertices_on_pixel_centres_covers_each_pixel_once() {
    for_all(30, grid(), |nodes| {
        let centre = |ndc: f32| ((ndc * 40.0).round() + 0.5) / 32.0;
        let positions = triangles(&nodes, |&([x, y], ..)| [centre(x), centre(y), 0.0, 1.0]);
        prop_assert!(counts([64, 64], &shapes(Topology::Triangles, &positions)).iter().all(|&count| count == 1.0));
        Ok(())
    });
}

#[test]
fn a_mesh_cut_by_the_near_and_far_planes_covers_what_is_left_once() {
    for_all(40, (grid(), uniform2(-4f32..4.0)), |(nodes, slope)| {
        let depth = |[x, y]: [f32; 2]| slope[0] * x + slope[1] * y;
        let positions = triangles(&nodes, |&([x, y], w, _)| [x * w, y * w, depth([x, y]) * w, w]);
        for (count, pixel) in counts(SIZE, &shapes(Topology::Triangles, &positions)).into_iter().zip(0..) {
            let centre = [(pixel % SIZE[0], SIZE[0]), (pixel / SIZE[0], SIZE[1])];
            let beyond = depth(centre.map(|(at, side)| (at as f32 + 0.5) / side as f32 * 2.0 - 1.0)).abs() - 1.0;
            prop_assert!(count == f32::from(beyond < 0.0) || (beyond.abs() < 1e-3 && count <= 1.0), "pixel {pixel}");
        }
        Ok(())
    });
}

#[test]
fn a_box_around_the_eye_covers_each_pixel_once() {
    for_all(40, (grid(), uniform3(-3.2f32..3.2), 0.2f32..4.0), |(nodes, angles, zoom)| {
        let project = |mut point: [f32; 3]| {
            for (sin, cos) in angles.map(f32::sin_cos) {
                point = [point[2], point[0] * cos - point[1] * sin, point[0] * sin + point[1] * cos];
            }
            [point[0] * zoom, point[1] * zoom, point[2] - 0.002, point[2]]
        };
        let face = |face: usize| {
            triangles(&nodes, |&([u, v], ..)| {
                // Whole steps make the points along a shared edge the same for both faces.
                let [u, v] = [u, v].map(|coordinate| (coordinate * 96.0).round() / 96.0);
                let mut point = [u, v, if face < 3 { 1.0 } else { -1.0 }];
                point.rotate_left(face % 3);
                project(point)
            })
        };
        let positions: Vec<_> = (0..6).flat_map(face).collect();
        prop_assert!(counts(SIZE, &shapes(Topology::Triangles, &positions)).iter().all(|&count| count == 1.0));
        Ok(())
    });
}

#[test]
fn a_draw_of_many_rounds_covers_each_pixel_once() {
    let vertex = "in vec2 corner; void main() {
        vec2 pixel = vec2(gl_InstanceID % 300, gl_InstanceID / 300);
        gl_Position = vec4((pixel + corner * 0.5 + 0.5) / vec2(150, 120) - 1.0, 0, 1);
    }";
    let program = link(&DEVICE, vertex, "out vec4 color; void main() { color = vec4(1); }");
    assert!(
        reds([300, 240], &[(&program, &adding(), &screen().instances(300 * 240))]).iter().all(|&count| count == 1.0)
    );
}

/// Draws in a window of 4x4, with positions in pixels.
fn drawn(edit: impl FnOnce(&mut State), topology: Topology, pixels: &[[f32; 2]]) -> String {
    let positions: Vec<_> = pixels.iter().map(|pixel| pixel.map(|at| at / 2.0 - 1.0)).collect();
    let mut state = adding();
    edit(&mut state);
    digits([4, 4], &[(&tinted([1.0; 4]), &state, &shapes(topology, &positions))])
}

#[test]
fn a_centre_on_an_edge_belongs_to_the_triangle_right_of_it_or_above() {
    let square = |from: f32, to: f32| [[from, from], [to, from], [to, to], [from, to]];
    assert_eq!(drawn(|_| (), Topology::TriangleFan, &square(0.5, 2.5)), "0000 0000 1100 1100");
    let step = 1.0 / 256.0;
    assert_eq!(drawn(|_| (), Topology::Quads, &square(0.5 + step, 2.5 + step)), "0000 0110 0110 0000");
    assert_eq!(drawn(|_| (), Topology::Quads, &square(0.5 + step / 4.0, 2.5)), "0000 0000 1100 1100");
}

#[test]
fn a_line_takes_its_first_pixel_and_not_its_last() {
    assert_eq!(drawn(|_| (), Topology::Lines, &[[0.5, 0.5], [3.5, 3.5]]), "0000 0010 0100 1000");
    assert_eq!(drawn(|_| (), Topology::Lines, &[[3.5, 1.5], [0.5, 1.5]]), "0000 0000 0111 0000");
    let frame = [[0.5, 0.5], [3.5, 0.5], [3.5, 3.5], [0.5, 3.5]];
    assert_eq!(drawn(|_| (), Topology::LineLoop, &frame), "1111 1001 1001 1111");
    assert_eq!(drawn(|s| s.line_width = 2.0, Topology::LineStrip, &[[2.0, -9.0], [2.0, 3.0]]), "0000 0110 0110 0110");
}

#[test]
fn a_point_is_a_square() {
    assert_eq!(drawn(|_| (), Topology::Points, &[[1.2, 2.9], [5.0, 1.0]]), "0000 0100 0000 0000");
    assert_eq!(drawn(|s| s.point_size = 3.0, Topology::Points, &[[0.5, 1.5]]), "0000 1100 1100 1100");
    let corners = [[0.5, 0.5], [3.5, 0.5], [0.5, 2.5]];
    assert_eq!(drawn(|s| s.polygon_mode = PolygonMode::Point, Topology::Triangles, &corners), "0000 1000 0000 1001");
}

#[test]
fn culling_follows_the_winding() {
    let both = [[0.0, 0.0], [2.0, 0.0], [0.0, 1.5], [4.0, 4.0], [4.0, 2.5], [2.0, 4.0]];
    let with = |cull, front| drawn(|s| (s.cull, s.front_face) = (cull, front), Topology::Triangles, &both);
    assert_eq!(with(Cull::None, Winding::CounterClockwise), "0001 0000 0000 1000");
    assert_eq!(with(Cull::Back, Winding::CounterClockwise), "0000 0000 0000 1000");
    assert_eq!(with(Cull::Back, Winding::Clockwise), "0001 0000 0000 0000");
    assert_eq!(with(Cull::Front, Winding::CounterClockwise), "0001 0000 0000 0000");
    assert_eq!(with(Cull::FrontAndBack, Winding::Clockwise), "0000 0000 0000 0000");
}

#[test]
fn the_viewport_the_scissor_and_user_planes_cut() {
    let huge = [[-50.0, -50.0], [200.0, -50.0], [-50.0, 200.0]];
    let rect = |x, y| Some(Rect { x, y, width: 3, height: 3 });
    let cut = |edit: &dyn Fn(&mut State)| drawn(edit, Topology::Triangles, &huge);
    assert_eq!(cut(&|s| (s.viewport, s.scissor) = (rect(1, -1), rect(0, 1))), "0000 0000 0110 0000");
    assert_eq!(cut(&|s| (s.clip_enabled[5], s.clip_planes[5]) = (true, [1.0, 1.0, 0.0, -0.1])), "0111 0011 0001 0000");
}

#[test]
fn a_restart_index_separates_strips() {
    let positions =
        [[-1.0, -1.0], [-1.0, 1.0], [-0.5, -1.0], [-0.5, 1.0], [0.5, -1.0], [0.5, 1.0], [1.0, -1.0], [1.0, 1.0]];
    let indices = Indices::U16(&[0, 1, 2, 3, u16::MAX, 4, 5, 6, 7]);
    let draw = Draw::new(Topology::TriangleStrip, 0..9).attribute(0, Attribute::floats(&positions)).indices(indices);
    assert_eq!(counts([4, 1], &draw.primitive_restart()), [1.0, 0.0, 0.0, 1.0]);
}
