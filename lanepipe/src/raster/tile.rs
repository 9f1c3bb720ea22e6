//! A thread's copy of one tile of every target.
//!
//! Shading into a copy keeps the pixels in the first-level cache, gives the kernel constant addresses and room to
//! overshoot, and lets threads share targets without `unsafe`. A clear costs nothing extra: it replaces the copy in.

use super::bins::TILE_SIZE;
use super::window::Bounds;

/// A group may start on the last quad of a tile and be 8 pixels on a side.
const OVERSHOOT: usize = 8;
/// Words from one row of a plane to the next.
pub(super) const PITCH: usize = TILE_SIZE + OVERSHOOT;
/// Words from one plane to the next. A plane holds one word of each pixel of one target.
pub(super) const PLANE: usize = PITCH * (TILE_SIZE + OVERSHOOT);

#[derive(Clone)]
#[repr(C, align(64))]
pub(super) struct Plane([u32; PLANE]);

impl Plane {
    pub const ZERO: Self = Plane([0; PLANE]);
}

const _: () = assert!(size_of::<Plane>() == PLANE * size_of::<u32>());

/// The part of a clear that falls on one plane.
#[derive(Clone, Copy)]
pub(super) struct Fill {
    pub plane: usize,
    pub area: Bounds,
    /// The bits that change.
    pub mask: u32,
    pub value: u32,
}

impl Fill {
    /// Whether it leaves nothing of what this plane of the tile held.
    pub fn replaces(&self, plane: usize, tile: Bounds) -> bool {
        self.plane == plane && self.mask == !0 && self.area.intersection(tile) == tile
    }

    /// Changes a tile that it overlaps.
    pub fn apply(&self, planes: &mut [Plane], tile: Bounds) {
        let Plane(words) = &mut planes[self.plane];
        if self.replaces(self.plane, tile) {
            return words[..tile.height() * PITCH].fill(self.value);
        }
        let area = self.area.intersection(tile).moved(-tile.left, -tile.bottom);
        for row in words.chunks_exact_mut(PITCH).skip(area.bottom as usize).take(area.height()) {
            for word in &mut row[area.left as usize..][..area.width()] {
                *word = *word & !self.mask | self.value & self.mask;
            }
        }
    }
}

/// Splits rows of interleaved pixels into `planes`.
pub(super) fn copy_in<'a>(rows: impl Iterator<Item = &'a mut [u32]>, planes: &mut [Plane]) {
    let words = planes.len();
    for (row, start) in rows.zip((0..).step_by(PITCH)) {
        if let [plane] = planes {
            plane.0[start..][..row.len()].copy_from_slice(row);
            continue;
        }
        for (word, plane) in planes.iter_mut().enumerate() {
            plane.0[start..].iter_mut().zip(row.chunks_exact(words)).for_each(|(to, pixel)| *to = pixel[word]);
        }
    }
}

/// Undoes [`copy_in`].
pub(super) fn copy_out<'a>(rows: impl Iterator<Item = &'a mut [u32]>, planes: &[Plane]) {
    for (row, start) in rows.zip((0..).step_by(PITCH)) {
        if let [plane] = planes {
            row.copy_from_slice(&plane.0[start..][..row.len()]);
            continue;
        }
        for (word, plane) in planes.iter().enumerate() {
            row.chunks_exact_mut(planes.len()).zip(&plane.0[start..]).for_each(|(pixel, from)| pixel[word] = *from);
        }
    }
}
