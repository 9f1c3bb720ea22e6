//! The OpenGL calls of the benchmarks. Nothing is cached: each method makes the calls that it stands for.
//!
//! Every `unsafe` block here rests on the context being current, as [`Gl::new`] demands. Vertices come only from
//! buffers, which the scenes fill for the ranges that they draw.
#![allow(unsafe_code, reason = "OpenGL is a C interface")]
#![allow(clippy::undocumented_unsafe_blocks, reason = "the reason is the same for all, and is given above")]

mod buffer;
mod image;
mod program;

use std::ops::Range;

use anyhow::{Error, Result, ensure};
pub use buffer::VertexArray;
use glow::HasContext;
pub use image::{Filter, Framebuffer, Texture};
pub use program::{Program, Uniform};

pub struct Gl(glow::Context);

/// How a fragment joins what is there.
#[derive(Clone, Copy)]
pub enum Blend {
    Replace,
    Over,
    Add,
}

impl Gl {
    /// # Safety
    /// The context stays current for as long as this lives.
    pub unsafe fn new(context: glow::Context) -> Result<Self> {
        let gl = Gl(context);
        // The core profile draws nothing without one.
        gl.vertex_array()?;
        Ok(gl)
    }

    pub fn renderer_and_version(&self) -> [String; 2] {
        [glow::RENDERER, glow::VERSION].map(|name| unsafe { self.0.get_parameter_string(name) })
    }

    pub fn switch(&self, capability: u32, is_on: bool) {
        unsafe { if is_on { self.0.enable(capability) } else { self.0.disable(capability) } }
    }

    /// Whether depth is tested and back faces are culled.
    pub fn solid(&self, is_solid: bool) {
        self.switch(glow::DEPTH_TEST, is_solid);
        self.switch(glow::CULL_FACE, is_solid);
    }

    pub fn blend(&self, blend: Blend) {
        self.switch(glow::BLEND, !matches!(blend, Blend::Replace));
        match blend {
            Blend::Replace => {}
            Blend::Over => unsafe { self.0.blend_func(glow::SRC_ALPHA, glow::ONE_MINUS_SRC_ALPHA) },
            Blend::Add => unsafe { self.0.blend_func(glow::ONE, glow::ONE) },
        }
    }

    pub fn write_depth(&self, is_written: bool) {
        unsafe { self.0.depth_mask(is_written) }
    }

    pub fn polygon_offset(&self, factor: f32, units: f32) {
        unsafe { self.0.polygon_offset(factor, units) }
    }

    pub fn line_width(&self, width: f32) {
        unsafe { self.0.line_width(width) }
    }

    pub fn viewport(&self, [width, height]: [u32; 2]) {
        unsafe { self.0.viewport(0, 0, width as i32, height as i32) }
    }

    pub fn scissor(&self, [x, y]: [u32; 2], [width, height]: [u32; 2]) {
        unsafe { self.0.scissor(x as i32, y as i32, width as i32, height as i32) }
    }

    /// Clears colour, and depth if that is tested.
    pub fn clear(&self, [red, green, blue, alpha]: [f32; 4]) {
        unsafe {
            self.0.clear_color(red, green, blue, alpha);
            let depth = if self.0.is_enabled(glow::DEPTH_TEST) { glow::DEPTH_BUFFER_BIT } else { 0 };
            self.0.clear(glow::COLOR_BUFFER_BIT | depth);
        }
    }

    pub fn draw_vertices(&self, mode: u32, vertices: Range<usize>) {
        unsafe { self.0.draw_arrays(mode, vertices.start as i32, vertices.len() as i32) }
    }

    pub fn draw_indices(&self, mode: u32, count: usize, base_vertex: usize) {
        unsafe { self.0.draw_elements_base_vertex(mode, count as i32, glow::UNSIGNED_INT, 0, base_vertex as i32) }
    }

    /// Waits for the calls so far, which must all have succeeded.
    pub fn finish(&self) -> Result<()> {
        let error = unsafe {
            self.0.finish();
            self.0.get_error()
        };
        ensure!(error == glow::NO_ERROR, "OpenGL error {error:#x}");
        Ok(())
    }
}

fn created<T>(object: Result<T, String>) -> Result<T> {
    object.map_err(Error::msg)
}
