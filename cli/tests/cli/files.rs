//! Sources and textures, as people really save them.

use image::{DynamicImage, ImageBuffer, ImageFormat, Luma, Rgb, Rgba};

use crate::support::{COUNTERS, LANEPIPE, Run, Sandbox, toy};

const SAMPLE: &str = "texture(iChannel0, p / iResolution.xy)";

fn grey(level: u8) -> [u8; 4] {
    [level, level, level, 255]
}

#[test]
fn every_way_of_saving_gives_the_same_picture() {
    let clean = format!("#version 300 es\n// café\n#define ONE \\\n 1.0\n{}", toy(&format!("ONE * {COUNTERS}")));
    let utf16 = |order: fn(u16) -> [u8; 2]| format!("\u{feff}{clean}").encode_utf16().flat_map(order).collect();
    let variants: [Vec<u8>; 8] = [
        format!("\u{feff}{clean}").into(),
        clean.replace('\n', "\r\n").into(),
        clean.replace('\n', "\r").into(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
        clean.chars().map(|latin1| latin1 as u8).collect(),
        clean.trim_end().into(),
        format!("{clean}// no final newline").into(),
    ];
    let sandbox = Sandbox::with_shader(&clean);
    let expected = sandbox.pixels("a.glsl --size 3x2");
    for (index, bytes) in variants.iter().enumerate() {
        sandbox.write("my shaders/a b.glsl", bytes);
        let run =
            Run::of(sandbox.command(LANEPIPE).args(["render", "my shaders/a b.glsl", "--size", "3x2", "-o", "-"]));
        assert_eq!(run.ends_silently().pixels(), expected, "variant {index}");
    }
}

#[test]
fn a_no_break_space_is_a_space() {
    let sandbox = Sandbox::with_shader(toy("vec4(1)").replace(' ', "\u{a0}"));
    assert_eq!(sandbox.run("render a.glsl --size 1x1 -o -").ends(0, "").pixels(), [grey(255)]);
}

#[test]
fn textures_of_every_depth_and_colour_type_load() {
    let sandbox = Sandbox::with_shader(toy(SAMPLE));
    let pictures: [(&str, DynamicImage, ImageFormat, f32); 5] = [
        ("grey.png", ImageBuffer::from_pixel(2, 2, Luma([51u8])).into(), ImageFormat::Png, 0.2),
        ("deep.png", ImageBuffer::from_pixel(2, 2, Rgb([1000u16; 3])).into(), ImageFormat::Png, 1000.0 / 65535.0),
        ("photo.JPG", ImageBuffer::from_pixel(8, 8, Rgb([153u8; 3])).into(), ImageFormat::Jpeg, 0.6),
        ("misnamed.png", ImageBuffer::from_pixel(8, 8, Luma([153u8])).into(), ImageFormat::Jpeg, 0.6),
        ("bright.exr", ImageBuffer::from_pixel(2, 2, Rgba([7.5f32; 4])).into(), ImageFormat::OpenExr, 7.5),
    ];
    for (name, picture, format, level) in pictures {
        picture.save_with_format(sandbox.path(name), format).unwrap();
        let color = sandbox.floats(&format!("a.glsl --channel0 {name}"));
        assert!(color[..3].iter().all(|channel| (channel - level).abs() < 1e-6), "{name}: {color:?}");
    }
    sandbox.write_picture("white.png", 2, &[grey(255); 4]);
    sandbox.shell("ffmpeg -v error -i white.png -pix_fmt pal8 paletted.png").ends_silently();
    assert_eq!(sandbox.read("paletted.png")[25], 3, "the colour type is a palette");
    assert!(sandbox.pixels("a.glsl --channel0 paletted.png")[0].iter().all(|&channel| channel > 250));
}

#[test]
fn a_texture_is_upright_unless_told_otherwise() {
    let (sandbox, column) = (Sandbox::with_shader(toy(SAMPLE)), [grey(10), grey(200)]);
    sandbox.write_picture("a,b.png", 1, &column);
    assert_eq!(sandbox.pixels("a.glsl --size 1x2 --channel0 a,b.png"), column);
    assert_eq!(sandbox.pixels("a.glsl --size 1x2 --channel0 a,b.png,noflip"), [column[1], column[0]]);
    assert_eq!(sandbox.pixels("a.glsl --size 1x2 --channel0 a,b.png,srgb"), [grey(1), grey(147)]);
}

#[test]
fn a_channel_overrides_the_options_which_override_the_dialect() {
    let sandbox = Sandbox::with_shader(toy("vec4(textureLod(iChannel0, vec2(1.125, 0), 1.0))"));
    sandbox.write_picture("t.png", 2, &[grey(0), grey(200)]);
    for (options, level) in [
        ("t.png", 100),
        ("t.png --filter linear", 50),
        ("t.png --filter linear --wrap clamp", 200),
        ("t.png,nearest --filter linear", 0),
        ("t.png,nearest,mirror --wrap repeat", 200),
    ] {
        assert_eq!(sandbox.pixels(&format!("a.glsl --channel0 {options}")), [grey(level)], "{options}");
    }
}

#[test]
fn an_unused_channel_is_ignored_and_a_missing_one_is_black() {
    let sandbox = Sandbox::with_shader(toy(SAMPLE));
    let run = sandbox.run("render a.glsl --size 1x1 -o - --channel1 gone.png").ends(0, "channel 0 has no texture");
    assert_eq!(run.pixels(), [grey(0)]);
}

#[test]
fn a_cube_is_six_files_or_a_strip() {
    let sandbox =
        Sandbox::with_shader(toy("textureLod(iChannel0, mat3(1)[int(p.x) / 2] * (int(p.x) % 2 == 0 ? 1. : -1.), 0.)"));
    let faces = [10, 20, 30, 40, 50, 60].map(grey);
    for (suffix, face) in ["", "_1", "_2", "_3", "_4", "_5"].iter().zip(faces) {
        sandbox.write_picture(&format!("sky.v2{suffix}.png"), 1, &[face]);
    }
    sandbox.write_picture("wide.png", 6, &faces);
    sandbox.write_picture("tall.png", 1, &faces);
    for name in ["sky.v2.png", "wide.png", "tall.png"] {
        assert_eq!(sandbox.pixels(&format!("a.glsl --size 6x1 --channel0 {name},cube")), faces, "{name}");
    }
    sandbox.write_picture("sky.v2_3.png", 2, &faces[..2]);
    sandbox.run("render a.glsl -o - --channel0 sky.v2.png,cube").ends(1, "not squares of one size");
}

/// Shadertoy's file for a grey volume of one texel in each slice.
pub fn volume(slices: &[u8]) -> Vec<u8> {
    [b"BIN\n", [1, 1, slices.len() as u32, 1].map(u32::to_le_bytes).as_flattened(), slices].concat()
}

#[test]
fn a_volume_has_slices() {
    let sandbox = Sandbox::with_shader(toy("texelFetch(iChannel0, ivec3(0, 0, p.x), 0).xxxx"));
    sandbox.write("v.bin", volume(&[5, 6, 7]));
    assert_eq!(sandbox.pixels("a.glsl --size 3x1 --channel0 v.bin"), [5, 6, 7].map(grey));
}

#[test]
fn damaged_media_are_named() {
    let sandbox = Sandbox::with_shader(toy("vec4(iChannelResolution[0], 1)"));
    sandbox.write_picture("whole.png", 8, &[grey(1); 64]);
    sandbox.write("cut.png", &sandbox.read("whole.png")[..50]);
    sandbox.write("text.png", "<html>");
    sandbox.write("cut.bin", &volume(&[1, 2, 3])[..22]);
    sandbox.write("odd.bin", [9; 40]);
    sandbox.write("a.bmp", "BM");
    sandbox.run("render a.glsl -o - --channel0 a.bmp").ends(1, "not a PNG, a JPEG or an EXR");
    for name in ["cut.png", "text.png", "cut.bin", "odd.bin", "gone.png", "."] {
        sandbox.run(&format!("render a.glsl -o - --channel0 {name}")).ends(1, &format!("cannot read {name}: "));
    }
}

#[test]
fn sides_go_up_to_the_limit() {
    let sandbox = Sandbox::with_shader(toy("vec4(iChannelResolution[0].x, p, 1)"));
    sandbox.write_picture("longest.png", 16384, &vec![grey(0); 16384]);
    sandbox.write_picture("past.png", 1, &vec![grey(0); 16385]);
    assert_eq!(sandbox.floats("a.glsl --channel0 longest.png --size 1x16384")[..3], [16384.0, 0.5, 16383.5]);
    sandbox.shell("ulimit -v 2000000; lanepipe render a.glsl -o a.png --channel0 past.png").ends(1, "limit of 16384");
    sandbox.run("render a.glsl -o a.png --size 16385x1").ends(2, "limit of 16384");
    sandbox.shell("ulimit -v 2000000; lanepipe render a.glsl -o a.exr --size 16384x16384").ends(1, "no memory");
}

#[test]
fn a_jpeg_must_reach_its_own_end() {
    let sandbox = Sandbox::with_shader(toy(SAMPLE));
    let noise = ImageBuffer::from_fn(64, 64, |x, y| Luma([(x * x * 7 + y * 31) as u8]));
    noise.save(sandbox.path("plain.jpg")).unwrap();
    let plain = sandbox.read("plain.jpg");
    // As with a thumbnail, an end marker is inside a segment. As with a motion photo, other markers follow the end.
    let whole = [&plain[..2], b"\xff\xfe\0\x04\xff\xd9", &plain[2..]].concat();
    sandbox.write("motion.jpg", [&whole[..], b"\xff\xda\xff\xff"].concat());
    assert_eq!(sandbox.pixels("a.glsl --channel0 motion.jpg"), sandbox.pixels("a.glsl --channel0 plain.jpg"));
    sandbox.write("cut.jpg", &whole[..whole.len() * 2 / 3]);
    sandbox.run("render a.glsl -o a.png --channel0 cut.jpg").ends(1, "cannot read cut.jpg: the JPEG ends too soon");
}
