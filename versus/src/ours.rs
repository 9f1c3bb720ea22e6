//! A Shadertoy shader on lanepipe, through its public API.

use anyhow::Result;
use image::RgbaImage;
use lanepipe::{Device, Format, Frame, Sampler, Shader, Shape, Source, Texture};

use crate::renderer::{FIRST_DRAW, Run, Settings, Shadertoy, TIME, timed};

fn texture(image: &RgbaImage) -> Result<Texture> {
    Ok(Texture::from_bytes(Shape::D2(image.width(), image.height()), Format::Rgba8, image)?)
}

pub fn shadertoy(device: &Device, shadertoy: &Shadertoy, settings: Settings) -> Result<Run> {
    let [width, height] = settings.size;
    let mut channels = Vec::new();
    for (number, image) in shadertoy.channels.iter().enumerate() {
        if let Some(image) = image {
            channels.push((format!("iChannel{number}"), texture(image)?));
        }
    }
    let draw = |shader: &mut Shader, picture: &mut RgbaImage| {
        Ok(shader.render(&Frame::new(picture.width(), picture.height()).at(TIME.into()), picture)?)
    };
    let (compile, mut shader) = timed(|| {
        let mut shader = Shader::compile(device, &Source::new("shader", &shadertoy.source))?;
        for (name, texture) in &channels {
            shader.set_texture(name, texture, Sampler::LINEAR)?;
        }
        draw(&mut shader, &mut RgbaImage::new(FIRST_DRAW[0], FIRST_DRAW[1])).map(|()| shader)
    })?;
    let mut picture = RgbaImage::new(width, height);
    let frame = settings.time(|| draw(&mut shader, &mut picture))?;
    Ok(Run { compile: Some(compile), frame, picture })
}
