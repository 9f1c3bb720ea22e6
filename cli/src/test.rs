//! `lanepipe test`.

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use lanepipe::Source;

use crate::args::DeviceArgs;
use crate::piglit::{self, Outcome};
use crate::report;

const EXAMPLES: &str = "\
Prints one line for each file, starting with PASS, FAIL or SKIP. The exit status is 1 if any fails.

Example:
  lanepipe test --backend cranelift piglit/tests/spec/glsl-1.30/execution/*.shader_test";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Tests in piglit's .shader_test format
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    device: DeviceArgs,
}

pub fn run(args: &Args) -> Result<ExitCode> {
    let (device, mut code) = (args.device.device()?, ExitCode::SUCCESS);
    for path in &args.files {
        let (verdict, reason) =
            match Source::read(path).map_or_else(Outcome::from, |test| piglit::run(&device, test.text())) {
                Outcome::Pass => ("PASS", None),
                Outcome::Skip(reason) => ("SKIP", Some(reason)),
                Outcome::Fail(reason) => {
                    code = ExitCode::FAILURE;
                    ("FAIL", Some(reason))
                }
            };
        let mut lines = reason.iter().flat_map(|reason| reason.lines());
        let summary = lines.next().map_or(String::new(), |first| format!(": {first}"));
        report::to_stdout(|out| writeln!(out, "{verdict} {}{summary}", path.display()))?;
        report::lines(lines);
    }
    Ok(code)
}
