//! A picture that is copied without perspective, which loads rows of texels at once, has the bits of any other.

use fastrand::Rng;
use lanepipe_driver::*;

use crate::support::*;

const SIZE: [u32; 2] = [70, 45];

/// `tint` holds w, and then how the texture's x changes along a row, and its y along a row and a column.
const VERTEX: &str = "in vec4 position; uniform vec4 tint; void main() { gl_Position = position * tint.x; }";
const FRAGMENT: &str = "uniform vec4 tint; uniform sampler2D picture; out vec4 color;
    void main() {
        vec2 at = vec2(tint.y * gl_FragCoord.x, dot(tint.zw, gl_FragCoord.xy));
        color = texture(picture, at / vec2(textureSize(picture, 0)));
    }";

/// Pixel for pixel, magnified, minified, mirrored and sheared.
const MAPS: [[f32; 3]; 5] = [[1.0, 0.0, 1.0], [0.3, 0.0, 0.7], [1.1, 0.0, 2.0], [-1.0, 0.0, -1.0], [1.0, 0.05, 1.0]];

fn copies(device: &Device, format: Format, w: f32) -> Vec<Vec<u8>> {
    let (mut rng, mut queue) = (Rng::with_seed(3), Queue::new(device));
    let (source, target) = (image([61, 45], format, 1), image(SIZE, Format::Rgba32F, 1));
    let fill = |_, _, row: &mut [u8]| {
        row.chunks_mut(format.stride()).for_each(|texel| format.encode([(); 4].map(|()| rng.f32()), texel));
    };
    source.write(source.whole(0), fill).unwrap();
    let copying = pipeline(&program(device, VERTEX, FRAGMENT, &[]), Some(&source), &framebuffer(&target, None), |_| ());
    let mut copy = |[along, across, up]: [f32; 3]| {
        queue.draw(&copying, triangles(&SCREEN, [w, along, across, up])).unwrap();
        bytes(&mut queue, &target)
    };
    MAPS.map(&mut copy).into()
}

#[test]
fn an_affine_copy_has_the_bits_of_one_in_perspective() {
    let best = if cfg!(feature = "llvm") { Backend::Llvm } else { Backend::Cranelift };
    for (format, lanes) in [(Format::Rgba8, None), (Format::R8, Some(16)), (Format::Rg16F, Some(8))] {
        let device = Device::new(Options { backend: best, lanes, ..Options::default() }).unwrap();
        let (affine, expected) = (copies(&device, format, 1.0), copies(&DEVICE, format, 2.0));
        assert!(expected[0] != expected[1] && expected[0].iter().any(|&byte| byte != 0));
        assert!(affine == expected, "{format:?}");
    }
}
