//! Everything that a round does to one tile, in order.
#![allow(unsafe_code, reason = "generated code follows the job's pointers")]

use std::sync::Arc;

use lanepipe_builtins::extended::ExtendedState;
use lanepipe_ir::Pointer;
use lanepipe_runtime::profile::span;
use lanepipe_runtime::{Kernel, Result, Runtime, Session};

use super::attachment::Attachment;
use super::bundles::Bundler;
use super::setup::{SetupRules, Setups, TRIANGLES_PER_JOB};
use crate::binding::BoundState;
use crate::framebuffer::{Framebuffer, TARGETS};
use crate::geometry::{Batch, Binned, Mesh, Recorded};
use crate::grouping::{Grouping, Workload};
use crate::image::{Image, Postponed};
use crate::kernel::fragment::{FragmentJob, Neighbours};
use crate::kernel::pixels::{GROUP, Outputs, Tally};
use crate::pipeline::Pipeline;
use crate::planes::Plane;
use crate::program::{Findings, Request};
use crate::window::Bounds;

/// The states of earlier stages. A state is 10 KB, of which a pipeline uses a tenth.
#[derive(Default)]
pub(crate) struct SpareStates(Vec<Box<ExtendedState>>);

impl SpareStates {
    const MOST: usize = 1024;

    pub fn keep(&mut self, stages: Vec<Option<FragmentStage>>) {
        let room = Self::MOST - self.0.len();
        self.0.extend(stages.into_iter().flatten().take(room).map(|stage| stage.bound.unbind()));
    }
}

/// A pipeline's fragment kernels, and the state that they read.
pub(crate) struct FragmentStage {
    pub(super) bound: BoundState,
    /// For each grouping that has pixels to shade.
    kernels: [Option<Arc<Kernel>>; Grouping::ALL.len()],
}

impl FragmentStage {
    /// One for each pipeline that has any `pixels` to shade. If some images are `probed`, it is
    /// the probe of each such pipeline that samples them.
    pub fn prepare(
        runtime: &Runtime,
        pipelines: &[&Pipeline],
        pixels: &[Workload],
        probed: Option<&[(Image, Arc<dyn Postponed>)]>,
        spares: &mut SpareStates,
    ) -> Result<Vec<Option<Self>>> {
        let bind = |(pipeline, pixels): (&&Pipeline, &Workload)| match probed {
            _ if pixels.all() == 0 => None,
            Some(probed) => pipeline.probe_state(probed),
            None => Some(pipeline.fragment_state(pixels.all(), spares.0.pop())),
        };
        let states: Vec<_> = pipelines.iter().zip(pixels).map(bind).collect();
        let mut requests = Vec::new();
        for ((pipeline, pixels), bound) in pipelines.iter().zip(pixels).zip(&states) {
            let Some(bound) = bound else { continue };
            let groupings = Grouping::ALL.into_iter().filter(|&grouping| pixels.by_grouping[grouping as usize] > 0);
            requests.extend(groupings.map(|grouping| pipeline.fragment_request(bound, grouping, pixels.is_affine())));
        }
        let mut kernels = Request::fulfil(runtime, &requests)?.into_iter();
        let mut stage = |bound, pixels: Workload| FragmentStage {
            bound,
            kernels: pixels.by_grouping.map(|pixels| if pixels > 0 { kernels.next() } else { None }),
        };
        Ok(states.into_iter().zip(pixels).map(|(bound, &pixels)| Some(stage(bound?, pixels))).collect())
    }

    /// See [`Findings::is_steered`].
    pub fn is_steered(&self) -> bool {
        self.kernels.iter().flatten().any(|kernel| Findings::of(kernel).is_steered)
    }

    pub(super) fn kernel(&self, grouping: Grouping) -> &Kernel {
        self.kernels[grouping as usize].as_ref().expect("it has pixels")
    }
}

/// One thread's buffers.
#[derive(Default)]
pub(crate) struct TileScratch {
    planes: [Vec<Plane>; TARGETS],
    setups: Setups,
    bundler: Bundler,
}

/// One tile of every target.
pub(crate) struct Tile<'a> {
    bounds: Bounds,
    height: u32,
    attachments: [Option<Attachment<'a>>; TARGETS],
    session: &'a Session<'a>,
    setups: &'a mut Setups,
    bundler: &'a mut Bundler,
}

