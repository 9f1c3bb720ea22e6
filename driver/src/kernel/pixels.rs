//! The end of the fragment kernel: testing and writing a group's pixels, sample by sample.

use std::array::from_fn;

use lanepipe_builtins::extended::ExtendedState;
use lanepipe_builtins::format::{Color, Words};
use lanepipe_builtins::fragment::{depth_stencil, replaces_pixel, write_sources};
use lanepipe_ir::{Bool, Builder, F32, I32, Operand, Place, Pointer, layout};

use super::options::FragmentOptions;
use crate::framebuffer::{DEPTH_STENCIL, TARGETS};
use crate::planes::{PITCH, PLANE};

/// The side of the largest group.
pub(crate) const GROUP: usize = 8;

layout! {
    /// Where a tile's results go.
    #[derive(Default)]
    pub(crate) struct Outputs {
        /// The planes of each target that the kernel uses.
        live planes: [Pointer<u32>; TARGETS],
        /// For each [`Tally`] that the kernel keeps, a sum for each lane of the largest group.
        live counts: Pointer<u32>,
    }
}

/// What a kernel can count.
#[derive(Clone, Copy)]
pub(crate) enum Tally {
    /// Those that pass every test.
    Samples,
    /// Those that shade a covered pixel.
    UsefulLanes,
    /// Those of every group that is shaded.
    AllLanes,
}

impl Tally {
    pub const COUNT: usize = 3;
}

/// The samples that a fragment covers.
#[derive(Clone, Copy)]
pub(super) enum Coverage<'b> {
    /// For a target of one sample.
    Pixel(Bool<'b>),
    /// A bit for each.
    Samples(I32<'b>),
}

impl<'b> Coverage<'b> {
    /// Of a target with this many samples.
    pub fn new(b: &'b Builder, samples: u8, mut covers: impl FnMut(i32) -> Bool<'b>) -> Self {
        match samples {
            1 => Coverage::Pixel(covers(0)),
            _ => {
                let bits = (0..samples.into()).map(|sample| covers(sample).select(b.i32(1 << sample), 0));
                Coverage::Samples(bits.fold(b.i32(0), |all, bit| all | bit))
            }
        }
    }

    pub fn has(self, sample: i32) -> Bool<'b> {
        match self {
            Coverage::Pixel(covered) => covered,
            Coverage::Samples(bits) => (bits << (31 - sample)).lt(0),
        }
    }

    pub fn any(self) -> Bool<'b> {
        match self {
            Coverage::Pixel(covered) => covered,
            Coverage::Samples(bits) => bits.ne(0),
        }
    }

    /// The same where `condition` holds, and nothing elsewhere.
    pub fn and(self, condition: Bool<'b>) -> Self {
        match self {
            Coverage::Pixel(covered) => Coverage::Pixel(covered & condition),
            Coverage::Samples(bits) => Coverage::Samples(condition.select(bits, 0)),
        }
    }

    /// Only the samples in `mask`, if there are several.
    pub fn within(self, mask: I32<'b>) -> Self {
        if let Coverage::Samples(bits) = self { Coverage::Samples(bits & mask) } else { self }
    }
}

