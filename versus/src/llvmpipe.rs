//! llvmpipe, through a surfaceless EGL that is loaded at run time.
#![allow(unsafe_code, reason = "OpenGL is a C interface")]

use anyhow::{Context, Error, Result, ensure};
use glow::{HasContext, PixelPackData, PixelUnpackData};
use image::{RgbaImage, imageops};
use khronos_egl as egl;

use crate::renderer::{FIRST_DRAW, Renderer, Run, Settings, Shadertoy, TIME, timed};
use crate::scenes::{self, Scene};

const PLATFORM_SURFACELESS: egl::Enum = 0x31dd;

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

pub struct Llvmpipe {
    egl: egl::DynamicInstance<egl::EGL1_5>,
    display: egl::Display,
    description: String,
}

/// A current context of its own for one job, so that no state or cached code carries over.
struct Session<'a> {
    llvmpipe: &'a Llvmpipe,
    context: egl::Context,
    gl: glow::Context,
}

impl Llvmpipe {
    /// # Safety
    /// No other thread uses the environment.
    pub unsafe fn new(threads: usize) -> Result<Self> {
        let threads = threads.to_string();
        let variables = [
            ("LIBGL_ALWAYS_SOFTWARE", "1"),
            ("GALLIUM_DRIVER", "llvmpipe"),
            ("LP_NUM_THREADS", &threads),
            ("MESA_SHADER_CACHE_DISABLE", "true"),
            ("MESA_DEBUG", "silent"),
            // As lenient as browsers are.
            ("glsl_zero_init", "true"),
            ("allow_glsl_relaxed_es", "true"),
        ];
        // SAFETY: the caller's promise.
        variables.into_iter().for_each(|(name, value)| unsafe { std::env::set_var(name, value) });

        let missing = "cannot start Mesa; on Debian, install libegl1, libegl-mesa0 and libgl1-mesa-dri";
        // SAFETY: the system's libEGL follows the standard.
        let egl = unsafe { egl::DynamicInstance::<egl::EGL1_5>::load_required() }.context(missing)?;
        // SAFETY: this platform takes no native display.
        let display =
            unsafe { egl.get_platform_display(PLATFORM_SURFACELESS, egl::DEFAULT_DISPLAY, &[egl::ATTRIB_NONE]) }
                .context(missing)?;
        egl.initialize(display).context(missing)?;
        // Desktop OpenGL also takes ES shaders, and some builds of Mesa have no ES.
        egl.bind_api(egl::OPENGL_API)?;

        let mut llvmpipe = Llvmpipe { egl, display, description: String::new() };
        let session = llvmpipe.session([1, 1])?;
        // SAFETY: the context is current.
        let names = [glow::RENDERER, glow::VERSION].map(|name| unsafe { session.gl.get_parameter_string(name) });
        drop(session);
        ensure!(names[0].contains("llvmpipe"), "EGL gave {} instead of llvmpipe", names[0]);
        llvmpipe.description = names.join(", ");
        Ok(llvmpipe)
    }

    /// Its name and version.
    pub fn describe(&self) -> &str {
        &self.description
    }

    fn session(&self, size: [u32; 2]) -> Result<Session<'_>> {
        let (egl, display) = (&self.egl, self.display);
        let wanted = [egl::SURFACE_TYPE, egl::PBUFFER_BIT, egl::RENDERABLE_TYPE, egl::OPENGL_BIT, egl::NONE];
        let config = egl.choose_first_config(display, &wanted)?.context("Mesa offers no OpenGL")?;
        let context = egl.create_context(display, config, None, &[egl::NONE])?;
        egl.make_current(display, None, None, Some(context))?;
        let address = |name: &str| egl.get_proc_address(name).map_or(std::ptr::null(), |function| function as *const _);
        // SAFETY: the addresses are EGL's, for the context that is current.
        let session = Session { llvmpipe: self, context, gl: unsafe { glow::Context::from_loader_function(address) } };
        let gl = &session.gl;
        // SAFETY: the context is current.
        unsafe { gl.bind_framebuffer(glow::FRAMEBUFFER, Some(gl.create_framebuffer().map_err(Error::msg)?)) };
        session.attach(glow::COLOR_ATTACHMENT0, glow::RGBA8, size)?;
        Ok(session)
    }
}

impl Drop for Session<'_> {
    fn drop(&mut self) {
        let Llvmpipe { egl, display, .. } = self.llvmpipe;
        egl.make_current(*display, None, None, None).expect("the display is initialised");
        egl.destroy_context(*display, self.context).expect("the context exists");
    }
}

