//! Textures, and the code that samples them, against a model in `f64`.

mod model;
mod sampling;
mod storage;

use super::{Format, Shape, Texture};

/// A seeded source of numbers.
struct Random(u64);

impl Random {
    fn between(&mut self, low: f64, high: f64) -> f32 {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (low + (high - low) * f64::from((self.0 >> 40) as u32) / f64::from(1 << 24)) as f32
    }

    /// Every level has noise of its own, so that a sample of the wrong level or texel cannot pass.
    fn texture(&mut self, shape: Shape, format: Format) -> Texture {
        let mut texture = Texture::with_levels(shape, format, shape.full_levels()).unwrap();
        let high = if format.is_integer() { 100.0 } else { 1.0 };
        for level in 0..texture.levels() {
            let texels = 0..shape.size(level).iter().product();
            let colors: Vec<_> = texels.map(|_: u32| [(); 4].map(|()| self.between(0.0, high))).collect();
            texture.write_colors(level, &colors).unwrap();
        }
        texture
    }
}
