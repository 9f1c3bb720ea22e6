//! Sampling as the OpenGL 3.3 specification states it, in `f64`. It shares nothing with the generated code.

use std::array::from_fn;

use crate::{Compare, Filter, Sampler, Shape, Swizzle, Texture, Wrap};

pub type Color = [f64; 4];
pub type Vector = [f64; 3];

/// For each cube face, its normal and the directions of s and t.
const FACES: [[Vector; 3]; 6] = [
    [[1., 0., 0.], [0., 0., -1.], [0., -1., 0.]],
    [[-1., 0., 0.], [0., 0., 1.], [0., -1., 0.]],
    [[0., 1., 0.], [1., 0., 0.], [0., 0., 1.]],
    [[0., -1., 0.], [1., 0., 0.], [0., 0., -1.]],
    [[0., 0., 1.], [1., 0., 0.], [0., -1., 0.]],
    [[0., 0., -1.], [-1., 0., 0.], [0., -1., 0.]],
];

fn dot(a: Vector, b: Vector) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

fn face_of(direction: Vector) -> usize {
    (0..6).max_by(|&a, &b| dot(FACES[a][0], direction).total_cmp(&dot(FACES[b][0], direction))).unwrap()
}

fn on_face(face: usize, direction: Vector) -> Vector {
    let [major, s, t] = FACES[face].map(|axis| dot(axis, direction));
    [(s / major + 1.0) / 2.0, (t / major + 1.0) / 2.0, face as f64]
}

