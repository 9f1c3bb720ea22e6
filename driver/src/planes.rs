//! One tile of one target, as the fragment kernel sees it: a *plane* for each word of a pixel.
//!
//! Shading into a copy keeps the pixels in the first-level cache, and gives the kernel constant addresses and room to
//! overshoot. A multisampled target has the planes of each sample in turn, and then one that says which pixels are
//! *split*. The colour of any other pixel is in its first sample alone.

use std::array::from_fn;

use bytemuck::{Pod, Zeroable, cast};
use wide::f32x4;

/// A tile is `1 << TILE_BITS` pixels on a side.
pub(crate) const TILE_BITS: u32 = 6;
pub(crate) const TILE_SIZE: usize = 1 << TILE_BITS;

/// A group may start on the last quad of a tile and be 8 pixels on a side.
const OVERSHOOT: usize = 8;
/// Words from one row of a plane to the next.
pub(crate) const PITCH: usize = TILE_SIZE + OVERSHOOT;
/// Words from one plane to the next.
pub(crate) const PLANE: usize = PITCH * (TILE_SIZE + OVERSHOOT);

/// The words of a pixel. Those past its format's last are zero.
pub(crate) type Texel = [u32; 4];

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Plane(pub [u32; PLANE]);

const _: () = assert!(size_of::<Plane>() == PLANE * size_of::<u32>());

/// The texel whose first bytes these are.
#[inline(always)]
pub(crate) fn widen(bytes: &[u8]) -> Texel {
    let mut texel = [0; 4];
    match bytes.len() {
        1 => texel[0] = bytes[0].into(),
        2 => texel[0] = u16::from_ne_bytes([bytes[0], bytes[1]]).into(),
        _ => texel.iter_mut().zip(bytes.as_chunks().0).for_each(|(word, &bytes)| *word = u32::from_ne_bytes(bytes)),
    }
    texel
}

/// Undoes [`widen`].
#[inline(always)]
pub(crate) fn narrow(texel: Texel, bytes: &mut [u8]) {
    match bytes.len() {
        1 => bytes[0] = texel[0] as u8,
        2 => bytes.copy_from_slice(&(texel[0] as u16).to_ne_bytes()),
        _ => bytes.as_chunks_mut().0.iter_mut().zip(texel).for_each(|(bytes, word)| *bytes = word.to_ne_bytes()),
    }
}

/// Evaluates `$body` with the constant `$name` set to a texel's stride, so that each stride gets loops of its own.
macro_rules! with_stride {
    ($stride:expr, $name:ident => $body:expr) => {
        $crate::planes::with_stride!(@each $stride, $name, $body, 1 2 4 8 12 16)
    };
    (@each $stride:expr, $name:ident, $body:expr, $($each:literal)*) => {
        match $stride {
            $($each => {
                const $name: usize = $each;
                $body
            })*
            other => unreachable!("no format has a stride of {other}"),
        }
    };
}
pub(crate) use with_stride;

/// Spreads a row of texels over `planes`, from the word `start` on.
pub(crate) fn copy_in(row: &[u8], stride: usize, planes: &mut [Plane], start: usize) {
    with_stride!(stride, STRIDE => {
        let (mut row, mut start) = (row.as_chunks::<STRIDE>().0, start);
        while STRIDE > 4 && let Some((four, rest)) = row.split_first_chunk::<4>() {
            let words = f32x4::transpose(from_fn(|texel| cast(widen(&four[texel]))));
            for (Plane(plane), words) in planes[..STRIDE / 4].iter_mut().zip(words) {
                plane[start..start + 4].copy_from_slice(&cast::<_, [u32; 4]>(words));
            }
            (row, start) = (rest, start + 4);
        }
        for (word, Plane(plane)) in planes[..STRIDE.div_ceil(4)].iter_mut().enumerate() {
            for (to, texel) in plane[start..].iter_mut().zip(row) {
                *to = widen(texel)[word];
            }
        }
    })
}

/// Undoes [`copy_in`].
pub(crate) fn copy_out(row: &mut [u8], stride: usize, planes: &[Plane], start: usize) {
    with_stride!(stride, STRIDE => {
        let row = row.as_chunks_mut::<STRIDE>().0;
        let from: [&[u32]; STRIDE.div_ceil(4)] = from_fn(|word| &planes[word].0[start..][..row.len()]);
        let transposed = if STRIDE == 16 { row.len() & !3 } else { 0 };
        for (x, four) in (0..).step_by(4).zip(row[..transposed].as_chunks_mut::<4>().0) {
            let words = |word: usize| cast::<[u32; 4], _>(*from[word % from.len()][x..].first_chunk().expect("it has four"));
            for (texel, words) in four.iter_mut().zip(f32x4::transpose(from_fn(words))) {
                narrow(cast(words), texel);
            }
        }
        for x in transposed..row.len() {
            narrow(from_fn(|word| from.get(word).map_or(0, |plane| plane[x])), &mut row[x]);
        }
    })
}

/// Sets every texel of a row.
pub(crate) fn fill(row: &mut [u8], stride: usize, texel: Texel) {
    with_stride!(stride, STRIDE => {
        let mut bytes = [0; STRIDE];
        narrow(texel, &mut bytes);
        row.as_chunks_mut().0.fill(bytes);
    })
}
