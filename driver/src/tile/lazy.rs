//! A round of depths that is drawn only where something comes to read it.
//!
//! A shadow map often has thousands of texels for each that is sampled. So its round stops after the geometry. A later
//! draw first runs as a *probe*, which writes no pixel but notes the blocks that it samples, and only those are drawn.
//! Any other use of the image has all of it drawn.
#![allow(unsafe_code, reason = "generated code follows the job's pointers")]

use std::sync::Arc;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicU64};

use lanepipe_builtins::texture::probe::{self, BLOCK_BITS, BLOCKS};
use lanepipe_frontend::tree::ShaderStage;
use lanepipe_ir::Pointer;
use lanepipe_runtime::profile::span;
use lanepipe_runtime::{Result, Runtime, Session};

use super::setup::{SetupRules, Setups, TRIANGLES_PER_JOB};
use super::shading::FragmentStage;
use crate::framebuffer::{DEPTH_STENCIL, Framebuffer};
use crate::geometry::{Batch, Binned};
use crate::grouping::Grouping;
use crate::image::{Image, Mark, Postponed, Shape};
use crate::kernel::fragment::FragmentJob;
use crate::kernel::pixels::Outputs;
use crate::kernel::triangle::Setup;
use crate::memory::{Memory, zeroed};
use crate::pipeline::Pipeline;
use crate::planes::{self, PITCH, Plane, TILE_BITS, TILE_SIZE};
use crate::window::{Bounds, Rect};

/// A smaller image is drawn about as fast as it is probed.
const FEWEST_TEXELS: usize = 1 << 21;
/// From this many blocks on, a tile is drawn whole.
const MOST_BLOCKS: u32 = BLOCKS as u32 * 3 / 8;
const BLOCKS_PER_ROW: u32 = TILE_SIZE as u32 >> BLOCK_BITS[0];

const _: () = assert!(TILE_BITS == probe::TILE_BITS && BLOCKS == u64::BITS as usize);

/// All that such a round needs. It holds no pipeline, which would keep its own image alive.
pub(crate) struct LazyRound {
    runtime: Arc<Runtime>,
    /// The texel that the round starts from.
    cleared: u32,
    /// Each with the position among `stages` of each of its runs.
    batches: Vec<(Binned, Vec<usize>)>,
    stages: Vec<Option<(FragmentStage, SetupRules)>>,
    /// The tiles of the image.
    tiles: Bounds,
    /// A word for each block, which probes set.
    wanted: Memory,
    /// For each tile, a bit for each block that the image has by now.
    drawn: Vec<AtomicU64>,
}

/// One thread's buffers.
struct Painter<'a> {
    round: &'a LazyRound,
    image: &'a Image,
    session: &'a Session<'a>,
    plane: Vec<Plane>,
    setups: Setups,
    /// What is drawn of the tile, in its own pixels.
    areas: Vec<Bounds>,
    /// The triangles of a run that may touch that.
    near: Vec<u32>,
    records: Vec<Setup>,
}

impl LazyRound {
    /// The texel that a round starts from, if it can wait. It must clear all of a large image of depths to something
    /// known, and then have no effect but on those depths.
    pub fn start_of(framebuffer: &Framebuffer, batches: &[Batch], pipelines: &[&Pipeline]) -> Option<u32> {
        let surface = framebuffer.depth_stencil.as_ref().filter(|_| framebuffer.targets().count() == 1)?;
        let (image, [fill]) = (&surface.image, &batches.first()?.fills[..]) else { return None };
        let is_plain = |pipeline: &&Pipeline| {
            pipeline.program.linked().stage(ShaderStage::Fragment).is_none()
                && pipeline.state.stencil.enabled == 0
                && !pipeline.options.counts_samples
        };
        let suits = matches!(image.shape(), Shape::D2(..))
            && (surface.level, image.samples(), image.format().texel().words()) == (0, 1, 1)
            && fill.area == surface.bounds()
            && fill.area.area() >= FEWEST_TEXELS
            && fill.kept[0] & surface.format.bits_of(1, 0)[0] == 0
            && batches[1..].iter().all(|batch| batch.fills.is_empty())
            && pipelines.iter().all(is_plain);
        let kept = suits.then(|| image.common_mark().without(!fill.kept[0]))?;
        (kept.known == fill.kept[0]).then(|| fill.over([kept.bits, 0, 0, 0])[0])
    }

