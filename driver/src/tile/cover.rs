//! Finding the samples that a small triangle covers, for [bundles](crate::kernel::bundles).
//!
//! The loops have no branch on coverage: each fragment is stored, and kept or not by moving on or not.

use std::array::from_fn;

use wide::i32x4;

use crate::kernel::bundles::Fragment;
use crate::kernel::options::FragmentOptions;
use crate::kernel::triangle::Setup;
use crate::planes::TILE_SIZE;
use crate::window::SAMPLE_BITS;

/// A triangle adds at most a tile's pixels, so another fits while half of this is free.
const ROOM: usize = 2 * TILE_SIZE * TILE_SIZE;

/// Fragments in the order of their triangles: each that covers something, or else all four of each such quad.
pub(super) struct Fragments {
    found: Box<[Fragment; ROOM + 4]>,
    count: usize,
}

impl Default for Fragments {
    fn default() -> Self {
        Fragments { found: bytemuck::zeroed_box(), count: 0 }
    }
}

/// The three edge functions at four points.
#[derive(Clone, Copy)]
struct Edges([i32x4; 3]);

impl std::ops::Add for Edges {
    type Output = Self;

    #[inline(always)]
    fn add(self, Edges([a, b, c]): Self) -> Self {
        Edges([self.0[0] + a, self.0[1] + b, self.0[2] + c])
    }
}

impl Edges {
    #[inline(always)]
    fn new(setup: &Setup, value: impl Fn([i32; 4]) -> i32x4) -> Self {
        Edges([value(setup.edges[0]), value(setup.edges[1]), value(setup.edges[2])])
    }

    /// What they gain from one pixel to another.
    #[inline(always)]
    fn step(setup: &Setup, [x, y]: [i32; 2]) -> Self {
        Self::new(setup, |[_, per_x, per_y, _]| i32x4::splat(per_x * x + per_y * y))
    }

    /// At four samples of a pixel.
    #[inline(always)]
    fn at_samples(setup: &Setup, [x, y]: [i32; 2], [right, up]: [i32x4; 2]) -> Self {
        Self::new(setup, |[at_origin, per_x, per_y, fraction]| {
            ((right * per_x + up * per_y + fraction) >> SAMPLE_BITS) + (at_origin + per_x * x + per_y * y)
        })
    }

    /// Negative where a point is outside.
    #[inline(always)]
    fn signs(self) -> i32x4 {
        self.0[0] | self.0[1] | self.0[2]
    }
}

/// A bit for each that is not negative.
#[inline(always)]
fn inside(signs: i32x4) -> u32 {
    signs.to_bitmask() ^ 0xf
}

/// For each set of a quad's pixels, how their fragments differ from its first one's: all four, or just those.
const fn quads(keeps_all: bool) -> [[Fragment; 4]; 16] {
    let (mut table, mut set) = ([[Fragment(0); 4]; 16], 0);
    while set < 16 {
        let (mut corner, mut count) = (0, 0);
        while corner < 4 {
            let is_covered = set >> corner & 1;
            table[set][count] = Fragment::new([corner % 2, corner / 2], is_covered as u32, 0);
            count += if keeps_all { 1 } else { is_covered };
            corner += 1;
        }
        set += 1;
    }
    table
}

impl Fragments {
    pub fn as_mut_slice(&mut self) -> &mut [Fragment] {
        &mut self.found[..self.count]
    }

    /// Replaces the contents with the fragments of the first few `triangles`, and tells how many those are.
    pub fn fill(&mut self, triangles: &[Setup], options: FragmentOptions, in_quads: bool) -> usize {
        let mut offsets = options.sample_offsets();
        let mut next_four = || {
            let four: [_; 4] = from_fn(|_| offsets.next().unwrap_or_default());
            [0, 1].map(|axis| i32x4::from_array(four.map(|offset| offset[axis])))
        };
        let eight @ [four, _] = [next_four(), next_four()];
        match (options.samples, in_quads) {
            (1, false) => self.add_each(triangles, Self::add_centres::<false>),
            (1, true) => self.add_each(triangles, Self::add_centres::<true>),
            (4, false) => self.add_each(triangles, |this, setup, number| this.add_pixels(setup, number, [four])),
            (4, true) => self.add_each(triangles, |this, setup, number| this.add_quads(setup, number, [four])),
            (_, false) => self.add_each(triangles, |this, setup, number| this.add_pixels(setup, number, eight)),
            (_, true) => self.add_each(triangles, |this, setup, number| this.add_quads(setup, number, eight)),
        }
    }

    #[inline(never)]
    fn add_each(&mut self, triangles: &[Setup], add: impl Fn(&mut Self, &Setup, u8)) -> usize {
        self.count = 0;
        for (number, setup) in (0..=u8::MAX).zip(triangles) {
            add(self, setup, number);
            if self.count >= ROOM / 2 || number == u8::MAX {
                return usize::from(number) + 1;
            }
        }
        triangles.len()
    }

