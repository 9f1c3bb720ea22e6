//! Things on a textured floor, with the materials of a small engine and a camera that circles them.

use std::f32::consts::{FRAC_PI_2, TAU};

use anyhow::Result;

use super::geometry::{Matrix, Mesh, orbit, orthographic, perspective, place, product};
use super::{Model, Object, Stage, glsl, hue, pattern, scatter};
use crate::gl::{Filter, Gl, Program, Texture, Uniform};

const VERTEX: &str = "
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 vertex_normal;
layout(location = 2) in vec2 vertex_place;
uniform mat4 transform, camera, sun;
out vec3 world, normal, from_sun;
out vec2 place;
void main() {
    world = (transform * vec4(position, 1.0)).xyz;
    normal = mat3(transform) * vertex_normal;
    from_sun = (sun * vec4(world, 1.0)).xyz * 0.5 + 0.5;
    place = vertex_place;
    gl_Position = camera * vec4(world, 1.0);
}";

const FRAGMENT: &str = "
uniform vec4 tint;
uniform vec3 eye, to_sun;
uniform sampler2D image;
uniform sampler2DShadow shadows;
in vec3 world, normal, from_sun;
in vec2 place;
#ifdef DEPTH_ONLY
void main() {}
#else
out vec4 color;
void main() {
    color = tint;
#ifdef TEXTURED
    color *= texture(image, place);
#endif
#ifdef CUT_OUT
    if (color.g < 0.4 * tint.g) discard;
#endif
    float light = 1.0;
#ifdef SHADOWED
    light = 0.0;
    vec2 texel = 1.0 / vec2(textureSize(shadows, 0));
    for (int y = -1; y <= 1; y++)
        for (int x = -1; x <= 1; x++) light += texture(shadows, from_sun + vec3(vec2(x, y) * texel, 0.0)) / 9.0;
#endif
    vec3 facing = normalize(gl_FrontFacing ? normal : -normal);
    color.rgb *= 0.3 + light * max(dot(facing, to_sun), 0.0);
#ifdef SHINY
    vec3 halfway = normalize(to_sun + normalize(eye - world));
    color.rgb += light * pow(max(dot(facing, halfway), 0.0), 40.0);
#endif
#ifdef FOGGY
    color.rgb = mix(vec3(0.2, 0.2, 0.4), color.rgb, exp(-0.02 * distance(eye, world)));
#endif
}
#endif";

/// Things stand up to this far from the middle, along each axis.
const REACH: f32 = 10.0;

/// Where a frame is seen from.
pub struct Camera {
    transform: Matrix,
    eye: [f32; 3],
}

impl Camera {
    pub fn at(stage: Stage, frame: usize) -> Self {
        let view = orbit(15.0, 0.65, 0.4 + 0.01 * frame as f32);
        Camera { transform: product(perspective(stage.aspect()), view), eye: backwards(view).map(|axis| 15.0 * axis) }
    }

    pub fn sun() -> Self {
        let view = orbit(1.6 * REACH, 0.8, -0.7);
        Camera { transform: product(orthographic(1.6 * REACH), view), eye: backwards(view) }
    }
}

fn backwards(view: Matrix) -> [f32; 3] {
    [view[0][2], view[1][2], view[2][2]]
}

/// The shaders above, with some of their macros defined. `image` is on unit 0, and `shadows` on unit 1.
pub struct Material {
    program: Program,
    transform: Uniform,
    tint: Uniform,
    camera: Uniform,
    eye: Uniform,
}

impl Material {
    pub fn new(gl: &Gl, macros: &str) -> Result<Self> {
        let macros: String = macros.split_whitespace().map(|name| format!("#define {name}\n")).collect();
        let program = gl.program(&glsl(&[VERTEX]), &glsl(&[&macros, FRAGMENT]))?;
        let (at, sun) = (|name| gl.uniform(program, name), Camera::sun());
        gl.set_units(program, &["image", "shadows"]);
        gl.set(at("sun"), sun.transform.as_flattened());
        gl.set(at("to_sun"), &sun.eye);
        Ok(Material { program, transform: at("transform"), tint: at("tint"), camera: at("camera"), eye: at("eye") })
    }

    pub fn start(&self, gl: &Gl, camera: &Camera) {
        gl.use_program(self.program);
        gl.set(self.camera, camera.transform.as_flattened());
        gl.set(self.eye, &camera.eye);
    }

    /// Draws a thing, once this material has been started.
    pub fn draw(&self, gl: &Gl, thing: &Thing) {
        gl.bind(0, thing.texture);
        gl.set(self.transform, thing.object.transform.as_flattened());
        gl.set(self.tint, &thing.object.tint);
        thing.model.draw(gl);
    }
}

pub struct Thing {
    model: Model,
    texture: Texture,
    object: Object,
}

/// The floor, and then about `count` cubes, spheres and tori under 16 textures. More things are smaller and coarser.
pub fn things(stage: Stage, count: u32) -> Result<Vec<Thing>> {
    let gl = stage.gl;
    let scale = 0.7 * REACH / (count as f32).sqrt();
    let cells = [48.0, 24.0].map(|side| (side * scale).ceil() as u32 + 2);
    let meshes = [Mesh::cube(), Mesh::sphere(cells), Mesh::torus(cells)];
    let models = meshes.iter().map(|mesh| Model::new(gl, mesh)).collect::<Result<Vec<_>>>()?;
    let textures = (0..16).map(|variant| gl.image(&pattern(stage.side(128), variant % 4), Filter::Trilinear));
    let textures = textures.collect::<Result<Vec<_>>>()?;

    let mut square = Mesh::square();
    square.places.as_flattened_mut().iter_mut().for_each(|place| *place *= 4.0);
    let floor = Thing {
        model: Model::new(gl, &square)?,
        texture: gl.image(&pattern(stage.side(512), 0), Filter::Trilinear)?,
        object: Object { transform: place([0.0; 3], [-FRAC_PI_2, 0.0], 1.6 * REACH), tint: [0.9, 0.9, 0.8, 1.0] },
    };
    let thing = |index: u32| {
        let [x, z, lift, tilt, turn, color] = scatter(index);
        let centre = [REACH * (2.0 * x - 1.0), scale + 1.5 * lift, REACH * (2.0 * z - 1.0)];
        Thing {
            model: models[index as usize % models.len()],
            texture: textures[index as usize % textures.len()],
            object: Object { transform: place(centre, [TAU * tilt, TAU * turn], 0.7 * scale), tint: hue(color, 0.6) },
        }
    };
    Ok([floor].into_iter().chain((0..stage.count(count)).map(thing)).collect())
}

pub fn draw_all(gl: &Gl, things: &[Thing], material: &Material, camera: &Camera) {
    material.start(gl, camera);
    things.iter().for_each(|thing| material.draw(gl, thing));
}
