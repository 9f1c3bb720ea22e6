//! The geometry that one thread takes at a time, and what becomes of it.
#![allow(unsafe_code, reason = "generated code follows the job's pointers")]

use std::ops::Range;
use std::sync::Arc;

use lanepipe_ir::Pointer;
use lanepipe_runtime::profile::span;
use lanepipe_runtime::{Kernel, Result, Runtime, Session, Worker};

use super::amplify::{Amplification, AmplifierScratch};
use super::assemble::{Assembly, Primitives};
use super::bins::Bins;
use super::mesh::{Mesh, MeshBuilder};
use super::style::hide_flagged_edges;
use super::vertices::{self, Row};
use crate::binding::BoundState;
use crate::clear::Fill;
use crate::draw::Draw;
use crate::grouping::Grouping;
use crate::interface::Amplifier;
use crate::kernel::vertex::{ROW, VertexJob};
use crate::pipeline::Pipeline;
use crate::planes::TILE_BITS;
use crate::program::Request;
use crate::window::Bounds;

/// A draw, with everything that it will need when its turn comes.
pub(crate) struct Recorded<'a> {
    pub assembly: Assembly<'a>,
    pub pipeline: Arc<Pipeline>,
}

impl<'a> Recorded<'a> {
    pub fn new(pipeline: &Arc<Pipeline>, mut draw: Draw<'a>) -> Self {
        pipeline.complete(&mut draw);
        Recorded { assembly: Assembly::new(draw), pipeline: pipeline.clone() }
    }
}

/// Some consecutive primitives of one draw.
pub(crate) struct Piece<'a> {
    pub draw: &'a Recorded<'a>,
    pub primitives: Range<u64>,
    /// The position of its pipeline among those of the round.
    pub pipeline: usize,
    /// The layer that is being drawn, if the framebuffer has several.
    pub layer: Option<u32>,
}

/// A part of a large draw, or many small ones.
#[derive(Default)]
pub(crate) struct Batch<'a> {
    /// The clears that come before the pieces.
    pub fills: Vec<Fill>,
    pub pieces: Vec<Piece<'a>>,
    /// Its work and memory, counted in plain primitives.
    pub size: u64,
}

/// What became of one piece.
#[derive(Clone, Copy)]
pub(crate) struct Run {
    /// The position in the mesh after its last triangle.
    pub end: u32,
    /// The sum of the boxes around its triangles.
    pub pixels: usize,
    pub grouping: Grouping,
    /// Whether its first triangle is without perspective.
    pub is_affine: bool,
}

/// What became of a batch.
#[derive(Default)]
pub(crate) struct Binned {
    pub mesh: Mesh,
    pub bins: Bins,
    /// One for each piece.
    pub runs: Vec<Run>,
    /// The box around all the tiles that it may change.
    pub tiles: Option<Bounds>,
}

impl Binned {
    /// The triangles that may touch a tile, run by run, each time with that run's position.
    pub fn runs_in(&self, tile: Bounds) -> impl Iterator<Item = (usize, &[u32])> {
        let mut left = self.bins.get(tile);
        std::iter::from_fn(move || {
            let &first = left.first()?;
            let position = self.runs.partition_point(|run| run.end <= first);
            let count = left.partition_point(|&triangle| triangle < self.runs[position].end);
            Some((position, left.split_off(..count)?))
        })
    }

    /// Replaces the contents. There is a stage for each pipeline of the round.
    pub fn fill(
        &mut self,
        batch: &Batch,
        stages: &[VertexStage],
        session: &Session,
        scratch: &mut GeometryScratch,
    ) -> Result<()> {
        self.mesh.clear();
        self.runs.clear();
        for Piece { draw, primitives, pipeline: position, layer } in &batch.pieces {
            let (first_vertex, first_triangle) = (self.mesh.vertices.len(), self.mesh.triangles.len());
            let Recorded { assembly, pipeline } = draw;
            let Pipeline { program, state, .. } = &**pipeline;
            span("assembly", || {
                assembly.assemble(primitives.clone(), state.first_vertex_provokes, &mut scratch.primitives)
            });

            hide_flagged_edges(&assembly.draw, &mut scratch.primitives);

            let write = |rows: &[Row], count| vertices::write_records(pipeline, rows, count, &mut self.mesh.vertices);
            span("vertices", || stages[*position].shade(draw, *layer, session, scratch, write))?;
            let shape = program.interface.rasterized(assembly.draw.topology).shape();
            let mut builder = MeshBuilder::new(&mut self.mesh, pipeline);
            span("clipping and culling", || builder.add(shape, &scratch.primitives.primitives, first_vertex));

            let triangles = &self.mesh.triangles[first_triangle..];
            let pixels = triangles.iter().map(|triangle| triangle.bounds.area()).sum();
            let grouping = Grouping::of(pipeline.options, pixels, triangles.len());
            let first_corners = triangles.first().map(|triangle| self.mesh.corners(triangle.corners));
            let is_affine =
                first_corners.is_some_and(|corners| corners.iter().all(|corner| corner.reciprocal_w == 1.0));
            self.runs.push(Run { end: self.mesh.triangles.len() as u32, pixels, grouping, is_affine });
        }
        let drawn = span("binning", || self.bins.fill(&self.mesh.triangles));
        self.tiles = batch.fills.iter().map(|fill| fill.area.cells(TILE_BITS)).chain(drawn).reduce(Bounds::union);
        Ok(())
    }
}

