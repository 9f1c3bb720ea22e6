//! An image's memory, and what is known about its contents.

use std::fmt;
use std::ops::Range;
use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed};
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize};
use std::sync::{Arc, Mutex, OnceLock};

use lanepipe_ir::Pointer;
use lanepipe_runtime::process::lock;
use lanepipe_runtime::{Error, Result};

use super::footprints::Footprints;
use super::format::Format;
use super::layout::Layout;
use super::mark::Mark;
use super::samples::SampleTiles;
use super::shape::{Region, Shape};
use crate::memory::Memory;
use crate::planes::{TILE_BITS, TILE_SIZE};
use crate::window::Bounds;

/// Drawing that an image is still owed. Threads that ask for the same part at once write the same texels.
pub(crate) trait Postponed: Send + Sync {
    /// Where probes note what they read.
    fn wanted(&self) -> Pointer<u32>;
    /// Draws what has been noted, and tells whether any of that was missing.
    fn draw_wanted(&self, image: &Image) -> Result<bool>;
    fn draw_all(&self, image: &Image) -> Result<()>;
}

/// A shared handle on texels, which start as zeros. Two are equal if they are the same image.
///
/// Its own methods act at once. While a [`Queue`](crate::Queue) may be using it, go through that.
#[derive(Clone)]
pub struct Image(pub(super) Arc<Storage>);

pub(super) struct Storage {
    shape: Shape,
    format: Format,
    levels: u32,
    samples: u32,
    layout: Layout,
    /// For a multisampled image, only a copy of the tiles for shaders to read, with a layer for each sample.
    pub memory: Memory,
    pub sample_tiles: SampleTiles,
    pub is_copy_stale: AtomicBool,
    /// One for each tile of level 0 of a plain 2D image.
    pub marks: Box<[Mutex<Mark>]>,
    /// Set once it is drawn into. Such an image changes too often to repay its footprints.
    is_target: AtomicBool,
    /// The pixels that have been shaded with it since it last changed.
    sampled: AtomicU64,
    footprints: Mutex<Option<Arc<Footprints>>>,
    /// Only a queue ever postpones anything.
    postponed: Mutex<Option<Arc<dyn Postponed>>>,
    /// Where probes note what they read, which serves one postponed drawing after another.
    notes: OnceLock<Arc<Memory>>,
    /// The number of waiting commands that use it.
    users: AtomicUsize,
}

impl Image {
    /// The bytes that such an image takes. Generated code indexes words with an `i32`, so it must be under 8 GiB.
    pub fn bytes_needed(shape: Shape, format: Format, levels: u32, samples: u32) -> u64 {
        Layout::new(shape, levels, samples).count * format.stride() as u64
    }

    /// # Panics
    /// If a side or the number of levels is out of range, or `samples` is not 1, 4 or 8.
    pub fn new(shape: Shape, format: Format, levels: u32, samples: u32) -> Result<Self> {
        let size @ [width, height, layers] = shape.size(0);
        assert!(size.iter().all(|side| (1..=shape.longest_side()).contains(side)), "no image is a {shape:?}");
        assert!(
            (1..=shape.full_levels()).contains(&levels) && (samples == 1 || matches!((samples, levels), (4 | 8, 1)))
        );
        let (layout, bytes) = (Layout::new(shape, levels, samples), Self::bytes_needed(shape, format, levels, samples));
        if layout.count.max(bytes / 4) > i32::MAX as u64 {
            return Err(Error::OutOfMemory { bytes });
        }
        let memory = Memory::zeroed(bytes as usize)?;
        let tiles = (width as usize).div_ceil(TILE_SIZE) * (height as usize).div_ceil(TILE_SIZE);
        let has_marks = matches!(shape, Shape::D2(..)) && samples == 1;
        Ok(Image(Arc::new(Storage {
            shape,
            format,
            levels,
            samples,
            layout,
            memory,
            sample_tiles: SampleTiles::new(if samples > 1 { tiles * layers as usize } else { 0 }, format, samples)?,
            is_copy_stale: AtomicBool::new(false),
            marks: (0..if has_marks { tiles } else { 0 }).map(|_| Mutex::new(Mark::of([0; 4]))).collect(),
            is_target: AtomicBool::new(false),
            sampled: AtomicU64::new(0),
            footprints: Mutex::default(),
            postponed: Mutex::default(),
            notes: OnceLock::new(),
            users: AtomicUsize::new(0),
        })))
    }

