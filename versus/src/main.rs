//! Times lanepipe and Mesa's llvmpipe side by side, on the same work and in one process.

mod llvmpipe;
mod ours;
mod renderer;
mod report;
mod scenes;

use std::path::{Path, PathBuf};
use std::{fs, thread};

use anyhow::{Context, Result, bail, ensure};
use clap::{Parser, Subcommand, ValueEnum};
use image::RgbaImage;
use lanepipe::{Backend, Device, DeviceOptions};
use llvmpipe::Llvmpipe;
use ours::Lanepipe;
use renderer::{Job, Renderer, Settings, Shadertoy};
use report::Report;

/// The share of a scene's pixels that must match. Edges and levels of detail round differently.
const SCENE_AGREEMENT: f64 = 0.995;

/// Times lanepipe and Mesa's llvmpipe side by side
#[derive(Parser)]
struct Args {
    #[command(subcommand)]
    work: Work,
    /// The picture's size
    #[arg(long, global = true, value_name = "WxH", default_value = "1280x720", value_parser = parse_size)]
    size: [u32; 2],
    /// The frames that are timed; the median counts
    #[arg(long, global = true, default_value_t = 9, value_parser = clap::value_parser!(u32).range(1..))]
    frames: u32,
    /// The threads of each renderer [default: one for each core]
    #[arg(long, global = true)]
    threads: Option<usize>,
    /// lanepipe's back end
    #[arg(long, global = true, default_value = if cfg!(feature = "llvm") { "llvm" } else { "cranelift" })]
    backend: Compiler,
    /// Limit lanepipe to this CPU's instructions, such as x86-64-v3
    #[arg(long, global = true)]
    cpu: Option<String>,
    /// Save both renderers' pictures in this folder
    #[arg(long, global = true, value_name = "DIR")]
    pictures: Option<PathBuf>,
}

#[derive(Subcommand)]
enum Work {
    /// Shadertoy shaders, with channel0.png to channel3.png beside them as their textures
    Shaders {
        /// Shaders, or folders of .glsl files
        #[arg(required = true)]
        paths: Vec<PathBuf>,
    },
    /// Scenes of triangles, whose pictures must match
    Scenes {
        /// The scenes to draw [default: all]
        #[arg(value_parser = scenes::ALL.map(|(name, _)| name))]
        names: Vec<String>,
    },
}

#[derive(Clone, Copy, ValueEnum)]
enum Compiler {
    Llvm,
    Cranelift,
}

fn parse_size(text: &str) -> Result<[u32; 2]> {
    let (width, height) = text.split_once('x').context("write it like 1280x720")?;
    let size = [width.parse()?, height.parse()?];
    let longest = lanepipe::Frame::LONGEST_SIDE;
    ensure!(size.iter().all(|side| (1..=longest).contains(side)), "a side is from 1 to {longest}");
    Ok(size)
}

fn main() -> Result<()> {
    let args = Args::parse();
    let threads = args.threads.map_or_else(|| thread::available_parallelism().map(usize::from), Ok)?;
    #[allow(unsafe_code, reason = "Mesa is configured through the environment")]
    // SAFETY: no other thread has been started.
    let llvmpipe = unsafe { Llvmpipe::new(threads) }?;
    let mut options = DeviceOptions::default();
    (options.threads, options.cpu) = (Some(threads), args.cpu);
    options.backend = match args.backend {
        Compiler::Llvm => Backend::Llvm,
        Compiler::Cranelift => Backend::Cranelift,
    };
    let lanepipe = Lanepipe(Device::new(options)?);
    let settings = Settings { size: args.size, frames: args.frames };
    let run = |job| anyhow::Ok([llvmpipe.run(job, settings)?, lanepipe.run(job, settings)?]);

    let jobs = match &args.work {
        Work::Shaders { paths } => shaders(paths)?,
        Work::Scenes { names } => {
            let chosen =
                scenes::ALL.into_iter().filter(|(name, _)| names.is_empty() || names.contains(&name.to_string()));
            let aspect = args.size[0] as f32 / args.size[1] as f32;
            chosen.map(|(name, scene)| (name.into(), Job::Scene(scene(aspect)))).collect()
        }
    };

    // Each renderer starts its compiler and its threads once, which is no part of any job.
    let source = "void mainImage(out vec4 color, vec2 at) { color = sin(at.xyxy); }".into();
    let warm_up = Job::Shadertoy(Shadertoy { source, channels: Default::default() });
    run(&warm_up)?;

    println!("{}; {}x{}; threads: {threads}", llvmpipe.describe(), args.size[0], args.size[1]);
    let (mut report, mut failures) = (Report::new(args.pictures)?, 0);
    for (name, job) in &jobs {
        let outcome = run(job).and_then(|runs| report.add(name, runs)).and_then(|agreement| {
            // A shader's hashes may turn one differing bit into another picture.
            ensure!(matches!(job, Job::Shadertoy(_)) || agreement >= SCENE_AGREEMENT, "the pictures differ");
            Ok(())
        });
        if let Err(error) = outcome {
            eprintln!("{name}: {error:#}");
            failures += 1;
        }
    }
    report.finish();
    ensure!(failures == 0, "{failures} of {} failed", jobs.len());
    Ok(())
}

fn shaders(paths: &[PathBuf]) -> Result<Vec<(String, Job)>> {
    let mut files = Vec::new();
    for path in paths {
        if path.is_dir() {
            let mut entries = fs::read_dir(path)?.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
            entries.retain(|entry| entry.extension().is_some_and(|extension| extension == "glsl"));
            if entries.is_empty() {
                bail!("there is no .glsl file in {}", path.display());
            }
            entries.sort();
            files.extend(entries);
        } else {
            files.push(path.clone());
        }
    }
    files.iter().map(|file| shader(file)).collect()
}

fn shader(file: &Path) -> Result<(String, Job)> {
    let source = lanepipe::Source::read(file)?.text().to_owned();
    let mut channels: [Option<RgbaImage>; 4] = Default::default();
    for (number, channel) in channels.iter_mut().enumerate() {
        let path = file.with_file_name(format!("channel{number}.png"));
        if path.exists() {
            *channel = Some(image::open(&path).with_context(|| path.display().to_string())?.flipv().into());
        }
    }
    let name = file.file_stem().unwrap_or_default().to_string_lossy().into();
    Ok((name, Job::Shadertoy(Shadertoy { source, channels })))
}