    /// Hands the image a round that [can wait](Self::start_of), whose geometry is done.
    pub fn postpone(
        runtime: &Arc<Runtime>,
        image: &Image,
        cleared: u32,
        batches: impl Iterator<Item = (Binned, Vec<usize>)>,
        pipelines: &[&Pipeline],
    ) -> Result<()> {
        let stages = FragmentStage::prepare(runtime, pipelines, &vec![[0, 1, 1]; pipelines.len()], None)?;
        let with_rules = |(stage, pipeline): (Option<_>, &&Pipeline)| Some((stage?, SetupRules::of(pipeline)));
        let [width, height, _] = image.shape().size(0);
        let tiles = Bounds::from(Rect::of_size([width, height])).cells(TILE_BITS);
        let round = LazyRound {
            runtime: runtime.clone(),
            cleared,
            batches: batches.collect(),
            stages: stages.into_iter().zip(pipelines).map(with_rules).collect(),
            tiles,
            wanted: Memory::zeroed(tiles.area() * BLOCKS * size_of::<u32>())?,
            drawn: (0..tiles.area()).map(|_| AtomicU64::new(0)).collect(),
        };
        // Only a stencil value that the clear left alone is the same in what is drawn and in what is not.
        let unchanged = image.common_mark().without(image.format().bits_of(1, 0)[0]);
        let still_true = Mark::of(cleared).without(!unchanged.known | (unchanged.bits ^ cleared));
        image.postpone(Arc::new(round), still_true);
        Ok(())
    }

    /// Draws what `blocks_of` each tile it still lacks, and tells whether that was anything.
    fn draw(&self, image: &Image, blocks_of: impl Fn(usize) -> u64 + Sync) -> Result<bool> {
        let (has_drawn, (columns, rows)) = (AtomicBool::new(false), (self.tiles.width(), self.tiles.height()));
        self.runtime.watchdog().session(|session| {
            self.runtime.pool().share(rows, rows, |rows| {
                let (plane, (setups, areas, near, records)) = (zeroed(1)?, Default::default());
                let mut painter = Painter { round: self, image, session, plane, setups, areas, near, records };
                for tile in rows.flat_map(|row| row * columns..(row + 1) * columns) {
                    let missing = blocks_of(tile) & !self.drawn[tile].load(Acquire);
                    if missing != 0 {
                        let blocks = if missing.count_ones() < MOST_BLOCKS { missing } else { u64::MAX };
                        span("depths on demand", || painter.paint(tile, blocks))?;
                        self.drawn[tile].fetch_or(blocks, Release);
                        has_drawn.store(true, Relaxed);
                    }
                }
                Ok(())
            })
        })?;
        Ok(has_drawn.into_inner())
    }
}

impl Postponed for LazyRound {
    fn wanted(&self) -> Pointer<u32> {
        Pointer::new(self.wanted.address())
    }

    fn draw_wanted(&self, image: &Image) -> Result<bool> {
        const BYTES: usize = BLOCKS * size_of::<u32>();
        self.draw(image, |tile| {
            let words: &[u32] = bytemuck::cast_slice(self.wanted.bytes(tile * BYTES..(tile + 1) * BYTES));
            let is_wanted = words.iter().fold(0, |any, word| any | word) != 0;
            if is_wanted { words.iter().rfold(0, |blocks, &word| blocks << 1 | u64::from(word)) } else { 0 }
        })
    }

    fn draw_all(&self, image: &Image) -> Result<()> {
        self.draw(image, |_| u64::MAX).map(drop)
    }
}