impl<'a> Tile<'a> {
    /// `bounds` is a whole tile, and has some of the framebuffer's pixels.
    pub fn open(
        framebuffer: &'a Framebuffer,
        bounds: Bounds,
        session: &'a Session<'a>,
        scratch: &'a mut TileScratch,
    ) -> Self {
        let mut attachments = [const { None }; TARGETS];
        for (target, spare) in scratch.planes.iter_mut().enumerate() {
            attachments[target] = framebuffer.target(target).map(|surface| Attachment::open(surface, bounds, spare));
        }
        let (setups, bundler) = (&mut scratch.setups, &mut scratch.bundler);
        Tile { bounds, height: framebuffer.size[1], attachments, session, setups, bundler }
    }

    /// Clears of targets that it lacks are left out, and so are the draws without a stage.
    pub fn draw(mut self, batches: &[Batch], binned: &[Binned], stages: &[Option<FragmentStage>]) -> Result<()> {
        self.session.proceed()?;
        for (batch, binned) in batches.iter().zip(binned) {
            for fill in batch.fills.iter().filter(|fill| !fill.area.intersection(self.bounds).is_empty()) {
                if let Some(attachment) = &mut self.attachments[fill.target] {
                    attachment.fill(fill)?;
                }
            }
            for (run, triangles) in binned.runs_in(self.bounds) {
                let piece = &batch.pieces[run];
                if let Some(stage) = &stages[piece.pipeline] {
                    self.shade(piece.draw, stage, binned.runs[run].grouping, &binned.mesh, triangles)?;
                }
            }
        }
        Ok(())
    }

    /// Draws the triangles at these positions of `mesh`, which are all of one draw.
    fn shade(
        &mut self,
        Recorded { assembly, pipeline }: &Recorded,
        stage: &FragmentStage,
        grouping: Grouping,
        mesh: &Mesh,
        triangles: &[u32],
    ) -> Result<()> {
        let (kernel, options) = (stage.kernel(grouping), pipeline.options);
        let mut worker = kernel.worker(self.session, &*stage.bound.state, &*assembly.draw.uniforms);
        let mut counts = [[0u32; GROUP * GROUP]; Tally::COUNT];
        let mut outputs = Outputs { counts: Pointer::new(counts.as_mut_ptr().cast()), ..Outputs::default() };
        for triangles in triangles.chunks(TRIANGLES_PER_JOB) {
            span("set-up", || self.setups.fill(mesh, triangles, self.bounds, SetupRules::of(pipeline)));
            let mut left = &self.setups.records[..];
            while !left.is_empty() {
                let records = left;
                let (taken, count) = match grouping {
                    Grouping::Bundles => span("bundling", || {
                        self.bundler.fill(left, options, Findings::of(kernel).neighbours == Neighbours::OfQuad)
                    }),
                    _ => (left.len(), left.len()),
                };
                left = &left[taken..];
                if count == 0 {
                    continue;
                }
                for (target, attachment) in self.attachments.iter_mut().enumerate() {
                    if let Some(attachment) = attachment.as_mut().filter(|_| options.uses(target)) {
                        outputs.planes[target] =
                            Pointer::new(attachment.planes(pipeline.changed_bits(target))?.as_mut_ptr().cast());
                    }
                }
                let job = FragmentJob {
                    triangles: Pointer::new(records.as_ptr()),
                    vertices: Pointer::new(mesh.vertices.as_ptr()),
                    bundles: Pointer::new(self.bundler.packed.as_ptr().cast()),
                    outputs,
                    count: count as i32,
                    origin: [self.bounds.left, self.bounds.bottom],
                    height: self.height as i32,
                };
                // SAFETY: the kernel was built for this state and these targets, and the pipeline holds the textures and
                // has completed the uniforms. Each set-up lies within the tile and names records of this draw, whose
                // stride the kernel was built for, and each fragment names such a set-up. The planes are this thread's,
                // with room for the overshoot of a group.
                span("fragments", || kernel.timed(|| unsafe { worker.run(&job) }))?;
            }
        }
        let sum = |tally: Tally| counts[tally as usize].into_iter().map(u64::from).sum();
        if options.counts_lanes {
            kernel.count_lanes(sum(Tally::UsefulLanes), sum(Tally::AllLanes));
        }
        if let Some(counter) = assembly.draw.samples_passed.as_ref().filter(|_| options.counts_samples) {
            counter.add(sum(Tally::Samples));
        }
        Ok(())
    }
}
