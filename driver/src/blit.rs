//! Copying a rectangle from one surface to another, which converts, scales, flips and resolves.

use std::array::from_fn;
use std::ops::Range;

use lanepipe_runtime::{Result, ThreadPool};

use crate::framebuffer::Surface;
use crate::image::{Format, Region, mix};
use crate::planes::{TILE_SIZE, narrow, widen, with_stride};
use crate::window::{Bounds, Rect};

/// Copying fewer pixels than this takes about as long as waking a thread.
const PIXELS_PER_THREAD: usize = 1 << 16;

/// What a blit copies, of what both formats have.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[expect(missing_docs)]
pub struct Parts {
    pub color: bool,
    pub depth: bool,
    pub stencil: bool,
}

/// A copy, as `glBlitFramebuffer` describes it. A pixel whose source is outside its surface stays as it is.
#[derive(Clone, Debug)]
pub struct Blit {
    /// Its samples are resolved, unless the other surface has as many.
    pub from: Surface,
    /// If both hold colours, both or neither are of integers.
    pub to: Surface,
    /// x0, y0, x1 and y1.
    pub source: [i32; 4],
    /// The same. The first corners of the two go together.
    pub destination: [i32; 4],
    /// Pixels outside it stay as they are.
    pub scissor: Option<Rect>,
    /// Whether colours are filtered.
    pub linear: bool,
    /// What is copied.
    pub parts: Parts,
}

/// Where one column or row comes from.
#[derive(Clone, Copy)]
struct Tap {
    to: u32,
    from: [u32; 2],
    /// The second one's share.
    weight: f32,
}

impl Blit {
    /// Those of the columns or of the rows that change, in ascending order and without a gap.
    fn taps(&self, axis: usize, within: Range<i32>) -> Vec<Tap> {
        let ([s0, s1], [d0, d1]) = [self.source, self.destination].map(|ends| [ends[axis], ends[axis + 2]]).into();
        let size = f64::from(self.from.size()[axis]);
        let tap = |to: i32| {
            let along = (f64::from(to) + 0.5 - f64::from(d0)) * (f64::from(s1) - f64::from(s0));
            let at = f64::from(s0) + along / (f64::from(d1) - f64::from(d0));
            let is_filtered = self.linear && self.from.format.is_color();
            let position = if is_filtered { (at - 0.5).clamp(0.0, size - 1.0) } else { at.floor() };
            let from = [position.floor(), position.ceil()].map(|texel| texel as u32);
            (s0 != s1 && (0.0..size).contains(&at)).then_some(Tap {
                to: to as u32,
                from,
                weight: position.fract() as f32,
            })
        };
        (within.start.max(d0.min(d1))..within.end.min(d0.max(d1))).filter_map(tap).collect()
    }

    pub(crate) fn run(&self, pool: &ThreadPool) -> Result<()> {
        assert!(self.from.exists() && self.to.exists());
        let area = self.scissor.map_or(self.to.bounds(), Bounds::from).intersection(self.to.bounds());
        let (columns, rows) = (self.taps(0, area.left..area.right + 1), self.taps(1, area.bottom..area.top + 1));
        let (Some(left), Some(bottom)) = (columns.first(), rows.first()) else { return Ok(()) };
        let (origin, size) = ([left.to, bottom.to, self.to.layer], [columns.len() as u32, rows.len() as u32, 1]);
        self.from.image.catch_up();
        self.to.image.will_change(Region { level: self.to.level, origin, size });

        let [given, samples] = [&self.from, &self.to].map(|surface| surface.image.samples());
        let can_differ = samples > 1 && (given == samples || (given == 1 && !RowCopier::replaces(self)));
        let each: Vec<_> = if can_differ { (0..samples).map(Some).collect() } else { vec![None] };
        let bands: Vec<_> = rows.chunk_by(|a, b| a.to as usize / TILE_SIZE == b.to as usize / TILE_SIZE).collect();
        pool.share((columns.len() * rows.len()).div_ceil(PIXELS_PER_THREAD), bands.len(), |bands_left| {
            let mut copier = RowCopier::new(self, &columns);
            for &row in bands_left.flat_map(|band| bands[band]) {
                each.iter().for_each(|&sample| copier.copy(row, sample));
            }
            Ok(())
        })
    }
}

/// One thread's buffers.
struct RowCopier<'a> {
    blit: &'a Blit,
    columns: &'a [Tap],
    /// The leftmost column that is read.
    first: u32,
    /// Whether each column comes from the next.
    is_in_order: bool,
    /// Whether each column comes from just one, in the same format, so that bits are only moved.
    moves_bits: bool,
    sources: [Vec<u8>; 2],
    result: Vec<u8>,
}

impl<'a> RowCopier<'a> {
    fn new(blit: &'a Blit, columns: &'a [Tap]) -> Self {
        let read = || columns.iter().flat_map(|column| column.from);
        let (first, last) = (read().min().unwrap_or(0), read().max().unwrap_or(0));
        let source = vec![0; (last - first + 1) as usize * blit.from.format.stride()];
        let is_in_order = (first..).zip(columns).all(|(x, column)| column.from == [x, x]);
        let result = vec![0; columns.len() * blit.to.format.stride()];
        let moves_bits = blit.from.format == blit.to.format && columns.iter().all(|column| column.weight == 0.0);
        RowCopier { blit, columns, first, is_in_order, moves_bits, sources: [source.clone(), source], result }
    }

