//! What to draw: vertices, and how they form primitives.

use std::ops::Range;

use lanepipe_driver::{self as driver, Input};
use lanepipe_frontend::Program;
use lanepipe_frontend::reflect::{Number, Port};
use lanepipe_frontend::tree::ShaderStage;

use super::{Attribute, Query};
use crate::{Error, Result};

/// How a sequence of vertices forms primitives. Flat inputs come from a primitive's last vertex.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[expect(missing_docs)]
pub enum Topology {
    Points,
    Lines,
    LineStrip,
    LineLoop,
    Triangles,
    TriangleStrip,
    TriangleFan,
    /// Each quad is drawn as two triangles with one `gl_PrimitiveID`.
    Quads,
    QuadStrip,
    /// A geometry shader sees the neighbours that these four add. Without one they are left out.
    LinesAdjacency,
    LineStripAdjacency,
    TrianglesAdjacency,
    TriangleStripAdjacency,
}

/// An index buffer.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
#[expect(missing_docs)]
pub enum Indices<'a> {
    U8(&'a [u8]),
    U16(&'a [u16]),
    U32(&'a [u32]),
}

impl<'a> Indices<'a> {
    fn driver(self, restarts: bool, base_vertex: i32) -> driver::Indices<'a> {
        let (bytes, size): (&[u8], _) = match self {
            Self::U8(indices) => (indices, 1),
            Self::U16(indices) => (bytemuck::cast_slice(indices), 2),
            Self::U32(indices) => (bytemuck::cast_slice(indices), 4),
        };
        driver::Indices {
            bytes: bytes.into(),
            size,
            restart: restarts.then_some(u32::MAX >> (32 - 8 * size)),
            base_vertex,
        }
    }
}

impl Topology {
    fn driver(self) -> driver::Topology {
        macro_rules! same {
            ($($name:ident)*) => { match self { $(Topology::$name => driver::Topology::$name,)* } };
        }
        same!(Points Lines LineStrip LineLoop Triangles TriangleStrip TriangleFan Quads QuadStrip
            LinesAdjacency LineStripAdjacency TrianglesAdjacency TriangleStripAdjacency)
    }
}

/// The vertices of one draw call. It borrows its buffers, which are read when the pass runs.
#[derive(Clone, Debug)]
pub struct Draw<'a> {
    topology: Topology,
    range: Range<u32>,
    attributes: Vec<(u32, Attribute<'a>)>,
    indices: Option<Indices<'a>>,
    primitive_restart: bool,
    base_vertex: i32,
    instances: u32,
    query: Option<&'a Query>,
}

impl<'a> Draw<'a> {
    /// One instance of the vertices in `range`.
    pub fn new(topology: Topology, range: Range<u32>) -> Self {
        Self {
            topology,
            range,
            attributes: Vec::new(),
            indices: None,
            primitive_restart: false,
            base_vertex: 0,
            instances: 1,
            query: None,
        }
    }

    /// Feeds the input at `location`. A matrix has one location for each column.
    #[must_use]
    pub fn attribute(mut self, location: u32, attribute: Attribute<'a>) -> Self {
        self.attributes.retain(|&(other, _)| other != location);
        self.attributes.push((location, attribute));
        self
    }

    /// Makes the range select from `indices`, which in turn select vertices.
    #[must_use]
    pub fn indices(self, indices: Indices<'a>) -> Self {
        Self { indices: Some(indices), ..self }
    }

    /// Lets the largest value of the index type start a new strip, fan or loop.
    #[must_use]
    pub fn primitive_restart(self) -> Self {
        Self { primitive_restart: true, ..self }
    }

    /// Adds `base_vertex` to each index that is no restart. `gl_VertexID` is the sum.
    #[must_use]
    pub fn base_vertex(self, base_vertex: i32) -> Self {
        Self { base_vertex, ..self }
    }

    /// Draws everything `instances` times.
    #[must_use]
    pub fn instances(self, instances: u32) -> Self {
        Self { instances, ..self }
    }

    /// Adds the samples that pass every test to `query`.
    #[must_use]
    pub fn query(self, query: &'a Query) -> Self {
        Self { query: Some(query), ..self }
    }

    /// The driver's draw, if this suits the program.
    pub(super) fn driver(&self, program: &Program, uniforms: &[u32]) -> Result<driver::Draw<'a>> {
        let taken = program.stage(ShaderStage::Geometry).and_then(|unit| unit.geometry.input);
        if let Some(taken) = taken.filter(|&taken| Some(taken) != self.topology.driver().geometry_input()) {
            return Err(Error::Invalid(format!("the geometry shader takes `{taken}`, not {:?}", self.topology)));
        }
        if self.base_vertex != 0 && self.indices.is_none() {
            return Err(Error::Invalid("a base vertex is added to indices, but the draw has none".into()));
        }
        let range = self.range.clone();
        let indices = self.indices.map(|indices| indices.driver(self.primitive_restart, self.base_vertex));
        if range.start > range.end {
            return Err(Error::Invalid(format!("the range {range:?} ends before it starts")));
        }
        let count = indices.as_ref().map(|indices| indices.bytes.len() / indices.size);
        if let Some(count) = count.filter(|&count| count < range.end as usize) {
            return Err(Error::Invalid(format!("the range {range:?} goes past the {count} indices")));
        }
        Ok(driver::Draw {
            topology: self.topology.driver(),
            range,
            instances: self.instances,
            indices,
            inputs: self.inputs(&program.reflection.vertex.inputs)?.into(),
            uniforms: uniforms.into(),
            blocks: Vec::new(),
            samples_passed: self.query.map(Query::counter),
        })
    }

    fn inputs(&self, ports: &[Port]) -> Result<Vec<Input<'a>>> {
        let mut inputs = Vec::new();
        for Port { name, ty, len, location, .. } in ports {
            let Some((first, ty)) = location.zip(*ty) else { continue };
            let is_integer = ty.number != Number::Float;
            let missing = Input::Constant([0, 0, 0, if is_integer { 1 } else { 1f32.to_bits() }]);
            for location in first..first + ty.columns * len.unwrap_or(1) {
                let given =
                    self.attributes.iter().find(|(other, _)| *other == location).map(|(_, attribute)| attribute);
                if let Some(fault) = given.and_then(|attribute| attribute.fault(is_integer)) {
                    return Err(Error::Invalid(format!("the attribute for `{name}` {fault}")));
                }
                inputs.resize(inputs.len().max(location as usize + 1), missing.clone());
                inputs[location as usize] = given.map_or(missing.clone(), |attribute| Input::Array(attribute.driver()));
            }
        }
        Ok(inputs)
    }
}
