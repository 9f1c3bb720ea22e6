//! Full-screen shaders: compiled once, and drawn for any frame.

mod animation;
mod batch;
mod buffer;
mod frame;
mod media;
mod passes;
mod profile;
mod sound;
mod step;
mod supersample;
mod variant;

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use buffer::Buffer;
pub use frame::{Frame, Sample};
use lanepipe_builtins::format::TexelFormat;
use media::Player;
use passes::BACKBUFFER;
pub(crate) use step::state;
use step::{Feed, Step};

use crate::dialect::{Fragment, shadertoy};
use crate::project::Content;
use crate::rectangle::Canvas;
use crate::uniforms::{components, unknown_name};
use crate::{
    Backend, Device, Diagnostic, Dialect, Error, Input, Media, Pass, Project, Result, Sampler, Source, Texture,
    Uniforms, Value,
};

/// A shader that colours every pixel of a picture, together with the buffers that it reads.
///
/// It takes each [`Dialect`] as it is written, and fills in the uniforms that follow from the [`Frame`]. Machine code is
/// generated at the first [`render`](Self::render), when the textures and the pixel type are known.
pub struct Shader {
    pub(crate) device: Device,
    /// In the order in which they run. The last is the image pass.
    steps: Vec<Step>,
    buffers: Vec<Buffer>,
    warnings: Vec<Diagnostic>,
    /// The frame that the buffers hold.
    drawn: Option<Frame>,
    players: Vec<Player>,
}

impl Shader {
    /// Compiles a source of any dialect. What browsers and drivers accept against the specification is a warning.
    pub fn compile(device: &Device, source: &Source) -> Result<Self> {
        Self::compile_project(device, &Project::new(source.clone()))
    }

    /// Compiles each pass of a project.
    pub fn compile_project(device: &Device, project: &Project) -> Result<Self> {
        let (steps, buffers) = passes::compile(project, device)?;
        let inputs = project.listings.iter().flat_map(|listing| &listing.inputs).flatten();
        let mut warnings = project.warnings.clone();
        if project.sound.is_some() {
            warnings.push(Diagnostic::warning("the \"sound\" pass is not run"));
        }
        let of_inputs = inputs.filter_map(|input| input.warning.as_ref());
        for warning in of_inputs.chain(steps.iter().flat_map(|step| &step.fragment.warnings)) {
            if !warnings.contains(warning) {
                warnings.push(warning.clone());
            }
        }
        Ok(Shader { device: device.clone(), steps, buffers, warnings, drawn: None, players: Vec::new() })
    }

    /// The dialect of the image pass.
    pub fn dialect(&self) -> Dialect {
        self.image().fragment.dialect
    }

    /// The back end whose code now draws the image pass. Under [`Backend::Auto`] that is Cranelift, and later maybe LLVM.
    pub fn backend(&self) -> Backend {
        match self.device.options().backend {
            Backend::Auto if self.image().has_improved() => Backend::Llvm,
            Backend::Auto => Backend::Cranelift,
            fixed => fixed,
        }
    }

    /// What the compiler let pass, and a warning for each sampler that is used but has no texture by now.
    pub fn warnings(&self) -> Vec<Diagnostic> {
        let mut warnings = self.warnings.clone();
        let will_play = |media: &Media| self.players.iter().any(|player| player.kind == media.kind);
        let is_there = |feed: &Feed| !matches!(feed, Feed::Media(media, None) if !will_play(media));
        for step in self.steps() {
            for sampler in step.fragment.reflection.samplers.iter().filter(|sampler| sampler.unit.is_some()) {
                let slot = step.slots.iter().find(|slot| slot.sampled.contains(&sampler.name));
                let stand_in = match slot.map(|slot| &slot.feed).filter(|feed| is_there(feed)) {
                    None if slot.is_some_and(|slot| slot.feed.is_sound()) => "is silent",
                    None => "samples as black",
                    Some(&Feed::Buffer(read)) if self.image().target == Some(read) && sampler.name != BACKBUFFER => {
                        "is the frame before, as in GLSL Sandbox"
                    }
                    Some(_) => continue,
                };
                let channel = step.fragment.dialect.channel_of(&sampler.name);
                let what = channel.map_or(format!("`{}`", sampler.name), |channel| format!("channel {channel}"));
                let pass = if self.steps.len() == 1 { String::new() } else { format!(" of {}", step.name) };
                warnings.push(Diagnostic::warning(format!("{what}{pass} has no texture, so it {stand_in}")));
            }
        }
        warnings
    }

