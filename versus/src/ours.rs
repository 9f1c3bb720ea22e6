//! lanepipe, through its public API.

use anyhow::Result;
use image::{RgbaImage, imageops};
use lanepipe::raster::{
    Attribute, Blend, BlendFactor, Clear, Cull, Depth, Draw, Indices, Pass, Program, State, Target, Topology,
};
use lanepipe::{Device, Format, Frame, Sampler, Shader, Shape, Source, Texture};

use crate::renderer::{FIRST_DRAW, Renderer, Run, Settings, Shadertoy, TIME, timed};
use crate::scenes::{self, Scene};

pub struct Lanepipe(pub Device);

fn texture(image: &RgbaImage) -> Result<Texture> {
    Ok(Texture::from_bytes(Shape::D2(image.width(), image.height()), Format::Rgba8, image)?)
}

impl Renderer for Lanepipe {
    fn shadertoy(&self, shadertoy: &Shadertoy, settings: Settings) -> Result<Run> {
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
            let mut shader = Shader::compile(&self.0, &Source::new("shader", &shadertoy.source))?;
            for (name, texture) in &channels {
                shader.set_texture(name, texture, Sampler::LINEAR)?;
            }
            draw(&mut shader, &mut RgbaImage::new(FIRST_DRAW[0], FIRST_DRAW[1])).map(|()| shader)
        })?;
        let mut picture = RgbaImage::new(width, height);
        let frame = settings.time(|| draw(&mut shader, &mut picture))?;
        Ok(Run { compile: Some(compile), frame, picture })
    }

    fn scene(&self, scene: &Scene, settings: Settings) -> Result<Run> {
        let (device, mesh, [width, height]) = (&self.0, &scene.mesh, settings.size);
        let [vertex, fragment] = [("vertex", scenes::VERTEX), ("fragment", scene.fragment)];
        let [vertex, fragment] = [vertex, fragment].map(|(name, text)| [Source::new(name, text)]);
        let mut program = Program::new(device, &vertex, &fragment)?;
        if let Some(image) = &scene.texture {
            let mut texture = texture(image)?;
            texture.generate_mipmaps()?;
            program.uniforms_mut().set_texture("image", &texture, Sampler::MIPMAP)?;
        }
        let draw = Draw::new(Topology::Triangles, 0..mesh.indices.len() as u32)
            .attribute(0, Attribute::floats(&mesh.positions))
            .attribute(1, Attribute::floats(&mesh.details))
            .indices(Indices::U32(&mesh.indices));
        let mut state = State::default();
        if scene.is_solid {
            (state.depth, state.cull) = (Some(Depth::LESS), Cull::Back);
        } else {
            state.blend = Some(Blend::new(BlendFactor::SrcAlpha, BlendFactor::OneMinusSrcAlpha));
        }
        let target = |format| Texture::new(Shape::D2(width, height), format);
        let mut color = target(Format::Rgba8)?;
        let mut depth = scene.is_solid.then(|| target(Format::Depth24)).transpose()?;

        let mut frame = || {
            let mut pass = Pass::new(device, [Target::new(&mut color)], depth.as_mut().map(Target::new))?;
            pass.clear(Clear::default().color(scenes::BACKGROUND).depth(1.0))?;
            for object in &scene.objects {
                program.uniforms_mut().set("transform", object.transform)?;
                program.uniforms_mut().set("tint", object.tint)?;
                pass.draw(&program, &state, &draw)?;
            }
            Ok(pass.finish()?)
        };
        frame()?;
        let frame = settings.time(frame)?;
        let picture = RgbaImage::from_raw(width, height, color.read(0)?).expect("the texture has this size");
        Ok(Run { compile: None, frame, picture: imageops::flip_vertical(&picture) })
    }
}
