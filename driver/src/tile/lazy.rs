//! A round of depths that is drawn only where something comes to read it.
//!
//! A shadow map often has thousands of texels for each that is sampled. So its round stops after the geometry. A later
//! draw first runs as a *probe*, which writes no pixel but notes the blocks that it samples, and only those are drawn.
//! Any other use of the image has all of it drawn.
#![allow(unsafe_code, reason = "generated code follows the job's pointers")]

use std::mem::{replace, take};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use lanepipe_builtins::texture::probe::{self, BLOCKS};
use lanepipe_frontend::tree::ShaderStage;
use lanepipe_ir::Pointer;
use lanepipe_runtime::process::lock;
use lanepipe_runtime::profile::span;
use lanepipe_runtime::{Result, Runtime, Session};

use super::block_set::BlockSet;
use super::setup::{SetupRules, Setups, TRIANGLES_PER_JOB};
use super::shading::{FragmentStage, SpareStates};
use crate::framebuffer::{DEPTH_STENCIL, Framebuffer};
use crate::geometry::{Batch, Binned, Mesh};
use crate::grouping::{Grouping, Workload};
use crate::image::{Image, Mark, Postponed, Shape};
use crate::kernel::fragment::FragmentJob;
use crate::kernel::pixels::Outputs;
use crate::kernel::triangle::Setup;
use crate::memory::{Memory, zeroed};
use crate::pipeline::Pipeline;
use crate::planes::{self, PITCH, Plane, TILE_BITS};
use crate::window::{Bounds, Rect};

/// A smaller image is drawn about as fast as it is probed.
const FEWEST_TEXELS: usize = 1 << 21;
/// Many tiles have just a block or two to draw.
const TILES_PER_TASK: usize = 8;
/// From this many blocks on, a tile is drawn whole.
const MOST_BLOCKS: usize = BLOCKS * 3 / 8;

/// All that such a round needs. It holds no pipeline, which would keep its own image alive.
pub(crate) struct LazyRound {
    runtime: Arc<Runtime>,
    /// The texel that the round starts from.
    cleared: u32,
    /// Each with the position among `stages` of each of its runs.
    batches: Vec<(Binned, Vec<usize>)>,
    /// Where their buffers go back to.
    spare_binned: Arc<Mutex<Vec<Binned>>>,
    stages: Vec<Option<(FragmentStage, SetupRules)>>,
    /// The tiles of the image.
    tiles: Bounds,
    /// What probes have noted and nobody has drawn yet.
    wanted: Arc<Memory>,
    /// For each tile, the blocks that the image has by now.
    drawn: Vec<Mutex<BlockSet>>,
}

/// One thread's buffers.
struct Painter<'a> {
    round: &'a LazyRound,
    image: &'a Image,
    session: &'a Session<'a>,
    plane: Vec<Plane>,
    setups: Setups,
    /// The triangles of a run that may touch the blocks that are drawn.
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
        suits.then(|| Some(fill.over(image.common_mark().bits_in(fill.kept)?)[0]))?
    }

    /// Hands the image a round that [can wait](Self::start_of), whose geometry is done.
    pub fn postpone(
        runtime: &Arc<Runtime>,
        image: &Image,
        cleared: u32,
        batches: impl Iterator<Item = (Binned, Vec<usize>)>,
        pipelines: &[&Pipeline],
        spare_binned: &Arc<Mutex<Vec<Binned>>>,
    ) -> Result<()> {
        let by_grouping = Grouping::ALL.map(|grouping| usize::from(grouping != Grouping::Bundles));
        let in_blocks = Workload { by_grouping, affine: 0 };
        let stages = FragmentStage::prepare(
            runtime,
            pipelines,
            &vec![in_blocks; pipelines.len()],
            None,
            &mut SpareStates::default(),
        )?;
        let with_rules = |(stage, pipeline): (Option<_>, &&Pipeline)| Some((stage?, SetupRules::of(pipeline)));
        let [width, height, _] = image.shape().size(0);
        let tiles = Bounds::from(Rect::of_size([width, height])).cells(TILE_BITS);
        let round = LazyRound {
            runtime: runtime.clone(),
            cleared,
            batches: batches.collect(),
            spare_binned: spare_binned.clone(),
            stages: stages.into_iter().zip(pipelines).map(with_rules).collect(),
            tiles,
            wanted: image.notes(probe::words(tiles.area()) * size_of::<u32>())?,
            drawn: (0..tiles.area()).map(|_| Mutex::default()).collect(),
        };
        // Only a stencil value that the clear left alone is the same in what is drawn and in what is not.
        let unchanged = image.common_mark().without(image.format().bits_of(1, 0));
        image.postpone(Arc::new(round), Mark::of([cleared, 0, 0, 0]).and(unchanged));
        Ok(())
    }

    /// Draws what some `tiles` still lack of some blocks, and tells whether that was anything.
    fn draw(&self, image: &Image, tiles: &[(usize, BlockSet)]) -> Result<bool> {
        let (has_drawn, tasks) = (AtomicBool::new(false), Vec::from_iter(tiles.chunks(TILES_PER_TASK)));
        self.runtime.watchdog().session(|session| {
            self.runtime.pool().share(tasks.len(), tasks.len(), |positions| {
                let (plane, (setups, near, records)) = (zeroed(1)?, Default::default());
                let mut painter = Painter { round: self, image, session, plane, setups, near, records };
                for &(tile, wanted) in positions.flat_map(|position| tasks[position]) {
                    let mut drawn = lock(&self.drawn[tile]);
                    let missing = wanted.without(*drawn);
                    if missing != BlockSet::default() {
                        let blocks = if missing.len() < MOST_BLOCKS { missing } else { BlockSet::ALL };
                        span("depths on demand", || painter.paint(tile, blocks))?;
                        *drawn = drawn.with(blocks);
                        has_drawn.store(true, Relaxed);
                    }
                }
                Ok(())
            })
        })?;
        Ok(has_drawn.into_inner())
    }
}

