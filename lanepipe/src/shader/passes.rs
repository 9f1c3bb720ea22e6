//! Compiles the passes of a project, and connects them.

use std::collections::BTreeMap;

use lanepipe_builtins::texture::Target;

use super::buffer::Buffer;
use super::step::{Feed, Step};
use crate::dialect::{Extent, Fragment, Setting, ViewerBuffer, buffer_extent};
use crate::project::Content;
use crate::{Dialect, Error, Input, Pass, Project, Result, Sampler, Source, Wrap};

/// The buffers in order, and the image pass.
pub(super) fn compile(project: &Project, fuse: bool) -> Result<(Vec<Buffer>, Step)> {
    let present = Pass::BUFFERS.iter().filter_map(|&pass| Some((pass, project.sources[pass as usize].as_ref()?)));
    let compiler = Compiler { project, fuse, order: present.clone().map(|(pass, _)| pass).collect() };
    let buffer =
        |(pass, source): (Pass, _)| Ok(Buffer::new(compiler.step(pass, source, pass.name())?, Extent::Scaled(1.0)));
    let mut buffers = present.map(buffer).collect::<Result<Vec<_>>>()?;

    let source = project.sources[Pass::Image as usize].as_ref().expect("every project has an image pass");
    let mut image = compiler.step(Pass::Image, source, Pass::Image.name())?;
    if image.fragment.dialect == Dialect::Plain {
        compiler.add_viewer_buffers(source, &mut image, &mut buffers)?;
    }
    Ok((buffers, image))
}

struct Compiler<'a> {
    project: &'a Project,
    fuse: bool,
    /// The pass of each buffer.
    order: Vec<Pass>,
}

impl Compiler<'_> {
    /// Compiles `source` with the channels of `pass`.
    fn step(&self, pass: Pass, source: &Source, name: &str) -> Result<Step> {
        let inputs = &self.project.inputs[pass as usize];
        let channels = inputs.each_ref().map(|input| input.as_ref().map_or(Target::D2, Input::target));
        let parts: Vec<_> = self.project.common.iter().chain([source]).collect();
        let mut fragment = Fragment::compile(&parts, &Setting { channels, ..Setting::new(self.fuse) })?;
        fragment.is_opaque &= pass == Pass::Image;

        let (dialect, mut step) = (fragment.dialect, Step::new(name, fragment));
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
                    Feed::Buffer(self.order.iter().position(|buffer| buffer == read).ok_or_else(missing)?)
                }
            };
            step.connect(name, feed, input.sampler(dialect))?;
        }
        Ok(step)
    }

    /// Adds a pass for each of glslViewer's buffers that the image reads, by itself or through another.
    fn add_viewer_buffers(&self, source: &Source, image: &mut Step, buffers: &mut Vec<Buffer>) -> Result<()> {
        let (mut found, mut wanted) = (BTreeMap::new(), viewer_buffers(image));
        while let Some((buffer, extent)) = wanted.pop() {
            if let std::collections::btree_map::Entry::Vacant(place) = found.entry(buffer) {
                let name = buffer.macro_name();
                let step = self.step(Pass::Image, &source.clone().define(&name, "1"), &name)?;
                wanted.extend(viewer_buffers(&step));
                place.insert(Buffer::new(step, extent));
            }
        }
        let (first, samplers): (_, Vec<_>) =
            (buffers.len(), found.keys().map(|buffer| buffer.sampler_name()).collect());
        buffers.extend(found.into_values());
        for step in buffers[first..].iter_mut().map(|buffer| &mut buffer.step).chain([image]) {
            for (index, name) in (first..).zip(&samplers) {
                step.connect(name, Feed::Buffer(index), Sampler::LINEAR.with_wrap(Wrap::Clamp))?;
            }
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
