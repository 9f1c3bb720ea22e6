//! Small triangles, whose fragments are shaded in bundles, have the bits that they would have in blocks.

use std::array::from_fn;

use fastrand::Rng;
use lanepipe_driver::*;
use lanepipe_frontend::tree::ShaderStage;

use crate::support::*;

const SIZE: [u32; 2] = [150, 90];

const VERTEX: &str = "in vec4 position; out vec3 place; noperspective out float even; flat out float side;
    void main() {
        place = position.xyz, even = position.x, side = position.y;
        gl_Position = position * (1.5 + position.z);
    }";
const INPUTS: &str = "in vec3 place; noperspective in float even; flat in float side; out vec4 color;";
const SHADERS: [&str; 8] = [
    "color = vec4(fract(place * 9.0), 1);",
    "color = vec4(even, side, gl_FrontFacing, 0.4) + float(gl_PrimitiveID % 7) / 7.0; gl_FragDepth = fract(even * 5.0);",
    "color = vec4(abs(dFdx(place.z)) * 9.0, abs(dFdy(place.z)) * 9.0, gl_FragCoord.z, 0.6);",
    "if (fract(place.x * 40.0) < 0.3) discard; color = vec4(fwidth(even) * 30.0, side, gl_FragCoord.x / 150.0, 0.5);",
    // These derivatives need the neighbours' lanes.
    "color = vec4(0.5); if (fract(place.x * 40.0) < 0.6) color.r = abs(dFdy(place.z)) * 9.0;",
    "color = vec4(0.5); if (fract(place.y * 30.0) < 0.3) return; color.g = fwidth(place.z) * 9.0;",
    "color = vec4(abs(dFdx(dFdy(place.x * place.z))) * 900.0, fract(dFdx(sin(fwidth(place.z) * 900.0))), 0, 0.7);",
    "color = vec4(0.5); for (int i = 0; i < 99; i++) { color.b += fwidth(place.z); if (i > int(even * 90.0) % 3) break; }",
];

/// Heaps of specks, slivers and small triangles, so that many meet in a pixel.
fn heaps(rng: &mut Rng) -> Vec<[f32; 3]> {
    let mut corners = Vec::new();
    for size in [[0.01, 0.01], [0.04, 0.06], [0.2, 0.01], [0.16, 0.3]].repeat(16) {
        let centre: [f32; 2] = from_fn(|_| rng.f32() * 2.0 - 1.0);
        for _ in 0..3 * rng.usize(1..40) {
            let [x, y] = from_fn(|axis| centre[axis] + (rng.f32() - 0.5) * size[axis]);
            corners.push([x, y, rng.f32() - 0.5]);
        }
    }
    corners
}

/// The colours, the depths and the samples that passed. `padding` triangles follow, which are too large for bundles and
/// cover nothing.
fn drawn(device: &Device, seed: u64, padding: usize) -> (Vec<u8>, Vec<u8>, u64) {
    let (mut rng, mut queue) = (Rng::with_seed(seed), Queue::new(device));
    let samples = [1, 4, 8][seed as usize % 3];
    let (color, depth) = (image(SIZE, Format::Rgba8, samples), image(SIZE, Format::Depth24Stencil8, samples));
    let framebuffer = framebuffer(&color, Some(&depth));
    let shader = format!("{INPUTS} void main() {{ {} }}", SHADERS[seed as usize / 3 % SHADERS.len()]);
    let pipeline = pipeline(&program(device, VERTEX, &shader, &[]), None, &framebuffer, |state| {
        let over =
            BlendFunction { source: gl::SRC_ALPHA, destination: gl::ONE_MINUS_SRC_ALPHA, equation: gl::FUNC_ADD };
        state.blends[0] = Blend { color: over, enabled: rng.bool().into(), ..ADDING };
        state.depth = DepthTest { function: gl::LEQUAL, enabled: rng.bool().into() };
        state.stencil.enabled = rng.bool().into();
        (state.stencil.faces[0].pass, state.stencil.faces[1].depth_fail) = (gl::INCR, gl::INVERT);
        state.scissor = rng.bool().then_some(Rect { x: 11, y: 7, width: 120, height: 70 });
        (state.sample_mask, state.counts_samples) = (if rng.bool() { !0 } else { !2 }, true);
    });
    let mut corners = heaps(&mut rng);
    corners.extend(NEEDLE.repeat(padding));
    let counter = Counter::default();
    queue.clear(&framebuffer, &Clear { depth: Some(1.0), ..Clear::default() }).unwrap();
    queue.draw(&pipeline, Draw { samples_passed: Some(counter.clone()), ..triangles(&corners, [0.0; 4]) }).unwrap();
    (bytes(&mut queue, &color), bytes(&mut queue, &depth), counter.get())
}

