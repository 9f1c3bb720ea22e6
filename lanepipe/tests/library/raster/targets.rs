//! Formats, several targets, and drawing into textures.

use lanepipe::Sampler;

use super::*;

#[test]
fn each_target_takes_its_output_in_its_format() {
    let fragment = "layout(location = 0) out vec4 a; layout(location = 2) out ivec2 c; out vec4 b;
        void main() { a = vec4(0.5); b = vec4(-2.5, 1, 0, 0); c = ivec2(-7, gl_FragCoord.x); }";
    let program = link(&DEVICE, PASS_THROUGH, fragment);
    let mut targets =
        [Format::Srgb8Alpha8, Format::Rg16F, Format::Rg32I, Format::R8Ui].map(|format| texture([2, 1], format));
    let mut pass = Pass::new(&DEVICE, targets.iter_mut().map(Target::new), None).unwrap();
    pass.clear(Clear::default().integers([9; 4]).only_target(3)).unwrap();
    pass.draw(&program, &State::default(), &screen()).unwrap();
    pass.finish().unwrap();
    let [a, b, c, unwritten] = targets.map(|target| target.read(0).unwrap());
    assert_eq!(a, [188, 188, 188, 128].repeat(2));
    assert_eq!(b, [0xc100u16, 0x3c00].map(u16::to_ne_bytes).concat().repeat(2));
    assert_eq!(c, [-7, 0, -7, 1].map(i32::to_ne_bytes).concat());
    assert_eq!(unwritten, [9, 9]);
}

#[test]
fn a_pass_draws_into_one_level_of_one_layer() {
    let mut array = Texture::with_levels(Shape::D2Array(140, 140, 2), Format::Rg32F, 2).unwrap();
    let mut pass = Pass::new(&DEVICE, [Target::new(&mut array).level(1).layer(1)], None).unwrap();
    pass.draw(&tinted([1.0, 2.0, 3.0, 4.0]), &State::default(), &screen()).unwrap();
    pass.finish().unwrap();
    let (black, drawn) = ([0.0, 0.0, 0.0, 1.0], [1.0, 2.0, 0.0, 1.0]);
    assert!(array.read_colors(0).unwrap().iter().all(|&texel| texel == black));
    assert!(array.read_colors(1).unwrap() == [[black].repeat(70 * 70), [drawn].repeat(70 * 70)].concat());
}

#[test]
fn a_shader_that_samples_its_target_sees_it_as_it_was() {
    let fragment = "uniform sampler2D before; out vec4 color;
        void main() { color = texelFetch(before, ivec2(2.9 - gl_FragCoord.x, 0), 0) * 2.0; }";
    let mut program = link(&DEVICE, PASS_THROUGH, fragment);
    let mut color = Texture::from_bytes(Shape::D2(3, 1), Format::R8, &[1, 2, 3]).unwrap();
    for expected in [[6, 4, 2], [4, 8, 12]] {
        program.uniforms_mut().set_texture("before", &color, Sampler::NEAREST).unwrap();
        let mut pass = Pass::new(&DEVICE, [Target::new(&mut color)], None).unwrap();
        pass.draw(&program, &State::default(), &screen()).unwrap();
        pass.draw(&program, &State::default(), &screen()).unwrap();
        pass.finish().unwrap();
        assert_eq!(color.read(0).unwrap(), expected);
    }
}

#[test]
fn a_depth_only_pass_makes_a_shadow_map_that_a_vertex_shader_can_read() {
    let mut map = texture([2, 1], Format::Depth16);
    let left_half = SCREEN.map(|[x, y]| [x.min(0.0), y, -0.5]);
    let mut pass = Pass::new(&DEVICE, [], Some(Target::new(&mut map))).unwrap();
    pass.clear(Clear::default().depth(1.0)).unwrap();
    let less = state(|state| state.depth = Some(lanepipe::raster::Depth::LESS));
    pass.draw(&tinted([0.0; 4]), &less, &shapes(Topology::TriangleStrip, &left_half)).unwrap();
    pass.finish().unwrap();

    let vertex = "in vec4 position; uniform sampler2DShadow map; out float lit;
        void main() { gl_Position = position; lit = texture(map, position.xyz * 0.5 + 0.5); }";
    let mut program = link(&DEVICE, vertex, "in float lit; out vec4 color; void main() { color = vec4(lit + 1.0); }");
    let points = shapes(Topology::Points, &[[-0.5, 0.0], [0.5, 0.0]]);
    for (compare, expected) in [(lanepipe::Compare::Less, "12"), (lanepipe::Compare::Greater, "21")] {
        let mut sampler = Sampler::NEAREST;
        sampler.compare = compare;
        program.uniforms_mut().set_texture("map", &map, sampler).unwrap();
        assert_eq!(digits([2, 1], &[(&program, &State::default(), &points)]), expected);
    }
}

#[test]
fn a_clear_of_depth_leaves_the_stencil() {
    let mut target = texture([1, 1], Format::Depth24Stencil8);
    let mut pass = Pass::new(&DEVICE, [], Some(Target::new(&mut target))).unwrap();
    pass.clear(Clear::default().stencil(7)).unwrap();
    pass.clear(Clear::default().depth(3.0)).unwrap();
    pass.finish().unwrap();
    assert_eq!(target.read(0).unwrap(), 0x07ff_ffff_u32.to_ne_bytes());
}
