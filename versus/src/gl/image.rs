//! Textures and framebuffers.

use ::image::RgbaImage;
use anyhow::Result;
pub use glow::Texture;
use glow::{HasContext, PixelPackData, PixelUnpackData, TEXTURE_2D};

use super::{Gl, created};

/// How an image is sampled. It repeats.
#[derive(Clone, Copy, PartialEq)]
pub enum Filter {
    Bilinear,
    Trilinear,
}

#[derive(Clone, Copy)]
pub struct Framebuffer {
    name: glow::Framebuffer,
    pub size: [u32; 2],
}

fn is_depth(format: u32) -> bool {
    format == glow::DEPTH_COMPONENT24
}

fn attachment(format: u32) -> u32 {
    if is_depth(format) { glow::DEPTH_ATTACHMENT } else { glow::COLOR_ATTACHMENT0 }
}

impl Gl {
    pub fn bind(&self, unit: u32, texture: Texture) {
        unsafe {
            self.0.active_texture(glow::TEXTURE0 + unit);
            self.0.bind_texture(TEXTURE_2D, Some(texture));
        }
    }

    /// A texture with no contents yet, which is bilinear and clamps. One of depth is for shadow samplers.
    pub fn texture(&self, format: u32, size: [u32; 2]) -> Result<Texture> {
        let (gl, [width, height]) = (&self.0, size.map(u32::cast_signed));
        let layout = if is_depth(format) { glow::DEPTH_COMPONENT } else { glow::RGBA };
        let texture = created(unsafe { gl.create_texture() })?;
        // No shader reads this unit, so what the others hold stays.
        self.bind(15, texture);
        let nothing = PixelUnpackData::Slice(None);
        unsafe { gl.tex_image_2d(TEXTURE_2D, 0, format as i32, width, height, 0, layout, glow::FLOAT, nothing) };
        self.parameter(glow::TEXTURE_MIN_FILTER, glow::LINEAR);
        self.wrap(glow::CLAMP_TO_EDGE);
        if is_depth(format) {
            self.parameter(glow::TEXTURE_COMPARE_MODE, glow::COMPARE_REF_TO_TEXTURE);
        }
        Ok(texture)
    }

    pub fn image(&self, image: &RgbaImage, filter: Filter) -> Result<Texture> {
        let size = image.dimensions().into();
        let texture = self.texture(glow::RGBA8, size)?;
        self.write_texels::<4>([0, 0], size, image);
        self.wrap(glow::REPEAT);
        if filter == Filter::Trilinear {
            self.parameter(glow::TEXTURE_MIN_FILTER, glow::LINEAR_MIPMAP_LINEAR);
            unsafe { self.0.generate_mipmap(TEXTURE_2D) };
        }
        Ok(texture)
    }

    fn wrap(&self, mode: u32) {
        self.parameter(glow::TEXTURE_WRAP_S, mode);
        self.parameter(glow::TEXTURE_WRAP_T, mode);
    }

    fn parameter(&self, name: u32, value: u32) {
        unsafe { self.0.tex_parameter_i32(TEXTURE_2D, name, value as i32) }
    }

    /// Writes a rectangle of the texture that was bound last, from one or four bytes for each texel.
    pub fn write_texels<const BYTES: usize>(&self, [x, y]: [u32; 2], [width, height]: [u32; 2], bytes: &[u8]) {
        assert_eq!(bytes.len(), BYTES * width as usize * height as usize);
        let layout = if BYTES == 4 { glow::RGBA } else { glow::RED };
        let [x, y, width, height] = [x, y, width, height].map(u32::cast_signed);
        let bytes = PixelUnpackData::Slice(Some(bytes));
        unsafe {
            self.0.pixel_store_i32(glow::UNPACK_ALIGNMENT, 1);
            self.0.tex_sub_image_2d(TEXTURE_2D, 0, x, y, width, height, layout, glow::UNSIGNED_BYTE, bytes);
        }
    }

    /// A new framebuffer, which is drawn to, with a renderbuffer of each format.
    pub fn framebuffer(&self, size: [u32; 2], samples: i32, formats: &[u32]) -> Result<Framebuffer> {
        let (gl, [width, height]) = (&self.0, size.map(u32::cast_signed));
        let framebuffer = Framebuffer { name: created(unsafe { gl.create_framebuffer() })?, size };
        self.draw_to(framebuffer);
        for &format in formats {
            unsafe {
                let buffer = Some(created(gl.create_renderbuffer())?);
                gl.bind_renderbuffer(glow::RENDERBUFFER, buffer);
                gl.renderbuffer_storage_multisample(glow::RENDERBUFFER, samples, format, width, height);
                gl.framebuffer_renderbuffer(glow::FRAMEBUFFER, attachment(format), glow::RENDERBUFFER, buffer);
            }
        }
        Ok(framebuffer)
    }

    /// Attaches a new texture to the framebuffer.
    pub fn attach_texture(&self, framebuffer: Framebuffer, format: u32) -> Result<Texture> {
        let texture = self.texture(format, framebuffer.size)?;
        self.draw_to(framebuffer);
        unsafe { self.0.framebuffer_texture_2d(glow::FRAMEBUFFER, attachment(format), TEXTURE_2D, Some(texture), 0) };
        Ok(texture)
    }

    /// Tells the framebuffer that is drawn to that it has no colour.
    pub fn draw_depth_only(&self) {
        unsafe {
            self.0.draw_buffer(glow::NONE);
            self.0.read_buffer(glow::NONE);
        }
    }

    /// Binds a framebuffer, with all of it as the viewport.
    pub fn draw_to(&self, framebuffer: Framebuffer) {
        unsafe { self.0.bind_framebuffer(glow::FRAMEBUFFER, Some(framebuffer.name)) };
        self.viewport(framebuffer.size);
    }

    /// Copies colour to a framebuffer of the same size.
    pub fn resolve(&self, from: Framebuffer, to: Framebuffer) {
        let [width, height] = from.size.map(u32::cast_signed);
        unsafe {
            self.0.bind_framebuffer(glow::READ_FRAMEBUFFER, Some(from.name));
            self.0.bind_framebuffer(glow::DRAW_FRAMEBUFFER, Some(to.name));
            self.0.blit_framebuffer(0, 0, width, height, 0, 0, width, height, glow::COLOR_BUFFER_BIT, glow::NEAREST);
        }
    }

    /// Fills the picture, bottom row first, and then does as [`Gl::finish`].
    pub fn read(&self, framebuffer: Framebuffer, picture: &mut RgbaImage) -> Result<()> {
        let [width, height] = [picture.width(), picture.height()].map(u32::cast_signed);
        let bytes = PixelPackData::Slice(Some(picture));
        unsafe {
            self.0.bind_framebuffer(glow::READ_FRAMEBUFFER, Some(framebuffer.name));
            self.0.read_pixels(0, 0, width, height, glow::RGBA, glow::UNSIGNED_BYTE, bytes);
        }
        self.finish()
    }
}
