//! The ways in which games and viewers draw a lit world.

use anyhow::Result;

use super::world::{Camera, Material, draw_all, things};
use super::{BACKGROUND, Frame, Stage, glsl, scatter};
use crate::gl::{Blend, Framebuffer, Gl, Texture};

/// 1,500 things in no order of material, so that the program, texture, vertex array and state change at most draws.
pub fn state_changes(stage: Stage) -> Result<Frame> {
    let gl = stage.gl;
    let things = things(stage, 1500)?;
    let macros = ["TEXTURED FOGGY", "", "SHINY", "TEXTURED SHINY", "TEXTURED SHINY FOGGY", "TEXTURED CUT_OUT"];
    let materials = macros.iter().map(|macros| Material::new(gl, macros)).collect::<Result<Vec<_>>>()?;
    let choose = |index: usize| {
        let [material, sides, blend] = scatter(!(index as u32));
        // What is translucent comes last, and there are two kinds of it.
        let is_opaque = 5 * index < 4 * things.len();
        let blend = if is_opaque { Blend::Replace } else { [Blend::Over, Blend::Add][usize::from(blend < 0.3)] };
        let material = if index == 0 { 0 } else { (material * macros.len() as f32) as usize };
        (material, sides < 0.75, blend)
    };
    let states: Vec<_> = (0..things.len()).map(choose).collect();
    gl.solid(true);
    Ok(Box::new(move |number| {
        let camera = Camera::at(stage, number);
        gl.write_depth(true);
        gl.clear(BACKGROUND);
        for (thing, &(material, is_one_sided, blend)) in things.iter().zip(&states) {
            materials[material].start(gl, &camera);
            gl.switch(glow::CULL_FACE, is_one_sided);
            gl.blend(blend);
            gl.write_depth(matches!(blend, Blend::Replace));
            materials[material].draw(gl, thing);
        }
        Ok(())
    }))
}

/// 100 things with four samples for each pixel, which a blit resolves.
pub fn multisampling(stage: Stage) -> Result<Frame> {
    let gl = stage.gl;
    let (things, material) = (things(stage, 100)?, Material::new(gl, "TEXTURED SHINY")?);
    let samples = gl.framebuffer(stage.screen.size, 4, &[glow::RGBA8, glow::DEPTH_COMPONENT24])?;
    gl.solid(true);
    Ok(Box::new(move |number| {
        gl.draw_to(samples);
        gl.clear(BACKGROUND);
        draw_all(gl, &things, &material, &Camera::at(stage, number));
        gl.resolve(samples, stage.screen);
        Ok(())
    }))
}

/// 100 things under a shadow map of 2048x2048, which each frame draws again and filters with nine lookups.
pub fn shadow_map(stage: Stage) -> Result<Frame> {
    let gl = stage.gl;
    let things = things(stage, 100)?;
    let (caster, receiver) = (Material::new(gl, "DEPTH_ONLY")?, Material::new(gl, "TEXTURED SHINY SHADOWED")?);
    let map = gl.framebuffer([stage.side(2048); 2], 0, &[])?;
    gl.draw_depth_only();
    let shadows = gl.attach_texture(map, glow::DEPTH_COMPONENT24)?;
    gl.solid(true);
    gl.polygon_offset(3.0, 64.0);
    Ok(Box::new(move |number| {
        gl.draw_to(map);
        gl.clear(BACKGROUND);
        gl.switch(glow::POLYGON_OFFSET_FILL, true);
        draw_all(gl, &things, &caster, &Camera::sun());
        gl.switch(glow::POLYGON_OFFSET_FILL, false);

        gl.draw_to(stage.screen);
        gl.clear(BACKGROUND);
        gl.bind(1, shadows);
        draw_all(gl, &things, &receiver, &Camera::at(stage, number));
        Ok(())
    }))
}

const FULL_SCREEN: &str = "
out vec2 place;
void main() {
    place = 2.0 * vec2(gl_VertexID & 1, gl_VertexID >> 1);
    gl_Position = vec4(2.0 * place - 1.0, 0.0, 1.0);
}";

