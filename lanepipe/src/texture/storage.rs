//! A texture's memory, laid out as [`SamplerState`] describes.

use std::array::from_fn;
use std::ops::Range;
use std::sync::OnceLock;

use bytemuck::allocation::try_zeroed_vec;
use lanepipe_builtins::format::TexelFormat;
use lanepipe_builtins::state::SamplerState;

use super::{Format, Region, Shape};
use crate::{Error, Result};

/// Footprints take four times the texels' memory. Past this many texels, the cache misses cost more than they save.
const MOST_TEXELS_WITH_FOOTPRINTS: usize = 1 << 20;

pub struct Storage {
    pub shape: Shape,
    pub format: Format,
    pub levels: u32,
    /// In texels.
    pub layer_pitch: usize,
    /// Fewer than 2^31, since generated code indexes them with an `i32`.
    pub words: Vec<u32>,
    /// Set once it is drawn into. Such a texture changes too often to repay its footprints.
    pub is_target: bool,
    footprints: OnceLock<Option<Vec<u32>>>,
}

impl Storage {
    /// All zeros.
    pub fn new(shape: Shape, format: Format, levels: u32) -> Result<Self> {
        shape.check()?;
        let most = shape.full_levels();
        if !(1..=most).contains(&levels) {
            return Err(Error::Invalid(format!(
                "a texture of shape {shape:?} has from 1 to {most} levels, not {levels}"
            )));
        }
        let [width, height, layers] = shape.size(0);
        let rows = SamplerState::first_row(height, levels - 1) + shape.size(levels - 1)[1];
        let layer_pitch = u64::from(width) * u64::from(rows);
        let count = layer_pitch * u64::from(layers) * format.texel().words() as u64;
        let too_large = |why| Error::Invalid(format!("the texture needs {} MiB, {why}", count >> 18));
        let count = i32::try_from(count).map_err(|_| too_large("and the limit is just under 8 GiB"))?;
        let words = try_zeroed_vec(count as usize).map_err(|()| too_large("which cannot be allocated"))?;
        let layer_pitch = layer_pitch as usize;
        Ok(Storage { shape, format, levels, layer_pitch, words, is_target: false, footprints: OnceLock::new() })
    }

    /// A copy with this many levels. New ones are zeros.
    pub fn copy(&self, levels: u32) -> Result<Self> {
        let mut copy = Storage { is_target: self.is_target, ..Storage::new(self.shape, self.format, levels)? };
        for level in 0..levels.min(self.levels) {
            let region = self.whole(level)?;
            for (from, to) in self.rows(region).zip(copy.rows(region)) {
                copy.words[to].copy_from_slice(&self.words[from]);
            }
        }
        Ok(copy)
    }

    /// In texels.
    pub fn row_pitch(&self) -> usize {
        self.shape.size(0)[0] as usize
    }

    /// With the padding.
    pub fn texel_count(&self) -> usize {
        self.words.len() / self.format.texel().words()
    }

    /// The index of a texel.
    pub fn index(&self, level: u32, [x, y, layer]: [u32; 3]) -> usize {
        let row = SamplerState::first_row(self.shape.size(0)[1], level) + y;
        layer as usize * self.layer_pitch + row as usize * self.row_pitch() + x as usize
    }

    /// All of a level.
    pub fn whole(&self, level: u32) -> Result<Region> {
        self.check(Region { level, origin: [0; 3], size: self.shape.size(level) })
    }

    pub fn check(&self, region: Region) -> Result<Region> {
        let Region { level, origin, size } = region;
        if level >= self.levels {
            return Err(Error::Invalid(format!("there is no level {level} in a texture of {} levels", self.levels)));
        }
        let bounds = self.shape.size(level);
        if (0..3).any(|axis| origin[axis].saturating_add(size[axis]) > bounds[axis]) {
            return Err(Error::Invalid(format!("{size:?} texels at {origin:?} do not fit in a level of {bounds:?}")));
        }
        Ok(region)
    }

    /// The words of each row of a checked region: from the bottom up, layer by layer.
    pub fn rows(&self, region: Region) -> impl Iterator<Item = Range<usize>> + use<> {
        let (first, words) = (self.index(region.level, region.origin), self.format.texel().words());
        let (row_pitch, layer_pitch) = (self.row_pitch(), self.layer_pitch);
        let [width, height, layers] = if region.texels() == 0 { [0; 3] } else { region.size.map(|side| side as usize) };
        (0..height * layers).map(move |row| {
            let start = first + row / height * layer_pitch + row % height * row_pitch;
            start * words..(start + width) * words
        })
    }

    /// Call it before the texels change.
    pub fn forget_footprints(&mut self) {
        self.footprints.take();
    }

    /// The footprints, if this texture is better off with them. They are built when first asked for.
    pub fn footprints(&self) -> Option<&[u32]> {
        self.footprints.get_or_init(|| self.wants_footprints().then(|| self.build_footprints())).as_deref()
    }

    fn wants_footprints(&self) -> bool {
        let TexelFormat { encoding, bits, channels, .. } = self.format.texel();
        let texels: usize = self.shape.size(0).iter().map(|&side| side as usize).product();
        (encoding, bits) == (TexelFormat::UNORM, 8)
            && channels > 0
            && !self.is_target
            && !matches!(self.shape, Shape::Cube(_) | Shape::Buffer(_))
            && texels <= MOST_TEXELS_WITH_FOOTPRINTS
    }

    fn build_footprints(&self) -> Vec<u32> {
        match self.format.texel().channels {
            1 => self.footprints_of::<1>(),
            2 => self.footprints_of::<2>(),
            _ => self.footprints_of::<4>(),
        }
    }

    fn footprints_of<const WORDS: usize>(&self) -> Vec<u32> {
        let footprint = |corners: [u32; 4]| -> [u32; WORDS] {
            from_fn(|channel| u32::from_le_bytes(corners.map(|texel| texel.to_le_bytes()[channel])))
        };
        let mut footprints = vec![[0; WORDS]; self.words.len()];
        for level in 0..self.levels {
            let [width, height, layers] = self.shape.size(level);
            for (y, layer) in (0..layers).flat_map(|layer| (0..height).map(move |y| (y, layer))) {
                let [start, above] = [y, (y + 1) % height].map(|y| self.index(level, [0, y, layer]));
                let [lower, upper] = [start, above].map(|start| &self.words[start..][..width as usize]);
                let (last, rest) = footprints[start..][..lower.len()].split_last_mut().expect("no side is zero");
                for (to, (lower, upper)) in rest.iter_mut().zip(lower.windows(2).zip(upper.windows(2))) {
                    *to = footprint([lower[0], lower[1], upper[0], upper[1]]);
                }
                *last = footprint([lower[rest.len()], lower[0], upper[rest.len()], upper[0]]);
            }
        }
        footprints.into_flattened()
    }
}