/// Where a group's pixels are in a plane.
#[derive(Clone, Copy)]
pub(super) enum Address<'b> {
    /// They are a block, which starts at this word.
    Block(I32<'b>),
    /// Each lane has a word of its own.
    Each(I32<'b>),
}

impl<'b> Address<'b> {
    fn read(self, plane: Place<'b, u32>) -> I32<'b> {
        match self {
            Address::Block(corner) => plane.offset(corner).read_block(plane.builder().i32(PITCH as i32)),
            Address::Each(word) => plane.offset(word).read(),
        }
    }

    fn write(self, plane: Place<'b, u32>, value: I32<'b>) {
        match self {
            Address::Block(corner) => plane.offset(corner).write_block(plane.builder().i32(PITCH as i32), value),
            Address::Each(word) => plane.offset(word).write(value),
        }
    }
}

/// One group's pixels in every target.
pub(super) struct Pixels<'a, 'b> {
    pub outputs: Place<'b, Outputs>,
    pub address: Address<'b>,
    pub state: &'a ExtendedState,
    pub options: FragmentOptions,
}

impl<'b> Pixels<'_, 'b> {
    fn words(&self, target: usize) -> usize {
        let formats = &self.state.common.targets;
        formats.colors.get(target).unwrap_or(&formats.depth_stencil).words()
    }

    fn plane(&self, target: usize, sample: impl Operand<'b, I32<'b>>, word: usize) -> Place<'b, u32> {
        let first = self.outputs.at(Outputs::planes()).index(target as i32).follow();
        let sample = sample.lift(first.builder()) * (self.words(target) * PLANE) as i32;
        first.offset(sample).offset((word * PLANE) as i32)
    }

    fn read(&self, target: usize, sample: impl Operand<'b, I32<'b>>) -> Words<'b> {
        let read = |word| self.address.read(self.plane(target, sample, word));
        from_fn(|word| if word < self.words(target) { read(word) } else { self.outputs.builder().i32(0) })
    }

    /// Leaves alone the words that are still the `old` ones.
    fn write(&self, target: usize, sample: impl Operand<'b, I32<'b>>, new: Words<'b>, old: Option<Words<'b>>) {
        for word in (0..self.words(target)).filter(|&word| old.is_none_or(|old| !old[word].is(new[word]))) {
            self.address.write(self.plane(target, sample, word), new[word]);
        }
    }

    /// The samples that are `covered` and pass the stencil and depth tests. Only the final test writes, and counts.
    pub fn test(
        &self,
        depth_at: impl Fn([i32; 2]) -> F32<'b>,
        front_facing: Bool<'b>,
        covered: impl Fn(i32) -> Bool<'b>,
        is_final: bool,
    ) -> Coverage<'b> {
        let (b, offsets) = (self.outputs.builder(), self.options.sample_offsets().collect::<Vec<_>>());
        // Only a fragment that passes changes a depth, and a branch costs less than a scatter.
        let may_skip = matches!(self.address, Address::Each(_)) && self.state.common.stencil.enabled == 0;
        let mut put_off = Vec::new();
        let passed = Coverage::new(b, self.options.samples, |sample| {
            if !self.options.tests() {
                return covered(sample);
            }
            let (covered, depth) = (covered(sample), depth_at(offsets[sample as usize]));
            let stored = self.read(DEPTH_STENCIL, sample);
            let (passed, new) = depth_stencil(stored, depth, front_facing, covered);
            match is_final && self.options.writes(DEPTH_STENCIL) {
                true if may_skip => put_off.push((sample, new, stored)),
                true => self.write(DEPTH_STENCIL, sample, new, Some(stored)),
                false => {}
            }
            passed
        });
        if !put_off.is_empty() {
            b.when(passed.any().in_group(), || {
                put_off.iter().for_each(|&(sample, new, stored)| self.write(DEPTH_STENCIL, sample, new, Some(stored)));
            });
        }
        if is_final && self.options.counts_samples {
            let each = (0..self.options.samples.into()).map(|sample| passed.has(sample).to_i32());
            self.count(Tally::Samples, each.fold(b.i32(0), |sum, one| sum + one));
        }
        passed
    }

    pub fn count(&self, tally: Tally, count: I32<'b>) {
        let sums = self.outputs.at(Outputs::counts()).follow().offset((tally as usize * GROUP * GROUP) as i32);
        let pitch = count.builder().i32(GROUP as i32);
        sums.write_block(pitch, sums.read_block(pitch) + count);
    }

    /// Puts a fragment with these two sources into the samples that are `kept`.
    pub fn write_color(&self, target: usize, sources: [Color<'b>; 2], kept: Coverage<'b>) {
        let blend = |stored| write_sources(target, sources, stored);
        let choose = |is_new: Bool<'b>, new: Words<'b>, old: Words<'b>| from_fn(|i| is_new.select(new[i], old[i]));
        let first = self.read(target, 0);
        let new_first = blend(first);
        let Coverage::Samples(mask) = kept else {
            return self.write(target, 0, choose(kept.any(), new_first, first), None);
        };

        let (b, samples, replaces) =
            (mask.builder(), i32::from(self.options.samples), replaces_pixel(target, sources[0]));
        let split = self.plane(target, samples, 0);
        let was_split = self.address.read(split).ne(0);
        let is_whole = mask.eq((1 << samples) - 1) & (replaces | !was_split);
        let splits = mask.ne(0) & !is_whole;
        self.write(target, 0, choose(kept.has(0), new_first, first), None);
        self.address.write(split, (splits | was_split & !is_whole).to_i32());
        b.when(splits.in_group(), || {
            let each_sample = |new: &dyn Fn(Words<'b>) -> Words<'b>| {
                b.count(1, samples, 1, |sample| {
                    let stored = choose(was_split, self.read(target, sample), first);
                    self.write(target, sample, choose((mask << (31 - sample)).lt(0), new(stored), stored), None);
                });
            };
            let samples_differ = if replaces.constant() == Some(true) {
                b.bool(false)
            } else {
                (splits & was_split & !replaces).in_group()
            };
            b.if_else(samples_differ, || each_sample(&blend), || each_sample(&|_| new_first));
        });
    }
}
