//! Lines and points, as scientific viewers draw them.

use std::f32::consts::TAU;

use anyhow::Result;

use super::geometry::{Vector, orbit, perspective, product};
use super::{BACKGROUND, Frame, Stage, glsl, hue, scatter};
use crate::gl::{Blend, Gl, Program};

const VERTEX: &str = "
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 vertex_tint;
uniform mat4 camera;
uniform float size;
out vec3 tint;
void main() {
    tint = vertex_tint;
    gl_Position = camera * vec4(position, 1.0);
    gl_PointSize = max(size / gl_Position.w, 2.0);
}";

const FRAGMENT: &str = "in vec3 tint; out vec4 color;";
const PLAIN: &str = "void main() { color = vec4(tint, 1.0); }";
const DISC: &str = "
void main() {
    float radius = 2.0 * distance(gl_PointCoord, vec2(0.5));
    color = vec4(tint, 0.7 * (1.0 - smoothstep(0.3, 1.0, radius)));
}";

/// A place on rolling ground, for `x` and `z` from -1 to 1, coloured by its height.
fn ground(x: f32, z: f32, lift: f32) -> [Vector; 2] {
    let height = 0.12 * (5.0 * x).sin() * (4.0 * z).cos() + 0.03 * (17.0 * x + 11.0 * z).sin() + lift;
    let [red, green, blue, _] = hue(2.0 * height, 1.0);
    [[x, height, z], [red, green, blue]]
}

fn bind_vertices(gl: &Gl, vertices: &[[Vector; 2]]) -> Result<()> {
    gl.buffer(glow::ARRAY_BUFFER, vertices)?;
    gl.attributes(0, &[3, 3]);
    Ok(())
}

fn look(stage: Stage, program: Program, frame: usize) {
    let camera = product(perspective(stage.aspect()), orbit(1.7, 0.7, 0.4 + 0.01 * frame as f32));
    stage.gl.use_program(program);
    stage.gl.set(stage.gl.uniform(program, "camera"), camera.as_flattened());
}

/// A wireframe of 28,800 indexed lines, and over it 100 streamlines of 400 segments, two pixels wide.
pub fn lines(stage: Stage) -> Result<Frame> {
    const STRIP: usize = 401;
    let (gl, [side, _], strips) = (stage.gl, stage.cells([120; 2]), stage.count(100));
    let across = |step: u32| 2.0 * step as f32 / side as f32 - 1.0;
    let corners = (0..=side).flat_map(|row| (0..=side).map(move |column| ground(across(column), across(row), 0.0)));
    let cells = (0..side).flat_map(|row| (0..side).map(move |column| row * (side + 1) + column));
    let indices: Vec<_> = cells.flat_map(|here| [here, here + 1, here, here + side + 1]).collect();
    let streamline = |seed: u32| {
        let [radius, start, lift] = scatter(seed);
        (0..STRIP).map(move |step| {
            let along = step as f32 / STRIP as f32;
            let (radius, angle) = (0.2 + 0.7 * radius + 0.1 * along, TAU * (start + 0.6 * along));
            ground(radius * angle.cos(), radius * angle.sin(), 0.05 + 0.3 * lift)
        })
    };
    let first_strip = (side as usize + 1).pow(2);
    bind_vertices(gl, &corners.chain((0..strips).flat_map(streamline)).collect::<Vec<_>>())?;
    gl.buffer(glow::ELEMENT_ARRAY_BUFFER, &indices)?;
    let program = gl.program(&glsl(&[VERTEX]), &glsl(&[FRAGMENT, PLAIN]))?;
    gl.solid(true);
    Ok(Box::new(move |number| {
        gl.clear(BACKGROUND);
        look(stage, program, number);
        gl.line_width(1.0);
        gl.draw_indices(glow::LINES, indices.len(), 0);
        gl.line_width(2.0);
        for first in (first_strip..).step_by(STRIP).take(strips as usize) {
            gl.draw_vertices(glow::LINE_STRIP, first..first + STRIP);
        }
        Ok(())
    }))
}

/// A cloud of 200,000 points of two pixels, in no order, and over it 5,000 blended discs that shrink with distance.
pub fn points(stage: Stage) -> Result<Frame> {
    let (gl, [cloud, discs]) = (stage.gl, [200_000, 5000].map(|usual| stage.count(usual) as usize));
    let point = |index: usize| {
        let [x, z, lift] = scatter(index as u32);
        ground(2.0 * x - 1.0, 2.0 * z - 1.0, if index < cloud { 0.0 } else { 0.5 * lift })
    };
    bind_vertices(gl, &(0..cloud + discs).map(point).collect::<Vec<_>>())?;
    let plain = gl.program(&glsl(&[VERTEX]), &glsl(&[FRAGMENT, PLAIN]))?;
    let disc = gl.program(&glsl(&[VERTEX]), &glsl(&[FRAGMENT, DISC]))?;
    gl.set(gl.uniform(disc, "size"), &[stage.screen.size[1] as f32 / 40.0]);
    gl.switch(glow::PROGRAM_POINT_SIZE, true);
    gl.solid(true);
    Ok(Box::new(move |number| {
        gl.write_depth(true);
        gl.blend(Blend::Replace);
        gl.clear(BACKGROUND);
        look(stage, plain, number);
        gl.draw_vertices(glow::POINTS, 0..cloud);

        gl.write_depth(false);
        gl.blend(Blend::Over);
        look(stage, disc, number);
        gl.draw_vertices(glow::POINTS, cloud..cloud + discs);
        Ok(())
    }))
}
