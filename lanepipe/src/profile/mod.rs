//! Where a shader's time goes, by line and by function.
//!
//! Time comes from interrupting the very code that `render` runs. Active lanes come from a second kernel, which counts.

pub(crate) mod count;
pub(crate) mod sample;

use std::time::Duration;

use lanepipe_frontend::lower::LineSite;
use rustc_hash::FxHashMap;

use crate::dialect::{Fragment, is_wrapper};

/// What [`Shader::profile`](crate::Shader::profile) found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Profile {
    /// Each file of which some line ran.
    pub files: Vec<FileProfile>,
    /// Each function that ran, the dearest first. Its time leaves out that of the functions which it calls.
    pub functions: Vec<(String, Usage)>,
    /// All the lines together. The rest of the time went into coordinates and into writing pixels.
    pub total: Usage,
    /// The lanes in a group.
    pub lanes: u32,
    /// The time of a frame on one thread.
    pub frame_time: Duration,
    /// The number of samples that the shares of the time come from.
    pub samples: usize,
}

/// One file of a [`Profile`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct FileProfile {
    /// Its name.
    pub name: String,
    /// Each of its lines, and what that used if a statement which starts there ran.
    pub lines: Vec<(String, Option<Usage>)>,
}

/// What some code used.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Usage {
    /// Its share of the frame's time, from 0 to 1.
    pub time: f64,
    /// The share of a group's lanes that were active when it ran. Over several lines, those that took longer count for more.
    pub active_lanes: f64,
}

impl Usage {
    fn sum(parts: &[Usage]) -> Self {
        // Lines with no samples count alike.
        let weight = |part: &Usage| part.time.max(f64::MIN_POSITIVE);
        let weights: f64 = parts.iter().map(weight).sum();
        let active_lanes =
            parts.iter().map(|part| part.active_lanes * (weight(part) / weights)).fold(0.0, |a, b| a + b);
        Usage { time: parts.iter().fold(0.0, |sum, part| sum + part.time), active_lanes }
    }
}

/// What was measured of one line.
pub(crate) struct Measured {
    pub site: LineSite,
    pub samples: usize,
    pub active_lanes: f64,
}

impl Profile {
    pub(crate) fn new(
        Fragment { sources, unit, .. }: &Fragment,
        measured: impl Iterator<Item = Measured>,
        samples: usize,
        lanes: u32,
        frame_time: Duration,
    ) -> Self {
        let (mut all, mut files) = (Vec::new(), Vec::new());
        let (mut by_line, mut by_function) = (FxHashMap::<_, Vec<_>>::default(), FxHashMap::<_, Vec<_>>::default());
        for Measured { site, samples: own, active_lanes } in measured {
            if is_wrapper(sources, sources.span(site.source, 0..0)) {
                continue;
            }
            let usage = Usage { time: own as f64 / samples.max(1) as f64, active_lanes };
            all.push(usage);
            by_line.entry((site.source, site.index)).or_default().push(usage);
            if let Some(function) = site.function {
                by_function.entry(&unit[function].name).or_default().push(usage);
            }
            if !files.contains(&site.source) {
                files.push(site.source);
            }
        }
        files.sort();
        let file = |source| {
            let usage = |index| by_line.get(&(source, index)).map(|parts| Usage::sum(parts));
            let lines = sources.lines(source).zip(0..).map(|(text, index)| (text.to_owned(), usage(index)));
            FileProfile { name: sources.name(source).into(), lines: lines.collect() }
        };
        let mut functions: Vec<_> =
            by_function.iter().map(|(&name, parts)| (name.clone(), Usage::sum(parts))).collect();
        functions.sort_by(|(a, of_a), (b, of_b)| of_b.time.total_cmp(&of_a.time).then(a.cmp(b)));
        let files = files.into_iter().map(file).collect();
        Profile { files, functions, total: Usage::sum(&all), lanes, frame_time, samples }
    }
}
