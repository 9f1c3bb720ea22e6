//! Four scenes as plain data, each bound by another part of a rasterizer.

mod geometry;

use std::f32::consts::TAU;

use geometry::{Matrix, Mesh, perspective, place, product};
use image::{Rgba, RgbaImage};

/// Makes a scene for a picture whose width is this many times its height.
type Maker = fn(f32) -> Scene;

pub const ALL: [(&str, Maker); 4] = [
    ("small-triangles", small_triangles),
    ("trilinear", trilinear),
    ("overdraw", overdraw),
    ("small-draws", small_draws),
];

pub const BACKGROUND: [f32; 4] = [0.2, 0.2, 0.4, 1.0];

pub const VERTEX: &str = "#version 300 es
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 vertex_detail;
uniform mat4 transform;
out vec3 detail;
void main() {
    detail = vertex_detail;
    gl_Position = transform * vec4(position, 1.0);
}";

macro_rules! fragment {
    ($body:literal) => {
        concat!(
            "#version 300 es\nprecision highp float;\nuniform vec4 tint;\nin vec3 detail;\nout vec4 color;\n",
            $body
        )
    };
}

const LIT: &str = fragment!(
    "void main() {
        vec3 normal = normalize(detail);
        float diffuse = max(dot(normal, vec3(0.36, 0.48, 0.8)), 0.0);
        float specular = pow(max(dot(normal, vec3(0.19, 0.253, 0.949)), 0.0), 32.0);
        color = vec4(tint.rgb * (0.2 + 0.8 * diffuse) + 0.4 * specular, 1.0);
    }"
);
const TEXTURED: &str = fragment!("uniform sampler2D image;\nvoid main() { color = tint * texture(image, detail.xy); }");
const GRADIENT: &str = fragment!("void main() { color = tint * vec4(detail, 1.0); }");

/// One mesh, drawn once for each object.
pub struct Scene {
    pub fragment: &'static str,
    pub mesh: Mesh,
    pub objects: Vec<Object>,
    /// The uniform `image`, which is sampled trilinearly and repeats.
    pub texture: Option<RgbaImage>,
    /// A solid scene tests depth and culls back faces. Any other blends by its alpha.
    pub is_solid: bool,
}

/// The uniforms of one draw.
pub struct Object {
    pub transform: Matrix,
    pub tint: [f32; 4],
}

fn hue(turns: f32, alpha: f32) -> [f32; 4] {
    let channel = |phase: f32| 0.6 + 0.4 * (TAU * (turns + phase / 3.0)).cos();
    [channel(0.0), channel(1.0), channel(2.0), alpha]
}

/// A ribbed torus of 500,000 lit triangles.
fn small_triangles(aspect: f32) -> Scene {
    let surface = |u: f32, v: f32| {
        let (around, across) = (TAU * u, TAU * v);
        let thickness = 0.42 + 0.04 * (12.0 * around + 3.0 * across).sin();
        let radius = 1.0 + thickness * across.cos();
        [radius * around.cos(), radius * around.sin(), thickness * across.sin()]
    };
    let transform = product(perspective(aspect), place([0.0, 0.2, -2.7], [-0.8, 0.2], 1.0));
    let objects = vec![Object { transform, tint: hue(0.08, 1.0) }];
    Scene { fragment: LIT, mesh: Mesh::surface([1000, 250], surface), objects, texture: None, is_solid: true }
}

/// The inside of a long box: twelve triangles that fill the picture, under a texture of 1024x1024.
fn trilinear(aspect: f32) -> Scene {
    let mut mesh = Mesh::cube(|[u, v], _| [2.0 * u, 2.0 * v, 0.0]);
    mesh.indices.reverse();
    mesh.positions.iter_mut().for_each(|position| position[2] *= 4.0);
    let texture = RgbaImage::from_fn(1024, 1024, |x, y| {
        let wave = |along_x: u32, along_y: u32| (TAU * (x * along_x + y * along_y) as f32 / 1024.0).sin();
        let channel =
            |coarse: f32| (128.0 + 70.0 * coarse + 40.0 * wave(16, 0) * wave(0, 16) + 15.0 * wave(97, 61)) as u8;
        Rgba([channel(wave(1, 0)), channel(wave(2, 3)), channel(wave(0, 1)), 255])
    });
    let transform = product(perspective(aspect), place([0.0, 0.0, -1.5], [0.1, 0.25], 1.0));
    let objects = vec![Object { transform, tint: [1.0, 0.95, 0.9, 1.0] }];
    Scene { fragment: TEXTURED, mesh, objects, texture: Some(texture), is_solid: true }
}

/// Ten translucent gradients, each over the whole picture.
fn overdraw(_: f32) -> Scene {
    let mut mesh = Mesh::surface([1, 1], |u, v| [2.0 * u - 1.0, 2.0 * v - 1.0, 0.0]);
    mesh.details = vec![[1.0, 0.2, 0.2], [0.2, 1.0, 0.2], [0.2, 0.2, 1.0], [1.0, 1.0, 1.0]];
    let layer = |step| {
        let turn = step as f32 / 10.0;
        Object { transform: place([0.1 * turn, 0.0, 0.0], [0.0; 2], 1.0 + turn), tint: hue(turn, 0.25) }
    };
    Scene { fragment: GRADIENT, mesh, objects: (0..10).map(layer).collect(), texture: None, is_solid: false }
}

/// 2,000 lit cubes, each with a draw, a transform and a colour of its own.
fn small_draws(aspect: f32) -> Scene {
    let cube = |index: u32| {
        let (column, row, spin) = ((index % 50) as f32 - 24.5, (index / 50) as f32 - 19.5, index as f32);
        let centre = [column * 0.8 * aspect, row, -36.0 + spin.sin()];
        let transform = product(perspective(aspect), place(centre, [0.7 * spin, 0.3 * spin], 0.4));
        Object { transform, tint: hue(spin / 170.0, 1.0) }
    };
    let mesh = Mesh::cube(|_, normal| normal);
    Scene { fragment: LIT, mesh, objects: (0..2000).map(cube).collect(), texture: None, is_solid: true }
}