    /// Whether nothing is left of the pixels that it writes.
    fn replaces(Blit { to, parts, .. }: &Blit) -> bool {
        let format = to.format;
        (parts.color || !format.is_color())
            && (parts.depth || !format.has_depth())
            && (parts.stencil || !format.has_stencil())
    }

    fn copy(&mut self, row: Tap, sample: Option<u32>) {
        let Blit { from, to, .. } = self.blit;
        let start = [self.columns[0].to, row.to, to.layer];
        let moves_bits = self.moves_bits && row.weight == 0.0;
        let is_verbatim = moves_bits && self.is_in_order && Self::replaces(self.blit);
        let read = |y: u32, row: &mut [u8]| {
            from.image.read_row(from.format, from.level, [self.first, y, from.layer], sample, row);
        };
        let in_place = (to.image.samples() == 1).then(|| to.image.row_mut(to.level, start, self.columns.len() as u32));
        if is_verbatim && let Some(result) = in_place {
            return read(row.from[0], result);
        }
        for (source, y) in self.sources.iter_mut().zip(row.from).take(1 + usize::from(row.weight != 0.0)) {
            read(y, source);
        }
        let (is_in_place, mut own) = (in_place.is_some(), std::mem::take(&mut self.result));
        if !is_in_place && !Self::replaces(self.blit) {
            to.image.read_row(to.format, to.level, start, sample, &mut own);
        }
        let result = in_place.unwrap_or(&mut own);
        if moves_bits {
            self.move_bits(result)
        } else {
            self.convert(row.weight, result)
        }
        self.result = own;
        if !is_in_place {
            to.image.write_row(to.level, start, sample, &self.result);
        }
    }

    fn move_bits(&self, result: &mut [u8]) {
        let Blit { to: Surface { format, .. }, parts, .. } = *self.blit;
        let has_channels = if format.is_color() { parts.color } else { parts.depth };
        let kept = format.bits_of(if has_channels { 0 } else { 0xf }, if parts.stencil { 0 } else { u8::MAX });
        with_stride!(format.stride(), STRIDE => {
            let (source, result) = (self.sources[0].as_chunks::<STRIDE>().0, result.as_chunks_mut::<STRIDE>().0);
            let merge = |(result, new): (&mut [u8; STRIDE], &[u8; STRIDE])| {
                let (new, old) = (widen(new), widen(result));
                narrow(from_fn(|word| new[word] & !kept[word] | old[word] & kept[word]), result);
            };
            if self.is_in_order {
                result.iter_mut().zip(source).for_each(merge);
            } else {
                let picked = self.columns.iter().map(|column| &source[(column.from[0] - self.first) as usize]);
                result.iter_mut().zip(picked).for_each(merge);
            }
        });
    }

    fn convert(&self, row_weight: f32, result: &mut [u8]) {
        use Format::{Rgb8, Rgba8};
        // The common pairs each get a copy of the loop, with their codecs folded into it.
        match (self.blit.from.format, self.blit.to.format) {
            (Rgba8, Rgba8) => self.convert_between(Rgba8, Rgba8, row_weight, result),
            (Rgb8, Rgb8) => self.convert_between(Rgb8, Rgb8, row_weight, result),
            (Rgba8, Rgb8) => self.convert_between(Rgba8, Rgb8, row_weight, result),
            (Rgb8, Rgba8) => self.convert_between(Rgb8, Rgba8, row_weight, result),
            (from, to) => self.convert_between(from, to, row_weight, result),
        }
    }

    #[inline(always)]
    fn convert_between(&self, from: Format, to: Format, row_weight: f32, result: &mut [u8]) {
        let parts = self.blit.parts;
        let has_channels = if to.is_color() { parts.color } else { parts.depth && from.has_depth() && to.has_depth() };
        let has_stencil = parts.stencil && from.has_stencil() && to.has_stencil();
        let stride = from.stride();
        for (result, column) in result.chunks_exact_mut(to.stride()).zip(self.columns) {
            let texel =
                |x: usize, y: usize| &self.sources[y][(column.from[x] - self.first) as usize * stride..][..stride];
            if from == to && column.weight == 0.0 && row_weight == 0.0 && has_channels {
                narrow(widen(texel(0, 0)), result);
            } else if has_channels {
                let mut rows = [[0.0; 4]; 2];
                for (y, row) in rows.iter_mut().enumerate().take(1 + usize::from(row_weight != 0.0)) {
                    *row = from.decode(texel(0, y));
                    if column.weight != 0.0 {
                        *row = mix(*row, from.decode(texel(1, y)), column.weight);
                    }
                }
                to.encode(if row_weight == 0.0 { rows[0] } else { mix(rows[0], rows[1], row_weight) }, result);
            }
            if has_stencil {
                to.set_stencil(from.stencil(texel(0, 0)), result);
            }
        }
    }
}
