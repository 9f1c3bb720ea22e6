//! The fragment kernel's loop over *bundles*, which fill the lanes with the fragments of many small triangles.
//!
//! No two fragments of a bundle share a pixel. They come as whole quads only if the shader takes derivatives that a lane
//! cannot [take alone](lanepipe_ir::passes::derivatives_alone).

use bytemuck::{Pod, Zeroable};
use lanepipe_runtime::heartbeat;

use super::fragment::{FragmentJob, FragmentKernel};
use super::pixels::{Address, Coverage};
use crate::planes::{PITCH, TILE_SIZE};

/// A bundle is a square of fragments with this side.
const SIDE: usize = 4;
pub(crate) const BUNDLE: usize = SIDE * SIDE;

/// A group may be larger than a bundle, and then reads up to this many past the last.
pub(crate) const SPARE_FRAGMENTS: usize = 2 * BUNDLE;

/// A byte each for x and y within the tile, for the covered samples, and for the position of its triangle in the job.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
pub(crate) struct Fragment(pub u32);

impl Fragment {
    /// It covers nothing, and its pixel is in the margin of the planes.
    pub const NONE: Self = Self::new([TILE_SIZE as i32; 2], 0, 0);

    #[inline(always)]
    pub const fn new([x, y]: [i32; 2], samples: u32, triangle: u8) -> Self {
        Fragment(x as u32 + ((y as u32) << 8) + (samples << 16) + ((triangle as u32) << 24))
    }

    /// The number of its pixel in the tile.
    #[inline(always)]
    pub fn pixel(self) -> usize {
        let [x, y] = [self.0 as usize, self.0 as usize >> 8];
        y % TILE_SIZE * TILE_SIZE + x % TILE_SIZE
    }
}

pub(crate) fn shade_bundles(kernel: FragmentKernel) {
    let FragmentKernel { b, job, options, .. } = kernel;
    let side = SIDE as i32;
    b.count(0, job.at(FragmentJob::count()).load() * side, side, |first_row| {
        b.count(first_row, first_row + side, b.group_height(), |row| {
            b.count(0, side, b.group_width(), |column| {
                heartbeat(b);
                let given = job.at(FragmentJob::bundles()).follow().offset(row * side + column).read_block(b.i32(side));
                let is_in_bundle = (b.lane_x() | b.lane_y()).lt(side);
                let fragment = is_in_bundle.select(given, b.u32(Fragment::NONE.0));
                let [x, y, samples] = [0, 8, 16].map(|shift| fragment.ushr(shift) & 0xff);
                let triangle = kernel.triangle(fragment.ushr(24));
                let group = kernel.group(triangle, Address::Each(y * PITCH as i32 + x), [x, y]);
                let covered = match options.samples {
                    1 => Coverage::Pixel(group.keep(samples.ne(0))),
                    _ => Coverage::Samples(samples & kernel.sample_mask()).and(group.keep(b.bool(true))),
                };
                group.shade(|sample| covered.has(sample));
            });
        });
    });
}
