//! A Shadertoy shader on llvmpipe, through OpenGL.

use anyhow::Result;
use image::{RgbaImage, imageops};

use crate::driver::Driver;
use crate::gl::{Filter, Gl, Program};
use crate::renderer::{FIRST_DRAW, Run, Settings, Shadertoy, TIME, timed};

const FULL_SCREEN: &str = "#version 300 es
void main() { gl_Position = vec4(gl_VertexID & 1, gl_VertexID >> 1, 0, 0) * 4.0 + vec4(-1, -1, 0, 1); }";

const PRELUDE: &str = "#version 300 es
#define HW_PERFORMANCE 1
precision highp float;
precision highp int;
uniform float iTime, iGlobalTime, iChannelTime[4], iTimeDelta, iFrameRate, iSampleRate;
uniform int iFrame;
uniform vec3 iResolution, iChannelResolution[4];
uniform vec4 iMouse, iDate;
uniform highp sampler2D iChannel0, iChannel1, iChannel2, iChannel3;
out vec4 versus_color;
#line 1
";

const MAIN: &str = "
void main() { mainImage(versus_color, gl_FragCoord.xy); versus_color.a = 1.0; }";

pub fn shadertoy(llvmpipe: &Driver, shadertoy: &Shadertoy, settings: Settings) -> Result<Run> {
    let gl = llvmpipe.context()?;
    let screen = gl.framebuffer(settings.size, 0, &[glow::RGBA8])?;
    for (unit, image) in (0..).zip(&shadertoy.channels) {
        if let Some(image) = image {
            gl.bind(unit, gl.image(image, Filter::Bilinear)?);
        }
    }
    let draw = |size| {
        gl.viewport(size);
        gl.draw_vertices(glow::TRIANGLES, 0..3);
        gl.finish()
    };
    // What a new context compiles for itself at its first draw is not the shader's cost.
    gl.program(FULL_SCREEN, &[PRELUDE, "void main() { versus_color = gl_FragCoord; }"].concat())?;
    draw(FIRST_DRAW)?;

    let (compile, ()) = timed(|| {
        let program = gl.program(FULL_SCREEN, &[PRELUDE, &shadertoy.source, MAIN].concat())?;
        set_uniforms(&gl, program, shadertoy, settings.size);
        draw(FIRST_DRAW)
    })?;
    let frame = settings.time(|| draw(settings.size))?;
    let mut picture = RgbaImage::new(settings.size[0], settings.size[1]);
    gl.read(screen, &mut picture)?;
    Ok(Run { compile: Some(compile), frame, picture: imageops::flip_vertical(&picture) })
}

fn set_uniforms(gl: &Gl, program: Program, shadertoy: &Shadertoy, [width, height]: [u32; 2]) {
    let at = |name: &str| gl.uniform(program, name);
    let times = [("iTime", TIME), ("iGlobalTime", TIME), ("iTimeDelta", 1.0 / 60.0)];
    for (name, value) in times.into_iter().chain([("iFrameRate", 60.0), ("iSampleRate", 44_100.0)]) {
        gl.set(at(name), &[value]);
    }
    gl.set(at("iResolution"), &[width as f32, height as f32, 1.0]);
    gl.set_units(program, &["iChannel0", "iChannel1", "iChannel2", "iChannel3"]);
    for (unit, image) in shadertoy.channels.iter().enumerate() {
        gl.set(at(&format!("iChannelTime[{unit}]")), &[TIME]);
        if let Some(image) = image {
            gl.set(at(&format!("iChannelResolution[{unit}]")), &[image.width() as f32, image.height() as f32, 1.0]);
        }
    }
}