    /// Sets a uniform in each pass that declares it, as [`Uniforms::set`] does. A value set here, such as `iTime`, no
    /// longer follows the frame.
    pub fn set(&mut self, name: &str, value: impl Value) -> Result<()> {
        let components = components(value);
        self.each_declaring(name, |step| step.has_value(name), |step| step.set(name, &components))
    }

    /// Whether some pass declares a sampler of this name.
    pub fn has_sampler(&self, name: &str) -> bool {
        self.steps().any(|step| step.fragment.reflection.sampler(name).is_some())
    }

    /// Gives a sampler its texture, as that is now, in each pass that declares it. Mipmaps are generated if `sampler`
    /// wants them and the texture has none.
    pub fn set_texture(&mut self, name: &str, texture: &Texture, sampler: Sampler) -> Result<()> {
        self.connect(name, &Feed::Texture(texture.clone()), sampler)
    }

    /// The same for the texture or the file of an [`Input`].
    pub fn set_input(&mut self, name: &str, input: &Input) -> Result<()> {
        let feed = match &input.content {
            Content::Texture(texture) => Feed::Texture(texture.clone()),
            Content::Media(media) => Feed::Media(media.clone(), None),
            Content::Buffer(_) => return Err(Error::Invalid("only a project's channels can read its buffers".into())),
        };
        self.connect(name, &feed, input.sampler(self.dialect()))
    }

    /// Draws `frame` into `pixels`: rows from the top, and red, green, blue and alpha for each pixel.
    ///
    /// Buffers that depend on their past are first run for the frames that were skipped, from frame 0 if this one is not
    /// later than the last. So frames may come in any order, and are cheapest in their own.
    ///
    /// # Errors
    /// If `pixels` is not [`Frame::samples`] long, or the draw is cancelled or times out.
    pub fn render<S: Sample>(&mut self, frame: &Frame, pixels: &mut [S]) -> Result<()> {
        self.render_bytes(frame, frame::pixel_format::<S>(), bytemuck::cast_slice_mut(pixels))
    }

    fn render_bytes(&mut self, frame: &Frame, format: TexelFormat, bytes: &mut [u8]) -> Result<()> {
        frame.check()?;
        let (Frame { width, height, .. }, needed, given) = (*frame, frame.samples(), bytes.len() * 4 / format.bytes());
        if given != needed {
            return Err(Error::Invalid(format!(
                "{width}x{height} pixels need a slice of length {needed}, not {given}"
            )));
        }
        let last = self.steps.len() - 1;
        self.advance(frame, last)?;
        let image = &mut self.steps[last];
        let canvas = Canvas::new(bytes, format, [width, height], width as usize * format.bytes(), true);
        image.draw(&self.device, &image.uniforms(frame, &self.buffers)?, canvas, frame.to_come)?;
        match image.target.filter(|_| image.reads_itself()) {
            Some(backbuffer) if format == TexelFormat::RGBA8 => self.buffers[backbuffer].copy(bytes)?,
            Some(_) => self.run(frame, last..last + 1)?,
            None => {}
        }
        self.drawn = Some(*frame);
        Ok(())
    }

    /// The pixels that come out of a pass with a NaN or an infinity in them, in reading order. The pass and the pixels
    /// are named as for [`trace`](Self::trace), which tells why.
    pub fn find_non_finite(&mut self, frame: &Frame, pass: &str) -> Result<Vec<[u32; 2]>> {
        let (_, uniforms, size @ [width, height]) = self.prepare(frame, pass)?;
        let (format, position) = (frame::pixel_format::<f32>(), self.position(pass)?);
        let mut pixels: Vec<[f32; 4]> = bytemuck::try_zeroed_vec(width as usize * height as usize)
            .map_err(|()| Error::Invalid(format!("there is no memory for {width}x{height} pixels")))?;
        let canvas =
            Canvas::new(bytemuck::cast_slice_mut(&mut pixels), format, size, width as usize * format.bytes(), true);
        self.steps[position].draw(&self.device, &uniforms, canvas, 0)?;
        let found = (0..).zip(pixels).filter(|(_, color)| !color.iter().all(|channel| channel.is_finite()));
        Ok(found.map(|(index, _)| [index % width, index / width]).collect())
    }

    /// The first step of the pass that a user calls `pass`.
    fn position(&self, pass: &str) -> Result<usize> {
        let plain = |name: &str| name.replace(|c: char| !c.is_alphanumeric(), "").to_lowercase();
        self.steps().position(|step| plain(&step.name) == plain(pass)).ok_or_else(|| {
            let names: Vec<_> = self.steps().map(|step| &*step.name).collect();
            Error::Invalid(format!("there is no pass `{pass}`; the passes are: {}", names.join(", ")))
        })
    }

