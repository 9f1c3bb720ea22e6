//! Scenes of one mesh and one program, each bound by another part of a rasterizer.

use anyhow::Result;

use super::geometry::{Mesh, perspective, place, product};
use super::{BACKGROUND, Frame, Model, Object, Stage, glsl, hue, pattern};
use crate::gl::{Blend, Filter};

/// The fragment shaders take `detail` as a normal, as texture coordinates or as a colour.
const VERTEX: &str = "
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
uniform mat4 transform;
out vec3 detail;
void main() {
    detail = normal;
    gl_Position = transform * vec4(position, 1.0);
}";

const FRAGMENT: &str = "uniform vec4 tint; in vec3 detail; out vec4 color;";
const LIT: &str = "
void main() {
    vec3 normal = normalize(detail);
    float diffuse = max(dot(normal, vec3(0.36, 0.48, 0.8)), 0.0);
    float specular = pow(max(dot(normal, vec3(0.19, 0.253, 0.949)), 0.0), 32.0);
    color = vec4(tint.rgb * (0.2 + 0.8 * diffuse) + 0.4 * specular, 1.0);
}";
const TEXTURED: &str = "uniform sampler2D image; void main() { color = tint * texture(image, detail.xy); }";
const GRADIENT: &str = "void main() { color = tint * vec4(detail, 1.0); }";

/// Draws the mesh once for each object.
fn repeat<'a>(Stage { gl, .. }: Stage<'a>, main: &str, mesh: &Mesh, objects: Vec<Object>) -> Result<Frame<'a>> {
    let program = gl.program(&glsl(&[VERTEX]), &glsl(&[FRAGMENT, main]))?;
    let [transform, tint] = ["transform", "tint"].map(|name| gl.uniform(program, name));
    let model = Model::new(gl, mesh)?;
    Ok(Box::new(move |_| {
        gl.clear(BACKGROUND);
        for object in &objects {
            gl.set(transform, object.transform.as_flattened());
            gl.set(tint, &object.tint);
            gl.draw_indices(glow::TRIANGLES, model.indices, 0);
        }
        Ok(())
    }))
}

/// A ribbed torus of 500,000 lit triangles.
pub fn small_triangles(stage: Stage) -> Result<Frame> {
    let transform = product(perspective(stage.aspect()), place([0.0, 0.2, -2.7], [-0.8, 0.2], 1.0));
    stage.gl.solid(true);
    repeat(stage, LIT, &Mesh::torus(stage.cells([1000, 250])), vec![Object { transform, tint: hue(0.08, 1.0) }])
}

/// The inside of a long box: twelve triangles that fill the picture, under a texture of 1024x1024.
pub fn trilinear(stage: Stage) -> Result<Frame> {
    let mut mesh = Mesh::cube();
    mesh.indices.reverse();
    mesh.positions.iter_mut().for_each(|position| position[2] *= 4.0);
    mesh.normals = mesh.places.iter().map(|[u, v]| [2.0 * u, 2.0 * v, 0.0]).collect();
    let transform = product(perspective(stage.aspect()), place([0.0, 0.0, -1.5], [0.1, 0.25], 1.0));
    stage.gl.bind(0, stage.gl.image(&pattern(stage.side(1024), 0), Filter::Trilinear)?);
    stage.gl.solid(true);
    repeat(stage, TEXTURED, &mesh, vec![Object { transform, tint: [1.0, 0.95, 0.9, 1.0] }])
}

/// Ten translucent gradients, each over the whole picture.
pub fn overdraw(stage: Stage) -> Result<Frame> {
    let mut mesh = Mesh::square();
    mesh.normals = vec![[1.0, 0.2, 0.2], [0.2, 1.0, 0.2], [0.2, 0.2, 1.0], [1.0, 1.0, 1.0]];
    let layer = |step| {
        let turn = step as f32 / 10.0;
        Object { transform: place([0.1 * turn, 0.0, 0.0], [0.0; 2], 1.0 + turn), tint: hue(turn, 0.25) }
    };
    stage.gl.blend(Blend::Over);
    repeat(stage, GRADIENT, &mesh, (0..10).map(layer).collect())
}

/// 2,000 lit cubes, each with a draw, a transform and a colour of its own. Any more come in layers in front of those.
pub fn small_draws(stage: Stage) -> Result<Frame> {
    let aspect = stage.aspect();
    let cube = |index: u32| {
        let (column, row, layer) = ((index % 50) as f32 - 24.5, (index / 50 % 40) as f32 - 19.5, (index / 2000) as f32);
        let spin = index as f32;
        let centre = [column * 0.8 * aspect, row, -36.0 + 0.05 * layer + spin.sin()];
        let transform = product(perspective(aspect), place(centre, [0.7 * spin, 0.3 * spin], 0.4));
        Object { transform, tint: hue(spin / 170.0, 1.0) }
    };
    stage.gl.solid(true);
    repeat(stage, LIT, &Mesh::cube(), (0..stage.count(2000)).map(cube).collect())
}
