//! Interpolation, and what happens to a fragment after its shader.

use lanepipe::Compare;
use lanepipe::raster::{AlphaTest, BlendOp, Depth, LogicOp, PolygonMode, Stencil, StencilOp};

use super::*;

fn assert_near(seen: &[f32], expected: &[f32]) {
    let near = seen.len() == expected.len() && seen.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-5);
    assert!(near, "{seen:?} is not {expected:?}");
}

/// A strip across the viewport, with these depths at its left and right.
fn slope(left: f32, right: f32) -> [[f32; 3]; 4] {
    SCREEN.map(|[x, y]| [x, y, if x < 0.0 { left } else { right }])
}

#[test]
fn each_qualifier_interpolates_in_its_own_way_also_when_clipped() {
    let vertex = "in vec4 position; out float a; noperspective out float b; flat out float c;
        void main() { gl_Position = position; a = b = float(position.x > 0.0); c = float(gl_VertexID); }";
    let fragment = "in float a; noperspective in float b; flat in float c; out vec4 color;
        void main() { color = vec4(a, b, c, gl_FragCoord.w); }";
    let program = link(&DEVICE, vertex, fragment);
    for far_z in [0.0, 6.0] {
        let corners = [[-1.0, -9.0, 0.0, 1.0], [3.0, 0.0, far_z, 3.0], [-1.0, 9.0, 0.0, 1.0]];
        let seen = picture([2, 1], &[(&program, &State::default(), &shapes(Topology::Triangles, &corners))]);
        assert_near(&seen[0], &[0.1, 0.25, 2.0, 5.0 / 6.0]);
        assert_near(&seen[1], &if far_z == 0.0 { [0.5, 0.75, 2.0, 0.5] } else { [0.0; 4] });
    }
}

#[test]
fn the_corners_of_a_triangle_drawn_as_points_share_its_flat_inputs() {
    let vertex = "in vec4 position; out float own; flat out float last;
        void main() { gl_Position = position; own = last = float(gl_VertexID); }";
    let fragment = "in float own; flat in float last; out vec4 color; void main() { color = vec4(own + 2.0 * last); }";
    let (program, state) = (link(&DEVICE, vertex, fragment), state(|state| state.polygon_mode = PolygonMode::Point));
    let corners = shapes(Topology::Triangles, &[[-0.5, -0.5], [0.5, -0.5], [-0.5, 0.5]]);
    assert_eq!(digits([2, 2], &[(&program, &state, &corners)]), "60 45");
}

#[test]
fn derivatives_hold_in_a_triangle_of_one_pixel() {
    let vertex = "in vec4 position; out vec2 v; void main() { gl_Position = position; v = position.xy * vec2(3, 5); }";
    let program = link(&DEVICE, vertex, "in vec2 v; out vec4 color; void main() { color = vec4(dFdx(v), dFdy(v)); }");
    let corners = [[0.1, 0.25], [0.875, 0.25], [0.5, 0.875]].map(|[x, y]: [f32; 2]| [(x * 8.0).round() / 8.0, y]);
    let seen = picture([2, 2], &[(&program, &State::default(), &shapes(Topology::Triangles, &corners))]);
    assert_near(seen.as_flattened(), [[0.0; 4], [0.0; 4], [0.0; 4], [3.0, 0.0, 0.0, 5.0]].as_flattened());
}

#[test]
fn the_depth_range_reaches_the_fragment_and_its_uniform() {
    let fragment = "out vec4 color; void main() { color = vec4(gl_FragCoord.xyz, gl_DepthRange.diff); }";
    let (program, state) = (link(&DEVICE, PASS_THROUGH, fragment), state(|state| state.depth_range = [7.0, 0.5]));
    let seen = picture([2, 1], &[(&program, &state, &shapes(Topology::TriangleStrip, &slope(-1.0, 1.0)))]);
    assert_near(seen.as_flattened(), &[0.5, 0.5, 0.875, -0.5, 1.5, 0.5, 0.625, -0.5]);
}

