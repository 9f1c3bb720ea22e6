//! Running some batches: first all their geometry, then all the tiles that they touch.

use std::mem::take;
use std::sync::{Arc, Mutex};

use lanepipe_runtime::process::{PerProcess, lock};
use lanepipe_runtime::profile::span;
use lanepipe_runtime::{Result, Runtime};

use crate::framebuffer::Framebuffer;
use crate::geometry::{Batch, Binned, GeometryScratch, VertexStage};
use crate::grouping::Workload;
use crate::image::{Image, Postponed};
use crate::pipeline::Pipeline;
use crate::planes::{TILE_BITS, TILE_SIZE};
use crate::tile::{FragmentStage, LazyRound, SpareStates, Tile, TileScratch};
use crate::window::Bounds;

/// Shading fewer pixels than this takes about as long as waking a thread.
const PIXELS_PER_THREAD: usize = 4 * TILE_SIZE * TILE_SIZE;

/// Probing pays while an image has this many texels for each pixel that may sample it.
const TEXELS_PER_PROBED_PIXEL: usize = 16;
/// A probe that texels may steer runs again while it asks for something new, but no more often than this.
const MOST_PROBES: usize = 4;

/// A runtime, and the buffers that it keeps between rounds, since faulting their pages in again would cost as much as
/// filling them.
pub(crate) struct Renderer {
    pub runtime: Arc<Runtime>,
    buffers: PerProcess<BufferPool>,
}

#[derive(Default)]
struct BufferPool {
    binned: Arc<Mutex<Vec<Binned>>>,
    geometry: Mutex<Vec<GeometryScratch>>,
    tiles: Mutex<Vec<TileScratch>>,
    states: Mutex<SpareStates>,
}

/// The batches that run together.
#[derive(Default)]
pub(crate) struct Round<'a> {
    pub batches: Vec<Batch<'a>>,
    /// What their pieces refer to by position.
    pub pipelines: Vec<&'a Pipeline>,
    /// Whether its target may be drawn later, on demand. Nothing may cancel such drawing.
    pub may_wait: bool,
}

impl Renderer {
    pub fn new(runtime: Runtime) -> Self {
        Renderer { runtime: Arc::new(runtime), buffers: PerProcess::new() }
    }

    pub fn run(&self, framebuffer: &Framebuffer, round @ Round { batches, pipelines, may_wait }: &Round) -> Result<()> {
        let spare_binned = &self.buffers.get().binned;
        let mut all_binned = take(&mut *lock(spare_binned));
        all_binned.resize_with(all_binned.len().max(batches.len()), Binned::default);
        let binned = &mut all_binned[..batches.len()];
        self.bin(batches, &VertexStage::prepare(&self.runtime, pipelines)?, binned)?;

        if let Some(surface) = framebuffer.depth_stencil.as_ref().filter(|_| *may_wait)
            && let Some(cleared) = LazyRound::start_of(framebuffer, batches, pipelines)
        {
            let positions = |batch: &Batch| batch.pieces.iter().map(|piece| piece.pipeline).collect();
            lock(spare_binned).extend(all_binned.split_off(batches.len()));
            let batches = all_binned.into_iter().zip(batches.iter().map(positions));
            return LazyRound::postpone(&self.runtime, &surface.image, cleared, batches, pipelines, spare_binned);
        }

        let mut pixels = vec![Workload::default(); pipelines.len()];
        for (piece, run) in
            batches.iter().zip(&*binned).flat_map(|(batch, binned)| batch.pieces.iter().zip(&binned.runs))
        {
            pixels[piece.pipeline].by_grouping[run.grouping as usize] += run.pixels;
            pixels[piece.pipeline].affine += if run.is_affine { run.pixels } else { 0 };
        }
        for image in pipelines.iter().flat_map(|pipeline| pipeline.images()) {
            span("copies and mipmaps", || image.copy_samples(self.runtime.pool()))?;
        }
        self.draw_what_is_sampled(round, binned, &pixels, framebuffer.size)?;
        let mut spares = take(&mut *lock(&self.buffers.get().states));
        let stages = FragmentStage::prepare(&self.runtime, pipelines, &pixels, None, &mut spares)?;
        let cleared = batches.iter().flat_map(|batch| &batch.fills).map(|fill| fill.area.area());
        let threads = cleared.chain(pixels.into_iter().map(Workload::all)).sum::<usize>().div_ceil(PIXELS_PER_THREAD);
        self.shade(framebuffer, batches, binned, &stages, threads)?;
        spares.keep(stages);
        *lock(&self.buffers.get().states) = spares;
        all_binned.append(&mut lock(spare_binned));
        *lock(spare_binned) = all_binned;
        Ok(())
    }

