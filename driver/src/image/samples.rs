//! The tiles of a multisampled image. They are stored as the kernel draws them, so they are never copied in or out.

use std::array::from_fn;
use std::ops::Range;
use std::sync::Mutex;

use bytemuck::cast;
use lanepipe_runtime::Result;
use lanepipe_runtime::process::lock;
use wide::{f32x4, u32x4};

use super::codec;
use super::format::Format;
use crate::memory::Memory;
use crate::planes::{self, PITCH, Plane, TILE_SIZE, Texel, narrow, widen};

/// The tiles of a multisampled image.
#[derive(Default)]
pub(super) struct SampleTiles {
    uniform: Box<[Mutex<Option<Texel>>]>,
    planes: Memory,
}

impl SampleTiles {
    pub fn new(count: usize, format: Format, samples: u32) -> Result<Self> {
        let planes = format.texel().words() * samples as usize + usize::from(format.is_color());
        let planes = Memory::zeroed(count * planes * size_of::<Plane>())?;
        Ok(SampleTiles { uniform: (0..count).map(|_| Mutex::new(Some([0; 4]))).collect(), planes })
    }

    pub fn len(&self) -> usize {
        self.uniform.len()
    }

    fn bytes(&self, index: usize) -> Range<usize> {
        let each = self.planes.len() / self.len();
        index * each..(index + 1) * each
    }

    pub fn get(&self, index: usize) -> SampleTile<'_> {
        let planes = bytemuck::cast_slice(self.planes.bytes(self.bytes(index)));
        SampleTile { uniform: *lock(&self.uniform[index]), planes }
    }

    pub fn get_mut(&self, index: usize) -> SampleTileMut<'_> {
        let planes = bytemuck::cast_slice_mut(self.planes.bytes_mut(self.bytes(index)));
        SampleTileMut { uniform: &self.uniform[index], planes }
    }
}

/// See [`planes`] for the order of the planes.
pub(super) struct SampleTile<'a> {
    /// What every sample holds, if they are known to agree. The planes then hold nothing.
    uniform: Option<Texel>,
    planes: &'a [Plane],
}

/// The same, for the one thread that may change it.
pub(crate) struct SampleTileMut<'a> {
    pub uniform: &'a Mutex<Option<Texel>>,
    pub planes: &'a mut [Plane],
}

