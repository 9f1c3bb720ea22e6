//! The textures that a pass draws into, and clearing them.

use std::sync::Mutex;

use lanepipe_builtins::format::TexelFormat;
use lanepipe_builtins::state::{COLOR_TARGETS, Targets};

use super::Rect;
use super::bins::{TILE_BITS, TILE_SIZE};
use super::pipeline::clamp_depth;
use super::round::lock;
use super::tile::{self, Fill, Plane};
use super::window::Bounds;
use crate::texture::Surface;
use crate::{Error, Result, Texture};

/// One level of one layer of a texture, to draw into.
#[derive(Debug)]
pub struct Target<'a> {
    texture: &'a mut Texture,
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

    fn open(self, depth: bool) -> Result<Surface<'a>> {
        let Self { texture, level, layer } = self;
        let format = texture.format();
        if (format.has_depth() || format.has_stencil()) != depth {
            let role = if depth { "depth" } else { "colour" };
            return Err(Error::Invalid(format!("a texture of format {format:?} cannot be a {role} target")));
        }
        texture.surface(level, layer)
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
}

/// One target, in bands that are a tile high. A thread holds a band only while it copies a tile in or out.
struct Attachment<'a> {
    bands: Vec<Mutex<&'a mut [u32]>>,
    /// Words from one row to the next.
    pitch: usize,
    first_plane: usize,
    planes: usize,
}

impl Attachment<'_> {
    fn with_rows(&self, tile: Bounds, copy: impl FnOnce(&mut dyn Iterator<Item = &mut [u32]>)) {
        let mut band = lock(&self.bands[tile.bottom as usize >> TILE_BITS]);
        let columns = tile.left as usize * self.planes..(tile.right as usize + 1) * self.planes;
        copy(&mut band.chunks_mut(self.pitch).take(tile.height()).map(|row| &mut row[columns.clone()]));
    }
}

/// All targets of a pass. Their planes are numbered with those of depth and stencil first.
pub(super) struct Framebuffer<'a> {
    attachments: Vec<Attachment<'a>>,
    pub formats: Targets,
    /// The pixels that every target has.
    pub size: Rect,
}

impl<'a> Framebuffer<'a> {
    pub fn new(colors: Vec<Target<'a>>, depth_stencil: Option<Target<'a>>) -> Result<Self> {
        if colors.len() > COLOR_TARGETS {
            return Err(Error::Invalid(format!("a pass has at most {COLOR_TARGETS} colour targets")));
        }
        let mut formats = Targets { colors: [TexelFormat::NONE; COLOR_TARGETS], depth_stencil: TexelFormat::NONE };
        let mut surfaces = Vec::new();
        let depth_stencil = depth_stencil.map(|target| (target, &mut formats.depth_stencil, true));
        let colors = colors.into_iter().zip(&mut formats.colors).map(|(target, format)| (target, format, false));
        for (target, format, is_depth) in depth_stencil.into_iter().chain(colors) {
            let surface = target.open(is_depth)?;
            *format = surface.format;
            surfaces.push(surface);
        }
        let sizes = surfaces.iter().map(|surface| (surface.width, surface.height));
        let Some((width, height)) = sizes.reduce(|a, b| (a.0.min(b.0), a.1.min(b.1))) else {
            return Err(Error::Invalid("a pass needs at least one target".into()));
        };
        let mut next_plane = 0;
        let attach = |surface: Surface<'a>| {
            let (first_plane, planes) = (next_plane, surface.format.words());
            let pitch = surface.row_pitch * planes;
            let bands = surface.words.chunks_mut(pitch * TILE_SIZE).take((height as usize).div_ceil(TILE_SIZE));
            next_plane += planes;
            Attachment { bands: bands.map(Mutex::new).collect(), pitch, first_plane, planes }
        };
        let attachments = surfaces.into_iter().map(attach).collect();
        Ok(Self { attachments, formats, size: Rect { x: 0, y: 0, width, height } })
    }

    pub fn plane_count(&self) -> usize {
        self.attachments.iter().map(|attachment| attachment.planes).sum()
    }

    /// Copies a tile into `planes`, but for the targets whose planes are all `overwritten`.
    pub fn load(&self, tile: Bounds, planes: &mut [Plane], overwritten: impl Fn(usize) -> bool) {
        for attachment in &self.attachments {
            let own = attachment.first_plane..attachment.first_plane + attachment.planes;
            if !own.clone().all(&overwritten) {
                attachment.with_rows(tile, |rows| tile::copy_in(rows, &mut planes[own]));
            }
        }
    }

    pub fn store(&self, tile: Bounds, planes: &[Plane]) {
        for attachment in &self.attachments {
            let own = &planes[attachment.first_plane..][..attachment.planes];
            attachment.with_rows(tile, |rows| tile::copy_out(rows, own));
        }
    }

    /// What a clear does to each plane.
    pub fn fills(&self, clear: &Clear) -> Vec<Fill> {
        let area = Bounds::from(clear.area.unwrap_or(self.size)).intersection(self.size.into());
        let mut planes = Vec::new();

        let format = self.formats.depth_stencil;
        let stencil_bits = format.pack([0.0; 4], u8::MAX);
        let depth = clear.depth.map_or(0.0, clamp_depth);
        let values = format.pack([depth; 4], clear.stencil.unwrap_or(0));
        for (stencil_bits, value) in stencil_bits.into_iter().zip(values).take(format.words()) {
            planes.push((clear.depth.map_or(0, |_| !stencil_bits) | clear.stencil.map_or(0, |_| stencil_bits), value));
        }
        for (target, format) in self.formats.colors.into_iter().enumerate().filter(|(_, format)| format.words() > 0) {
            let integers = clear.integers[target].map(|words| words.map(f32::from_bits));
            let color = if format.is_integer() { integers } else { clear.colors[target] };
            let (mask, values) = color.map_or((0, [0; 4]), |color| (!0, format.pack(color, 0)));
            planes.extend(values.into_iter().take(format.words()).map(|value| (mask, value)));
        }
        let fills = planes.into_iter().enumerate().map(|(plane, (mask, value))| Fill { plane, area, mask, value });
        fills.filter(|fill| fill.mask != 0 && !area.is_empty()).collect()
    }
}
