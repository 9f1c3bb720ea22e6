//! What to draw: vertices, and how they form primitives.

use std::ops::Range;

use super::Attribute;
use super::interface::Interface;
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

impl Indices<'_> {
    fn len(&self) -> usize {
        match self {
            Self::U8(indices) => indices.len(),
            Self::U16(indices) => indices.len(),
            Self::U32(indices) => indices.len(),
        }
    }

    pub(super) fn get(&self, position: u32) -> u32 {
        match self {
            Self::U8(indices) => indices[position as usize].into(),
            Self::U16(indices) => indices[position as usize].into(),
            Self::U32(indices) => indices[position as usize],
        }
    }

    pub(super) fn restart_index(&self) -> u32 {
        match self {
            Self::U8(_) => u8::MAX.into(),
            Self::U16(_) => u16::MAX.into(),
            Self::U32(_) => u32::MAX,
        }
    }
}

/// The vertices of one draw call. It borrows its buffers, which are read when the pass runs.
#[derive(Clone, Debug)]
pub struct Draw<'a> {
    pub(super) topology: Topology,
    pub(super) range: Range<u32>,
    pub(super) attributes: Vec<(u32, Attribute<'a>)>,
    pub(super) indices: Option<Indices<'a>>,
    pub(super) primitive_restart: bool,
    pub(super) instances: u32,
}

impl<'a> Draw<'a> {
    /// One instance of the vertices in `range`.
    pub fn new(topology: Topology, range: Range<u32>) -> Self {
        Self { topology, range, attributes: Vec::new(), indices: None, primitive_restart: false, instances: 1 }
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

    /// Draws everything `instances` times.
    #[must_use]
    pub fn instances(self, instances: u32) -> Self {
        Self { instances, ..self }
    }

    /// Whether it can be drawn with a program of this interface.
    pub(super) fn check(&self, interface: &Interface) -> Result<()> {
        let range = &self.range;
        if range.start > range.end {
            return Err(Error::Invalid(format!("the range {range:?} ends before it starts")));
        }
        if let Some(count) = self.indices.map(|indices| indices.len()).filter(|&count| count < range.end as usize) {
            return Err(Error::Invalid(format!("the range {range:?} goes past the {count} indices")));
        }
        for input in &interface.attributes {
            if let Some(fault) = input.locations().find_map(|at| self.attribute_at(at)?.fault(input.is_integer())) {
                return Err(Error::Invalid(format!("the attribute for `{}` {fault}", input.name)));
            }
        }
        Ok(())
    }

    pub(super) fn attribute_at(&self, location: u32) -> Option<&Attribute<'a>> {
        self.attributes.iter().find(|(other, _)| *other == location).map(|(_, attribute)| attribute)
    }
}
