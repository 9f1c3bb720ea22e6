//! The table of times and ratios.

use std::fs;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result};
use image::RgbaImage;

use crate::renderer::Run;

/// Two pixels match if no channel differs by more than this, of 255.
const TOLERANCE: u8 = 8;

pub struct Report {
    pictures: Option<PathBuf>,
    frame_ratios: Vec<f64>,
    compile_ratios: Vec<f64>,
}

impl Report {
    /// Prints the heading. Pictures are saved if there is a folder for them.
    pub fn new(pictures: Option<PathBuf>) -> Result<Self> {
        if let Some(folder) = &pictures {
            fs::create_dir_all(folder).with_context(|| folder.display().to_string())?;
        }
        let columns = " llvmpipe  lanepipe  ratio";
        println!("{:24} {:>8}   {:^26}   {:^26}", "", "matching", "frame, ms", "compile, ms");
        println!("{:24} {:>8}   {columns}   {columns}", "", "pixels");
        Ok(Report { pictures, frame_ratios: Vec::new(), compile_ratios: Vec::new() })
    }

    /// Prints a row from llvmpipe's run and lanepipe's, and gives the share of their pixels that match.
    pub fn add(&mut self, name: &str, [theirs, ours]: [Run; 2]) -> Result<f64> {
        let agreement = agreement(&theirs.picture, &ours.picture);
        let frame = columns((theirs.frame, ours.frame), &mut self.frame_ratios);
        let compile = theirs.compile.zip(ours.compile).map(|times| columns(times, &mut self.compile_ratios));
        println!("{name:24} {:7.2}%{frame}{}", 100.0 * agreement, compile.unwrap_or_default());
        if let Some(folder) = &self.pictures {
            theirs.picture.save(folder.join(format!("{name}.llvmpipe.png")))?;
            ours.picture.save(folder.join(format!("{name}.lanepipe.png")))?;
        }
        Ok(agreement)
    }

    pub fn finish(self) {
        for (what, ratios) in [("frames", self.frame_ratios), ("compiles", self.compile_ratios)] {
            if let Some(worst) = ratios.iter().copied().reduce(f64::min) {
                let mean = geometric_mean(&ratios);
                println!("{what}: {mean:.2} times as fast as llvmpipe as a geometric mean, {worst:.2} at worst");
            }
        }
    }
}

fn columns((theirs, ours): (Duration, Duration), ratios: &mut Vec<f64>) -> String {
    let [theirs, ours] = [theirs, ours].map(|time| time.as_secs_f64() * 1e3);
    ratios.push(theirs / ours);
    format!("   {theirs:9.2} {ours:9.2} {:6.2}", theirs / ours)
}

fn geometric_mean(ratios: &[f64]) -> f64 {
    (ratios.iter().map(|ratio| ratio.ln()).sum::<f64>() / ratios.len() as f64).exp()
}

fn agreement(a: &RgbaImage, b: &RgbaImage) -> f64 {
    let pairs = a.pixels().zip(b.pixels());
    let matching = pairs.filter(|(a, b)| a.0.iter().zip(b.0).all(|(a, b)| a.abs_diff(b) <= TOLERANCE));
    matching.count() as f64 / a.pixels().len() as f64
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_channel_past_the_tolerance_spoils_a_pixel() {
        let [a, b] = [[0; 8], [8, 8, 8, 8, 0, 0, 9, 0]].map(|bytes| RgbaImage::from_raw(2, 1, bytes.into()).unwrap());
        assert_eq!(agreement(&a, &b), 0.5);
    }

    #[test]
    fn the_mean_is_geometric() {
        assert!((geometric_mean(&[0.5, 8.0]) - 2.0).abs() < 1e-12);
    }
}
