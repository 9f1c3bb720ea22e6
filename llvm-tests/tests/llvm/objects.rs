//! Objects for i386 and aarch64 give the bits of this machine's JIT.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use lanepipe::{
    Backend, Device, DeviceOptions, Emit, EmitOptions, Format, Frame, Shader, Shape, Source, Texture, emit,
};
use lanepipe_llvm_tests::{AARCH64, I386_AVX2, I386_SSE2, Object, Platform, repository, succeed};
use rayon::prelude::*;

pub const PLATFORMS: [Platform; 3] = [I386_SSE2, I386_AVX2, AARCH64];
pub const FLOAT_TARGET: &str = "state.targets.colors[0].encoding = LANEPIPE_FLOAT; state.targets.colors[0].bits = 32;";

/// Odd, so that quads straddle the cuts.
const CUTS: &str = "cut_x = 17; cut_y = 9;";
const TEXTURE_SIZE: [u32; 2] = [20, 12];

/// Noise with mipmaps, and its texels as C lays them out.
fn texture() -> (Texture, Vec<u32>) {
    let [width, height] = TEXTURE_SIZE;
    let mut texture = Texture::new(Shape::D2(width, height), Format::Rgba8).unwrap();
    let noise: Vec<_> = (0..width * height).map(|index| index.wrapping_mul(0x9e37_79b9).wrapping_pow(3)).collect();
    texture.write(0, bytemuck::cast_slice(&noise)).unwrap();
    texture.generate_mipmaps().unwrap();
    let mut texels = Vec::new();
    for level in 0..texture.levels() {
        texels.resize((width * (2 * height - ((2 * height) >> level) + level)) as usize, 0);
        let words: Vec<u32> = bytemuck::pod_collect_to_vec(&texture.read(level).unwrap());
        for row in words.chunks((width >> level).max(1) as usize) {
            texels.extend(row.iter().chain(std::iter::repeat(&0)).take(width as usize));
        }
    }
    (texture, texels)
}

/// C that gives each of Shadertoy's channels the texture.
fn channels(levels: u32) -> String {
    let [width, height] = TEXTURE_SIZE;
    let channel = |n| {
        format!(
            "\n#ifdef shader_unit_iChannel{n}
            lanepipe_set_texture(&state.samplers[shader_unit_iChannel{n}], texels, {width}, {height}, {levels});
            #endif
            memcpy(uniforms.iChannelResolution[{n}], (float[]){{{width}, {height}, 1}}, 12);\n"
        )
    };
    (0..4).map(channel).collect()
}

fn shaders(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let mut shaders: Vec<_> = paths.filter(|path| path.extension().is_some_and(|end| end == "glsl")).collect();
    assert!(!shaders.is_empty());
    shaders.sort();
    shaders
}

fn assert_same_bits(path: &Path, platform: Platform) {
    let (source, frame, (texture, texels)) = (Source::read(path).unwrap(), Frame::new(37, 19).at(3.0), texture());
    let mut device = DeviceOptions::default();
    (device.backend, device.fma, device.threads) = (Backend::Cranelift, platform.fma, Some(1));
    let mut shader = Shader::compile(&Device::new(device).unwrap(), &source).unwrap();
    let mut setup = CUTS.to_owned();
    if shader.has_sampler("iChannel0") {
        setup += &channels(texture.levels());
        for channel in 0..4 {
            shader.set_texture(&format!("iChannel{channel}"), &texture, shader.dialect().sampler()).unwrap();
        }
    }
    let (mut bytes, mut floats) = (vec![0_u8; frame.samples()], vec![0_f32; frame.samples()]);
    shader.render(&frame, &mut bytes).unwrap();
    shader.render(&frame, &mut floats).unwrap();

    let mut options = platform.options();
    options.frame = frame;
    let (object, name) = (Object::new(platform, &source, &options), format!("{} on {}", path.display(), platform.name));
    assert!(object.link(&setup).run(1, &texels) == Ok(bytemuck::pod_collect_to_vec(&bytes)), "{name}: bytes differ");
    let found = object.link(&(setup + FLOAT_TARGET)).run(1, &texels).unwrap();
    let is_same = |(&bits, expected): (&u32, &f32)| {
        bits == expected.to_bits() || f32::from_bits(bits).is_nan() && expected.is_nan()
    };
    assert!(found.len() == floats.len() && found.iter().zip(&floats).all(is_same), "{name}: floats differ");
}

/// These shaders test the front end more than the targets, so each takes one platform in turn.
#[test]
fn objects_of_the_test_shaders_give_the_bits_of_the_jit() {
    let paths = ["examples/shaders", "jit-tests/shaders/green"].map(|folder| shaders(&repository(folder))).concat();
    paths.par_iter().enumerate().for_each(|(turn, path)| assert_same_bits(path, PLATFORMS[turn % PLATFORMS.len()]));
}

/// `LANEPIPE_SHADERS` names another folder to try.
#[test]
fn objects_give_the_bits_of_the_jit_on_every_platform() {
    let paths = shaders(&std::env::var_os("LANEPIPE_SHADERS").map_or(repository("llvm-tests/shaders"), PathBuf::from));
    paths.par_iter().for_each(|path| PLATFORMS.iter().for_each(|&platform| assert_same_bits(path, platform)));
}

#[test]
fn the_c_example_draws_the_jits_picture() {
    let (folder, source) =
        (tempfile::tempdir().unwrap(), Source::read(repository("examples/shaders/ripples.glsl")).unwrap());
    for (what, name) in [(Emit::Object, "shader.o"), (Emit::Header, "shader.h")] {
        fs::write(folder.path().join(name), emit(&source, what, &EmitOptions::default()).unwrap().bytes).unwrap();
    }
    let mut cc = Command::new("cc");
    cc.args(["-std=c11", "-Wall", "-Wextra", "-pedantic", "-Werror", "-I.", "-pthread", "shader.o", "-o", "draw"]);
    succeed(cc.arg(repository("examples/c/draw.c")).current_dir(&folder));
    let picture = succeed(&mut Command::new(folder.path().join("draw"))).stdout;

    let frame = Frame::new(640, 360).at(3.0);
    let mut expected = vec![0_u8; frame.samples()];
    Shader::compile(&Device::default(), &source).unwrap().render(&frame, &mut expected).unwrap();
    assert!(picture.starts_with(b"P7\nWIDTH 640\nHEIGHT 360\n") && picture.ends_with(&expected));
}
