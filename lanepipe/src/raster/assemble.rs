//! Primitive assembly. Any range of a draw's primitives can be assembled alone, so threads can share a draw.

use std::ops::Range;

use super::{Draw, Indices, Topology};

/// The shape that a topology's primitives are rasterized as.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Shape {
    Point,
    Line,
    Triangle,
}

impl Topology {
    pub(super) fn shape(self) -> Shape {
        match self {
            Self::Points => Shape::Point,
            Self::Lines | Self::LineStrip | Self::LineLoop => Shape::Line,
            _ => Shape::Triangle,
        }
    }

    /// How many shapes `vertices` make.
    fn count(self, vertices: u32) -> u32 {
        match self {
            Self::Points => vertices,
            Self::Lines => vertices / 2,
            Self::LineLoop if vertices > 1 => vertices,
            Self::LineStrip | Self::LineLoop => vertices.saturating_sub(1),
            Self::Triangles => vertices / 3,
            Self::TriangleStrip | Self::TriangleFan => vertices.saturating_sub(2),
            Self::Quads => vertices / 4 * 2,
            Self::QuadStrip => vertices.saturating_sub(2) / 2 * 2,
        }
    }

    /// The corners of shape `n` among `vertices`, with the provoking vertex first and the winding kept.
    #[inline(always)]
    fn corners(self, n: u32, vertices: u32) -> [u32; 3] {
        let even = n.is_multiple_of(2);
        match self {
            Self::Points => [n; 3],
            Self::Lines => [2 * n + 1, 2 * n, 2 * n],
            Self::LineStrip | Self::LineLoop => [(n + 1) % vertices, n, n],
            Self::Triangles => [3 * n + 2, 3 * n, 3 * n + 1],
            Self::TriangleStrip if even => [n + 2, n, n + 1],
            Self::TriangleStrip => [n + 2, n + 1, n],
            Self::TriangleFan => [n + 2, 0, n + 1],
            Self::Quads if even => [2 * n + 3, 2 * n, 2 * n + 1],
            Self::Quads => [2 * n + 1, 2 * n - 1, 2 * n],
            Self::QuadStrip if even => [n + 3, n, n + 1],
            Self::QuadStrip => [n + 2, n + 1, n - 1],
        }
    }
}

/// The stretch of a draw's range between two restarts.
struct Strip {
    positions: Range<u32>,
    /// The numbers of its primitives within an instance.
    primitives: Range<u32>,
}

/// A draw, with its primitives numbered through all restarts and instances.
pub(super) struct Assembly<'a> {
    pub draw: Draw<'a>,
    strips: Vec<Strip>,
    per_instance: u32,
}

impl<'a> Assembly<'a> {
    /// The draw's range must lie within its indices.
    pub fn new(draw: Draw<'a>) -> Self {
        let (mut strips, mut per_instance) = (Vec::new(), 0);
        let mut add = |positions: Range<u32>| {
            let first = per_instance;
            per_instance += draw.topology.count(positions.len() as u32);
            if per_instance > first {
                strips.push(Strip { positions, primitives: first..per_instance });
            }
        };
        let mut start = draw.range.start;
        if let Some(indices) = draw.indices.filter(|_| draw.primitive_restart) {
            for restart in draw.range.clone().filter(|&position| indices.get(position) == indices.restart_index()) {
                add(start..restart);
                start = restart + 1;
            }
        }
        add(start..draw.range.end);
        Self { draw, strips, per_instance }
    }

    pub fn primitive_count(&self) -> u64 {
        u64::from(self.per_instance) * u64::from(self.draw.instances)
    }

    /// Replaces the contents of `out` with the primitives in `range`.
    pub fn assemble(&self, range: Range<u64>, out: &mut Primitives) {
        out.clear();
        let Draw { topology, indices, .. } = self.draw;
        let mut next = range.start;
        while next < range.end {
            let per_instance = u64::from(self.per_instance);
            let (instance, first) = ((next / per_instance) as u32, (next % per_instance) as u32);
            let strip = &self.strips[self.strips.partition_point(|strip| strip.primitives.end <= first)];
            let count = u64::from(strip.primitives.end - first).min(range.end - next);
            let numbers = first..first + count as u32;
            let positions = strip.positions.start as usize..strip.positions.end as usize;
            match indices {
                None => out.add(topology, strip, numbers, |corner| strip.positions.start + corner),
                Some(Indices::U8(all)) => out.add(topology, strip, numbers, look_up(&all[positions])),
                Some(Indices::U16(all)) => out.add(topology, strip, numbers, look_up(&all[positions])),
                Some(Indices::U32(all)) => out.add(topology, strip, numbers, look_up(&all[positions])),
            }
            out.instance_ids.resize(out.vertex_ids.len(), instance);
            next += count;
        }
    }
}

