//! The picture that a test draws, and probing it.

use lanepipe::raster::{Pass, Target};
use lanepipe::{Device, Format, Region, Shape, Texture};

use super::command::Area;
use super::{Outcome, fail};

/// How far a depth may be from the expected one.
const DEPTH_TOLERANCE: f32 = 0.01;

pub(super) struct Window {
    color: Texture,
    depth: Texture,
    /// How far each channel may be from the expected value.
    pub tolerance: [f32; 4],
}

impl Window {
    pub fn new([width, height]: [u32; 2]) -> Result<Self, Outcome> {
        let target = |format| Texture::new(Shape::D2(width, height), format);
        Ok(Self { color: target(Format::Rgba8)?, depth: target(Format::Depth32F)?, tolerance: [0.01; 4] })
    }

    pub fn size(&self) -> [f32; 2] {
        let [width, height, _] = self.color.size();
        [width as f32, height as f32]
    }

    /// Runs a pass in which `record` clears or draws.
    pub fn pass<'a>(
        &'a mut self,
        device: &Device,
        record: impl FnOnce(&mut Pass<'a>) -> lanepipe::Result<()>,
    ) -> lanepipe::Result<()> {
        let mut pass = Pass::new(device, [Target::new(&mut self.color)], Some(Target::new(&mut self.depth)))?;
        record(&mut pass)?;
        pass.finish()
    }

    pub fn probe(&self, area: Area, expected: &[f32]) -> Result<(), Outcome> {
        self.compare(&self.color, area, expected, &self.tolerance, |bytes| bytes.map(|byte| f32::from(byte) / 255.0))
    }

    pub fn probe_depth(&self, area: Area, expected: f32) -> Result<(), Outcome> {
        self.compare(&self.depth, area, &[expected], &[DEPTH_TOLERANCE], |bytes| [f32::from_le_bytes(bytes); 4])
    }

    fn compare(
        &self,
        target: &Texture,
        area: Area,
        expected: &[f32],
        tolerance: &[f32],
        decode: impl Fn([u8; 4]) -> [f32; 4],
    ) -> Result<(), Outcome> {
        let [left, bottom, width, height] = self.pixels(area);
        if width == 0 || height == 0 {
            return fail("the probe has no pixel");
        }
        let bytes = target.read_region(Region::new(0, [left, bottom, 0], [width, height, 1]))?;
        for (&texel, n) in bytes.as_chunks().0.iter().zip(0..) {
            let seen = &decode(texel)[..expected.len()];
            if !(0..seen.len()).all(|channel| (seen[channel] - expected[channel]).abs() <= tolerance[channel]) {
                let (x, y) = (left + n % width, bottom + n / width);
                return fail(format!("pixel ({x}, {y}) is {seen:.3?}, not {expected:.3?}"));
            }
        }
        Ok(())
    }

    fn pixels(&self, area: Area) -> [u32; 4] {
        let [width, height, _] = self.color.size();
        let scale = |share: f32, side: u32| ((share * side as f32) as u32).min(side - 1);
        match area {
            Area::All => [0, 0, width, height],
            Area::Pixels(rect) => rect,
            Area::RelativeRect(rect) => std::array::from_fn(|i| (rect[i] * self.size()[i % 2]) as u32),
            Area::Relative([x, y]) => [scale(x, width), scale(y, height), 1, 1],
        }
    }
}
