//! Meshes and transforms.

use std::array::from_fn;

pub type Vector = [f32; 3];

/// By columns.
pub type Matrix = [[f32; 4]; 4];

/// Indexed triangles, counter-clockwise from the front.
#[derive(Default)]
pub struct Mesh {
    pub positions: Vec<Vector>,
    /// What the fragment shader interpolates: a normal, a colour or texture coordinates.
    pub details: Vec<Vector>,
    pub indices: Vec<u32>,
}

impl Mesh {
    /// A function over the unit square, with its normals as details.
    pub fn surface(cells: [u32; 2], position: impl Fn(f32, f32) -> Vector) -> Self {
        const STEP: f32 = 1e-3;
        let mut mesh = Mesh::default();
        mesh.add_grid(cells, |u, v| {
            let here = position(u, v);
            let [a, b] = [position(u + STEP, v), position(u, v + STEP)]
                .map(|there| -> Vector { from_fn(|axis| (there[axis] - here[axis]) / STEP) });
            [here, [(1, 2), (2, 0), (0, 1)].map(|(i, j)| a[i] * b[j] - a[j] * b[i])]
        });
        mesh
    }

    /// The cube from -1 to 1. `detail` takes a corner's place on its face, and the face's normal.
    pub fn cube(detail: impl Fn([f32; 2], Vector) -> Vector) -> Self {
        let mut mesh = Mesh::default();
        for (axis, side) in (0..3).flat_map(|axis| [(axis, -1.0), (axis, 1.0)]) {
            let turn = |vector: Vector| -> Vector { from_fn(|to| vector[(to + axis) % 3]) };
            mesh.add_grid([1, 1], |u, v| {
                [turn([side * (2.0 * u - 1.0), 2.0 * v - 1.0, side]), detail([u, v], turn([0.0, 0.0, side]))]
            });
        }
        mesh
    }

    fn add_grid(&mut self, [columns, rows]: [u32; 2], vertex: impl Fn(f32, f32) -> [Vector; 2]) {
        for (column, row) in (0..=rows).flat_map(|row| (0..=columns).map(move |column| (column, row))) {
            let (here, above) = (self.positions.len() as u32, self.positions.len() as u32 + columns + 1);
            if column < columns && row < rows {
                self.indices.extend([here, here + 1, above, above, here + 1, above + 1]);
            }
            let [position, detail] = vertex(column as f32 / columns as f32, row as f32 / rows as f32);
            self.positions.push(position);
            self.details.push(detail);
        }
    }
}

pub fn product(a: Matrix, b: Matrix) -> Matrix {
    b.map(|column| from_fn(|row| (0..4).map(|k| a[k][row] * column[k]).sum()))
}

/// Looks along -z, with 60 degrees from bottom to top.
pub fn perspective(aspect: f32) -> Matrix {
    let (zoom, near, far) = (3_f32.sqrt(), 0.1, 100.0);
    [
        [zoom / aspect, 0.0, 0.0, 0.0],
        [0.0, zoom, 0.0, 0.0],
        [0.0, 0.0, (far + near) / (near - far), -1.0],
        [0.0, 0.0, 2.0 * far * near / (near - far), 0.0],
    ]
}

/// Scales, turns about x and then about y, and moves to `centre`.
pub fn place([x, y, z]: Vector, angles: [f32; 2], scale: f32) -> Matrix {
    let [(sx, cx), (sy, cy)] = angles.map(f32::sin_cos);
    let [a, b, c] = [[cy, 0.0, -sy, 0.0], [sx * sy, cx, sx * cy, 0.0], [cx * sy, -sx, cx * cy, 0.0]]
        .map(|column| column.map(|entry| entry * scale));
    [a, b, c, [x, y, z, 1.0]]
}