    /// Runs all that comes before one pass of `frame`, and gives that pass, what it reads, and the size that it draws.
    pub(crate) fn prepare(&mut self, frame: &Frame, pass: &str) -> Result<(Arc<Fragment>, Uniforms, [u32; 2])> {
        frame.check()?;
        let position = self.position(pass)?;
        self.advance(frame, position)?;
        let step = &self.steps[position];
        let mut uniforms = step.uniforms(frame, &self.buffers)?;
        if step.name == Pass::CubeA.name() {
            shadertoy::describe_face(0, |name, components| uniforms.fill(name, components));
        }
        Ok((step.fragment.clone(), uniforms, step.size(frame, &self.buffers)))
    }

    /// Runs the frames that `frame` depends on, and the first `count` steps of `frame` itself.
    fn advance(&mut self, frame: &Frame, count: usize) -> Result<()> {
        let has_memory = self.has_memory();
        let animation = |frame: &Frame| (frame.width, frame.height, frame.start, frame.rate);
        let leads_here =
            |drawn: &Frame| animation(drawn) == animation(frame) && (!has_memory || drawn.index < frame.index);
        let next = match self.drawn.take().filter(leads_here) {
            Some(drawn) => drawn.index.saturating_add(1),
            None => self.reset(frame).map(|()| 0)?,
        };
        let remembered = self.steps.len() - usize::from(!self.image().reads_itself());
        let plays = self.steps().take(remembered).flat_map(Step::media).any(|(media, _)| media.kind.plays());
        for index in if has_memory { next } else { frame.index }..frame.index {
            let frame = Frame { index, to_come: frame.to_come.saturating_add(frame.index - index), ..*frame };
            if plays {
                self.cue(&frame)?;
            }
            self.run(&frame, 0..remembered)?;
        }
        self.cue(frame)?;
        self.run(frame, 0..count)
    }

    /// Whether a frame depends on the one before.
    fn has_memory(&self) -> bool {
        self.steps.iter().enumerate().any(|(position, step)| {
            let is_fresh = |buffer| self.steps[..position].iter().any(|earlier| earlier.target == Some(buffer));
            step.keeps_discarded || step.buffers().any(|(read, _)| !is_fresh(read))
        })
    }

    /// Has some steps draw `frame` into their buffers.
    fn run(&mut self, frame: &Frame, steps: Range<usize>) -> Result<()> {
        for step in &mut self.steps[steps] {
            let Some(target) = step.target else { continue };
            let uniforms = step.uniforms(frame, &self.buffers)?;
            self.buffers[target].draw(&self.device, step, uniforms, frame.to_come)?;
        }
        Ok(())
    }

    fn reset(&mut self, frame: &Frame) -> Result<()> {
        for index in 0..self.buffers.len() {
            let wants_mipmaps = |(read, sampler): (usize, Sampler)| read == index && sampler.mip_filter.is_some();
            let has_mipmaps = self.steps().flat_map(Step::buffers).any(wants_mipmaps);
            self.buffers[index].reset(frame, has_mipmaps)?;
        }
        Ok(())
    }

    fn connect(&mut self, name: &str, feed: &Feed, sampler: Sampler) -> Result<()> {
        let declared = |step: &Step| step.fragment.reflection.sampler(name).map(|declared| declared.name.clone());
        let connect = |step: &mut Step| step.connect(&declared(step).unwrap_or_default(), feed.clone(), sampler);
        self.each_declaring(name, |step| declared(step).is_some(), connect)
    }

    fn each_declaring(
        &mut self,
        name: &str,
        declares: impl Fn(&Step) -> bool,
        change: impl Fn(&mut Step) -> Result<()>,
    ) -> Result<()> {
        if !self.steps().any(&declares) {
            return Err(unknown_name(name, self.steps().map(|step| &*step.fragment.reflection)));
        }
        self.steps.iter_mut().filter(|step| declares(step)).try_for_each(change)
    }

    fn image(&self) -> &Step {
        self.steps.last().expect("every project has an image pass")
    }

    fn steps(&self) -> impl Iterator<Item = &Step> {
        self.steps.iter()
    }
}

impl fmt::Debug for Shader {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let passes: Vec<_> = self.steps().map(|step| &step.name).collect();
        f.debug_struct("Shader").field("dialect", &self.dialect()).field("passes", &passes).finish_non_exhaustive()
    }
}
