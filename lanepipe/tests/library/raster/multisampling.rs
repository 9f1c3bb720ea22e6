//! Targets with several samples in each pixel.

use lanepipe::Sampler;
use lanepipe::raster::{Blit, Depth};

use super::*;

fn multisampled(size: [u32; 2], format: Format, samples: u32) -> Texture {
    Texture::multisampled(Shape::D2(size[0], size[1]), format, samples).unwrap()
}

fn draw_into(target: Target, program: &Program, state: &State, draw: &Draw) {
    let mut pass = Pass::new(&DEVICE, [target], None).unwrap();
    pass.draw(program, state, draw).unwrap();
    pass.finish().unwrap();
}

fn resolved(texture: &Texture) -> Vec<f32> {
    texture.read_colors(0).unwrap().into_iter().map(|[red, ..]| red).collect()
}

/// Each standard position has a column of its own, so an upright edge at a quarter of a pixel has an exact share.
#[test]
fn an_edge_covers_its_share_of_a_pixel() {
    let left = SCREEN.map(|[x, y]| [x.min(-1.0 + 2.0 * 1.25 / 4.0), y]);
    for (samples, share) in [(1, 0.0), (4, 0.25), (8, 0.25)] {
        let (mut color, mut plain) = (multisampled([4, 1], Format::R32F, samples), texture([4, 1], Format::R32F));
        let draw = shapes(Topology::TriangleStrip, &left);
        draw_into(Target::new(&mut color), &tinted([1.0; 4]), &State::default(), &draw);
        Blit::new(&color).run(&DEVICE, Target::new(&mut plain)).unwrap();
        assert_eq!(color.samples(), samples);
        assert_eq!([resolved(&color), resolved(&plain)], [[1.0, share, 0.0, 0.0]; 2]);
    }
}

#[test]
fn depth_is_tested_at_each_sample() {
    let (mut color, mut depth) = (multisampled([1, 1], Format::R32F, 4), multisampled([1, 1], Format::Depth24, 4));
    let (slope, tested) = (SCREEN.map(|[x, y]| [x, y, x]), state(|state| state.depth = Some(Depth::LESS)));
    let mut pass = Pass::new(&DEVICE, [Target::new(&mut color)], Some(Target::new(&mut depth))).unwrap();
    pass.clear(Clear::default().depth(0.75)).unwrap();
    pass.draw(&tinted([1.0; 4]), &tested, &shapes(Topology::TriangleStrip, &slope)).unwrap();
    pass.finish().unwrap();
    assert_eq!(resolved(&color), [0.75]);
}

#[test]
fn a_mask_or_an_alpha_limits_the_samples() {
    let masked = state(|state| state.sample_mask = 0b1011);
    for (state, share) in [(masked, 0.75), (state(|state| state.alpha_to_coverage = true), 0.5)] {
        let mut color = multisampled([1, 1], Format::R32F, 4);
        draw_into(Target::new(&mut color), &tinted([1.0, 0.0, 0.0, 0.5]), &state, &screen());
        assert_eq!(resolved(&color), [share]);
    }
}

#[test]
fn samples_stay_apart_when_a_shared_texture_is_copied_and_a_shader_fetches_each() {
    let mut array = Texture::multisampled(Shape::D2Array(1, 1, 2), Format::R32F, 4).unwrap();
    let mut fetch = link(
        &DEVICE,
        PASS_THROUGH,
        "uniform sampler2DMSArray image; out vec4 color;
        void main() { color = texelFetch(image, ivec3(0, 0, 1), int(gl_FragCoord.x)); }",
    );
    for (sample, expected) in [(0, "1000"), (2, "1030"), (3, "1034")] {
        let only = state(|state| state.sample_mask = 1 << sample);
        draw_into(Target::new(&mut array).layer(1), &tinted([sample as f32 + 1.0; 4]), &only, &screen());
        fetch.uniforms_mut().set_texture("image", &array, Sampler::LINEAR).unwrap();
        assert_eq!(digits([4, 1], &[(&fetch, &State::default(), &screen())]), expected);
    }
    assert_eq!(resolved(&array), [0.0, 2.0]);
}

#[test]
fn every_format_keeps_what_is_written_when_it_is_copied() {
    for &format in Format::ALL {
        let (mut original, texels) = (multisampled([2, 1], format, 4), vec![60; 2 * format.bytes()]);
        original.write(0, &texels).unwrap();
        let mut copy = original.clone();
        copy.write_region(lanepipe::Region::new(0, [0; 3], [1; 3]), &vec![0; format.bytes()]).unwrap();
        assert_eq!(original.read(0).unwrap(), texels, "{format:?}");
        assert_eq!(copy.read(0).unwrap(), [0, 60].map(|byte| vec![byte; format.bytes()]).concat(), "{format:?}");
    }
}

#[test]
fn what_multisampling_cannot_do_is_refused() {
    let refusal = |shape, samples| Texture::multisampled(shape, Format::R8, samples).unwrap_err().to_string();
    assert!(refusal(Shape::D2(1, 1), 2).contains("1, 4 or 8"));
    assert!(refusal(Shape::Cube(1), 4).contains("D2 or D2Array"));
    assert!(refusal(Shape::D2(0, 1), 4).contains("side"));
    assert!(refusal(Shape::D2Array(16384, 16384, 16384), 8).contains("limit"));

    let (mut color, mut depth) = (multisampled([2, 2], Format::R8, 4), texture([2, 2], Format::Depth16));
    let mixed = Pass::new(&DEVICE, [Target::new(&mut color)], Some(Target::new(&mut depth))).unwrap_err();
    assert!(mixed.to_string().contains("samples, not [4, 1]"));
    assert!(color.generate_mipmaps().unwrap_err().to_string().contains("no mipmaps"));
    let fragment = "uniform sampler2D image; out vec4 color; void main() { color = texture(image, vec2(0)); }";
    let sampled = link(&DEVICE, PASS_THROUGH, fragment).uniforms_mut().set_texture("image", &color, Sampler::LINEAR);
    assert!(sampled.unwrap_err().to_string().contains("cannot sample a multisampled"));
}
