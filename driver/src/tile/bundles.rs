//! Packing fragments into [bundles](crate::kernel::bundles), so that each pixel gets its own in order.

use std::array::from_fn;

use super::cover::Fragments;
use crate::kernel::bundles::{BUNDLE, Fragment, SPARE_FRAGMENTS};
use crate::kernel::options::FragmentOptions;
use crate::kernel::triangle::Setup;
use crate::planes::TILE_SIZE;

/// The units whose fate is decided before any is stored. Where a CPU may not load ahead of a store whose address is
/// unknown, taking them one by one would make each wait for the last.
const AT_ONCE: usize = 8;

/// The bundles for one call of the fragment kernel.
pub(super) struct Bundler {
    fragments: Fragments,
    pub packed: Vec<Fragment>,
    /// For each pixel, the time from which it may have another fragment. Time passes by one with each that is packed.
    free_from: Box<[u32; TILE_SIZE * TILE_SIZE]>,
    now: u32,
}

impl Default for Bundler {
    fn default() -> Self {
        Bundler { fragments: Fragments::default(), packed: Vec::new(), free_from: bytemuck::zeroed_box(), now: 0 }
    }
}

impl Bundler {
    /// Replaces the bundles with those of the first few `triangles`. Gives how many triangles and bundles those are.
    pub fn fill(&mut self, triangles: &[Setup], options: FragmentOptions, in_quads: bool) -> (usize, usize) {
        let taken = self.fragments.fill(triangles, options, in_quads);
        if self.now > u32::MAX / 2 {
            self.free_from.fill(0);
            self.now = 0;
        }
        if !in_quads {
            return (taken, self.pack::<1>() / BUNDLE);
        }
        let count = self.pack::<4>();
        // Two quads side by side make two rows of a bundle.
        for pair in self.packed[..count].as_chunks_mut::<8>().0 {
            *pair = [0, 1, 4, 5, 2, 3, 6, 7].map(|fragment| pair[fragment]);
        }
        (taken, count / BUNDLE)
    }

    /// Packs units of so many fragments, and gives the fragments in all bundles. A unit that could share a bundle with
    /// an earlier one of its pixels is left for another sweep, and so are all later ones of those pixels.
    #[inline(never)]
    fn pack<const UNIT: usize>(&mut self) -> usize {
        let (mut left, mut count) = (self.fragments.as_mut_slice().as_chunks_mut::<UNIT>().0, 0);
        let (free_from, per_bundle) = (&mut *self.free_from, BUNDLE / UNIT);
        while !left.is_empty() {
            let room = (count + left.len()) * UNIT + BUNDLE + SPARE_FRAGMENTS;
            self.packed.resize(self.packed.len().max(room), Fragment::NONE);
            let packed = &mut self.packed.as_chunks_mut::<UNIT>().0[count..];
            let (start, next_sweep) = (self.now, self.now + (left.len() + AT_ONCE + per_bundle) as u32);
            let (mut done, mut deferred) = (0, 0);
            let mut decide = |unit: &[Fragment; UNIT], done: usize| {
                let (now, free_from) = (start + done as u32, &mut free_from[unit[0].pixel()]);
                let is_free = *free_from <= now;
                *free_from = std::hint::select_unpredictable(is_free, now + (AT_ONCE + per_bundle) as u32, next_sweep);
                is_free
            };
            let whole = left.len() / AT_ONCE * AT_ONCE;
            for first in (0..whole).step_by(AT_ONCE) {
                let units: [_; AT_ONCE] = *left[first..].first_chunk().expect("they are whole");
                let are_free: [_; AT_ONCE] = from_fn(|index| decide(&units[index], done));
                for (unit, is_free) in units.into_iter().zip(are_free) {
                    (packed[done], left[deferred]) = (unit, unit);
                    (done, deferred) = (done + usize::from(is_free), deferred + usize::from(!is_free));
                }
            }
            for index in whole..left.len() {
                let (unit, is_free) = (left[index], decide(&left[index], done));
                (packed[done], left[deferred]) = (unit, unit);
                (done, deferred) = (done + usize::from(is_free), deferred + usize::from(!is_free));
            }
            packed[done..][..per_bundle].fill([Fragment::NONE; UNIT]);
            (left, count, self.now) = (&mut left[..deferred], count + done.next_multiple_of(per_bundle), next_sweep);
        }
        count * UNIT
    }
}