impl SampleTile<'_> {
    /// Reads some of a row, from the word `start` on: one sample, or else what they resolve to. That is the mean of a
    /// colour, and the first sample of a depth or of integers.
    pub fn read(&self, format: Format, samples: u32, sample: Option<u32>, start: usize, row: &mut [u8]) {
        let (words, stride) = (format.texel().words(), format.stride());
        if let Some(texel) = self.uniform {
            return planes::fill(row, stride, texel);
        }
        let Some(Plane(split)) = self.planes.get(words * samples as usize) else {
            return planes::copy_out(row, stride, &self.planes[words * sample.unwrap_or(0) as usize..], start);
        };
        planes::copy_out(row, stride, self.planes, start);
        if sample.is_none() && matches!(format, Format::Rgb8 | Format::Rgba8) {
            return self.resolve_bytes(samples, start, row.as_chunks_mut().0);
        }
        let split = &split[start..][..row.len() / stride];
        if split.iter().fold(0, |any, split| any | split) == 0 || (sample.is_none() && format.is_integer()) {
            return;
        }
        match (sample, format) {
            (Some(sample), _) if stride == 4 => {
                let own = split.iter().zip(&self.planes[sample as usize].0[start..]);
                for (to, (&split, &own)) in row.as_chunks_mut::<4>().0.iter_mut().zip(own) {
                    *to = if split != 0 { own.to_ne_bytes() } else { *to };
                }
            }
            // Masks of coverage get a loop of their own, with their codec folded into it.
            (None, Format::R8) => self.read_split(Format::R8, samples, None, split, start, row),
            _ => self.read_split(format, samples, sample, split, start, row),
        }
    }

    /// Replaces the `split` pixels of a row of first samples.
    #[inline(always)]
    fn read_split(
        &self,
        format: Format,
        samples: u32,
        sample: Option<u32>,
        split: &[u32],
        start: usize,
        row: &mut [u8],
    ) {
        let (texel, words) = (format.texel(), format.texel().words());
        for ((at, to), _) in (start..).zip(row.chunks_exact_mut(format.stride())).zip(split).filter(|&(_, &is)| is != 0)
        {
            let own = |sample: u32| -> Texel {
                from_fn(|word| if word < words { self.planes[words * sample as usize + word].0[at] } else { 0 })
            };
            if let Some(sample) = sample {
                narrow(own(sample), to);
                continue;
            }
            let mut sum = f32x4::ZERO;
            for sample in 0..samples {
                sum += f32x4::from_array(codec::decode(texel, own(sample)));
            }
            narrow(codec::encode(texel, (sum / samples as f32).to_array(), [0; 4]), to);
        }
    }

    /// Replaces the split pixels of a row of first samples with the mean of all, four pixels at a time.
    fn resolve_bytes(&self, samples: u32, start: usize, row: &mut [[u8; 4]]) {
        let (planes, [split]) = self.planes.split_last_chunk().expect("a colour has that plane");
        let (bytes, half) = (u32x4::splat(0x00ff_00ff), u32x4::splat(samples / 2 * 0x1_0001));
        for (at, four) in (start..).step_by(4).zip(row.chunks_mut(4)) {
            let load =
                |Plane(plane): &Plane| u32x4::from_array(*plane[at..].first_chunk().expect("a row has room to spare"));
            let is_whole = load(split).simd_eq(u32x4::ZERO);
            if is_whole.all() {
                continue;
            }
            let add = |[even, odd]: [u32x4; 2], texels: u32x4| [even + (texels & bytes), odd + ((texels >> 8) & bytes)];
            let [even, odd] = planes.iter().map(load).fold([half; 2], add).map(|sum| (sum >> samples.ilog2()) & bytes);
            let means: [[u8; 4]; 4] = cast(is_whole.select(load(&planes[0]), even | (odd << 8)));
            four.copy_from_slice(&means[..four.len()]);
        }
    }
}

impl SampleTileMut<'_> {
    /// Makes the planes hold the samples.
    pub fn expand(&mut self, format: Format, samples: u32) {
        // Another band of a blit may be about to read this tile.
        let mut uniform = lock(self.uniform);
        let Some(texel) = uniform.take() else { return };
        let (words, samples) = (format.texel().words(), samples as usize);
        let filled = if format.is_color() { 1 } else { samples };
        for (Plane(plane), &word) in self.planes[..words * filled].iter_mut().zip(texel[..words].iter().cycle()) {
            plane[..TILE_SIZE * PITCH].fill(word);
        }
        if let Some(Plane(split)) = self.planes.get_mut(words * samples) {
            split[..TILE_SIZE * PITCH].fill(0);
        }
    }

    /// Writes some of a row into one sample, or else into all.
    pub fn write(&mut self, format: Format, samples: u32, sample: Option<u32>, start: usize, row: &[u8]) {
        self.expand(format, samples);
        let (words, samples) = (format.texel().words(), samples as usize);
        for (at, bytes) in (start..).zip(row.chunks_exact(format.stride())) {
            let was_split = self.planes.get(words * samples).is_none_or(|split| split.0[at] != 0);
            for (word, new) in widen(bytes).into_iter().enumerate().take(words) {
                let first = self.planes[word].0[at];
                for (index, Plane(plane)) in self.planes[word..words * samples].iter_mut().step_by(words).enumerate() {
                    let old = if was_split { plane[at] } else { first };
                    plane[at] = if sample.is_none_or(|sample| sample as usize == index) { new } else { old };
                }
            }
            if let Some(Plane(split)) = self.planes.get_mut(words * samples) {
                split[at] = sample.is_some().into();
            }
        }
    }
}
