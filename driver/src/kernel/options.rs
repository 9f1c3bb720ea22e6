//! What a fragment kernel is specialised for, besides the fixed fields of the state.

use std::hash::{Hash, Hasher};

use lanepipe_runtime::Key;

use crate::framebuffer::DEPTH_STENCIL;
use crate::style::StyleOptions;
use crate::window::sample_offsets;

/// What a fragment kernel is specialised for, besides the fixed fields of the state.
#[derive(Clone, Copy, Debug, Hash)]
pub(crate) struct FragmentOptions {
    /// A bit for each target that it reads or writes.
    pub used_targets: u16,
    /// The same, for those that it writes.
    pub written_targets: u16,
    /// Whether its fragments come in bundles, and not as triangles.
    pub takes_bundles: bool,
    /// See [`ExtendedState::is_affine`](lanepipe_builtins::extended::ExtendedState).
    pub is_affine: bool,
    /// How many clip distances each vertex record has.
    pub clip_distances: u8,
    /// Those of the targets.
    pub samples: u8,
    /// Whether there are several, each with a position of its own.
    pub is_multisampled: bool,
    /// Whether the sample mask leaves any out.
    pub masks_samples: bool,
    pub alpha_to_coverage: bool,
    pub alpha_to_one: bool,
    pub tests_alpha_byte: bool,
    pub counts_samples: bool,
    /// For the profile.
    pub counts_lanes: bool,
    pub flat_colors: bool,
    pub two_sided_colors: bool,
    pub clamps_colors: bool,
    pub clamps_depth: bool,
    pub style: StyleOptions,
}

impl FragmentOptions {
    pub fn uses(self, target: usize) -> bool {
        self.used_targets >> target & 1 != 0
    }

    pub fn writes(self, target: usize) -> bool {
        self.written_targets >> target & 1 != 0
    }

    pub fn tests(self) -> bool {
        self.uses(DEPTH_STENCIL)
    }

    /// Where each sample is taken, from its pixel's centre.
    pub fn sample_offsets(self) -> impl Iterator<Item = [i32; 2]> {
        sample_offsets(self.samples.into()).iter().map(move |&at| if self.is_multisampled { at } else { [0, 0] })
    }

    /// Adds its part to a kernel's key.
    pub fn add_to(self, key: &mut Key) {
        self.hash(&mut Transcript { key, bytes: 0 });
    }
}

/// A hasher that keeps every byte, eight to an entry of a key.
struct Transcript<'a> {
    key: &'a mut Key,
    bytes: usize,
}

impl Hasher for Transcript<'_> {
    #[inline]
    fn write(&mut self, bytes: &[u8]) {
        for &byte in bytes {
            if self.bytes.is_multiple_of(8) {
                self.key.push((0, 0));
            }
            let (older, newer) = self.key.last_mut().expect("one was pushed");
            (*older, *newer) = (*older << 8 | *newer >> 24, *newer << 8 | u32::from(byte));
            self.bytes += 1;
        }
    }

    fn finish(&self) -> u64 {
        unreachable!("the key is the result")
    }
}
