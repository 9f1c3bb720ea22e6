//! Wrong arguments give an error or a defined result.

use std::time::Duration;

use lanepipe::Error;
use lanepipe::raster::{Component, Indices, PolygonMode, Rect};
use proptest::array::{uniform2, uniform4};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use super::*;

#[test]
fn unfit_targets_are_refused() {
    let (mut color, mut depth) = (texture([2, 2], Format::Rgba8), texture([2, 2], Format::Depth16));
    let refusal = |pass: lanepipe::Result<Pass>| pass.unwrap_err().to_string();
    assert!(refusal(Pass::new(&DEVICE, [], None)).contains("at least one"));
    assert!(refusal(Pass::new(&DEVICE, [Target::new(&mut depth)], None)).contains("cannot be a colour target"));
    assert!(refusal(Pass::new(&DEVICE, [], Some(Target::new(&mut color)))).contains("cannot be a depth target"));
    assert!(Pass::new(&DEVICE, [Target::new(&mut color).level(40)], None).is_err());
    assert!(Pass::new(&DEVICE, [Target::new(&mut color).layer(u32::MAX)], None).is_err());
    assert!(refusal(Pass::new(&DEVICE, vec![color; 9].iter_mut().map(Target::new), None)).contains("at most 8"));
}

#[test]
fn a_refused_draw_leaves_the_pass_usable() {
    let (mut color, program, plain) = (texture([1, 1], Format::R8), tinted([1.0; 4]), State::default());
    let mut pass = Pass::new(&DEVICE, [Target::new(&mut color)], None).unwrap();
    let mut refusal =
        |program: &Program, state: &State, draw| pass.draw(program, state, &draw).unwrap_err().to_string();
    assert!(refusal(&program, &plain, screen().indices(Indices::U8(&[0, 1, 2]))).contains("past the 3 indices"));
    assert!(
        refusal(&program, &plain, screen().attribute(0, Attribute::new(&[], Component::U8, 5))).contains("`position`")
    );
    assert!(refusal(&program, &plain, screen().base_vertex(1)).contains("the draw has none"));
    let wide = state(|state| state.viewport = Some(Rect { x: 0, y: 0, width: 16385, height: 1 }));
    assert!(refusal(&program, &wide, screen()).contains("16384"));
    let integers = link(&DEVICE, "in ivec2 cell; void main() { gl_Position = vec4(cell, 0, 1); }", "void main() {}");
    assert!(refusal(&integers, &plain, screen()).contains("must hold integers"));
    assert!(refusal(&link(&Device::default(), PASS_THROUGH, "void main() {}"), &plain, screen()).contains("devices"));
    pass.draw(&program, &plain, &screen()).unwrap();
    pass.finish().unwrap();
    assert_eq!(color.read(0).unwrap(), [255]);
}

#[test]
fn the_uniforms_of_another_program_are_refused() {
    let fragment = "uniform vec4 many[1000]; out vec4 color; void main() { color = many[999]; }";
    let (mut program, mut color) = (link(&DEVICE, PASS_THROUGH, fragment), texture([1, 1], Format::R8));
    let mut pass = Pass::new(&DEVICE, [Target::new(&mut color)], None).unwrap();
    let saved = program.uniforms_mut().clone();
    pass.draw(&program, &State::default(), &screen()).unwrap();
    std::mem::swap(program.uniforms_mut(), tinted([1.0; 4]).uniforms_mut());
    assert!(pass.draw(&program, &State::default(), &screen()).unwrap_err().to_string().contains("of another"));
    *program.uniforms_mut() = saved;
    pass.draw(&program, &State::default(), &screen()).unwrap();
    pass.finish().unwrap();
}

