//! One pass of a shader: its uniforms, what its samplers read, and its code.
#![allow(unsafe_code, reason = "generated code follows the pointers in the state")]

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use lanepipe_driver::BoundState;
use lanepipe_ir::Layout;
use lanepipe_runtime::process::WORK;
use lanepipe_runtime::{Kernel, KernelCache};

use super::animation::Animation;
use super::buffer::Buffer;
use super::variant::Variant;
use crate::dialect::Fragment;
use crate::project::stock;
use crate::rectangle::{self, Canvas};
use crate::{Device, Error, Frame, Media, MediaKind, Result, Sampler, Shape, Texture, Uniforms};

/// The nanoseconds of shading below which waking other threads, and waiting for them, costs more than it saves.
const WORTH_SHARING: u64 = 150_000;

/// What a sampler reads.
#[derive(Clone)]
pub(super) enum Feed {
    Texture(Texture),
    /// The buffer with this index.
    Buffer(usize),
    /// A file, and its picture once that is loaded.
    Media(Media, Option<Texture>),
}

impl Feed {
    pub fn is_sound(&self) -> bool {
        matches!(self, Feed::Media(media, _) if media.kind == MediaKind::Sound)
    }
}

#[derive(Clone)]
pub(super) struct Slot {
    pub name: String,
    /// The names under which the code samples it. There are none if it only asks for the size.
    pub sampled: Vec<String>,
    pub feed: Feed,
    pub sampler: Sampler,
}

/// Clones share their code.
#[derive(Clone)]
pub(super) struct Step {
    /// What messages call it.
    pub name: String,
    pub fragment: Arc<Fragment>,
    /// The buffer that it draws into. The image pass has one only to keep its picture for the next frame.
    pub target: Option<usize>,
    /// Whether a discarded pixel stays as it was, and is not made black.
    pub keeps_discarded: bool,
    pub samples_per_side: u32,
    /// Whether only the calling thread draws, because the others have pictures of their own.
    pub draws_alone: bool,
    /// What is set for good. Each draw works on a copy.
    pub uniforms: Uniforms,
    pub animations: Vec<Animation>,
    /// The values that the user set, which win over those that follow from the frame.
    pub overrides: Vec<(String, Vec<f64>)>,
    pub slots: Vec<Slot>,
    /// One for each pixel format and kind of texture in each sampler.
    kernels: Arc<KernelCache>,
    latest: Option<Arc<Kernel>>,
    /// What the last draw took for each pixel, rounded up.
    nanoseconds_per_pixel: Arc<AtomicU64>,
}

impl Step {
    pub fn new(name: &str, fragment: Fragment, device: &Device) -> Self {
        let (uniforms, fragment) = (Uniforms::new(fragment.reflection.clone()), Arc::new(fragment));
        Step {
            name: name.into(),
            fragment,
            target: None,
            keeps_discarded: false,
            samples_per_side: 1,
            draws_alone: false,
            uniforms,
            animations: Vec::new(),
            overrides: Vec::new(),
            slots: Vec::new(),
            kernels: Arc::new(device.runtime().kernels()),
            latest: None,
            nanoseconds_per_pixel: Arc::new(AtomicU64::new(WORTH_SHARING)),
        }
    }

    pub fn has_value(&self, name: &str) -> bool {
        self.uniforms.has_value(name)
    }

    pub fn set(&mut self, name: &str, components: &[f64]) -> Result<()> {
        self.uniforms.set(name, components)?;
        self.overrides.retain(|(earlier, before)| earlier != name || before.len() > components.len());
        self.overrides.push((name.to_owned(), components.to_vec()));
        Ok(())
    }

    /// Connects a sampler, unless the code uses neither its texels nor its size.
    pub fn connect(&mut self, name: &str, mut feed: Feed, sampler: Sampler) -> Result<()> {
        let Fragment { dialect, reflection, .. } = &*self.fragment;
        let is_sampled = |name: &String| reflection.sampler(name).is_some_and(|declared| declared.unit.is_some());
        let sampled: Vec<_> = [name.to_owned()].into_iter().chain(dialect.alias(name)).filter(is_sampled).collect();
        let mut is_measured = false;
        dialect.describe_texture(name, Shape::D2(1, 1), |name, _| {
            is_measured |= reflection.uniform(name).is_some_and(|(uniform, _)| uniform.used);
        });
        if let Feed::Texture(texture) | Feed::Media(_, Some(texture)) = &mut feed
            && let Some(name) = sampled.first()
        {
            self.uniforms.clone().set_texture(name, texture, sampler)?;
            let can_shrink = !texture.format().is_integer() && !texture.format().has_stencil();
            if sampler.mip_filter.is_some() && texture.levels() == 1 && can_shrink {
                texture.generate_mipmaps()?;
            }
            // The first binding lays the texels out for filtering, which is better done now than in a frame.
            BoundState::new(&[Some(texture.binding(sampler))], u32::MAX);
        }
        self.slots.retain(|slot| slot.name != name);
        if is_measured || !sampled.is_empty() {
            self.slots.push(Slot { name: name.to_owned(), sampled, feed, sampler });
        }
        Ok(())
    }

