//! What both renderers are asked to do, and how they are timed.

use std::time::{Duration, Instant};

use anyhow::Result;
use image::RgbaImage;

/// `iTime`, in seconds.
pub const TIME: f32 = 3.0;

pub struct Shadertoy {
    pub source: String,
    /// Bottom row first. They are sampled bilinearly and repeat.
    pub channels: [Option<RgbaImage>; 4],
}

#[derive(Clone, Copy)]
pub struct Settings {
    pub size: [u32; 2],
    pub frames: u32,
}

impl Settings {
    /// The median time of `draw`.
    pub fn time(self, mut draw: impl FnMut() -> Result<()>) -> Result<Duration> {
        let mut times = (0..self.frames).map(|_| Ok(timed(&mut draw)?.0)).collect::<Result<Vec<_>>>()?;
        times.sort();
        Ok(times[times.len() / 2])
    }
}

/// Both renderers generate code at the first draw, so compiling includes one of this size.
pub const FIRST_DRAW: [u32; 2] = [2, 2];

pub fn timed<T>(work: impl FnOnce() -> Result<T>) -> Result<(Duration, T)> {
    let start = Instant::now();
    work().map(|result| (start.elapsed(), result))
}

pub struct Run {
    /// From source text to the first pixels. Scenes do not measure it.
    pub compile: Option<Duration>,
    pub frame: Duration,
    /// Top row first.
    pub picture: RgbaImage,
}