    /// Its kind and size.
    pub fn shape(&self) -> Shape {
        self.0.shape
    }

    /// Its texels' format.
    pub fn format(&self) -> Format {
        self.0.format
    }

    /// The number of mipmap levels.
    pub fn levels(&self) -> u32 {
        self.0.levels
    }

    /// The samples of each texel.
    pub fn samples(&self) -> u32 {
        self.0.samples
    }

    /// All of a level.
    pub fn whole(&self, level: u32) -> Region {
        Region { level, origin: [0; 3], size: self.shape().size(level) }
    }

    /// Whether it has all of `region`.
    pub fn contains(&self, Region { level, origin, size }: Region) -> bool {
        let bounds = self.shape().size(level);
        level < self.levels() && (0..3).all(|axis| origin[axis].saturating_add(size[axis]) <= bounds[axis])
    }

    /// Whether there is another handle on it.
    pub fn is_shared(&mut self) -> bool {
        Arc::get_mut(&mut self.0).is_none()
    }

    /// Shows each of [`Region::rows`]. Samples are resolved.
    pub fn read(&self, region: Region, mut show: impl FnMut(u32, u32, &[u8])) {
        assert!(self.contains(region), "{region:?} is outside {self:?}");
        self.catch_up();
        let (Region { level, origin: [x, bottom, front], size: [width, ..] }, mut resolved) = (region, Vec::new());
        for (y, z) in region.rows() {
            if self.samples() == 1 {
                show(y, z, self.row(level, [x, bottom + y, front + z], width));
            } else {
                resolved.resize(width as usize * self.format().stride(), 0);
                self.read_row(self.format(), level, [x, bottom + y, front + z], None, &mut resolved);
                show(y, z, &resolved);
            }
        }
    }

    /// Has each of [`Region::rows`] filled. It goes into every sample.
    pub fn write(&self, region: Region, mut fill: impl FnMut(u32, u32, &mut [u8])) -> Result<()> {
        self.will_change(region);
        let (Region { level, origin: [x, bottom, front], size: [width, ..] }, mut row) = (region, Vec::new());
        for (y, z) in region.rows() {
            if self.samples() == 1 {
                fill(y, z, self.row_mut(level, [x, bottom + y, front + z], width));
            } else {
                row.resize(width as usize * self.format().stride(), 0);
                fill(y, z, &mut row);
                self.write_row(level, [x, bottom + y, front + z], None, &row);
            }
        }
        Ok(())
    }

    /// Has all of one layer of a level drawn at once, from its bytes and the bytes from one row to the next.
    pub fn draw<T>(&self, level: u32, layer: u32, draw: impl FnOnce(&mut [u8], usize) -> T) -> T {
        let [width, height, _] = self.shape().size(level);
        self.will_change(Region { level, origin: [0, 0, layer], size: [width, height, 1] });
        self.will_be_drawn();
        let [first, last] = [0, height - 1].map(|y| self.span(level, [0, y, layer], width));
        draw(self.0.memory.bytes_mut(first.start..last.end), self.0.layout.row_pitch * self.format().stride())
    }

    fn span(&self, level: u32, start: [u32; 3], width: u32) -> Range<usize> {
        let (first, stride) = (self.0.layout.index(level, start), self.format().stride());
        first * stride..(first + width as usize) * stride
    }

    /// The bytes of each row of an area.
    pub(super) fn spans(&self, level: u32, area: Bounds, layer: u32) -> impl Iterator<Item = Range<usize>> + use<> {
        let first = self.span(level, [area.left as u32, area.bottom as u32, layer], area.width() as u32);
        let pitch = self.0.layout.row_pitch * self.format().stride();
        (0..area.height()).map(move |row| first.start + row * pitch..first.end + row * pitch)
    }

    /// Each [`row`](Self::row) of an area.
    pub(crate) fn rows(&self, level: u32, area: Bounds, layer: u32) -> impl Iterator<Item = &[u8]> {
        self.spans(level, area, layer).map(|span| self.0.memory.bytes(span))
    }