const EFFECT: &str = "uniform sampler2D image, glow; uniform vec2 stride; in vec2 place; out vec4 color;";
const BRIGHT: &str = "void main() { color = max(texture(image, place) - 0.6, 0.0); }";
const COPY: &str = "void main() { color = texture(image, place); }";
/// The binomial filter of seven texels, in four bilinear lookups and one plain one.
const BLUR: &str = "
vec4 both(float texels) { return texture(image, place - texels * stride) + texture(image, place + texels * stride); }
void main() { color = (20.0 * texture(image, place) + 21.0 * both(9.0 / 7.0) + both(3.0)) / 64.0; }";
const TONE_MAP: &str = "
void main() {
    vec3 light = texture(image, place).rgb + texture(glow, place).rgb;
    color = vec4(pow(light / (light + 0.8), vec3(1.0 / 1.4)), 1.0);
}";

/// A texture of half floats, and the framebuffer that draws into it.
#[derive(Clone, Copy)]
struct Canvas(Framebuffer, Texture);

impl Canvas {
    fn new(gl: &Gl, size: [u32; 2], renderbuffers: &[u32]) -> Result<Self> {
        let framebuffer = gl.framebuffer(size, 0, renderbuffers)?;
        Ok(Canvas(framebuffer, gl.attach_texture(framebuffer, glow::RGBA16F)?))
    }
}

/// 100 things in half floats, then 16 passes: what is bright is blurred at four sizes, summed and tone mapped.
pub fn bloom(stage: Stage) -> Result<Frame> {
    let gl = stage.gl;
    let (things, material) = (things(stage, 100)?, Material::new(gl, "TEXTURED SHINY")?);
    let world = Canvas::new(gl, stage.screen.size, &[glow::DEPTH_COMPONENT24])?;
    let level = |halvings: u32| {
        let size = stage.screen.size.map(|side| (side >> halvings).max(1));
        Ok([Canvas::new(gl, size, &[])?, Canvas::new(gl, size, &[])?])
    };
    let levels = (1..=4).map(level).collect::<Result<Vec<_>>>()?;
    let effect = |main| {
        let program = gl.program(&glsl(&[FULL_SCREEN]), &glsl(&[EFFECT, main]))?;
        gl.set_units(program, &["image", "glow"]);
        anyhow::Ok((program, gl.uniform(program, "stride")))
    };
    let [bright, copy, blur, tone_map] = [effect(BRIGHT)?, effect(COPY)?, effect(BLUR)?, effect(TONE_MAP)?];
    let no_vertices = gl.vertex_array()?;
    let apply = move |(program, stride), Canvas(from, image), to, [x, y]: [f32; 2]| {
        gl.draw_to(to);
        gl.use_program(program);
        gl.set(stride, &[x / from.size[0] as f32, y / from.size[1] as f32]);
        gl.bind(0, image);
        gl.draw_vertices(glow::TRIANGLES, 0..3);
    };
    Ok(Box::new(move |number| {
        gl.draw_to(world.0);
        gl.solid(true);
        gl.clear(BACKGROUND);
        draw_all(gl, &things, &material, &Camera::at(stage, number));

        gl.solid(false);
        gl.bind_vertex_array(no_vertices);
        let (mut shrink, mut larger) = (bright, world);
        for &[level, spare] in &levels {
            apply(shrink, larger, level.0, [0.0; 2]);
            apply(blur, level, spare.0, [1.0, 0.0]);
            apply(blur, spare, level.0, [0.0, 1.0]);
            (shrink, larger) = (copy, level);
        }
        gl.blend(Blend::Add);
        for pair in levels.windows(2).rev() {
            apply(copy, pair[1][0], pair[0][0].0, [0.0; 2]);
        }
        gl.blend(Blend::Replace);
        gl.bind(1, levels[0][0].1);
        apply(tone_map, world, stage.screen, [0.0; 2]);
        Ok(())
    }))
}
