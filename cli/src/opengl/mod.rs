//! `lanepipe run` and `lanepipe env`: the variables that put a program on the OpenGL driver.

mod libraries;

use std::env;
use std::ffi::{OsStr, OsString};
use std::io::Write;
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Command, ExitCode};

use anyhow::{Context, Result, ensure};
pub use libraries::locate_driver;

use crate::args::DeviceArgs;
use crate::report;

const RUN_EXAMPLES: &str = "\
Examples:
  lanepipe run -- python train.py
  lanepipe run --threads 1 -- xvfb-run glxgears";

const ENV_EXAMPLES: &str = "\
Examples:
  eval \"$(lanepipe env)\"
  lanepipe env --dockerfile >> Dockerfile";

#[derive(clap::Args)]
#[command(after_help = RUN_EXAMPLES)]
pub struct RunArgs {
    /// The program, and its arguments
    #[arg(required = true, trailing_var_arg = true, value_name = "PROGRAM")]
    #[arg(value_hint = clap::ValueHint::CommandWithArguments)]
    command: Vec<OsString>,
    #[command(flatten)]
    device: DeviceArgs,
}

#[derive(clap::Args)]
#[command(after_help = ENV_EXAMPLES)]
pub struct EnvArgs {
    /// Print ENV instructions, in place of a shell's exports
    #[arg(long)]
    dockerfile: bool,
    #[command(flatten)]
    device: DeviceArgs,
}

pub fn run(args: &RunArgs) -> Result<ExitCode> {
    let (program, arguments) = args.command.split_first().context("no program is named")?;
    let error = Command::new(program).args(arguments).envs(variables(&args.device)?).exec();
    Err(error).with_context(|| format!("cannot run {}", program.display()))
}

pub fn env(args: &EnvArgs) -> Result<ExitCode> {
    let mut text = String::new();
    for (name, value) in variables(&args.device)? {
        let value = value.to_str().with_context(|| format!("{name} would not be UTF-8"))?;
        text += &if args.dockerfile { instruction(name, value)? } else { export(name, value) };
    }
    report::to_stdout(|out| out.write_all(text.as_bytes())).map(|()| ExitCode::SUCCESS)
}

fn export(name: &str, value: &str) -> String {
    if value.chars().all(|letter| letter.is_ascii_alphanumeric() || "/._-+:".contains(letter)) {
        format!("export {name}={value}\n")
    } else {
        format!("export {name}='{}'\n", value.replace('\'', r"'\''"))
    }
}

fn instruction(name: &str, value: &str) -> Result<String> {
    ensure!(!value.contains(['\n', '\r']), "a Dockerfile cannot hold the line break in {name}");
    Ok(format!("ENV {name}=\"{}\"\n", value.replace('\\', r"\\").replace('"', "\\\"").replace('$', r"\$")))
}

fn variable(name: &str) -> Option<OsString> {
    env::var_os(name).filter(|value| !value.is_empty())
}

fn variables(device: &DeviceArgs) -> Result<Vec<(&'static str, OsString)>> {
    device.device()?;
    let mut variables = selection()?.variables;
    variables.extend(device.variables().map(|(name, value)| (name, value.into())));
    Ok(variables)
}

/// What puts a process on the driver.
pub struct Selection {
    /// For a process that is yet to start.
    pub variables: Vec<(&'static str, OsString)>,
    /// For one that is running: a library that brings in the driver under each of its names.
    pub preload: PathBuf,
    /// Those names.
    pub sonames: Vec<&'static str>,
}

/// Writes the driver's small libraries, if they are not there yet.
pub fn selection() -> Result<Selection> {
    let folder = libraries::folder()?;
    let is_cut = folder.to_string_lossy().contains([':', ';']);
    ensure!(!is_cut, "LD_LIBRARY_PATH cannot name {}, since `:` and `;` part its folders", folder.display());
    let inherited = variable("LD_LIBRARY_PATH");
    let others = inherited.iter().flat_map(env::split_paths).filter(|other| *other != folder);
    let search_path = env::join_paths([folder.clone()].into_iter().chain(others))?;

    let mut variables = vec![
        ("LD_LIBRARY_PATH", search_path),
        ("__EGL_VENDOR_LIBRARY_FILENAMES", folder.join(libraries::VENDOR_FILE).into()),
        ("__GLX_VENDOR_LIBRARY_NAME", "lanepipe".into()),
    ];
    if variable("DISPLAY").is_none() {
        // MuJoCo refuses to start if the two disagree.
        let names = ["MUJOCO_GL", "PYOPENGL_PLATFORM"];
        let wants_osmesa =
            names.iter().filter_map(|name| variable(name)).any(|value| value.eq_ignore_ascii_case("osmesa"));
        let platform = OsStr::new(if wants_osmesa { "osmesa" } else { "egl" });
        variables.extend(names.into_iter().filter(|name| variable(name).is_none()).map(|name| (name, platform.into())));
    }
    Ok(Selection { variables, preload: folder.join(libraries::PRELOAD), sonames: libraries::sonames().collect() })
}
