//! `lanepipe check`.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::Result;
use lanepipe::{Device, Diagnostic, Project, Shader};

use crate::args::{SourceArgs, has_extension, stage};
use crate::report;

const EXAMPLES: &str = "\
Plain GLSL is held strictly to the specification of its #version, and needs no main.

Examples:
  lanepipe check shaders/*.frag shaders/*.vert
  lanepipe check -I lygia -D QUALITY=2 sea.frag";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Shaders or Shadertoy projects. A name that ends in .vert is a vertex shader
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    source: SourceArgs,
}

pub fn run(args: &Args) -> Result<ExitCode> {
    let mut code = ExitCode::SUCCESS;
    for path in &args.files {
        match check(path, &args.source) {
            Ok(warnings) => report::lines(warnings),
            Err(error) => code = report::failure(&error).into(),
        }
    }
    Ok(code)
}

fn check(path: &Path, args: &SourceArgs) -> Result<Vec<Diagnostic>> {
    let source = args.read(path)?;
    if !has_extension(path, "json") {
        return Ok(lanepipe::check(&source, stage(path))?);
    }
    let warnings = Shader::compile_project(&Device::default(), &Project::from_json(&source)?)?.warnings();
    // The others are about inputs, which only drawing needs.
    Ok(warnings.into_iter().filter(|warning| warning.location().is_some()).collect())
}
