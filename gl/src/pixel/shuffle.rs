//! The fast way between two formats whose channels are encoded alike: moving bytes.

use std::array::from_fn;

use lanepipe_driver::Encoding;

/// Where an element of a converted pixel comes from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Source {
    Element(usize),
    Zero,
    One,
    /// It is padding.
    Anything,
}

/// A conversion that only picks elements.
#[derive(Clone, Copy, Debug)]
pub struct Shuffle {
    pub encoding: Encoding,
    pub element_bytes: usize,
    /// The elements of a pixel, before and after.
    pub counts: [usize; 2],
    pub sources: [Source; 4],
}

impl Shuffle {
    pub fn apply(&self, from: &[u8], to: &mut [u8]) {
        let stays = |place: usize| [Source::Element(place), Source::Anything].contains(&self.sources[place]);
        match (self.element_bytes, self.counts) {
            (_, [before, after]) if before == after && (0..after).all(stays) => to.copy_from_slice(from),
            (1, [4, 4]) => self.bytes::<4, 4>(from, to),
            (1, [3, 4]) => self.bytes::<3, 4>(from, to),
            (1, [4, 3]) => self.bytes::<4, 3>(from, to),
            (4, [before, 1]) if stays(0) => first_bytes::<4>(from, 4 * before, to),
            (4, [4, 3]) if (0..3).all(stays) => first_bytes::<12>(from, 16, to),
            (1, _) => self.elements::<1>(from, to),
            (2, _) => self.elements::<2>(from, to),
            _ => self.elements::<4>(from, to),
        }
    }

    fn one(&self) -> u32 {
        let all_set = u32::MAX >> (32 - 8 * self.element_bytes);
        match self.encoding {
            Encoding::Unorm | Encoding::Srgb => all_set,
            Encoding::Snorm => all_set / 2,
            Encoding::Float if self.element_bytes == 2 => half::f16::ONE.to_bits().into(),
            Encoding::Float => 1.0_f32.to_bits(),
            Encoding::Uint | Encoding::Int => 1,
        }
    }

    /// Pixels of three or four bytes, as words. Red and blue may trade places, and other bytes stay or are set.
    fn bytes<const FROM: usize, const TO: usize>(&self, from: &[u8], to: &mut [u8]) {
        let swaps = self.sources[0] == Source::Element(2);
        let (mut kept, mut set) = ([0; 4], [0; 4]);
        for (place, source) in self.sources.into_iter().enumerate().take(TO) {
            match source {
                Source::Element(element) if element == if swaps { [2, 1, 0, 3][place] } else { place } => {
                    kept[place] = u8::MAX;
                }
                Source::Element(_) => return self.elements::<1>(from, to),
                Source::Zero => {}
                Source::One | Source::Anything => set[place] = self.one() as u8,
            }
        }
        let [kept, set] = [kept, set].map(u32::from_le_bytes);
        if swaps {
            map_words::<FROM, TO>(from, to, |word| {
                (word & 0xff00_ff00 | word.rotate_left(16) & 0x00ff_00ff) & kept | set
            });
        } else {
            map_words::<FROM, TO>(from, to, |word| word & kept | set);
        }
    }

    fn elements<const BYTES: usize>(&self, from: &[u8], to: &mut [u8]) {
        let one: [u8; BYTES] = from_fn(|byte| self.one().to_le_bytes()[byte]);
        let from = from.as_chunks::<BYTES>().0.chunks_exact(self.counts[0]);
        for (from, to) in from.zip(to.as_chunks_mut::<BYTES>().0.chunks_exact_mut(self.counts[1])) {
            for (to, source) in to.iter_mut().zip(self.sources) {
                *to = match source {
                    Source::Element(element) => from[element],
                    Source::Zero => [0; BYTES],
                    Source::One | Source::Anything => one,
                };
            }
        }
    }
}

/// Keeps the start of each pixel of `stride` bytes.
fn first_bytes<const KEPT: usize>(from: &[u8], stride: usize, to: &mut [u8]) {
    for (from, to) in from.chunks_exact(stride).zip(to.as_chunks_mut::<KEPT>().0) {
        to.copy_from_slice(&from[..KEPT]);
    }
}

/// Turns each pixel of `FROM` bytes into one of `TO`, through a word.
fn map_words<const FROM: usize, const TO: usize>(from: &[u8], to: &mut [u8], change: impl Fn(u32) -> u32) {
    for (from, to) in from.as_chunks::<FROM>().0.iter().zip(to.as_chunks_mut::<TO>().0) {
        let mut word = [0; 4];
        word[..FROM].copy_from_slice(from);
        to.copy_from_slice(&change(u32::from_le_bytes(word)).to_le_bytes()[..TO]);
    }
}