    /// Each [`row_mut`](Self::row_mut) of an area.
    pub(crate) fn rows_mut(&self, level: u32, area: Bounds, layer: u32) -> impl Iterator<Item = &mut [u8]> {
        self.spans(level, area, layer).map(|span| self.0.memory.bytes_mut(span))
    }

    /// Some texels of an image of one sample.
    pub(crate) fn row(&self, level: u32, start: [u32; 3], width: u32) -> &[u8] {
        self.0.memory.bytes(self.span(level, start, width))
    }

    /// The same, after [`will_change`](Self::will_change) or [`will_be_drawn`](Self::will_be_drawn).
    #[allow(clippy::mut_from_ref, reason = "the memory is a cell")]
    pub(crate) fn row_mut(&self, level: u32, start: [u32; 3], width: u32) -> &mut [u8] {
        self.0.memory.bytes_mut(self.span(level, start, width))
    }

    /// Fills `row` from one sample, or else with what the samples resolve to when they are taken as `format`.
    pub(crate) fn read_row(&self, format: Format, level: u32, start: [u32; 3], sample: Option<u32>, row: &mut [u8]) {
        if self.samples() == 1 {
            return self.0.memory.copy_to(self.span(level, start, 0).start, row);
        }
        for (tile, word, bytes) in self.sample_runs(start, row.len()) {
            self.0.sample_tiles.get(tile).read(format, self.samples(), sample, word, &mut row[bytes]);
        }
    }

    /// Writes `row` into one sample, or else into all, after [`will_change`](Self::will_change).
    pub(crate) fn write_row(&self, level: u32, start: [u32; 3], sample: Option<u32>, row: &[u8]) {
        if self.samples() == 1 {
            self.row_mut(level, start, (row.len() / self.format().stride()) as u32).copy_from_slice(row);
            return;
        }
        for (tile, word, bytes) in self.sample_runs(start, row.len()) {
            self.0.sample_tiles.get_mut(tile).write(self.format(), self.samples(), sample, word, &row[bytes]);
        }
    }

    pub(super) fn tile_index(&self, [column, row]: [u32; 2], layer: u32) -> usize {
        let [columns, rows, _] = self.shape().size(0).map(|side| (side as usize).div_ceil(TILE_SIZE));
        (layer as usize * rows + row as usize) * columns + column as usize
    }

    pub(crate) fn mark(&self, level: u32, tile: [u32; 2]) -> Mark {
        let mark = self.0.marks.get(self.tile_index(tile, 0)).filter(|_| level == 0);
        mark.map_or_else(Mark::default, |mark| *lock(mark))
    }

    pub(crate) fn set_mark(&self, level: u32, tile: [u32; 2], new: Mark) {
        if let Some(mark) = self.0.marks.get(self.tile_index(tile, 0)).filter(|_| level == 0) {
            *lock(mark) = new;
        }
    }

    /// What the marks of all its tiles agree on.
    pub(crate) fn common_mark(&self) -> Mark {
        self.0.marks.iter().map(|mark| *lock(mark)).reduce(Mark::and).unwrap_or_default()
    }

    /// Replaces all the texels of level 0 with those that `drawing` will give. `mark` holds before and after that.
    pub(crate) fn postpone(&self, drawing: Arc<dyn Postponed>, mark: Mark) {
        let _replaced = lock(&self.0.postponed).take();
        self.will_be_drawn();
        for tile in &self.0.marks {
            *lock(tile) = mark;
        }
        *lock(&self.0.postponed) = Some(drawing);
    }

    /// `bytes` is the same at each call.
    pub(crate) fn notes(&self, bytes: usize) -> Result<Arc<Memory>> {
        if self.0.notes.get().is_none() {
            let _ = self.0.notes.set(Arc::new(Memory::zeroed(bytes)?));
        }
        Ok(self.0.notes.wait().clone())
    }

    pub(crate) fn postponed(&self) -> Option<Arc<dyn Postponed>> {
        lock(&self.0.postponed).clone()
    }

    /// Does any drawing that was postponed. That runs no shader, so it fails only for want of memory or threads, and is
    /// then left for the next read.
    pub(crate) fn catch_up(&self) {
        if let Some(drawing) = self.postponed().filter(|drawing| drawing.draw_all(self).is_ok()) {
            lock(&self.0.postponed).take_if(|latest| Arc::ptr_eq(latest, &drawing));
        }
    }

