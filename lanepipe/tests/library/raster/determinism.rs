//! No picture depends on the back end, the lanes or the threads.

use lanepipe::Sampler;
use lanepipe::raster::{Depth, Stencil, StencilOp};
use proptest::array::uniform4;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use super::*;

const SIZE: [u32; 2] = [140, 75];

const VERTEX: &str = "
in vec4 position; uniform float scale;
out vec2 uv; flat out float shade; noperspective out float ramp;
void main() {
    gl_Position = vec4(position.xy * scale, position.z, 1.2 + position.w);
    gl_PointSize = 9.0 * position.x;
    gl_ClipDistance[0] = position.y + 0.9;
    uv = sin(position.zw * 3.0); shade = position.y; ramp = position.x;
}";

const FRAGMENT: &str = "
in vec2 uv; flat in float shade; noperspective in float ramp; uniform sampler2D image; uniform float cut;
out vec4 color;
void main() {
    color = texture(image, uv * 3.0) + vec4(shade, ramp, dFdx(uv.x), gl_FragCoord.z * gl_FragCoord.w);
    for (float x = ramp; x < 0.5; x += 0.4) color.g += fwidth(x);
    if (fract(color.r * 7.0) < cut) discard;
}";

/// A draw's topology, positions, scale and share of discarded fragments.
type Step = (Topology, Vec<[f32; 4]>, f32, f32);

fn step() -> impl Strategy<Value = Step> {
    let topologies =
        [Topology::Triangles, Topology::TriangleStrip, Topology::TriangleFan, Topology::LineLoop, Topology::Points];
    (select(topologies.to_vec()), vec(uniform4(-1.5f32..1.5), 3..10), select(vec![0.1, 1.0]), 0f32..0.5)
}

/// The bytes of the colour and the depth target.
fn draw(device: &Device, program: &Program, steps: &[Step]) -> [Vec<u8>; 2] {
    let mut stencil = Stencil::default();
    (stencil.front.pass, stencil.back.depth_fail) = (StencilOp::Increment, StencilOp::Invert);
    let state = state(|state| {
        state.blend = Some(Blend::new(BlendFactor::ConstantColor, BlendFactor::OneMinusConstantColor));
        state.blend.as_mut().unwrap().constant = [0.6; 4];
        (state.depth, state.stencil, state.clip_enabled[0]) = (Some(Depth::LESS), Some(stencil), true);
    });
    let mut program = program.clone();
    let (mut color, mut depth) = (texture(SIZE, Format::Rgba32F), texture(SIZE, Format::Depth24Stencil8));
    let mut pass = Pass::new(device, [Target::new(&mut color)], Some(Target::new(&mut depth))).unwrap();
    pass.clear(Clear::default().depth(1.0)).unwrap();
    for (topology, positions, scale, cut) in steps {
        program.uniforms_mut().set("scale", scale).unwrap();
        program.uniforms_mut().set("cut", cut).unwrap();
        pass.draw(&program, &state, &shapes(*topology, positions)).unwrap();
    }
    pass.finish().unwrap();
    [color, depth].map(|target| target.read(0).unwrap())
}

#[test]
fn every_device_draws_the_same_bits() {
    let bytes: Vec<_> = (0..16 * 16 * 4).map(|n: u32| (n * n % 251) as u8).collect();
    let mut image = Texture::from_bytes(Shape::D2(16, 16), Format::Rgba8, &bytes).unwrap();
    image.generate_mipmaps().unwrap();

    let mut choices =
        vec![(Backend::Interpreter, 1, None), (Backend::Cranelift, 3, None), (Backend::Cranelift, 8, Some(32))];
    if cfg!(feature = "llvm") {
        choices.extend([(Backend::Llvm, 2, None), (Backend::Llvm, 1, Some(4)), (Backend::Auto, 2, None)]);
    }
    let prepare = |(backend, threads, lanes)| {
        let device = device(backend, threads, lanes);
        let mut program = link(&device, VERTEX, FRAGMENT);
        program.uniforms_mut().set_texture("image", &image, Sampler::MIPMAP).unwrap();
        (device, program)
    };
    let devices: Vec<_> = choices.into_iter().map(prepare).collect();
    for_all(8, vec(step(), 4..8), |steps| {
        let expected = draw(&devices[0].0, &devices[0].1, &steps);
        prop_assert!(expected[0].iter().any(|&byte| byte != 0), "nothing was drawn");
        for (device, program) in &devices[1..] {
            prop_assert!(draw(device, program, &steps) == expected, "{:?} differs", device.options());
        }
        Ok(())
    });
}

#[test]
fn a_draw_that_threads_share_blends_in_order() {
    let vertex = "out float shade; void main() {
        vec3 random = fract(sin(float(gl_VertexID / 3) * vec3(1.7, 2.3, 3.1)) * 437.5);
        gl_Position = vec4(random.xy * 2.0 - 1.0 + vec2(equal(ivec2(gl_VertexID % 3), ivec2(0, 1))) * 0.1, 0, 1);
        shade = random.z;
    }";
    let state = state(|state| state.blend = Some(Blend::new(BlendFactor::SrcAlpha, BlendFactor::OneMinusSrcAlpha)));
    // A pass draws `step` vertices.
    let drawn = |threads, step: u32| {
        let device = device(Backend::Cranelift, threads, None);
        let program = link(&device, vertex, "in float shade; out vec4 color; void main() { color = vec4(shade); }");
        let mut color = texture(SIZE, Format::R32F);
        for first in (0..60_000).step_by(step as usize) {
            let mut pass = Pass::new(&device, [Target::new(&mut color)], None).unwrap();
            pass.draw(&program, &state, &Draw::new(Topology::Triangles, first..first + step)).unwrap();
            pass.finish().unwrap();
        }
        color.read(0).unwrap()
    };
    let expected = drawn(1, 600);
    assert!(expected.iter().filter(|&&byte| byte != 0).count() > expected.len() / 2);
    for threads in [1, 2, 7] {
        assert!(drawn(threads, 60_000) == expected, "{threads} threads");
    }
}

#[test]
fn draws_and_clears_keep_their_order_across_batches() {
    let mut color = texture([70, 1], Format::R32F);
    let mut pass = Pass::new(&DEVICE, [Target::new(&mut color)], None).unwrap();
    let mut expected = [0.0; 70];
    for step in 0..9000 {
        let (x, value) = (step * step % 67, step as f32);
        let area = lanepipe::raster::Rect { x, y: 0, width: 4, height: 1 };
        if step % 1000 == 999 {
            pass.clear(Clear::default().color([value; 4]).within(area)).unwrap();
        } else {
            pass.draw(&tinted([value; 4]), &state(|state| state.scissor = Some(area)), &screen()).unwrap();
        }
        expected[x as usize..][..4].fill(value);
    }
    pass.finish().unwrap();
    assert!(color.read_colors(0).unwrap().iter().map(|[red, ..]| red).eq(&expected));
}