impl Drop for LazyRound {
    fn drop(&mut self) {
        // In a forked child, nobody may be left to unlock it.
        if let Ok(mut spare) = self.spare_binned.try_lock() {
            spare.extend(self.batches.drain(..).map(|(binned, _)| binned));
        }
    }
}

impl Postponed for LazyRound {
    fn wanted(&self) -> Pointer<u32> {
        Pointer::new(self.wanted.address())
    }

    fn draw_wanted(&self, image: &Image) -> Result<bool> {
        let (blocks, tiles) = probe::split(bytemuck::cast_slice_mut(self.wanted.bytes_mut(0..self.wanted.len())));
        let noted = blocks.iter_mut().zip(tiles).enumerate().filter_map(|(tile, (blocks, is_noted))| {
            (take(is_noted) != 0).then(|| (tile, BlockSet::noted(&replace(blocks, [0; BLOCKS]))))
        });
        self.draw(image, &Vec::from_iter(noted))
    }

    fn draw_all(&self, image: &Image) -> Result<()> {
        self.draw(image, &Vec::from_iter((0..self.tiles.area()).map(|tile| (tile, BlockSet::ALL)))).map(drop)
    }
}

impl Painter<'_> {
    fn paint(&mut self, tile: usize, blocks: BlockSet) -> Result<()> {
        let (round, [width, height, _]) = (self.round, self.image.shape().size(0));
        let [column, row] = [tile % round.tiles.width(), tile / round.tiles.width()].map(|at| at as i32);
        let bounds = Bounds::of_cell(column, row, TILE_BITS);
        let within_tile = |pixels: Bounds| pixels.intersection(bounds).moved(-bounds.left, -bounds.bottom);
        let starts =
            |part: Bounds| (part.bottom as usize * PITCH + part.left as usize..).step_by(PITCH).take(part.height());
        let in_image = within_tile(Rect::of_size([width, height]).into());
        blocks.for_each_part(in_image, |part| {
            starts(part).for_each(|start| self.plane[0].0[start..][..part.width()].fill(round.cleared));
        });
        for (binned, stages) in &round.batches {
            for (run, triangles) in binned.runs_in(bounds) {
                // Each is stored, and kept or not by moving on or not, since a branch would be a guess.
                self.near.resize(triangles.len(), 0);
                let mut count = 0;
                for &triangle in triangles {
                    let pixels = within_tile(binned.mesh.triangles[triangle as usize].bounds);
                    self.near[count] = triangle;
                    count += usize::from(!pixels.is_empty() && blocks.touch(pixels));
                }
                self.near.truncate(count);
                if count > 0 {
                    let stage = round.stages[stages[run]].as_ref().expect("every pipeline has one");
                    let is_large = blocks == BlockSet::ALL && binned.runs[run].grouping == Grouping::LargeBlocks;
                    let grouping = if is_large { Grouping::LargeBlocks } else { Grouping::SmallBlocks };
                    self.draw_near(stage, grouping, &binned.mesh, blocks, bounds)?;
                }
            }
        }
        let stride = self.image.format().stride();
        blocks.for_each_part(in_image, |part| {
            for (row, start) in self.image.rows_mut(0, part.moved(bounds.left, bounds.bottom), 0).zip(starts(part)) {
                planes::copy_out(row, stride, &self.plane, start);
            }
        });
        Ok(())
    }

    /// Draws the near triangles within some blocks of a tile.
    fn draw_near(
        &mut self,
        (stage, rules): &(FragmentStage, SetupRules),
        grouping: Grouping,
        mesh: &Mesh,
        blocks: BlockSet,
        tile: Bounds,
    ) -> Result<()> {
        let (kernel, mut outputs) = (stage.kernel(grouping), Outputs::default());
        outputs.planes[DEPTH_STENCIL] = Pointer::new(self.plane.as_mut_ptr().cast());
        let mut worker = kernel.worker(self.session, &*stage.bound.state, &());
        for triangles in self.near.chunks(TRIANGLES_PER_JOB) {
            let is_whole = blocks == BlockSet::ALL;
            self.setups.fill(mesh, triangles, tile, SetupRules { narrows: is_whole, ..*rules });
            let records =
                if is_whole { &self.setups.records } else { cut(&self.setups.records, blocks, &mut self.records) };
            let job = FragmentJob {
                triangles: Pointer::new(records.as_ptr()),
                vertices: Pointer::new(mesh.vertices.as_ptr()),
                bundles: Pointer::default(),
                outputs,
                count: records.len() as i32,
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

/// The parts of triangles that may cover something of some blocks.
fn cut<'a>(triangles: &[Setup], blocks: BlockSet, parts: &'a mut Vec<Setup>) -> &'a [Setup] {
    parts.clear();
    for setup in triangles {
        blocks.for_each_part(bytemuck::cast(setup.bounds), |part| {
            if setup.may_cover(part) {
                parts.push(Setup { bounds: bytemuck::cast(part), ..*setup });
            }
        });
    }
    parts
}
