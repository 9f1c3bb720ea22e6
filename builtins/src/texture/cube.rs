//! Cube maps. Their faces are six layers, in the order +x, -x, +y, -y, +z, -z.

use lanepipe_ir::{Bool, F32, I32};

use super::axis::{Coordinate, WEIGHT_BITS, fraction};
use super::unit::Level;

/// A face, which each lane may choose for itself.
#[derive(Clone, Copy)]
pub struct Face<'b> {
    along_x: Bool<'b>,
    along_y: Bool<'b>,
    negative: Bool<'b>,
}

fn negate_if<'b>(condition: Bool<'b>, x: F32<'b>) -> F32<'b> {
    condition.select(-x, x)
}

impl<'b> Face<'b> {
    /// The face that a direction points at.
    pub fn towards([x, y, z]: [F32<'b>; 3]) -> Self {
        let along_x = x.abs().gt(y.abs()) & x.abs().gt(z.abs());
        let along_y = !along_x & y.abs().gt(z.abs());
        Face { along_x, along_y, negative: along_x.select(x, along_y.select(y, z)).lt(0.0) }
    }

    fn of_layer(layer: I32<'b>) -> Self {
        Face { along_x: layer.lt(2), along_y: (layer >> 1).eq(1), negative: (layer & 1).ne(0) }
    }

    pub fn layer(self) -> I32<'b> {
        let b = self.negative.builder();
        self.along_x.select(b.i32(0), self.along_y.select(b.i32(2), 4)) + self.negative.to_i32()
    }

    /// A vector's parts along the face's s and t, and outwards.
    fn local(self, [x, y, z]: [F32<'b>; 3]) -> [F32<'b>; 3] {
        let Face { along_x, along_y, negative } = self;
        let s = along_y.select(x, negate_if(negative, along_x.select(-z, x)));
        let t = along_y.select(negate_if(negative, z), -y);
        [s, t, negate_if(negative, along_x.select(x, along_y.select(y, z)))]
    }

    /// The inverse of [`local`](Self::local).
    fn global(self, [s, t, outwards]: [F32<'b>; 3]) -> [F32<'b>; 3] {
        let Face { along_x, along_y, negative } = self;
        let [signed_s, signed_t, major] = [s, t, outwards].map(|part| negate_if(negative, part));
        [
            along_x.select(major, along_y.select(s, signed_s)),
            along_y.select(major, -t),
            along_x.select(-signed_s, along_y.select(signed_t, major)),
        ]
    }

    /// Where `direction` meets the face, from 0 to 1.
    pub fn project(self, direction: [F32<'b>; 3]) -> [F32<'b>; 2] {
        let [s, t, outwards] = self.local(direction);
        [s, t].map(|part| part.mul_add(0.5 / outwards, 0.5))
    }

    /// How far that point moves when the direction moves by `change`.
    pub fn project_change(self, direction: [F32<'b>; 3], change: [F32<'b>; 3]) -> [F32<'b>; 2] {
        let ([s, t, outwards], [ds, dt, growth]) = (self.local(direction), self.local(change));
        let scale = 0.5 / outwards;
        [(s, ds), (t, dt)].map(|(part, change)| (part * scale).mul_add(growth * -2.0, change) * scale)
    }
}

/// The indices of the four texels around a point of a face, row by row, and the weights along s and t.
///
/// Texels past an edge come from the next face. The missing one at a corner repeats one of the other three.
pub fn corners<'b>(level: Level<'b>, point: [Coordinate<'b>; 2], layer: I32<'b>) -> ([I32<'b>; 4], [I32<'b>; 2]) {
    let b = layer.builder();
    let position = point.map(|coordinate| coordinate.fixed_point(b.f32(0.5)));
    let [x, y] = position.map(|position| position >> WEIGHT_BITS);
    let texels = [[x, y, layer], [x + 1, y, layer], [x, y + 1, layer], [x + 1, y + 1, layer]];
    let at_edge = x.umax(y).uge(level.size[0] - 1);
    let index = |at_edge, texel| level.index(if at_edge { fold_over_edge(texel, level.size[0]) } else { texel });
    (b.branch(at_edge, |at_edge| texels.map(|texel| index(at_edge, texel))), position.map(fraction))
}

/// The texel that is really at this place, which may be one step off its face.
fn fold_over_edge<'b>([x, y, layer]: [I32<'b>; 3], size: I32<'b>) -> [I32<'b>; 3] {
    // In half texels from the cube's centre, everything is a whole number and a step off the face is the longest part.
    let [s, t] = [x, y].map(|at| (2 * at + 1 - size).to_f32());
    let centre = Face::of_layer(layer).global([s, t, size.to_f32()]);
    let face = Face::towards(centre);
    let [s, t, _] = face.local(centre);
    let [x, y] = [s, t].map(|part| ((part.to_i32() + size) >> 1).clamp(0, size - 1));
    [x, y, face.layer()]
}
