//! `lanepipe profile`: prints the source with the time and the active lanes of each line.

use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::{Result, ensure};
use lanepipe::{Backend, Frame, Profile, Usage};

use crate::args::{DeviceArgs, SceneArgs};
use crate::report;
use crate::scene::Scene;

const EXAMPLES: &str = "\
It draws the frame with LLVM's code on one thread for at least a second, and once more to count lanes. `time` is a \
line's share of the frame. `lanes` is the share of a group's pixels that needed the line when it ran.

Examples:
  lanepipe profile sea.glsl --time 3
  lanepipe profile sea.glsl --top 10
  lanepipe profile project.json --pass buffer-a --frame 30";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The frame, from 0. Buffers are run up to it
    #[arg(long, value_name = "N", default_value_t = 0)]
    frame: u32,
    /// The pass to measure: image, buffer-a to buffer-d, cube-a, or one of glslViewer's such as BUFFER_0
    #[arg(long, value_name = "NAME", default_value = "image")]
    pass: String,
    /// Print this many of the dearest lines, in place of the whole source
    #[arg(long, value_name = "N")]
    top: Option<usize>,
    #[command(flatten)]
    scene: SceneArgs,
    #[command(flatten)]
    device: DeviceArgs,
}

pub fn run(args: &Args) -> Result<ExitCode> {
    let (device, scene) = (args.device.device()?, Scene::new(&args.scene)?);
    let is_llvm = matches!(device.options().backend, Backend::Auto | Backend::Llvm);
    ensure!(is_llvm, report::Usage("only LLVM's code can be profiled: leave out --backend".into()));
    let mut shader = scene.compile(&device, &scene.project()?)?;
    scene.supply(&mut shader, None)?;
    let mut frame = scene.frame;
    frame.index = args.frame;
    let profile = shader.profile(&frame, &args.pass)?;
    report::to_stdout(|out| {
        match args.top {
            Some(count) => dearest_lines(out, &profile, count)?,
            None => source(out, &profile)?,
        }
        totals(out, &profile, &frame)
    })?;
    Ok(ExitCode::SUCCESS)
}

const HEADING: &str = "  time lanes";

fn columns(usage: Option<Usage>) -> String {
    let shares = usage.map(|usage| format!("{:5.1}% {:4.0}%", 100.0 * usage.time, 100.0 * usage.active_lanes));
    format!("{:1$}", shares.unwrap_or_default(), HEADING.len())
}

/// A line of the source, which must not steer a terminal.
fn printable(text: &str) -> String {
    text.trim_end().replace(|c: char| c.is_control() && c != '\t', "\u{fffd}")
}

fn source(out: &mut impl Write, profile: &Profile) -> io::Result<()> {
    for file in &profile.files {
        writeln!(out, "{HEADING}  {}", file.name)?;
        for (number, (text, usage)) in (1..).zip(&file.lines) {
            writeln!(out, "{}", format!("{} {number:5}  {}", columns(*usage), printable(text)).trim_end())?;
        }
        writeln!(out)?;
    }
    Ok(())
}

fn dearest_lines(out: &mut impl Write, profile: &Profile, count: usize) -> io::Result<()> {
    let mut lines = Vec::new();
    for file in &profile.files {
        let numbered = (1..).zip(&file.lines);
        lines.extend(numbered.filter_map(|(number, (text, usage))| Some(((*usage)?, &file.name, number, text))));
    }
    lines.sort_by(|(a, ..), (b, ..)| b.time.total_cmp(&a.time));
    writeln!(out, "{HEADING}  line")?;
    for (usage, file, number, text) in lines.into_iter().take(count) {
        writeln!(out, "{}  {file}:{number}: {}", columns(Some(usage)), printable(text.trim_start()))?;
    }
    writeln!(out)
}

fn totals(out: &mut impl Write, profile: &Profile, Frame { width, height, .. }: &Frame) -> io::Result<()> {
    writeln!(out, "{HEADING}  function")?;
    for (name, usage) in &profile.functions {
        writeln!(out, "{}  {name}", columns(Some(*usage)))?;
    }
    let Profile { total, lanes, samples, frame_time, .. } = profile;
    writeln!(out, "{}  (the whole shader)\n", columns(Some(*total)))?;
    let milliseconds = frame_time.as_secs_f64() * 1e3;
    writeln!(
        out,
        "{milliseconds:.2} ms a frame at {width}x{height} on one thread, in groups of {lanes}; {samples} samples"
    )
}