    /// The buffers that it reads, and how.
    pub fn buffers(&self) -> impl Iterator<Item = (usize, Sampler)> {
        self.slots
            .iter()
            .filter_map(|slot| if let Feed::Buffer(index) = slot.feed { Some((index, slot.sampler)) } else { None })
    }

    /// Whether it reads what it drew last.
    pub fn reads_itself(&self) -> bool {
        self.buffers().any(|(read, _)| Some(read) == self.target)
    }

    /// The size that it draws for `frame`.
    pub fn size(&self, frame: &Frame, buffers: &[Buffer]) -> [u32; 2] {
        let size = self.target.map(|target| buffers[target].extent.shape(frame).size(0));
        size.map_or([frame.width, frame.height], |[width, height, _]| [width, height])
    }

    /// The files that it reads, and whether each is loaded.
    pub fn media(&self) -> impl Iterator<Item = (&Media, bool)> {
        self.slots.iter().filter_map(|slot| match &slot.feed {
            Feed::Media(media, texture) => Some((media, texture.is_some())),
            _ => None,
        })
    }

    /// The uniforms and textures with which it draws `frame`.
    pub fn uniforms(&self, frame: &Frame, buffers: &[Buffer]) -> Result<Uniforms> {
        let (mut uniforms, dialect) = (self.uniforms.clone(), self.fragment.dialect);
        let [width, height] = self.size(frame, buffers);
        dialect.describe(&Frame { width, height, ..*frame }, |name, components| uniforms.fill(name, components));
        for Slot { name, sampled, feed, sampler } in &self.slots {
            let texture = match feed {
                Feed::Texture(texture) => Some(texture),
                Feed::Buffer(index) => buffers[*index].latest(),
                Feed::Media(_, None) if feed.is_sound() => Some(stock::silence()),
                Feed::Media(_, texture) => texture.as_ref(),
            };
            let Some(texture) = texture else { continue };
            dialect.describe_texture(name, texture.shape(), |name, components| uniforms.fill(name, components));
            for name in sampled {
                uniforms.set_texture(name, texture, *sampler)?;
            }
        }
        for animation in &self.animations {
            uniforms.set(&animation.name, animation.at(frame.time()))?;
        }
        self.overrides.iter().try_for_each(|(name, components)| uniforms.set(name, components))?;
        Ok(uniforms)
    }

    /// Fills `canvas`, generating code first if this format or these kinds of texture are new.
    pub fn draw(&mut self, device: &Device, uniforms: &Uniforms, mut canvas: Canvas, to_come: u32) -> Result<()> {
        canvas.keeps = self.keeps_discarded;
        let pixels = (canvas.size[0] * canvas.size[1]) as u64;
        let foreseen = pixels.saturating_mul(self.nanoseconds_per_pixel.load(Relaxed));
        canvas.is_shared = !self.draws_alone && foreseen >= WORTH_SHARING;
        let bound = state(uniforms, canvas.size.map(|side| side as u32));
        let (format, samples_per_side, keeps_discarded) = (canvas.format, self.samples_per_side, self.keeps_discarded);
        let mut key = bound.key();
        format.collect_fixed(false, 0, &mut key);
        key.push((samples_per_side, keeps_discarded.into()));
        let fragment = self.fragment.clone();
        let recipe =
            || Arc::new(Variant { fragment, state: *bound.state, format, samples_per_side, keeps_discarded }) as _;
        let kernel = self.latest.insert(self.kernels.get(key, rectangle::MOST_LANES, recipe).map_err(Error::of)?);
        // SAFETY: the kernel was built for this format and state. The words follow its reflection, and `uniforms` holds
        // on to the textures.
        let drawn =
            unsafe { rectangle::draw(device.runtime(), kernel, &*bound.state, uniforms.words(), canvas, to_come) };
        self.nanoseconds_per_pixel.store(drawn.map_err(Error::of)?.div_ceil(pixels), Relaxed);
        Ok(())
    }

    /// Whether the kernel that it last drew with has moved to LLVM's code.
    pub fn has_improved(&self) -> bool {
        self.latest.as_ref().is_some_and(|kernel| kernel.has_improved())
    }
}

/// The state for a picture of this size. It points into the textures of `uniforms`.
pub(crate) fn state(uniforms: &Uniforms, [width, height]: [u32; 2]) -> BoundState {
    // Binding locks each texture, which a forked child may go on using.
    let _permit = WORK.enter();
    // Frames are many, so each texture gets its footprints at once and the kernel never changes.
    let mut bound = BoundState::new(uniforms.bindings(), u32::MAX);
    let viewport = &mut bound.state.common.viewport;
    (viewport.width, viewport.height) = (width.cast_signed(), height.cast_signed());
    bound
}