/// `None` is the border.
fn wrap(mode: Wrap, at: i64, size: i64) -> Option<i64> {
    match mode {
        Wrap::Repeat => Some(at.rem_euclid(size)),
        Wrap::Clamp => Some(at.clamp(0, size - 1)),
        Wrap::Mirror => Some(at.rem_euclid(2 * size).min((-1 - at).rem_euclid(2 * size))),
        Wrap::Border => (0..size).contains(&at).then_some(at),
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Query {
    pub coordinates: Vector,
    pub lod: f64,
    pub offset: [i64; 3],
    pub reference: Option<f64>,
}

pub struct Model {
    shape: Shape,
    sampler: Sampler,
    levels: Vec<Vec<[f32; 4]>>,
}

impl Model {
    pub fn new(texture: &Texture, sampler: Sampler) -> Self {
        let levels = (0..texture.levels()).map(|level| texture.read_colors(level).unwrap()).collect();
        Model { shape: texture.shape(), sampler, levels }
    }

    /// The number of axes that are filtered along.
    pub fn axes(&self) -> usize {
        match self.shape {
            Shape::D1(_) | Shape::D1Array(..) | Shape::Buffer(_) => 1,
            Shape::D3(..) => 3,
            _ => 2,
        }
    }

    /// The position in a level's texels, and the layer or face.
    fn position(&self, level: u32, coordinates: Vector, face: usize) -> Vector {
        let [width, height, depth] = self.shape.size(level).map(f64::from);
        let layer = |coordinate: f64| (coordinate + 0.5).floor().clamp(0.0, depth - 1.0);
        let [s, t, r] = if let Shape::Cube(_) = self.shape { on_face(face, coordinates) } else { coordinates };
        match self.shape {
            Shape::D1(_) | Shape::Buffer(_) => [s * width, 0.0, 0.0],
            Shape::D1Array(..) => [s * width, 0.0, layer(t)],
            Shape::D2(..) => [s * width, t * height, 0.0],
            Shape::D2Array(..) | Shape::Cube(_) => [s * width, t * height, layer(r)],
            Shape::D3(..) => [s * width, t * height, r * depth],
            Shape::Rectangle(..) => [s, t, 0.0],
        }
    }

    /// The level of detail of these gradients, by numerical differentiation.
    pub fn lod(&self, at: Vector, gradients: [Vector; 2]) -> f64 {
        const STEP: f64 = 1e-6;
        let position = |coordinates| self.position(self.sampler.base_level, coordinates, face_of(at));
        let [x, y] = gradients.map(|gradient| {
            let [from, to] = [at, from_fn(|axis| at[axis] + STEP * gradient[axis])].map(position);
            (0..self.axes()).map(|axis| (to[axis] - from[axis]).powi(2)).sum::<f64>().sqrt() / STEP
        });
        x.max(y).log2()
    }

    /// NaN where it touches a cube's corner, which the specification leaves open.
    pub fn sample(&self, query: Query) -> Color {
        let Sampler { mag_filter, min_filter, mip_filter, lod_bias, min_lod, max_lod, base_level, .. } = self.sampler;
        let lod = (query.lod + f64::from(lod_bias)).clamp(min_lod.into(), max_lod.into());
        let last = self.sampler.max_level.min(self.levels.len() as u32 - 1);
        let level = |above: f64| self.filter((base_level + above as u32).min(last), min_filter, query);
        let color = match mip_filter {
            _ if lod <= 0.0 => self.filter(base_level, mag_filter, query),
            None => level(0.0),
            Some(Filter::Nearest) => level((lod + 0.5).ceil() - 1.0),
            Some(Filter::Linear) => {
                let (finer, coarser) = (level(lod.floor()), level(lod.floor() + 1.0));
                from_fn(|channel| finer[channel] * (1.0 - lod.fract()) + coarser[channel] * lod.fract())
            }
        };
        self.sampler.swizzle.map(|source| match source {
            Swizzle::Red => color[0],
            Swizzle::Green => color[1],
            Swizzle::Blue => color[2],
            Swizzle::Alpha => color[3],
            Swizzle::Zero => 0.0,
            Swizzle::One => 1.0,
        })
    }

    fn filter(&self, level: u32, filter: Filter, query: Query) -> Color {
        let position = self.position(level, query.coordinates, face_of(query.coordinates));
        let mut taps = vec![(position.map(|at| at as i64), 1.0)];
        for axis in 0..self.axes() {
            let at = position[axis] + query.offset[axis] as f64;
            let (before, share) = ((at - 0.5).floor(), (at - 0.5).rem_euclid(1.0));
            let steps = match filter {
                Filter::Nearest => &[(at.floor(), 1.0)][..],
                Filter::Linear => &[(before, 1.0 - share), (before + 1.0, share)],
            };
            let spread = |(mut texel, weight): ([i64; 3], f64)| {
                steps.iter().map(move |&(at, share)| {
                    texel[axis] = at as i64;
                    (texel, weight * share)
                })
            };
            taps = taps.into_iter().flat_map(spread).collect();
        }
        taps.into_iter().fold([0.0; 4], |sum, (at, weight)| {
            let mut color = self.wrapped_texel(level, at);
            color[0] = query.reference.map_or(color[0], |reference| self.compare(reference, color[0]));
            from_fn(|channel| sum[channel] + weight * color[channel])
        })
    }

    fn compare(&self, reference: f64, depth: f64) -> f64 {
        let holds = match self.sampler.compare {
            Compare::Never => false,
            Compare::Less => reference < depth,
            Compare::Equal => reference == depth,
            Compare::LessEqual => reference <= depth,
            Compare::Greater => reference > depth,
            Compare::NotEqual => reference != depth,
            Compare::GreaterEqual => reference >= depth,
            Compare::Always => true,
        };
        if depth.is_nan() { depth } else { holds.into() }
    }

    fn wrapped_texel(&self, level: u32, mut at: [i64; 3]) -> Color {
        let size = self.shape.size(level).map(i64::from);
        if let Shape::Cube(_) = self.shape {
            if at[..2].iter().all(|at| !(0..size[0]).contains(at)) {
                return [f64::NAN; 4];
            }
            let [normal, s, t] = FACES[at[2] as usize];
            let [x, y] = [at[0], at[1]].map(|at| (2 * at + 1) as f64 / size[0] as f64 - 1.0);
            let centre = from_fn(|axis| normal[axis] + x * s[axis] + y * t[axis]);
            return self.texel(level, self.position(level, centre, face_of(centre)).map(|at| at as i64));
        }
        for axis in 0..self.axes() {
            let Some(wrapped) = wrap(self.sampler.wrap[axis], at[axis], size[axis]) else {
                return self.sampler.border.map(f64::from);
            };
            at[axis] = wrapped;
        }
        self.texel(level, at)
    }

    pub fn texel(&self, level: u32, [x, y, z]: [i64; 3]) -> Color {
        let [width, height, _] = self.shape.size(level).map(i64::from);
        self.levels[level as usize][((z * height + y) * width + x) as usize].map(f64::from)
    }
}
