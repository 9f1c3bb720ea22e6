//! Compiles the passes of a project, and connects them.

use std::collections::{BTreeMap, btree_map};

use lanepipe_builtins::texture::Target;

use super::buffer::Buffer;
use super::step::{Feed, Step};
use crate::dialect::shadertoy::Entry;
use crate::dialect::{Extent, Fragment, Setting, ViewerBuffer, buffer_extent, shadertoy};
use crate::project::{Content, Listing};
use crate::{Device, Dialect, Error, Format, Input, Pass, Project, Result, Sampler, Shape, Source, Wrap};

/// The name that GLSL Sandbox has for the frame before.
pub(super) const BACKBUFFER: &str = "backbuffer";

/// The steps of a frame in order, with the image pass last, and the buffers that they draw into.
pub(super) fn compile(project: &Project, device: &Device) -> Result<(Vec<Step>, Vec<Buffer>)> {
    let drawn = Pass::ALL.iter().copied().filter(|&pass| pass != Pass::Image && project.has_pass(pass));
    let mut compiler = Compiler { project, device, drawn: drawn.collect(), steps: Vec::new(), buffers: Vec::new() };
    compiler.buffers = compiler.drawn.iter().copied().map(buffer_for).collect();
    for listing in &project.listings {
        let Some(source) = &listing.source else { continue };
        let mut step = compiler.step(listing, source, listing.pass.name())?;
        if listing.pass != Pass::Image {
            (step.target, step.keeps_discarded) = (compiler.buffer_of(listing.pass), step.fragment.may_discard());
        } else if step.fragment.dialect == Dialect::Plain {
            compiler.add_viewer_buffers(listing, source, &mut step)?;
            compiler.add_backbuffer(&mut step)?;
        }
        if listing.pass == Pass::Image {
            step.samples_per_side = project.samples_per_side;
        }
        compiler.steps.push(step);
    }
    Ok((compiler.steps, compiler.buffers))
}

fn buffer_for(pass: Pass) -> Buffer {
    match pass {
        Pass::CubeA => Buffer::new(Extent::Fixed(Shape::Cube(shadertoy::CUBE_SIDE)), Format::Rgba16F),
        _ => Buffer::new(Extent::Scaled(1.0), Format::Rgba32F),
    }
}

struct Compiler<'a> {
    project: &'a Project,
    device: &'a Device,
    /// The passes of the first buffers.
    drawn: Vec<Pass>,
    steps: Vec<Step>,
    buffers: Vec<Buffer>,
}

impl Compiler<'_> {
    fn buffer_of(&self, pass: Pass) -> Option<usize> {
        self.drawn.iter().position(|&drawn| drawn == pass)
    }

    /// Compiles `source` with the channels of a listing.
    fn step(&self, Listing { pass, inputs, .. }: &Listing, source: &Source, name: &str) -> Result<Step> {
        let channels = inputs.each_ref().map(|input| input.as_ref().map_or(Target::D2, Input::target));
        let entry = match pass {
            Pass::CubeA => Entry::Cube,
            Pass::Image if self.project.is_sound => Entry::Sound,
            _ => Entry::Image,
        };
        let setting = Setting { channels, entry, ..Setting::new(self.device.fuses()) };
        let parts: Vec<_> = self.project.common.iter().chain([source]).collect();
        let mut fragment = Fragment::compile(&parts, &setting)?;
        fragment.is_opaque &= *pass == Pass::Image && !self.project.keeps_alpha;

        let (dialect, mut step) = (fragment.dialect, Step::new(name, fragment, self.device));
        let reflection = step.fragment.reflection.clone();
        for (channel, (&usual, input)) in dialect.channels().iter().zip(inputs).enumerate() {
            let Some(input) = input else { continue };
            let mut declared = reflection.samplers.iter().map(|sampler| &*sampler.name);
            let name = declared.find(|name| dialect.channel_of(name) == Some(channel)).unwrap_or(usual);
            let feed = match &input.content {
                Content::Texture(texture) => Feed::Texture(texture.clone()),
                Content::Media(media) => Feed::Media(media.clone(), None),
                Content::Buffer(read) => {
                    let missing =
                        || Error::Invalid(format!("`{name}` reads {}, but there is no such buffer", read.name()));
                    Feed::Buffer(self.buffer_of(*read).ok_or_else(missing)?)
                }
            };
            step.connect(name, feed, input.sampler(dialect))?;
        }
        Ok(step)
    }

    /// Adds a pass for each of glslViewer's buffers that the image reads, by itself or through another.
    fn add_viewer_buffers(&mut self, listing: &Listing, source: &Source, image: &mut Step) -> Result<()> {
        let (mut found, mut wanted) = (BTreeMap::new(), viewer_buffers(image));
        while let Some((buffer, extent)) = wanted.pop() {
            if let btree_map::Entry::Vacant(place) = found.entry(buffer) {
                let name = buffer.macro_name();
                let step = self.step(listing, &source.clone().define(&name, "1"), &name)?;
                wanted.extend(viewer_buffers(&step));
                place.insert((step, extent));
            }
        }
        let samplers: Vec<_> = found.keys().map(|buffer| buffer.sampler_name()).zip(self.buffers.len()..).collect();
        let connect = |step: &mut Step| {
            samplers.iter().try_for_each(|(name, buffer)| step.connect(name, Feed::Buffer(*buffer), Sampler::LINEAR))
        };
        for (mut step, extent) in found.into_values() {
            connect(&mut step)?;
            step.target = Some(self.buffers.len());
            self.buffers.push(Buffer::new(extent, Format::Rgba32F));
            self.steps.push(step);
        }
        connect(image)
    }

    /// Lets the image read the frame before, as in GLSL Sandbox. That binds it to unit 0, which every sampler starts
    /// at, so shaders written there call it what they like.
    fn add_backbuffer(&mut self, image: &mut Step) -> Result<()> {
        let fragment = image.fragment.clone();
        let is_from_sandbox =
            fragment.unit.version.number <= 110 && fragment.reflection.uniform("resolution").is_some();
        for sampler in fragment.reflection.samplers.iter().filter(|sampler| sampler.unit.is_some()) {
            let name = &*sampler.name;
            let is_spoken_for = name.starts_with("u_") || Dialect::Plain.channel_of(name).is_some();
            if sampler.target == Target::D2 && (name == BACKBUFFER || is_from_sandbox && !is_spoken_for) {
                let buffer = *image.target.get_or_insert(self.buffers.len());
                image.connect(name, Feed::Buffer(buffer), Sampler::NEAREST.with_wrap(Wrap::Clamp))?;
            }
        }
        if image.target.is_some() {
            self.buffers.push(Buffer::new(Extent::Scaled(1.0), Format::Rgba8));
        }
        Ok(())
    }
}

/// The buffers that `step` samples.
fn viewer_buffers(step: &Step) -> Vec<(ViewerBuffer, Extent)> {
    let Fragment { reflection, unit, sources, .. } = &*step.fragment;
    let buffer =
        |name: &str| Some((ViewerBuffer::of_sampler(name)?, buffer_extent(sources, unit[unit.global(name)?].span)));
    reflection
        .samplers
        .iter()
        .filter(|sampler| sampler.unit.is_some())
        .filter_map(|sampler| buffer(&sampler.name))
        .collect()
}