impl Session<'_> {
    fn attach(&self, attachment: u32, format: u32, size: [u32; 2]) -> Result<()> {
        let (gl, [width, height]) = (&self.gl, size.map(u32::cast_signed));
        // SAFETY: the context is current.
        unsafe {
            let buffer = Some(gl.create_renderbuffer().map_err(Error::msg)?);
            gl.bind_renderbuffer(glow::RENDERBUFFER, buffer);
            gl.renderbuffer_storage(glow::RENDERBUFFER, format, width, height);
            gl.framebuffer_renderbuffer(glow::FRAMEBUFFER, attachment, glow::RENDERBUFFER, buffer);
            gl.viewport(0, 0, width, height);
        }
        Ok(())
    }

    fn texture(&self, unit: u32, image: &RgbaImage, mipmaps: bool) -> Result<()> {
        let (gl, [width, height]) = (&self.gl, [image.width(), image.height()].map(u32::cast_signed));
        let (target, bytes) = (glow::TEXTURE_2D, PixelUnpackData::Slice(Some(image)));
        let filter = if mipmaps { glow::LINEAR_MIPMAP_LINEAR } else { glow::LINEAR };
        // SAFETY: the context is current, and the image has this size.
        unsafe {
            gl.active_texture(glow::TEXTURE0 + unit);
            gl.bind_texture(target, Some(gl.create_texture().map_err(Error::msg)?));
            gl.tex_image_2d(target, 0, glow::RGBA8 as i32, width, height, 0, glow::RGBA, glow::UNSIGNED_BYTE, bytes);
            gl.tex_parameter_i32(target, glow::TEXTURE_MIN_FILTER, filter as i32);
            if mipmaps {
                gl.generate_mipmap(target);
            }
        }
        Ok(())
    }

    fn buffer(&self, target: u32, bytes: &[u8]) -> Result<()> {
        // SAFETY: the context is current.
        unsafe {
            self.gl.bind_buffer(target, Some(self.gl.create_buffer().map_err(Error::msg)?));
            self.gl.buffer_data_u8_slice(target, bytes, glow::STATIC_DRAW);
        }
        Ok(())
    }

    fn use_program(&self, vertex: &str, fragment: &str) -> Result<glow::Program> {
        let gl = &self.gl;
        // SAFETY: the context is current.
        unsafe {
            let program = gl.create_program().map_err(Error::msg)?;
            for (stage, source) in [(glow::VERTEX_SHADER, vertex), (glow::FRAGMENT_SHADER, fragment)] {
                let shader = gl.create_shader(stage).map_err(Error::msg)?;
                gl.shader_source(shader, source);
                gl.compile_shader(shader);
                ensure!(gl.get_shader_compile_status(shader), "llvmpipe: {}", gl.get_shader_info_log(shader));
                gl.attach_shader(program, shader);
            }
            gl.link_program(program);
            ensure!(gl.get_program_link_status(program), "llvmpipe: {}", gl.get_program_info_log(program));
            gl.use_program(Some(program));
            Ok(program)
        }
    }

    fn set_shadertoy_uniforms(&self, program: glow::Program, shadertoy: &Shadertoy, [width, height]: [u32; 2]) {
        let gl = &self.gl;
        let times = [("iTime", TIME), ("iGlobalTime", TIME), ("iTimeDelta", 1.0 / 60.0)];
        // SAFETY: the context is current.
        unsafe {
            let at = |name: &str| gl.get_uniform_location(program, name);
            for (name, value) in times.into_iter().chain([("iFrameRate", 60.0), ("iSampleRate", 44_100.0)]) {
                gl.uniform_1_f32(at(name).as_ref(), value);
            }
            gl.uniform_3_f32(at("iResolution").as_ref(), width as f32, height as f32, 1.0);
            for (unit, image) in (0..).zip(&shadertoy.channels) {
                gl.uniform_1_i32(at(&format!("iChannel{unit}")).as_ref(), unit);
                gl.uniform_1_f32(at(&format!("iChannelTime[{unit}]")).as_ref(), TIME);
                if let Some(image) = image {
                    let resolution = at(&format!("iChannelResolution[{unit}]"));
                    gl.uniform_3_f32(resolution.as_ref(), image.width() as f32, image.height() as f32, 1.0);
                }
            }
        }
    }

    /// Waits for the draws so far.
    fn finish(&self) -> Result<()> {
        // SAFETY: the context is current.
        let error = unsafe {
            self.gl.finish();
            self.gl.get_error()
        };
        ensure!(error == glow::NO_ERROR, "OpenGL error {error:#x}");
        Ok(())
    }

    fn picture(&self, [width, height]: [u32; 2]) -> RgbaImage {
        let mut picture = RgbaImage::new(width, height);
        let bytes = PixelPackData::Slice(Some(&mut picture));
        // SAFETY: the context is current, and the picture has this size.
        unsafe { self.gl.read_pixels(0, 0, width as i32, height as i32, glow::RGBA, glow::UNSIGNED_BYTE, bytes) };
        imageops::flip_vertical(&picture)
    }
}