#[test]
fn a_primitive_with_a_coordinate_that_is_not_finite_is_dropped() {
    let count = |first: [f32; 4], topology| {
        let positions = [first, [1.0, -1.0, 0.0, 1.0], [1.0, 1.0, 0.0, 1.0]];
        reds([8, 8], &[(&tinted([1.0; 4]), &State::default(), &shapes(topology, &positions))]).iter().sum::<f32>()
    };
    for topology in [Topology::Triangles, Topology::Lines] {
        assert!(count([0.0, 0.0, 0.0, 1.0], topology) > 0.0);
        for (axis, wild) in (0..4).flat_map(|axis| [f32::INFINITY, -f32::INFINITY, f32::NAN].map(|wild| (axis, wild))) {
            let mut first = [0.0, 0.0, 0.0, 1.0];
            first[axis] = wild;
            assert_eq!(count(first, topology), 0.0, "{topology:?} from {first:?}");
        }
    }
}

#[test]
fn an_index_past_the_buffer_reads_the_origin() {
    let draw =
        Draw::new(Topology::Points, 0..1).attribute(0, Attribute::floats(&SCREEN)).indices(Indices::U32(&[u32::MAX]));
    assert_eq!(digits([3, 3], &[(&tinted([1.0; 4]), &State::default(), &draw)]), "000 010 000");
}

#[test]
fn wild_numbers_never_draw_outside_the_scissor() {
    let float = || prop_oneof![4 => -2f32..2.0, 1 => -1e6f32..1e6, 1 => proptest::num::f32::ANY];
    let start = prop_oneof![3 => -100..100, 1 => -20000..20000, 1 => any::<i32>()];
    let topology = select(vec![Topology::Points, Topology::LineStrip, Topology::TriangleStrip]);
    let mode = select(vec![PolygonMode::Fill, PolygonMode::Line, PolygonMode::Point]);
    let viewport = (uniform2(start), uniform2(prop_oneof![0u32..200, 0u32..=16384]));
    let inputs = (vec(uniform4(float()), 12), uniform4(float()), viewport, topology, mode);
    for_all(300, inputs, |(positions, [a, b, c, d], ([x, y], [width, height]), topology, mode)| {
        let state = state(|state| {
            state.viewport = Some(Rect { x, y, width, height });
            state.scissor = Some(Rect { x: 1, y: i32::MIN, width: u32::MAX, height: u32::MAX });
            (state.point_size, state.line_width, state.depth_range, state.polygon_mode) = (a, b, [c, d], mode);
            (state.polygon_offset.factor, state.polygon_offset.units) = (c, a);
        });
        let seen = reds([70, 9], &[(&tinted([1.0; 4]), &state, &shapes(topology, &positions))]);
        prop_assert!(seen.iter().step_by(70).all(|&red| red == 0.0));
        Ok(())
    });
}

#[test]
fn an_endless_loop_in_either_stage_times_out_and_names_its_line() {
    let mut options = DEVICE.options().clone();
    options.timeout = Duration::from_millis(50);
    let device = Device::new(options).unwrap();
    let spin = "uniform float step;\nfloat spin() { float x = 0.0; while (x < 1.0) x += step; return x; }";
    let vertex = format!("{spin} void main() {{ gl_Position = vec4(spin()); }}");
    let fragment = format!("{spin} out vec4 color; void main() {{ color = vec4(spin()); }}");
    for program in [link(&device, &vertex, "void main() {}"), link(&device, PASS_THROUGH, &fragment)] {
        let mut color = texture([200, 200], Format::R8);
        let mut pass = Pass::new(&device, [Target::new(&mut color)], None).unwrap();
        pass.draw(&program, &State::default(), &screen()).unwrap();
        let Err(Error::TimedOut { location: Some(location), .. }) = pass.finish() else { panic!("no timeout") };
        assert_eq!(location.line(), 3);
    }
}

#[test]
fn a_cancelled_device_ends_even_a_draw_that_would_never_end() {
    let device = device(Backend::Cranelift, 2, None);
    let (mut color, program) = (texture([1, 1], Format::R8), link(&device, PASS_THROUGH, "void main() {}"));
    let mut pass = Pass::new(&device, [Target::new(&mut color)], None).unwrap();
    device.canceller().cancel();
    let endless = Draw::new(Topology::Points, 0..u32::MAX).instances(u32::MAX);
    assert!(matches!(pass.draw(&program, &State::default(), &endless), Err(Error::Cancelled)));
}
