//! The textures that a pass draws into, and clearing them.

use lanepipe_driver::{self as driver, COLOR_TARGETS, Framebuffer, Surface};

use super::Rect;
use crate::{Error, Result, Texture};

/// One level of one layer of a texture, to draw into.
#[derive(Debug)]
pub struct Target<'a> {
    pub(super) texture: &'a mut Texture,
    level: u32,
    layer: u32,
}

impl<'a> Target<'a> {
    /// Level 0 of the texture's first layer.
    pub fn new(texture: &'a mut Texture) -> Self {
        Self { texture, level: 0, layer: 0 }
    }

    /// Picks a mipmap level.
    #[must_use]
    pub fn level(self, level: u32) -> Self {
        Self { level, ..self }
    }

    /// Picks a layer of an array, a slice of a volume or a face of a cube.
    #[must_use]
    pub fn layer(self, layer: u32) -> Self {
        Self { layer, ..self }
    }

    /// Its pixels, which nothing else shares.
    pub(super) fn surface(self) -> Result<Surface> {
        self.texture.unshared()?;
        self.texture.surface(self.level, self.layer)
    }

    fn open(self, depth: bool) -> Result<Surface> {
        let format = self.texture.format();
        if (format.has_depth() || format.has_stencil()) != depth {
            let role = if depth { "depth" } else { "colour" };
            return Err(Error::Invalid(format!("a texture of format {format:?} cannot be a {role} target")));
        }
        self.surface()
    }
}

/// What [`Pass::clear`](super::Pass::clear) sets. The default changes nothing.
#[derive(Clone, Copy, Debug, Default)]
pub struct Clear {
    colors: [Option<[f32; 4]>; COLOR_TARGETS],
    integers: [Option<[u32; 4]>; COLOR_TARGETS],
    depth: Option<f32>,
    stencil: Option<u8>,
    area: Option<Rect>,
}

impl Clear {
    /// Sets every colour target that is not of an integer format.
    #[must_use]
    pub fn color(self, color: [f32; 4]) -> Self {
        Self { colors: [Some(color); COLOR_TARGETS], ..self }
    }

    /// Sets every colour target of an integer format. A signed one takes the words as two's complement.
    #[must_use]
    pub fn integers(self, words: [u32; 4]) -> Self {
        Self { integers: [Some(words); COLOR_TARGETS], ..self }
    }

    /// Keeps the colours given so far for one target, and leaves the other colour targets as they are.
    #[must_use]
    pub fn only_target(mut self, target: usize) -> Self {
        for other in (0..COLOR_TARGETS).filter(|&other| other != target) {
            (self.colors[other], self.integers[other]) = (None, None);
        }
        self
    }

    /// Sets the depth, clamped to 0..=1.
    #[must_use]
    pub fn depth(self, depth: f32) -> Self {
        Self { depth: Some(depth), ..self }
    }

    /// Sets the stencil value.
    #[must_use]
    pub fn stencil(self, stencil: u8) -> Self {
        Self { stencil: Some(stencil), ..self }
    }

    /// Leaves the pixels outside `area` as they are.
    #[must_use]
    pub fn within(self, area: Rect) -> Self {
        Self { area: Some(area), ..self }
    }

    pub(super) fn driver(&self, framebuffer: &Framebuffer) -> driver::Clear {
        let color = |target: usize| match &framebuffer.colors[target] {
            Some(surface) if surface.format.is_integer() => {
                self.integers[target].map(|words| words.map(f32::from_bits))
            }
            _ => self.colors[target],
        };
        let (area, colors) = (self.area.map(Rect::driver), std::array::from_fn(color));
        driver::Clear { area, colors, depth: self.depth, stencil: self.stencil, ..driver::Clear::default() }
    }
}

/// The framebuffer of the pixels that every target has. Nothing else may use the textures while it is drawn into.
pub(super) fn framebuffer(colors: Vec<Target>, depth_stencil: Option<Target>) -> Result<Framebuffer> {
    if colors.len() > COLOR_TARGETS {
        return Err(Error::Invalid(format!("a pass has at most {COLOR_TARGETS} colour targets")));
    }
    let samples: Vec<_> = colors.iter().chain(&depth_stencil).map(|target| target.texture.samples()).collect();
    if samples.iter().any(|&count| count != samples[0]) {
        return Err(Error::Invalid(format!("the targets of a pass need the same number of samples, not {samples:?}")));
    }
    let depth_stencil = depth_stencil.map(|target| target.open(true)).transpose()?;
    let mut framebuffer = Framebuffer { depth_stencil, ..Framebuffer::default() };
    for (surface, target) in framebuffer.colors.iter_mut().zip(colors) {
        *surface = Some(target.open(false)?);
    }
    let sizes = framebuffer.colors.iter().chain([&framebuffer.depth_stencil]).flatten().map(Surface::size);
    let size = sizes.reduce(|a, b| [a[0].min(b[0]), a[1].min(b[1])]);
    framebuffer.size = size.ok_or_else(|| Error::Invalid("a pass needs at least one target".into()))?;
    Ok(framebuffer)
}
