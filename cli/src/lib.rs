//! The `lanepipe` command, as a library for its tests and for the Python package. Internal to lanepipe, with no stable
//! interface.

mod args;
mod bench;
mod check;
mod compile;
mod debug;
mod ffmpeg;
mod media;
mod opengl;
mod output;
pub mod piglit;
mod profile;
mod render;
mod report;
mod scene;
mod test;

use std::ffi::OsString;
use std::io::Write;
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};
pub use media::load as load_media;
pub use media::sound::player as sound_player;
pub use media::video::player as video_player;
pub use opengl::{Selection, locate_driver, selection};

const EXAMPLES: &str = "\
Examples:
  lanepipe render sea.glsl -o sea.png --time 3
  lanepipe render sea.glsl -o sea.mp4 --frames 300 --fps 30
  lanepipe render sea.glsl --size 320x180 --expect sea.png
  lanepipe check shaders/*.frag

`lanepipe help COMMAND` has more. The exit status is 0 for success, 1 for a failure and 2 for wrong usage.";

/// Render GLSL shaders without a GPU
#[derive(Parser)]
#[command(name = "lanepipe", version, after_help = EXAMPLES, args_override_self = true)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Run an OpenGL program on lanepipe's driver
    Run(opengl::RunArgs),
    /// Print the variables that `run` sets
    Env(opengl::EnvArgs),
    /// Draw a picture, a sequence, a video or a sound
    Render(render::Args),
    /// Time a shader's compilation and its frames
    Bench(bench::Args),
    /// Show the share of the time and of the active lanes of each line of a shader
    Profile(profile::Args),
    /// Accept or reject each file
    Check(check::Args),
    /// Run piglit's .shader_test files
    Test(test::Args),
    /// Find NaNs, or trace one pixel: its assignments, its first NaN, and what it relies on that is undefined
    Debug(debug::Args),
    /// Show a stage of compilation, or compile ahead of time
    Compile(compile::Args),
    /// Print a script that completes lanepipe's arguments in a shell
    #[command(after_help = "Example:\n  source <(lanepipe completions bash)")]
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
}

/// Does what the process's arguments say, and ends it.
pub fn main() -> ! {
    main_with(std::env::args_os().collect())
}

/// The same with other arguments, of which the first is the command's name.
pub fn main_with(arguments: Vec<OsString>) -> ! {
    let outcome = match Cli::parse_from(arguments).command {
        Command::Run(args) => opengl::run(&args),
        Command::Env(args) => opengl::env(&args),
        Command::Render(args) => render::run(&args),
        Command::Bench(args) => bench::run(&args),
        Command::Profile(args) => profile::run(&args),
        Command::Check(args) => check::run(&args),
        Command::Test(args) => test::run(&args),
        Command::Debug(args) => debug::run(&args),
        Command::Compile(args) => compile::run(&args),
        Command::Completions { shell } => completions(shell),
    };
    let flushed = outcome.and_then(|code| report::to_stdout(|out| out.flush()).map(|()| code));
    exit(flushed.map_or_else(|error| report::failure(&error), |code| u8::from(code != ExitCode::SUCCESS)))
}

/// Ends the process without running its exit handlers, which would wait for LLVM to finish code that nobody needs.
fn exit(status: u8) -> ! {
    signal_hook::low_level::exit(status.into())
}

fn completions(shell: clap_complete::Shell) -> anyhow::Result<ExitCode> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "lanepipe", &mut script);
    report::to_stdout(|out| out.write_all(&script)).map(|()| ExitCode::SUCCESS)
}

#[test]
fn the_arguments_are_consistent() {
    Cli::command().debug_assert();
}
