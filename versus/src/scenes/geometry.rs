//! Meshes and transforms.

use std::array::from_fn;
use std::f32::consts::{PI, TAU};

pub type Vector = [f32; 3];

/// By columns.
pub type Matrix = [[f32; 4]; 4];

/// Indexed triangles, counter-clockwise from the front.
#[derive(Default)]
pub struct Mesh {
    pub positions: Vec<Vector>,
    pub normals: Vec<Vector>,
    /// Texture coordinates.
    pub places: Vec<[f32; 2]>,
    pub indices: Vec<u32>,
}

impl Mesh {
    /// A function over the unit square.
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

    /// The square from -1 to 1, which faces +z.
    pub fn square() -> Self {
        Mesh::surface([1, 1], |u, v| [2.0 * u - 1.0, 2.0 * v - 1.0, 0.0])
    }

    /// The cube from -1 to 1.
    pub fn cube() -> Self {
        let mut mesh = Mesh::default();
        for (axis, side) in (0..3).flat_map(|axis| [(axis, -1.0), (axis, 1.0)]) {
            let turn = |vector: Vector| -> Vector { from_fn(|to| vector[(to + axis) % 3]) };
            mesh.add_grid([1, 1], |u, v| [turn([side * (2.0 * u - 1.0), 2.0 * v - 1.0, side]), turn([0.0, 0.0, side])]);
        }
        mesh
    }

    /// The unit sphere.
    pub fn sphere(cells: [u32; 2]) -> Self {
        let mut mesh = Mesh::default();
        mesh.add_grid(cells, |u, v| {
            let (radius, height) = (PI * v).sin_cos();
            [[radius * (TAU * u).cos(), radius * (TAU * u).sin(), -height]; 2]
        });
        mesh
    }

    /// A ribbed torus around the z axis.
    pub fn torus(cells: [u32; 2]) -> Self {
        Mesh::surface(cells, |u, v| {
            let (around, across) = (TAU * u, TAU * v);
            let thickness = 0.42 + 0.04 * (12.0 * around + 3.0 * across).sin();
            let radius = 1.0 + thickness * across.cos();
            [radius * around.cos(), radius * around.sin(), thickness * across.sin()]
        })
    }

    fn add_grid(&mut self, [columns, rows]: [u32; 2], vertex: impl Fn(f32, f32) -> [Vector; 2]) {
        for (column, row) in (0..=rows).flat_map(|row| (0..=columns).map(move |column| (column, row))) {
            let (here, above) = (self.positions.len() as u32, self.positions.len() as u32 + columns + 1);
            if column < columns && row < rows {
                self.indices.extend([here, here + 1, above, above, here + 1, above + 1]);
            }
            let (u, v) = (column as f32 / columns as f32, row as f32 / rows as f32);
            let [position, normal] = vertex(u, v);
            self.positions.push(position);
            self.normals.push(normal);
            self.places.push([u, v]);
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

/// Looks along -z at a box that reaches this far to each side, and twice as far ahead.
pub fn orthographic(reach: f32) -> Matrix {
    let zoom = 1.0 / reach;
    [[zoom, 0.0, 0.0, 0.0], [0.0, zoom, 0.0, 0.0], [0.0, 0.0, -zoom, 0.0], [0.0, 0.0, -1.0, 1.0]]
}

/// The view from a camera that looks down at the origin by `pitch`, and has gone round it by `yaw`.
pub fn orbit(distance: f32, pitch: f32, yaw: f32) -> Matrix {
    product(place([0.0, 0.0, -distance], [pitch, 0.0], 1.0), place([0.0; 3], [0.0, yaw], 1.0))
}

/// Scales, turns about x and then about y, and moves to `centre`.
pub fn place([x, y, z]: Vector, angles: [f32; 2], scale: f32) -> Matrix {
    let [(sx, cx), (sy, cy)] = angles.map(f32::sin_cos);
    let [a, b, c] = [[cy, 0.0, -sy, 0.0], [sx * sy, cx, sx * cy, 0.0], [cx * sy, -sx, cx * cy, 0.0]]
        .map(|column| column.map(|entry| entry * scale));
    [a, b, c, [x, y, z, 1.0]]
}
