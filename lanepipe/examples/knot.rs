//! Draws a lit, textured, depth-tested trefoil knot: `cargo run --release --example knot [OUT.png]`.

use std::f32::consts::TAU;

use lanepipe::raster::{Attribute, Clear, Cull, Depth, Draw, Indices, Pass, Program, State, Target, Topology};
use lanepipe::{Device, Format, Sampler, Shape, Source, Texture};

const VERTEX: &str = "#version 300 es
layout(location = 0) in vec2 angles;  // Along the tube, and around it.
uniform float aspect;
out vec3 position, normal;
out vec2 uv;

vec3 curve(float t) { return vec3(sin(t) + 2.0 * sin(2.0 * t), cos(t) - 2.0 * cos(2.0 * t), -sin(3.0 * t)); }

void main() {
    vec3 along = normalize(curve(angles.x + 0.01) - curve(angles.x - 0.01));
    vec3 side = normalize(cross(along, vec3(0, 0, 1)));
    mat3 tilt = mat3(0.92, 0.13, -0.37, 0.0, 0.94, 0.34, 0.39, -0.31, 0.87);
    normal = tilt * (side * cos(angles.y) + cross(side, along) * sin(angles.y));
    position = tilt * curve(angles.x) + 0.55 * normal + vec3(0, 0.35, -11);
    uv = angles * vec2(36, 4) / radians(360.0);
    gl_Position = vec4(position.xy * vec2(2.9 / aspect, 2.9), -1.1 * position.z - 2.1, -position.z);
}";

const FRAGMENT: &str = "#version 300 es
precision highp float;
uniform sampler2D tiles;
uniform vec3 light;
in vec3 position, normal;
in vec2 uv;
out vec4 color;

void main() {
    vec3 n = normalize(normal), to_light = normalize(light), halfway = normalize(to_light - normalize(position));
    float diffuse = max(dot(n, to_light), 0.0), gloss = pow(max(dot(n, halfway), 0.0), 80.0);
    color = vec4(texture(tiles, uv).rgb * (0.07 + 0.9 * diffuse) + 0.6 * gloss, 1);
}";

const RINGS: u32 = 400;
const SIDES: u32 = 48;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let (device, width, height) = (Device::default(), 1280, 960);
    let mut program =
        Program::new(&device, &[Source::new("knot.vert", VERTEX)], &[Source::new("knot.frag", FRAGMENT)])?;

    let colors = [[240, 230, 210, 255], [230, 90, 40, 255], [20, 110, 140, 255], [240, 230, 210, 255]];
    let texels: Vec<u8> = (0..64 * 64).flat_map(|n| colors[n % 64 / 32 + n / 2048 * 2]).collect();
    let mut tiles = Texture::from_bytes(Shape::D2(64, 64), Format::Srgb8Alpha8, &texels)?;
    tiles.generate_mipmaps()?;
    let uniforms = program.uniforms_mut();
    uniforms.set_texture("tiles", &tiles, Sampler::MIPMAP)?;
    uniforms.set("aspect", width as f32 / height as f32)?;
    uniforms.set("light", [-0.4, 0.7, 0.6])?;

    let turn = |step: u32, steps: u32| TAU * step as f32 / steps as f32;
    let ring = |ring| (0..=SIDES).map(move |side| [turn(ring, RINGS), turn(side, SIDES)]);
    let angles: Vec<_> = (0..=RINGS).flat_map(ring).collect();
    let corners = (0..RINGS * SIDES).map(|cell| cell + cell / SIDES);
    let indices: Vec<_> =
        corners.flat_map(|n| [0, SIDES + 1, 1, 1, SIDES + 1, SIDES + 2].map(|step| n + step)).collect();
    let knot = Draw::new(Topology::Triangles, 0..indices.len() as u32)
        .attribute(0, Attribute::floats(&angles))
        .indices(Indices::U32(&indices));

    let mut state = State::default();
    (state.depth, state.cull) = (Some(Depth::LESS), Cull::Back);
    let mut color = Texture::new(Shape::D2(width, height), Format::Srgb8)?;
    let mut depth = Texture::new(Shape::D2(width, height), Format::Depth24)?;
    let mut pass = Pass::new(&device, [Target::new(&mut color)], Some(Target::new(&mut depth)))?;
    pass.clear(Clear::default().color([0.012, 0.015, 0.025, 1.0]).depth(1.0))?;
    pass.draw(&program, &state, &knot)?;
    pass.finish()?;

    // A PNG's first row is its top one. Halving the size smooths the edges.
    let picture = image::RgbImage::from_raw(width, height, color.read(0)?).ok_or("the sizes differ")?;
    let picture = image::imageops::thumbnail(&image::imageops::flip_vertical(&picture), width / 2, height / 2);
    Ok(picture.save(std::env::args().nth(1).unwrap_or("knot.png".into()))?)
}
