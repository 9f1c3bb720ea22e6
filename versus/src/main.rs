//! Times lanepipe and Mesa's llvmpipe side by side, on the same work and in one process.

mod driver;
mod gl;
mod ours;
mod renderer;
mod report;
mod scaling;
mod scenes;
mod theirs;

use std::path::{Path, PathBuf};
use std::{env, fs, thread};

use anyhow::{Context, Result, bail, ensure};
use clap::{Parser, Subcommand, ValueEnum};
use driver::Driver;
use image::RgbaImage;
use lanepipe::{Backend, Device, DeviceOptions};
use renderer::{Run, Settings, Shadertoy};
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
    /// Scenes drawn through OpenGL on both drivers, whose pictures must match
    Scenes {
        /// The scenes to draw [default: all]
        #[arg(value_parser = scenes::ALL.map(|(name, _)| name))]
        names: Vec<String>,
        #[command(flatten)]
        options: SceneOptions,
    },
    /// Ten times the triangles, the draws and the pixels, on lanepipe's OpenGL driver
    Scaling {
        /// Fail if a frame then takes more than this many times as long
        #[arg(long, default_value_t = 11.0)]
        limit: f64,
        #[command(flatten)]
        options: SceneOptions,
    },
}

#[derive(clap::Args)]
struct SceneOptions {
    /// lanepipe's OpenGL driver [default: the one that Cargo built with this program]
    #[arg(long, value_name = "LIBRARY")]
    driver: Option<PathBuf>,
    /// Multiply the scenes' numbers of triangles, objects and points by this. Below 1, textures shrink too
    #[arg(long, default_value_t = 1.0, value_parser = parse_load)]
    load: f32,
}

impl SceneOptions {
    fn lanepipe(&self) -> Result<Driver> {
        let built = env::current_exe()?.with_file_name("deps/liblanepipe_gl_abi.so");
        Driver::lanepipe(self.driver.as_ref().unwrap_or(&built))
    }
}

#[derive(Clone, Copy, ValueEnum)]
enum Compiler {
    Auto,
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

fn parse_load(text: &str) -> Result<f32> {
    let load = text.parse()?;
    ensure!((0.001..=10.0).contains(&load), "a load is from 0.001 to 10");
    Ok(load)
}

fn main() -> Result<()> {
    let args = Args::parse();
    let threads = args.threads.map_or_else(|| thread::available_parallelism().map(usize::from), Ok)?;
    let (backend, backend_name) = match args.backend {
        Compiler::Auto => (Backend::Auto, "auto"),
        Compiler::Llvm => (Backend::Llvm, "llvm"),
        Compiler::Cranelift => (Backend::Cranelift, "cranelift"),
    };
    #[allow(unsafe_code, reason = "both drivers are configured through the environment")]
    // SAFETY: no other thread has been started.
    unsafe {
        driver::configure(threads, backend_name, args.cpu.as_deref());
    }
    let settings = Settings { size: args.size, frames: args.frames };
    let conditions = format!("{}x{}; threads: {threads}", args.size[0], args.size[1]);

    match &args.work {
        Work::Shaders { paths } => {
            let llvmpipe = Driver::llvmpipe()?;
            let mut options = DeviceOptions::default();
            (options.backend, options.threads, options.cpu) = (backend, Some(threads), args.cpu);
            let device = Device::new(options)?;
            let run = |shader: &Shadertoy| {
                Ok([theirs::shadertoy(&llvmpipe, shader, settings)?, ours::shadertoy(&device, shader, settings)?])
            };
            let shaders = shaders(paths)?;
            // Each renderer starts its compiler and its threads once, which is no part of any shader's cost.
            let source = "void mainImage(out vec4 color, vec2 at) { color = sin(at.xyxy); }".into();
            run(&Shadertoy { source, channels: Default::default() })?;

            println!("{}; {conditions}", llvmpipe.describe());
            // A shader's hashes may turn one differing bit into another picture, so no share has to match.
            compare(&shaders, run, 0.0, args.pictures)
        }
        Work::Scenes { names, options } => {
            let (llvmpipe, lanepipe) = (Driver::llvmpipe()?, options.lanepipe()?);
            let all = scenes::ALL.into_iter().map(|(name, scene)| (name.to_owned(), scene));
            let chosen: Vec<_> = all.filter(|(name, _)| names.is_empty() || names.contains(name)).collect();
            let on = |driver, scene| scenes::run(driver, scene, settings, options.load);

            println!("{}\n{}; {conditions}", llvmpipe.describe(), lanepipe.describe());
            compare(
                &chosen,
                |&scene| Ok([on(&llvmpipe, scene)?, on(&lanepipe, scene)?]),
                SCENE_AGREEMENT,
                args.pictures,
            )
        }
        Work::Scaling { limit, options } => {
            let lanepipe = options.lanepipe()?;
            println!("{}; {conditions}", lanepipe.describe());
            scaling::check(&lanepipe, settings, options.load, *limit)
        }
    }
}

/// Prints a row for each job, and goes on past a failure. `run` gives llvmpipe's run, then lanepipe's.
fn compare<Job>(
    jobs: &[(String, Job)],
    run: impl Fn(&Job) -> Result<[Run; 2]>,
    least_agreement: f64,
    pictures: Option<PathBuf>,
) -> Result<()> {
    let (mut report, mut failures) = (Report::new(pictures)?, 0);
    for (name, job) in jobs {
        let outcome = run(job).and_then(|runs| report.add(name, runs)).and_then(|agreement| {
            ensure!(agreement >= least_agreement, "the pictures differ");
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

fn shaders(paths: &[PathBuf]) -> Result<Vec<(String, Shadertoy)>> {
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

fn shader(file: &Path) -> Result<(String, Shadertoy)> {
    let source = lanepipe::Source::read(file)?.text().to_owned();
    let mut channels: [Option<RgbaImage>; 4] = Default::default();
    for (number, channel) in channels.iter_mut().enumerate() {
        let path = file.with_file_name(format!("channel{number}.png"));
        if path.exists() {
            *channel = Some(image::open(&path).with_context(|| path.display().to_string())?.flipv().into());
        }
    }
    let name = file.file_stem().unwrap_or_default().to_string_lossy().into();
    Ok((name, Shadertoy { source, channels }))
}
