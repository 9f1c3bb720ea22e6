//! The second phase: everything that a round does to one tile, in order.
#![allow(unsafe_code, reason = "generated code follows the job's pointers")]

use lanepipe_ir::Pointer;

use super::geometry::{Batch, Binned, Recorded};
use super::kernel::fragment::FragmentJob;
use super::mesh::Mesh;
use super::pipeline::{Grain, timed};
use super::setup::{Setups, TRIANGLES_PER_JOB};
use super::target::Framebuffer;
use super::tile::{Fill, Plane};
use super::window::Bounds;
use crate::Result;
use crate::engine::Session;

/// One thread's buffers.
#[derive(Default)]
pub(super) struct TileScratch {
    planes: Vec<Plane>,
    setups: Setups,
}

/// A tile, which is copied out of its targets only once something falls on it.
pub(super) struct Tile<'a, 't> {
    framebuffer: &'a Framebuffer<'t>,
    bounds: Bounds,
    session: &'a Session<'a>,
    scratch: &'a mut TileScratch,
    is_loaded: bool,
}

impl<'a, 't> Tile<'a, 't> {
    pub fn new(
        framebuffer: &'a Framebuffer<'t>,
        bounds: Bounds,
        session: &'a Session<'a>,
        scratch: &'a mut TileScratch,
    ) -> Self {
        scratch.planes.resize(scratch.planes.len().max(framebuffer.plane_count()), Plane::ZERO);
        Tile { framebuffer, bounds, session, scratch, is_loaded: false }
    }

    pub fn draw(mut self, batches: &[Batch], binned: &[Binned]) -> Result<()> {
        self.session.proceed()?;
        for (batch, Binned { mesh, bins, runs, .. }) in batches.iter().zip(binned) {
            self.clear(&batch.fills);
            let mut triangles = bins.get(self.bounds);
            while let Some(&first) = triangles.first() {
                let piece = runs.partition_point(|run| run.end <= first);
                let count = triangles.iter().take_while(|&&triangle| triangle < runs[piece].end).count();
                let (own, later) = triangles.split_at(count);
                self.shade(&batch.pieces[piece].draw, runs[piece].grain, mesh, own)?;
                triangles = later;
            }
        }
        if self.is_loaded {
            self.framebuffer.store(self.bounds, &self.scratch.planes);
        }
        Ok(())
    }

    /// Makes sure that the copy is there, but for the planes that `fills` are about to replace.
    fn load(&mut self, fills: &[Fill]) {
        if !std::mem::replace(&mut self.is_loaded, true) {
            let replaced = |plane| fills.iter().any(|fill| fill.replaces(plane, self.bounds));
            self.framebuffer.load(self.bounds, &mut self.scratch.planes, replaced);
        }
    }

    fn clear(&mut self, fills: &[Fill]) {
        let bounds = self.bounds;
        for fill in fills.iter().filter(|fill| !fill.area.intersection(bounds).is_empty()) {
            self.load(fills);
            fill.apply(&mut self.scratch.planes, bounds);
        }
    }

    /// Draws the triangles at these positions of `mesh`, which are all of one draw.
    fn shade(&mut self, draw: &Recorded, grain: Grain, mesh: &Mesh, triangles: &[u32]) -> Result<()> {
        let (pipeline, kernel) = (&draw.pipeline, draw.pipeline.fragment_kernel(grain)?);
        let offset = pipeline.depth_offset(draw.assembly.draw.topology);
        let mut worker = kernel.worker(self.session, &pipeline.generated, &*draw.uniforms);
        for triangles in triangles.chunks(TRIANGLES_PER_JOB) {
            self.scratch.setups.fill(mesh, triangles, self.bounds, offset);
            if self.scratch.setups.records.is_empty() {
                continue;
            }
            self.load(&[]);
            let TileScratch { planes, setups } = self.scratch;
            let job = FragmentJob {
                triangles: Pointer::new(setups.records.as_ptr()),
                vertices: Pointer::new(mesh.vertices.as_ptr()),
                pixels: Pointer::new(planes.as_mut_ptr().cast_const().cast()),
                count: setups.records.len() as i32,
                origin: [self.bounds.left, self.bounds.bottom],
                height: self.framebuffer.size.height as i32,
            };
            // SAFETY: the pipeline made the kernel for this state and these targets, and holds the textures. Each
            // set-up lies within the tile and names records of this draw, whose stride the kernel was built for. The
            // planes are this thread's, with room for the overshoot of a group.
            timed(kernel, || unsafe { worker.run(&job) })?;
        }
        Ok(())
    }
}