/// One thread's buffers.
#[derive(Default)]
pub(crate) struct GeometryScratch {
    pub primitives: Primitives,
    inputs: Vec<Row>,
    outputs: Vec<Row>,
    amplifier: AmplifierScratch,
}

/// A pipeline's vertex and geometry kernels, and the state that they read.
pub(crate) struct VertexStage {
    kernel: Arc<Kernel>,
    geometry: Option<Arc<Kernel>>,
    bound: Option<BoundState>,
}

impl VertexStage {
    /// One for each pipeline.
    pub fn prepare(runtime: &Runtime, pipelines: &[&Pipeline]) -> Result<Vec<Self>> {
        let states: Vec<_> = pipelines.iter().map(|pipeline| pipeline.vertex_state()).collect();
        let requests =
            pipelines.iter().zip(&states).flat_map(|(pipeline, bound)| pipeline.vertex_requests(bound.as_ref()));
        let mut kernels = Request::fulfil(runtime, &requests.collect::<Vec<_>>())?.into_iter();
        let stage = |(pipeline, bound): (&&Pipeline, _)| {
            let kernel = kernels.next().expect("each has a vertex kernel");
            let geometry = pipeline.program.interface.amplifier.as_ref().and_then(|_| kernels.next());
            VertexStage { kernel, geometry, bound }
        };
        Ok(pipelines.iter().zip(states).map(stage).collect())
    }

    fn worker<'a>(&'a self, kernel: &'a Kernel, session: &'a Session, draw: &'a Draw) -> Worker<'a> {
        match &self.bound {
            Some(bound) => kernel.worker(session, &*bound.state, &*draw.uniforms),
            None => kernel.worker(session, &(), &*draw.uniforms),
        }
    }

    /// Shades the primitives in `scratch`, for a draw of its own pipeline. A geometry stage replaces them with those that
    /// it emits into `layer`, or into any. `take` gets the outputs of a row of vertices at a time, and their number.
    pub fn shade(
        &self,
        recorded: &Recorded,
        layer: Option<u32>,
        session: &Session,
        scratch: &mut GeometryScratch,
        take: impl FnMut(&[Row], usize),
    ) -> Result<()> {
        let (pipeline, draw) = (&*recorded.pipeline, &recorded.assembly.draw);
        let Some((kernel, amplifier)) = self.geometry.as_deref().zip(pipeline.program.interface.amplifier.as_ref())
        else {
            return self.shade_vertices(recorded, session, scratch, take);
        };
        let mut shaded = std::mem::take(&mut scratch.amplifier.shaded);
        shaded.clear();
        self.shade_vertices(recorded, session, scratch, |rows, _| {
            shaded.extend_from_slice(&rows[..amplifier.input_words()])
        })?;
        scratch.amplifier.shaded = shaded;
        let amplification = Amplification { pipeline, amplifier, shape: draw.topology.shape(), layer };
        let GeometryScratch { primitives, outputs, amplifier, .. } = scratch;
        // SAFETY: the kernel was built for this pipeline, which has completed the uniforms.
        unsafe { amplification.run((kernel, self.worker(kernel, session, draw)), primitives, amplifier, outputs, take) }
    }

    fn shade_vertices(
        &self,
        Recorded { assembly: Assembly { draw, .. }, pipeline }: &Recorded,
        session: &Session,
        scratch: &mut GeometryScratch,
        mut take: impl FnMut(&[Row], usize),
    ) -> Result<()> {
        let (GeometryScratch { primitives, inputs, outputs, .. }, interface) = (scratch, &pipeline.program.interface);
        inputs.resize(inputs.len().max(interface.input_rows()), [0; ROW]);
        let amplified = interface.amplifier.as_ref().map_or(0, Amplifier::input_words);
        outputs.resize(outputs.len().max(interface.output_rows()).max(amplified), [0; ROW]);
        let mut worker = self.worker(&self.kernel, session, draw);
        for (vertex_ids, instance_ids) in primitives.vertex_ids.chunks(ROW).zip(primitives.instance_ids.chunks(ROW)) {
            vertices::fetch(interface, draw, vertex_ids, instance_ids, inputs);
            let job = VertexJob {
                inputs: Pointer::new(inputs.as_ptr().cast()),
                outputs: Pointer::new(outputs.as_mut_ptr().cast_const().cast()),
                count: vertex_ids.len() as i32,
            };
            // SAFETY: the kernel was built for this interface and state, and the rows are all there and this thread's.
            // The pipeline holds the textures, and has completed the uniforms.
            self.kernel.timed(|| unsafe { worker.run(&job) })?;
            take(outputs, vertex_ids.len());
        }
        Ok(())
    }
}