#[test]
fn the_depth_test_keeps_the_nearest() {
    let (rising, level) = (slope(-1.0, 1.0), slope(0.0, 0.0));
    let (rising, level) = (shapes(Topology::TriangleStrip, &rising), shapes(Topology::TriangleStrip, &level));
    let less = state(|state| state.depth = Some(Depth::LESS));
    let unwritten = state(|state| state.depth.insert(Depth::LESS).write = false);
    let (one, two) = (tinted([1.0; 4]), tinted([2.0; 4]));
    assert_eq!(digits([4, 1], &[(&one, &less, &rising), (&two, &less, &level)]), "1122");
    assert_eq!(digits([4, 1], &[(&one, &unwritten, &rising), (&two, &less, &level)]), "2222");

    let offset = |factor, units| {
        state(|s| (s.depth, s.polygon_offset.factor, s.polygon_offset.units) = (less.depth, factor, units))
    };
    assert_eq!(digits([4, 1], &[(&one, &less, &level), (&two, &offset(-1.0, 0.0), &level)]), "1111");
    assert_eq!(digits([4, 1], &[(&one, &less, &level), (&two, &offset(0.0, -2.0), &level)]), "2222");
    assert_eq!(digits([4, 1], &[(&one, &less, &level), (&two, &offset(-1.0, 0.0), &rising)]), "2221");
}

#[test]
fn a_dropped_fragment_writes_no_depth_and_a_shader_may_set_its_own() {
    let less = state(|state| state.depth = Some(Depth::LESS));
    let behind = slope(0.5, 0.5);
    let then_behind = |main: &str, state: &State| {
        let front = link(&DEVICE, PASS_THROUGH, &format!("out vec4 color; void main() {{ color = vec4(1); {main} }}"));
        digits(
            [4, 1],
            &[(&front, state, &screen()), (&tinted([2.0; 4]), &less, &shapes(Topology::TriangleStrip, &behind))],
        )
    };
    assert_eq!(then_behind("if (gl_FragCoord.x < 1.0) discard;", &less), "2111");
    assert_eq!(then_behind("gl_FragDepth = gl_FragCoord.x / 4.0;", &less), "1112");
    let alpha_test = Some(AlphaTest::new(Compare::Greater, 0.5));
    let tested = state(|state| (state.depth, state.alpha_test) = (less.depth, alpha_test));
    assert_eq!(then_behind("color.a = gl_FragCoord.x / 4.0;", &tested), "2211");
}

#[test]
fn the_stencil_counts_by_facing_and_masks_a_later_draw() {
    let mut count = Stencil::default();
    (count.front.pass, count.back.pass) = (StencilOp::IncrementWrap, StencilOp::DecrementWrap);
    let counting = state(|state| (state.stencil, state.color_mask) = (Some(count), [false; 4]));
    let back = SCREEN.map(|[x, y]| [-x * 0.5, y]);
    let mut equal = Stencil::default();
    (equal.front.compare, equal.front.reference) = (Compare::Equal, 1);
    let (program, masked) = (tinted([1.0; 4]), state(|state| state.stencil = Some(equal)));
    let draws = [
        (&program, &counting, &screen()),
        (&program, &counting, &shapes(Topology::TriangleStrip, &back)),
        (&program, &masked, &screen()),
    ];
    assert_eq!(digits([4, 1], &draws), "1001");
}

#[test]
fn blending_logic_ops_and_masks_combine_with_the_pixel() {
    let over = |state: &State| {
        let mut color = Texture::from_bytes(Shape::D2(1, 1), Format::Rgba8, &[200, 100, 0x0f, 255]).unwrap();
        let mut pass = Pass::new(&DEVICE, [Target::new(&mut color)], None).unwrap();
        pass.draw(&tinted([0.0, 1.0, 0.2, 0.2]), state, &screen()).unwrap();
        pass.finish().unwrap();
        color.read(0).unwrap()
    };
    let mut blend = Blend::new(BlendFactor::SrcAlpha, BlendFactor::OneMinusSrcAlpha);
    blend.alpha.op = BlendOp::Min;
    assert_eq!(over(&state(|state| state.blend = Some(blend))), [160, 131, 22, 51]);
    assert_eq!(over(&state(|state| state.logic_op = Some(LogicOp::Xor))), [200, 155, 0x3c, 204]);
    assert_eq!(over(&state(|state| state.logic_op = Some(LogicOp::AndInverted))), [200, 0, 0x0c, 204]);
    assert_eq!(over(&state(|state| state.color_mask = [true, false, false, true])), [0, 100, 0x0f, 51]);
}
