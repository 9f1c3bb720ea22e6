//! What the fragment kernel knows of a triangle: its set-up and its vertices. In a bundle, each lane has its own.
//!
//! Everything is loaded where it is needed. What is the same for a whole triangle leaves the loops by code motion.

use std::array::from_fn;

use lanepipe_ir::{Bool, F32, I32, Place, Run, layout};

use crate::interface::POSITION;

layout! {
    /// One triangle in one tile. Its functions are of x and y in whole pixels within the tile.
    pub(crate) struct Setup {
        /// Left, bottom, right and top of the pixels to visit.
        live bounds: [i32; 4],
        /// The bits of depth, 1 / w, and the two weights over w: all four at the tile's origin, then per x, then per y.
        live planes: [[u32; 4]; 3],
        /// For each edge, a function that is negative outside: at the tile's origin, per x and per y. Last comes what
        /// the first was rounded down by, in the unit of sample positions.
        live edges: [[i32; 4]; 3],
        /// Where the records of the primitive's three vertices start, and `gl_PrimitiveID`. The top bit of the third is
        /// set for a front face.
        live primitive: [u32; 4],
    }
}

#[derive(Clone, Copy)]
pub(super) struct LaneTriangle<'b> {
    pub setup: Place<'b, Setup>,
    /// The words that its vertices are found in.
    pub vertices: Place<'b, u32>,
    /// Whether it differs between lanes. They then load four words at a time.
    pub varies: bool,
}

/// One word of a vertex record, across a triangle.
#[derive(Clone, Copy)]
pub(super) struct Gradient<'b> {
    pub at_first: F32<'b>,
    to_others: [F32<'b>; 2],
}

impl<'b> Gradient<'b> {
    pub fn new([first, second, third]: [F32<'b>; 3]) -> Self {
        Gradient { at_first: first, to_others: [second - first, third - first] }
    }

    pub fn at(self, weights: [F32<'b>; 2]) -> F32<'b> {
        weights[0].mul_add(self.to_others[0], weights[1].mul_add(self.to_others[1], self.at_first))
    }
}

/// A triangle's planes at the centre of a pixel.
#[derive(Clone, Copy)]
pub(super) struct Centre<'b> {
    /// The pixel, within the tile.
    pub position: [I32<'b>; 2],
    pub depth: F32<'b>,
    pub reciprocal_w: F32<'b>,
    pub weights_over_w: [F32<'b>; 2],
}

impl<'b> Centre<'b> {
    pub fn new(triangle: LaneTriangle<'b>, position: [I32<'b>; 2]) -> Self {
        let ([x, y], [at_origin, per_x, per_y]) = (position.map(I32::to_f32), triangle.planes());
        let [depth, reciprocal_w, weights_over_w @ ..]: [F32; 4] =
            from_fn(|i| x.mul_add(per_x[i], y.mul_add(per_y[i], at_origin[i])));
        Centre { position, depth, reciprocal_w, weights_over_w }
    }

    /// The perspective-correct weights of the second and the third vertex.
    pub fn weights(self) -> [F32<'b>; 2] {
        let w = 1.0 / self.reciprocal_w;
        self.weights_over_w.map(|weight| weight * w)
    }
}

impl<'b> LaneTriangle<'b> {
    /// A word of something whose size is a multiple of four words.
    fn load(self, first: Place<'b, u32>, word: usize) -> I32<'b> {
        if self.varies {
            first.offset(word as i32 & !3).load_word(Run { len: 4, part: word as u8 % 4 })
        } else {
            first.offset(word as i32).load()
        }
    }

    /// See [`Setup::planes`].
    pub fn planes(self) -> [[F32<'b>; 4]; 3] {
        let first = self.setup.at(Setup::planes()).index(0).index(0);
        from_fn(|term| from_fn(|plane| self.load(first, 4 * term + plane).bits_to_f32()))
    }

    fn primitive(self, word: usize) -> I32<'b> {
        self.load(self.setup.at(Setup::primitive()).index(0), word)
    }

    pub fn is_front_facing(self) -> Bool<'b> {
        self.primitive(2).lt(0)
    }

    pub fn primitive_id(self) -> I32<'b> {
        self.primitive(3)
    }

    /// The start of a vertex's record.
    pub fn record(self, vertex: usize) -> Place<'b, u32> {
        self.vertices.offset(self.primitive(vertex) & if vertex == 2 { i32::MAX } else { -1 })
    }

    /// A word of each vertex's record.
    pub fn at_vertices(self, word: usize) -> [F32<'b>; 3] {
        from_fn(|vertex| self.load(self.record(vertex), word).bits_to_f32())
    }

    /// w at the second and the third vertex.
    pub fn w(self) -> [F32<'b>; 2] {
        let [_, w @ ..] = self.at_vertices(POSITION + 3);
        w
    }
}
