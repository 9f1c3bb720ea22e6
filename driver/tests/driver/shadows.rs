//! A large image of depths, which a queue draws only where it is read, reads as if it had been drawn at once.

use std::array::from_fn;

use fastrand::Rng;
use lanepipe_driver::*;
use lanepipe_frontend::tree::ShaderStage;

use crate::support::*;

const MAP_SIZE: [u32; 2] = [2050, 1030];

/// Each lookup steers the next, and the last lies on the edge, where it wraps.
const CHASING: &str = "uniform vec4 tint; uniform sampler2D map; out vec4 color;
    void main() {
        vec2 at = gl_FragCoord.xy / 41.0 + tint.xy;
        for (int step = 0; step < 3; step++) {
            color[step] = texture(map, at).r;
            if (tint.z > float(step)) at += vec2(color[step], 0.37);
        }
        color.a = texture(map, vec2(0.0, at.y)).r;
    }";

/// What is read in three frames. The map is drawn by the queue or, if `at_once`, by a pass.
fn frames(device: &Device, format: Format, steered: f32, at_once: bool) -> Vec<Vec<u8>> {
    let (mut rng, mut queue) = (Rng::with_seed(7), Queue::new(device));
    let map = Image::new(Shape::D2(MAP_SIZE[0], MAP_SIZE[1]), format, 1, 1).unwrap();
    let picture = image([40, 30], Format::Rgba32F, 1);
    let light = Framebuffer { size: MAP_SIZE, depth_stencil: Some(Surface::new(&map, 0, 0)), ..Framebuffer::default() };
    let shaderless = linked(device, &[(PASS_THROUGH, ShaderStage::Vertex)], &[]);
    let casting =
        pipeline(&shaderless, None, &light, |state| state.depth = DepthTest { function: gl::LESS, enabled: 1 });
    let chasing = program(device, PASS_THROUGH, CHASING, &[]);
    let looking = pipeline(&chasing, Some(&map), &framebuffer(&picture, None), |_| ());
    let mut seen = Vec::new();
    for (frame, cleared) in [1.0, 0.75, 0.875].into_iter().enumerate() {
        let mut corners = Vec::new();
        for size in [2.0, 1.0, 0.5, 0.1, 0.02].repeat(4) {
            let centre: [f32; 3] = from_fn(|_| rng.f32() * 2.0 - 1.0);
            corners.extend([(); 3].map(|()| centre.map(|at| at + (rng.f32() - 0.5) * size)));
        }
        let (clear, casters) = (Clear { depth: Some(cleared), ..Clear::default() }, triangles(&corners, [0.0; 4]));
        if at_once {
            let mut pass = Pass::new(&light);
            pass.clear(&clear);
            pass.draw(&casting, casters);
            pass.run(device).unwrap();
        } else {
            queue.clear(&light, &clear).unwrap();
            queue.draw(&casting, casters).unwrap();
        }
        // The second draw finds some of its blocks drawn.
        for shift in [0.0, 0.004] {
            queue.draw(&looking, triangles(&SCREEN, [shift, shift, steered, 0.0])).unwrap();
            seen.push(bytes(&mut queue, &picture));
        }
        // The first frame's map is replaced without ever being whole.
        if frame > 0 {
            seen.push(bytes(&mut queue, &map));
        }
    }
    seen
}

#[test]
fn a_shadow_map_reads_the_same_when_it_is_drawn_on_demand() {
    for (format, steered, threads) in [
        (Format::Depth24Stencil8, 0.0, 3),
        (Format::Depth24, 1.0, 8),
        (Format::Depth16, 2.0, 32),
        (Format::Depth32F, 3.0, 1),
    ] {
        let device = device(Backend::Cranelift, threads);
        let [expected, seen] = [true, false].map(|at_once| frames(&device, format, steered, at_once));
        let mut depths: Vec<_> = expected[0].chunks(4).collect();
        depths.sort_unstable();
        depths.dedup();
        assert!(depths.len() > 100, "the picture shows too little of the map");
        for (position, (expected, seen)) in expected.iter().zip(&seen).enumerate() {
            assert!(expected == seen, "{format:?}: read {position} differs");
        }
    }
}

#[test]
fn a_derivative_of_a_depth_sees_the_texels_of_pixels_that_are_not_covered() {
    let slope = "uniform sampler2D map; out vec4 color;
        void main() { color = vec4(fwidth(texture(map, gl_FragCoord.xy / 41.0).r)); }";
    let [expected, seen] = [true, false].map(|at_once| {
        let (mut queue, map) = (Queue::new(&DEVICE), image(MAP_SIZE, Format::Depth32F, 1));
        let light =
            Framebuffer { size: MAP_SIZE, depth_stencil: Some(Surface::new(&map, 0, 0)), ..Framebuffer::default() };
        let clear = Clear { depth: Some(0.5), ..Clear::default() };
        queue.clear(&light, &clear).unwrap();
        if at_once {
            bytes(&mut queue, &map);
        }
        let picture = image([40, 30], Format::Rgba32F, 1);
        let (program, framebuffer) = (program(&DEVICE, PASS_THROUGH, slope, &[]), framebuffer(&picture, None));
        queue.clear(&framebuffer, &Clear { colors: [Some([1.0; 4]); _], ..Clear::default() }).unwrap();
        let speck = triangles(&[[0.0, 0.0, 0.0], [0.3, 0.05, 0.0], [0.1, 0.3, 0.0]], [0.0; 4]);
        queue.draw(&pipeline(&program, Some(&map), &framebuffer, |_| ()), speck).unwrap();
        colors(&mut queue, &picture)
    });
    assert!(expected.contains(&[0.0; 4]) && seen == expected);
}