    /// For one sample, a quad at a time. Unless whole quads are kept, they start at the corner of the bounds.
    #[inline(always)]
    fn add_centres<const KEEPS_QUADS: bool>(&mut self, setup: &Setup, number: u8) {
        let [left, bottom, right, top] = setup.bounds;
        let first @ [first_x, first_y] = [left, bottom].map(|side| side & !i32::from(KEEPS_QUADS));
        let [is_right, is_upper] = [[0, -1, 0, -1], [0, 0, -1, -1]].map(i32x4::from_array);
        let mut at_row = Edges::new(setup, |[at_origin, per_x, per_y, _]| {
            (is_right & per_x) + (is_upper & per_y) + (at_origin + per_x * first[0] + per_y * first[1])
        });
        let (next_column, next_row) = (Edges::step(setup, [2, 0]), Edges::step(setup, [0, 2]));
        let (found, mut count, mut y) = (&mut *self.found, self.count, first_y);
        while y <= top {
            let in_rows = (i32x4::splat(top - y) + is_upper) | (i32x4::splat(y - bottom) - is_upper);
            let mut to_right = i32x4::splat(right - first_x) + is_right;
            let mut others = if KEEPS_QUADS { in_rows | (i32x4::splat(first_x - left) - is_right) } else { in_rows };
            let (mut at, mut corner) = (at_row, i32x4::splat(Fragment::new([first_x, y], 0, number).0 as i32));
            for _ in 0..((right - first_x) >> 1) + 1 {
                let set = inside(at.signs() | to_right | others) as usize % 16;
                let quad = corner + bytemuck::cast::<_, i32x4>(const { &quads(KEEPS_QUADS) }[set]);
                found[count % ROOM..][..4].copy_from_slice(&bytemuck::cast::<_, [Fragment; 4]>(quad));
                // Without `popcnt`, a digit for each set is the fastest count.
                count += (if KEEPS_QUADS { 0x4444_4444_4444_4440 } else { 0x4332_3221_3221_2110_u64 } >> (4 * set))
                    as usize
                    % 8;
                (at, corner, to_right, others) = (at + next_column, corner + 2, to_right - 2, in_rows);
            }
            (at_row, y) = (at_row + next_row, y + 2);
        }
        self.count = count;
    }

    /// For several samples, whose x and y come four at a time.
    #[inline(always)]
    fn add_pixels<const FOURS: usize>(&mut self, setup: &Setup, number: u8, samples: [[i32x4; 2]; FOURS]) {
        let [left, bottom, right, top] = setup.bounds;
        let mut at_row: [_; FOURS] = from_fn(|four| Edges::at_samples(setup, [left, bottom], samples[four]));
        let (next_column, next_row) = (Edges::step(setup, [1, 0]), Edges::step(setup, [0, 1]));
        let (found, mut count) = (&mut *self.found, self.count);
        for y in bottom..top + 1 {
            let mut at = at_row;
            for x in left..right + 1 {
                let covered = covered(at);
                found[count % ROOM] = Fragment::new([x, y], covered, number);
                count += usize::from(covered != 0);
                at = moved(at, next_column);
            }
            at_row = moved(at_row, next_row);
        }
        self.count = count;
    }

    /// The same, in whole quads.
    #[inline(always)]
    fn add_quads<const FOURS: usize>(&mut self, setup: &Setup, number: u8, samples: [[i32x4; 2]; FOURS]) {
        let [left, bottom, right, top] = setup.bounds;
        let mut at_row: [_; FOURS] = from_fn(|four| Edges::at_samples(setup, [left & !1, bottom & !1], samples[four]));
        let (next_column, next_row) = (Edges::step(setup, [1, 0]), Edges::step(setup, [0, 1]));
        let (found, mut count) = (&mut *self.found, self.count);
        for y in (bottom / 2..top / 2 + 1).map(|row| 2 * row) {
            let mut at = at_row;
            for x in (left / 2..right / 2 + 1).map(|column| 2 * column) {
                let (beside, mut any) = (moved(at, next_column), 0);
                let corners = [at, beside, moved(at, next_row), moved(beside, next_row)];
                for (corner, fragment) in found[count % ROOM..][..4].iter_mut().enumerate() {
                    let [x, y] = [x + corner as i32 % 2, y + corner as i32 / 2];
                    let is_beyond = ((x - left) | (right - x) | (y - bottom) | (top - y)) >> 31;
                    let covered = covered(corners[corner]) & !is_beyond as u32;
                    *fragment = Fragment::new([x, y], covered, number);
                    any |= covered;
                }
                count += 4 * usize::from(any != 0);
                at = moved(beside, next_column);
            }
            at_row = moved(moved(at_row, next_row), next_row);
        }
        self.count = count;
    }
}

#[inline(always)]
fn moved<const FOURS: usize>(samples: [Edges; FOURS], step: Edges) -> [Edges; FOURS] {
    from_fn(|four| samples[four] + step)
}

#[inline(always)]
fn covered<const FOURS: usize>(samples: [Edges; FOURS]) -> u32 {
    (0..FOURS).fold(0, |bits, four| bits | inside(samples[four].signs()) << (4 * four))
}