impl Painter<'_> {
    fn paint(&mut self, tile: usize, blocks: u64) -> Result<()> {
        let (round, [width, height, _]) = (self.round, self.image.shape().size(0));
        let [column, row] = [tile % round.tiles.width(), tile / round.tiles.width()].map(|at| at as i32);
        let bounds = Bounds::of_cell(column, row, TILE_BITS);
        let in_image = bounds.intersection(Rect::of_size([width, height]).into()).moved(-bounds.left, -bounds.bottom);
        self.areas.clear();
        self.areas.extend(areas(blocks).map(|area| area.intersection(in_image)).filter(|area| !area.is_empty()));
        let rows = |area: &Bounds| {
            let (left, width) = (area.left as usize, area.width());
            (area.bottom as usize..=area.top as usize).map(move |y| (left, y, width))
        };
        for (x, y, width) in self.areas.iter().flat_map(rows) {
            self.plane[0].0[y * PITCH + x..][..width].fill(round.cleared);
        }
        let grouping = if blocks == u64::MAX { Grouping::LargeBlocks } else { Grouping::SmallBlocks };
        for (binned, stages) in &round.batches {
            for (run, triangles) in binned.runs_in(bounds) {
                let touches = |&&triangle: &&u32| {
                    blocks_in(binned.mesh.triangles[triangle as usize].bounds, bounds) & blocks != 0
                };
                self.near.clear();
                self.near.extend(triangles.iter().filter(touches));
                if self.near.is_empty() {
                    continue;
                }
                let stage = round.stages[stages[run]].as_ref().expect("every pipeline has one");
                let grouping =
                    if binned.runs[run].grouping == Grouping::LargeBlocks { grouping } else { Grouping::SmallBlocks };
                self.test(stage, grouping, binned, blocks == u64::MAX, bounds)?;
            }
        }
        let stride = self.image.format().stride();
        for (x, y, width) in self.areas.iter().flat_map(rows) {
            let start = [bounds.left as u32 + x as u32, bounds.bottom as u32 + y as u32, 0];
            planes::copy_out(self.image.row_mut(0, start, width as u32), stride, &self.plane, y * PITCH + x);
        }
        Ok(())
    }

    /// Runs the depth test of the near triangles within the areas, which may be the whole tile.
    fn test(
        &mut self,
        (stage, rules): &(FragmentStage, SetupRules),
        grouping: Grouping,
        Binned { mesh, .. }: &Binned,
        is_whole: bool,
        tile: Bounds,
    ) -> Result<()> {
        let (kernel, mut outputs) = (stage.kernel(grouping), Outputs::default());
        outputs.planes[DEPTH_STENCIL] = Pointer::new(self.plane.as_mut_ptr().cast());
        let mut worker = kernel.worker(self.session, &*stage.bound.state, &());
        for triangles in self.near.chunks(TRIANGLES_PER_JOB) {
            self.setups.fill(mesh, triangles, tile, SetupRules { narrows: is_whole, ..*rules });
            self.records.clear();
            for setup @ &Setup { bounds: [left, bottom, right, top], .. } in &self.setups.records {
                let parts = self.areas.iter().map(|area| area.intersection(Bounds { left, bottom, right, top }));
                let part = |part: Bounds| Setup { bounds: [part.left, part.bottom, part.right, part.top], ..*setup };
                let parts = parts.filter(|part| !part.is_empty()).map(part);
                self.records.extend(parts.filter(|part| is_whole || !part.is_beyond_an_edge()));
            }
            let job = FragmentJob {
                triangles: Pointer::new(self.records.as_ptr()),
                vertices: Pointer::new(mesh.vertices.as_ptr()),
                bundles: Pointer::default(),
                outputs,
                count: self.records.len() as i32,
                origin: [tile.left, tile.bottom],
                height: self.image.shape().size(0)[1] as i32,
            };
            if job.count > 0 {
                // SAFETY: the kernel was built for this state, and has no shader, so it reads no uniform or texture and
                // counts nothing. The set-ups lie within the tile, and the plane is this thread's.
                kernel.timed(|| unsafe { worker.run(&job) })?;
            }
        }
        Ok(())
    }
}

/// The blocks of a tile that some `pixels` touch.
fn blocks_in(pixels: Bounds, tile: Bounds) -> u64 {
    const FIRST_COLUMN: u64 = u64::MAX / ((1 << BLOCKS_PER_ROW) - 1);
    let pixels = pixels.intersection(tile).moved(-tile.left, -tile.bottom);
    if pixels.is_empty() {
        return 0;
    }
    let between = |first: i32, last: i32| (u64::MAX << first) & (u64::MAX >> (63 - last));
    let [bottom, top] = [pixels.bottom, pixels.top].map(|y| (y >> BLOCK_BITS[1]) * BLOCKS_PER_ROW as i32);
    between(pixels.left >> BLOCK_BITS[0], pixels.right >> BLOCK_BITS[0]) * (between(bottom, top) & FIRST_COLUMN)
}

/// The pixels of some blocks of a tile, with the neighbours in a row joined.
fn areas(mut blocks: u64) -> impl Iterator<Item = Bounds> {
    std::iter::from_fn(move || {
        if blocks == u64::MAX {
            blocks = 0;
            return Some(Bounds::of_cell(0, 0, TILE_BITS));
        }
        let first = (blocks != 0).then(|| blocks.trailing_zeros())?;
        let (column, row) = (first % BLOCKS_PER_ROW, first / BLOCKS_PER_ROW);
        let count = (blocks >> first).trailing_ones().min(BLOCKS_PER_ROW - column);
        blocks &= !(((1 << count) - 1) << first);
        let [x, y] = [column << BLOCK_BITS[0], row << BLOCK_BITS[1]].map(u32::cast_signed);
        Some(Rect { x, y, width: count << BLOCK_BITS[0], height: 1 << BLOCK_BITS[1] }.into())
    })
}
