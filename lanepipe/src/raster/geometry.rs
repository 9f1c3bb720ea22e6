//! The first phase: from a batch of draws to triangles in bins.
#![allow(unsafe_code, reason = "generated code follows the job's pointers")]

use std::ops::Range;
use std::sync::Arc;

use lanepipe_ir::Pointer;

use super::assemble::{Assembly, Primitives};
use super::bins::Bins;
use super::kernel::vertex::{ROW, VertexJob};
use super::mesh::{Mesh, MeshBuilder};
use super::pipeline::{Grain, Pipeline, timed};
use super::tile::Fill;
use super::vertices::{self, Row};
use super::window::Bounds;
use crate::Result;
use crate::engine::Session;

/// A draw, with everything that it will need when its turn comes.
pub(super) struct Recorded<'a> {
    pub assembly: Assembly<'a>,
    pub pipeline: Arc<Pipeline>,
    pub uniforms: Box<[u32]>,
}

/// Some consecutive primitives of one draw.
pub(super) struct Piece<'a> {
    pub draw: Arc<Recorded<'a>>,
    pub primitives: Range<u64>,
}

/// The geometry that one thread takes at a time: a part of a large draw, or many small ones.
#[derive(Default)]
pub(super) struct Batch<'a> {
    /// The clears that come before the pieces.
    pub fills: Vec<Fill>,
    pub pieces: Vec<Piece<'a>>,
    /// Its work and memory, counted in plain primitives.
    pub size: u64,
}

impl Batch<'_> {
    pub fn add_fills(&mut self, fills: Vec<Fill>) {
        self.size += fills.len() as u64;
        self.fills.extend(fills);
    }
}

/// What became of one piece.
#[derive(Clone, Copy)]
pub(super) struct Run {
    /// The position in the mesh after its last triangle.
    pub end: u32,
    pub grain: Grain,
}

/// What became of a batch.
#[derive(Default)]
pub(super) struct Binned {
    pub mesh: Mesh,
    pub bins: Bins,
    /// One for each piece.
    pub runs: Vec<Run>,
    /// The box around all that it may change.
    pub area: Option<Bounds>,
    /// The sum of the boxes around each triangle and clear.
    pub pixels: usize,
}

/// One thread's buffers.
#[derive(Default)]
pub(super) struct GeometryScratch {
    primitives: Primitives,
    inputs: Vec<Row>,
    outputs: Vec<Row>,
}

impl Binned {
    /// Replaces the contents.
    pub fn fill(&mut self, batch: &Batch, session: &Session, scratch: &mut GeometryScratch) -> Result<()> {
        self.mesh.clear();
        self.runs.clear();
        self.pixels = batch.fills.iter().map(|fill| fill.area.area()).sum();
        for Piece { draw, primitives } in &batch.pieces {
            let (first_vertex, first_triangle) = (self.mesh.vertices.len(), self.mesh.triangles.len());
            draw.assembly.assemble(primitives.clone(), &mut scratch.primitives);
            shade_vertices(draw, session, scratch, &mut self.mesh.vertices)?;

            let Pipeline { state, viewport, scissor, point_size, stride, .. } = &*draw.pipeline;
            let (mesh, shape) = (&mut self.mesh, draw.assembly.draw.topology.shape());
            let mut builder =
                MeshBuilder { mesh, state, viewport: *viewport, scissor: *scissor, point_size: *point_size };
            builder.add(shape, &scratch.primitives.primitives, first_vertex, *stride);

            let triangles = &self.mesh.triangles[first_triangle..];
            let pixels = triangles.iter().map(|triangle| triangle.bounds.area()).sum();
            self.pixels += pixels;
            self.runs.push(Run { end: self.mesh.triangles.len() as u32, grain: Grain::of(pixels, triangles.len()) });
        }
        let drawn = self.bins.fill(&self.mesh.triangles);
        self.area = batch.fills.iter().map(|fill| fill.area).chain(drawn).reduce(Bounds::union);
        Ok(())
    }
}

/// Appends a record for each vertex of the primitives in `scratch`.
fn shade_vertices(draw: &Recorded, session: &Session, scratch: &mut GeometryScratch, out: &mut Vec<u32>) -> Result<()> {
    let GeometryScratch { primitives, inputs, outputs } = scratch;
    let Pipeline { linked, state, generated, vertex_kernel, stride, .. } = &*draw.pipeline;
    let interface = &linked.interface;
    inputs.resize(inputs.len().max(interface.input_rows()), [0; ROW]);
    outputs.resize(outputs.len().max(interface.output_rows()), [0; ROW]);
    let first = out.len();
    out.resize(first + primitives.vertex_ids.len() * stride, 0);

    let mut worker = vertex_kernel.worker(session, generated, &*draw.uniforms);
    let ids = primitives.vertex_ids.chunks(ROW).zip(primitives.instance_ids.chunks(ROW));
    for ((vertex_ids, instance_ids), records) in ids.zip(out[first..].chunks_mut(ROW * stride)) {
        vertices::fetch(interface, &draw.assembly.draw, vertex_ids, instance_ids, inputs);
        let job = VertexJob {
            inputs: Pointer::new(inputs.as_ptr().cast()),
            outputs: Pointer::new(outputs.as_mut_ptr().cast_const().cast()),
            count: vertex_ids.len() as i32,
        };
        // SAFETY: the kernel was built for this interface, whose rows are all there and are this thread's. The pipeline
        // made the kernel for this state and holds its textures, and the uniforms are of the same program.
        timed(vertex_kernel, || unsafe { worker.run(&job) })?;
        vertices::write_records(interface, state, outputs, records, *stride);
    }
    Ok(())
}