    /// Forgets what was known of a region.
    pub(crate) fn will_change(&self, region: Region) {
        assert!(self.contains(region), "{region:?} is outside {self:?}");
        self.forget_copies();
        if !self.0.marks.is_empty() && region.level == 0 && region.texels() > 0 {
            let Region { origin, size, .. } = region;
            let tiles = |axis: usize| origin[axis] >> TILE_BITS..=(origin[axis] + size[axis] - 1) >> TILE_BITS;
            for tile in tiles(1).flat_map(|row| tiles(0).map(move |column| [column, row])) {
                self.set_mark(0, tile, Mark::default());
            }
        }
    }

    /// The same for a writer that keeps the marks right by itself.
    pub(crate) fn will_be_drawn(&self) {
        self.0.is_target.store(true, Relaxed);
        self.forget_copies();
    }

    pub(super) fn forget_copies(&self) {
        self.catch_up();
        // If that has failed, a later try would paint over what is about to be written.
        let _abandoned = lock(&self.0.postponed).take();
        self.0.sampled.store(0, Relaxed);
        self.0.is_copy_stale.store(true, Relaxed);
        lock(&self.0.footprints).take();
    }

    /// The layout and the memory that shaders read.
    pub(crate) fn texels(&self) -> (&Layout, &Memory) {
        if self.samples() > 1 && self.0.is_copy_stale.swap(false, Relaxed) {
            (0..self.0.sample_tiles.len()).for_each(|tile| self.copy_tile(tile));
        }
        (&self.0.layout, &self.0.memory)
    }

    /// Its footprints, if they pay now that `pixels` more are to be shaded with it.
    pub(crate) fn footprints(&self, pixels: u32) -> Option<Arc<Footprints>> {
        let Storage { shape, format, levels, layout, memory, .. } = &*self.0;
        let sampled = self.0.sampled.fetch_add(pixels.into(), Relaxed) + u64::from(pixels);
        if self.0.is_target.load(Relaxed) || self.samples() > 1 || !Footprints::repay(*shape, *format, sampled) {
            return None;
        }
        let known = lock(&self.0.footprints).clone();
        known.or_else(|| {
            let new = Footprints::new(*shape, *format, *levels, layout, memory.bytes(0..memory.len()))?;
            Some(lock(&self.0.footprints).insert(Arc::new(new)).clone())
        })
    }

    /// The address and the size of the allocation that it keeps alive.
    pub(crate) fn allocation(&self) -> (usize, usize) {
        (Arc::as_ptr(&self.0).addr(), self.0.memory.len())
    }

    pub(crate) fn is_in_use(&self) -> bool {
        self.0.users.load(Acquire) > 0
    }
}

impl PartialEq for Image {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Eq for Image {}

impl fmt::Debug for Image {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Storage { shape, format, levels, samples, .. } = &*self.0;
        write!(f, "{shape:?} of {format:?}, with {levels} levels and {samples} samples")
    }
}

/// A waiting command's claim on an image.
pub(crate) struct InUse(Image);

impl InUse {
    pub fn new(image: &Image) -> Self {
        image.0.users.fetch_add(1, AcqRel);
        InUse(image.clone())
    }
}

impl Drop for InUse {
    fn drop(&mut self) {
        self.0.0.users.fetch_sub(1, AcqRel);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    struct Failing;

    impl Postponed for Failing {
        fn wanted(&self) -> Pointer<u32> {
            Pointer::new(std::ptr::null())
        }

        fn draw_wanted(&self, _: &Image) -> Result<bool> {
            Err(Error::Spawn("no thread is left".into()))
        }

        fn draw_all(&self, image: &Image) -> Result<()> {
            self.draw_wanted(image).map(drop)
        }
    }

    #[test]
    fn drawing_that_fails_outlasts_a_read_but_not_a_write() {
        let image = Image::new(Shape::D2(4, 4), Format::Rgba8, 1, 1).unwrap();
        image.postpone(Arc::new(Failing), Mark::default());
        image.catch_up();
        assert!(image.postponed().is_some());
        image.will_change(image.whole(0));
        assert!(image.postponed().is_none());
    }
}