/// Its box is most of the picture, but it runs between the samples: it is a 256th of a pixel wide.
const NEEDLE: [[f32; 3]; 3] = {
    const fn at(x: f32, y: f32) -> [f32; 3] {
        [x * 2.0 / SIZE[0] as f32 - 1.0, y * 2.0 / SIZE[1] as f32 - 1.0, 0.5]
    }
    let (offset, width) = (1.0 / 32.0, 1.0 / 256.0);
    [at(offset, 0.0), at(offset + 88.0, 88.0), at(offset + width, 0.0)]
};

#[test]
fn bundles_draw_what_blocks_do() {
    let devices = [3, 8, 32].map(|threads| device(Backend::Cranelift, threads));
    for seed in 0..48 {
        let device = &devices[seed as usize / 16];
        let (in_bundles, in_blocks) = (drawn(device, seed, 0), drawn(device, seed, 100));
        assert!(in_bundles.2 > 500, "seed {seed} draws too little");
        assert!(in_bundles == in_blocks, "seed {seed}");
    }
}

#[test]
fn bundles_suit_groups_of_any_size() {
    let sized = |backend, lanes| Device::new(Options { backend, lanes, ..Options::default() }).unwrap();
    let mut devices = vec![sized(Backend::Interpreter, None), sized(Backend::Cranelift, Some(8))];
    devices.push(sized(if cfg!(feature = "llvm") { Backend::Llvm } else { Backend::Cranelift }, Some(64)));
    for (device, seed) in devices.iter().zip([7, 13, 15]) {
        assert!(drawn(device, seed, 0) == drawn(&DEVICE, seed, 0), "seed {seed}");
    }
}

#[test]
fn a_primitive_id_keeps_all_its_bits_on_both_faces() {
    let geometry = "layout(triangles) in; layout(triangle_strip, max_vertices = 3) out;
        void main() {
            for (int i = 0; i < 3; i++) { gl_Position = gl_in[i].gl_Position; gl_PrimitiveID = 0x9abcdef1; EmitVertex(); }
        }";
    let fragment = "out uvec2 seen; void main() { seen = uvec2(gl_PrimitiveID, gl_FrontFacing); }";
    let stages =
        [(PASS_THROUGH, ShaderStage::Vertex), (geometry, ShaderStage::Geometry), (fragment, ShaderStage::Fragment)];
    let (program, mut queue, [a, b, c]) = (linked(&DEVICE, &stages, &[]), Queue::new(&DEVICE), SCREEN);
    for (side, corners, is_front) in [(2, [a, b, c], 1), (2, [a, c, b], 0), (40, [a, b, c], 1), (40, [a, c, b], 0)] {
        let target = image([side; 2], Format::Rg32Ui, 1);
        queue
            .draw(&pipeline(&program, None, &framebuffer(&target, None), |_| ()), triangles(&corners, [0.0; 4]))
            .unwrap();
        assert_eq!(bytes(&mut queue, &target)[..8], *bytemuck::bytes_of(&[0x9abc_def1_u32, is_front]));
    }
}