fn look_up<T: Copy + Into<u32>>(indices: &[T]) -> impl Fn(u32) -> u32 {
    move |corner| indices[corner as usize].into()
}

/// A point, line or triangle. The first two repeat their last corner.
#[derive(Clone, Copy)]
pub(super) struct Primitive {
    /// Positions in [`Primitives::vertex_ids`].
    pub slots: [u32; 3],
    pub id: u32,
}

const RECENT_VERTICES: usize = 4096;

/// Some primitives, and the vertices to shade for them.
pub(super) struct Primitives {
    pub primitives: Vec<Primitive>,
    pub vertex_ids: Vec<u32>,
    pub instance_ids: Vec<u32>,
    /// A direct-mapped cache from vertex id to slot. A hit is checked against the ids, so it never needs clearing.
    recent: Box<[u32; RECENT_VERTICES]>,
}

impl Default for Primitives {
    fn default() -> Self {
        let recent = Box::new([0; RECENT_VERTICES]);
        Self { primitives: Vec::new(), vertex_ids: Vec::new(), instance_ids: Vec::new(), recent }
    }
}

impl Primitives {
    fn clear(&mut self) {
        self.primitives.clear();
        self.vertex_ids.clear();
        self.instance_ids.clear();
    }

    /// Adds some primitives of a strip, and their vertices, which are shared among these primitives only.
    fn add(&mut self, topology: Topology, strip: &Strip, numbers: Range<u32>, vertex_id: impl Fn(u32) -> u32) {
        let (first_number, vertices) = (strip.primitives.start, strip.positions.len() as u32);
        let shapes_per_id_log2 = u32::from(matches!(topology, Topology::Quads | Topology::QuadStrip));
        let (first_slot, mut count) = (self.vertex_ids.len(), 0);
        // With room made first, the loop calls nothing and keeps its counts in registers.
        self.vertex_ids.resize(first_slot + 3 * numbers.len(), 0);
        let first_primitive = self.primitives.len();
        self.primitives.resize(first_primitive + numbers.len(), Primitive { slots: [0; 3], id: 0 });

        let (ids, recent) = (&mut self.vertex_ids[first_slot..], &mut *self.recent);
        let mut slot = |id: u32| {
            let recent = &mut recent[id as usize % RECENT_VERTICES];
            let mut slot = *recent;
            if slot >= count || ids[slot as usize] != id {
                (slot, *recent, ids[count as usize]) = (count, count, id);
                count += 1;
            }
            first_slot as u32 + slot
        };
        for (primitive, number) in self.primitives[first_primitive..].iter_mut().zip(numbers) {
            let [a, b, c] = topology.corners(number - first_number, vertices);
            let slots = [slot(vertex_id(a)), slot(vertex_id(b)), slot(vertex_id(c))];
            *primitive = Primitive { slots, id: number >> shapes_per_id_log2 };
        }
        self.vertex_ids.truncate(first_slot + count as usize);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::raster::Indices;

    /// Each primitive's instance, id and vertex ids.
    fn assembled(draw: Draw, skip: u64) -> Vec<(u32, u32, [u32; 3])> {
        let (assembly, mut out) = (Assembly::new(draw), Primitives::default());
        assembly.assemble(skip..assembly.primitive_count(), &mut out);
        let vertices = |primitive: &Primitive| primitive.slots.map(|slot| out.vertex_ids[slot as usize]);
        out.primitives.iter().map(|p| (out.instance_ids[p.slots[0] as usize], p.id, vertices(p))).collect()
    }

    #[test]
    fn a_restart_begins_a_new_strip_and_ids_run_on() {
        let indices = Indices::U8(&[1, 2, 3, 4, 255, 9, 255, 5, 6, 7]);
        let draw = Draw::new(Topology::TriangleStrip, 0..10).indices(indices).primitive_restart().instances(2);
        let expected = [(0, 2, [7, 5, 6]), (1, 0, [3, 1, 2]), (1, 1, [4, 3, 2]), (1, 2, [7, 5, 6])];
        assert_eq!(assembled(draw, 2), expected);
    }

    #[test]
    fn a_loop_closes() {
        let expected = [(0, 0, [5, 4, 4]), (0, 1, [6, 5, 5]), (0, 2, [4, 6, 6])];
        assert_eq!(assembled(Draw::new(Topology::LineLoop, 4..7), 0), expected);
    }
}