    /// Has the postponed drawing done wherever the round will sample it.
    fn draw_what_is_sampled(
        &self,
        round: &Round,
        binned: &[Binned],
        pixels: &[Workload],
        size: [u32; 2],
    ) -> Result<()> {
        let (mut probed, mut readers): (Vec<(Image, Arc<dyn Postponed>)>, _) = (Vec::new(), 0);
        for (pipeline, pixels) in round.pipelines.iter().zip(pixels).filter(|&(_, &pixels)| pixels.all() > 0) {
            for (image, drawing) in pipeline.images().filter_map(|image| Some((image, image.postponed()?))) {
                readers += pixels.all();
                if !probed.iter().any(|(known, _)| known == image) {
                    probed.push((image.clone(), drawing));
                }
            }
        }
        let texels: usize = probed.iter().map(|(image, _)| image.whole(0).texels()).sum();
        if readers > 0 && readers * TEXELS_PER_PROBED_PIXEL <= texels {
            let stages = FragmentStage::prepare(
                &self.runtime,
                &round.pipelines,
                pixels,
                Some(&probed),
                &mut SpareStates::default(),
            )?;
            let (nowhere, threads) =
                (Framebuffer { size, ..Framebuffer::default() }, readers.div_ceil(PIXELS_PER_THREAD));
            for _ in 0..MOST_PROBES {
                // A texel that is not drawn yet could keep a probe in a loop that the real draw would leave.
                if self.shade(&nowhere, &round.batches, binned, &stages, threads).is_err() {
                    break;
                }
                let mut has_drawn = false;
                for (image, drawing) in &probed {
                    has_drawn |= drawing.draw_wanted(image)?;
                }
                if !has_drawn || !stages.iter().flatten().any(FragmentStage::is_steered) {
                    return Ok(());
                }
            }
        }
        probed.iter().for_each(|(image, _)| image.catch_up());
        Ok(())
    }

    fn bin(&self, batches: &[Batch], stages: &[VertexStage], binned: &mut [Binned]) -> Result<()> {
        let slots: Vec<_> = binned.iter_mut().map(Mutex::new).collect();
        let threads = batches.iter().filter(|batch| !batch.pieces.is_empty()).count();
        self.runtime.watchdog().session(|session| {
            self.share_geometry(threads, batches.len(), |index, scratch| {
                lock(&slots[index]).fill(&batches[index], stages, session, scratch)
            })
        })
    }

    fn shade(
        &self,
        framebuffer: &Framebuffer,
        batches: &[Batch],
        binned: &[Binned],
        stages: &[Option<FragmentStage>],
        threads: usize,
    ) -> Result<()> {
        let Some(tiles) = binned.iter().filter_map(|binned| binned.tiles).reduce(Bounds::union) else { return Ok(()) };
        for (_, surface) in framebuffer.targets() {
            surface.image.will_be_drawn();
        }
        self.runtime.watchdog().session(|session| {
            self.share(threads, tiles.area(), &self.buffers.get().tiles, |index, scratch| {
                // Going up each column keeps threads off each other's cache lines.
                let (x, y) = (index / tiles.height(), index % tiles.height());
                let bounds = Bounds::of_cell(tiles.left + x as i32, tiles.bottom + y as i32, TILE_BITS);
                span("clearing and copying tiles", || {
                    Tile::open(framebuffer, bounds, session, scratch).draw(batches, binned, stages)
                })
            })
        })
    }

    /// Does the tasks `0..count` on up to `threads` threads, each with buffers for geometry.
    pub fn share_geometry(
        &self,
        threads: usize,
        count: usize,
        task: impl Fn(usize, &mut GeometryScratch) -> Result<()> + Sync,
    ) -> Result<()> {
        self.share(threads, count, &self.buffers.get().geometry, task)
    }

    fn share<S: Default + Send>(
        &self,
        threads: usize,
        count: usize,
        spares: &Mutex<Vec<S>>,
        task: impl Fn(usize, &mut S) -> Result<()> + Sync,
    ) -> Result<()> {
        self.runtime.pool().share(threads, count, |tasks| {
            let mut scratch = lock(spares).pop().unwrap_or_default();
            for index in tasks {
                task(index, &mut scratch)?;
            }
            lock(spares).push(scratch);
            Ok(())
        })
    }
}