impl Renderer for Llvmpipe {
    fn shadertoy(&self, shadertoy: &Shadertoy, settings: Settings) -> Result<Run> {
        let session = self.session(settings.size)?;
        for (unit, image) in (0..).zip(&shadertoy.channels) {
            image.iter().try_for_each(|image| session.texture(unit, image, false))?;
        }
        let draw = |[width, height]: [u32; 2]| {
            // SAFETY: the context is current, and the vertex shader reads no buffer.
            unsafe {
                session.gl.viewport(0, 0, width as i32, height as i32);
                session.gl.draw_arrays(glow::TRIANGLES, 0, 3);
            }
            session.finish()
        };
        // What a new context compiles for itself at its first draw is not the shader's cost.
        session.use_program(FULL_SCREEN, &[PRELUDE, "void main() { versus_color = gl_FragCoord; }"].concat())?;
        draw(FIRST_DRAW)?;

        let (compile, ()) = timed(|| {
            let program = session.use_program(FULL_SCREEN, &[PRELUDE, &shadertoy.source, MAIN].concat())?;
            session.set_shadertoy_uniforms(program, shadertoy, settings.size);
            draw(FIRST_DRAW)
        })?;
        let frame = settings.time(|| draw(settings.size))?;
        Ok(Run { compile: Some(compile), frame, picture: session.picture(settings.size) })
    }

    fn scene(&self, scene: &Scene, settings: Settings) -> Result<Run> {
        let session = self.session(settings.size)?;
        let (gl, mesh, [red, green, blue, alpha]) = (&session.gl, &scene.mesh, scenes::BACKGROUND);
        let program = session.use_program(scenes::VERTEX, scene.fragment)?;
        scene.texture.iter().try_for_each(|image| session.texture(0, image, true))?;
        session.buffer(glow::ELEMENT_ARRAY_BUFFER, bytemuck::cast_slice(&mesh.indices))?;
        // SAFETY: the context is current, and each attribute reads a buffer of its own.
        let [transform, tint] = unsafe {
            for (location, vectors) in (0..).zip([&mesh.positions, &mesh.details]) {
                session.buffer(glow::ARRAY_BUFFER, bytemuck::cast_slice(vectors))?;
                gl.vertex_attrib_pointer_f32(location, 3, glow::FLOAT, false, 0, 0);
                gl.enable_vertex_attrib_array(location);
            }
            if scene.is_solid {
                session.attach(glow::DEPTH_ATTACHMENT, glow::DEPTH_COMPONENT24, settings.size)?;
                gl.enable(glow::DEPTH_TEST);
                gl.enable(glow::CULL_FACE);
            } else {
                gl.enable(glow::BLEND);
                gl.blend_func(glow::SRC_ALPHA, glow::ONE_MINUS_SRC_ALPHA);
            }
            gl.clear_color(red, green, blue, alpha);
            ["transform", "tint"].map(|name| gl.get_uniform_location(program, name))
        };
        let frame = || {
            // SAFETY: the context is current, and a mesh's indices are those of its vertices.
            unsafe {
                gl.clear(glow::COLOR_BUFFER_BIT | glow::DEPTH_BUFFER_BIT);
                for object in &scene.objects {
                    gl.uniform_matrix_4_f32_slice(transform.as_ref(), false, object.transform.as_flattened());
                    gl.uniform_4_f32_slice(tint.as_ref(), &object.tint);
                    gl.draw_elements(glow::TRIANGLES, mesh.indices.len() as i32, glow::UNSIGNED_INT, 0);
                }
            }
            session.finish()
        };
        frame()?;
        Ok(Run { compile: None, frame: settings.time(frame)?, picture: session.picture(settings.size) })
    }
}
