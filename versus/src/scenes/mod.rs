//! The scenes. Each is a small OpenGL program, which makes the same calls on both drivers.

pub mod basic;
mod geometry;
mod lit;
mod plots;
mod streams;
mod world;

use std::f32::consts::TAU;

use anyhow::Result;
use geometry::{Matrix, Mesh};
use image::{Rgba, RgbaImage, imageops};

use crate::driver::Driver;
use crate::gl::{Framebuffer, Gl, VertexArray};
use crate::renderer::{Run, Settings};

/// Makes its objects, and gives the function that draws.
pub type Scene = fn(Stage<'_>) -> Result<Frame<'_>>;

/// Draws the frame of this number. What it needs is worked out beforehand, so the time is the driver's.
type Frame<'a> = Box<dyn Fn(usize) -> Result<()> + 'a>;

pub const ALL: [(&str, Scene); 12] = [
    ("small-triangles", basic::small_triangles),
    ("trilinear", basic::trilinear),
    ("overdraw", basic::overdraw),
    ("small-draws", basic::small_draws),
    ("state-changes", lit::state_changes),
    ("streamed-buffers", streams::buffers),
    ("streamed-textures", streams::textures),
    ("render-to-texture", lit::bloom),
    ("multisampling", lit::multisampling),
    ("shadow-map", lit::shadow_map),
    ("lines", plots::lines),
    ("points", plots::points),
];

const BACKGROUND: [f32; 4] = [0.2, 0.2, 0.4, 1.0];

/// What a scene is given.
#[derive(Clone, Copy)]
pub struct Stage<'a> {
    gl: &'a Gl,
    /// Where the picture must end up. It has colour and depth, and is bound at first.
    screen: Framebuffer,
    load: f32,
}

impl Stage<'_> {
    fn aspect(self) -> f32 {
        self.screen.size[0] as f32 / self.screen.size[1] as f32
    }

    /// How many to draw of something.
    fn count(self, usual: u32) -> u32 {
        ((usual as f32 * self.load).round() as u32).max(1)
    }

    /// The side of a texture, which only a small load changes.
    fn side(self, usual: u32) -> u32 {
        ((usual as f32 * self.load.sqrt()) as u32).next_power_of_two().min(usual)
    }

    /// The columns and rows of a grid.
    fn cells(self, usual: [u32; 2]) -> [u32; 2] {
        usual.map(|side| ((side as f32 * self.load.sqrt()).round() as u32).max(3))
    }
}

/// A frame lasts until its picture has been read, so that a driver cannot put any of it off.
pub fn run(driver: &Driver, scene: Scene, settings: Settings, load: f32) -> Result<Run> {
    let gl = driver.context()?;
    let screen = gl.framebuffer(settings.size, 0, &[glow::RGBA8, glow::DEPTH_COMPONENT24])?;
    let draw = scene(Stage { gl: &gl, screen, load })?;
    let mut picture = RgbaImage::new(settings.size[0], settings.size[1]);
    let mut number = 0;
    let mut frame = || {
        number += 1;
        draw(number)?;
        gl.read(screen, &mut picture)
    };
    frame()?;
    let frame = settings.time(frame)?;
    Ok(Run { compile: None, frame, picture: imageops::flip_vertical(&picture) })
}

/// A mesh in buffers: positions at location 0, normals at 1 and texture coordinates at 2.
#[derive(Clone, Copy)]
struct Model {
    array: VertexArray,
    indices: usize,
}

impl Model {
    fn new(gl: &Gl, mesh: &Mesh) -> Result<Self> {
        let array = gl.vertex_array()?;
        let (positions, normals) = (mesh.positions.as_flattened(), mesh.normals.as_flattened());
        for (location, floats, length) in [(0, positions, 3), (1, normals, 3), (2, mesh.places.as_flattened(), 2)] {
            gl.buffer(glow::ARRAY_BUFFER, floats)?;
            gl.attributes(location, &[length]);
        }
        gl.buffer(glow::ELEMENT_ARRAY_BUFFER, &mesh.indices)?;
        Ok(Model { array, indices: mesh.indices.len() })
    }

    fn draw(self, gl: &Gl) {
        gl.bind_vertex_array(self.array);
        gl.draw_indices(glow::TRIANGLES, self.indices, 0);
    }
}

/// The uniforms of one draw.
struct Object {
    transform: Matrix,
    tint: [f32; 4],
}

/// The source of a shader.
fn glsl(parts: &[&str]) -> String {
    format!("#version 330 core\n{}", parts.join("\n"))
}

fn hue(turns: f32, alpha: f32) -> [f32; 4] {
    let channel = |phase: f32| 0.6 + 0.4 * (TAU * (turns + phase / 3.0)).cos();
    [channel(0.0), channel(1.0), channel(2.0), alpha]
}

/// Numbers from 0 to 1 that look random, and depend on the seed alone.
fn scatter<const N: usize>(seed: u32) -> [f32; N] {
    let mut state = u64::from(seed) + 1;
    std::array::from_fn(|_| {
        for _ in 0..3 {
            state = (state ^ state >> 29).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        }
        (state >> 40) as f32 / (1 << 24) as f32
    })
}

/// A texture that repeats, with coarse and fine detail. `variant` turns its stripes.
fn pattern(side: u32, variant: u32) -> RgbaImage {
    RgbaImage::from_fn(side, side, |x, y| {
        let wave = |along_x: u32, along_y: u32| (TAU * (x * along_x + y * along_y) as f32 / side as f32).sin();
        let fine = 128.0 + 40.0 * wave(side / 64, 0) * wave(0, side / 64) + 15.0 * wave(97, 61);
        let channel = |coarse: f32| (fine + 70.0 * coarse) as u8;
        Rgba([channel(wave(1, variant)), channel(wave(2, 3)), channel(wave(variant, 1)), 255])
    })
}
