//! `lanepipe compile`.

use std::io::{IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Result, bail};
use lanepipe::{Emit, EmitOptions, Frame};

use crate::args::{BackendName, SourceArgs, has_extension, stage, usage_if_invalid, values};
use crate::output::{STDOUT, spare_inputs, write_atomically};
use crate::report::{self, Usage};

const EXAMPLES: &str = "\
Examples:
  lanepipe compile sea.glsl --emit ast
  lanepipe compile sea.glsl --emit asm --cpu haswell --fixed-state
  lanepipe compile sea.glsl --emit obj --target aarch64-linux-gnu -o sea.o
  lanepipe compile sea.glsl --emit header -o sea.h";

#[derive(Clone, Copy, clap::ValueEnum)]
enum EmitName {
    /// The tokens that the parser gets
    Preprocessed,
    /// The typed tree, as `glslangValidator -i -l` prints it
    Ast,
    /// lanepipe's IR for one invocation, as it is built
    ScalarIr,
    /// The same, optimised
    OptimisedIr,
    /// lanepipe's IR for a group of lanes, as the back end gets it
    Ir,
    /// LLVM's IR
    LlvmIr,
    /// Cranelift's IR
    Clif,
    /// Assembly
    Asm,
    /// An object file that needs no library
    Obj,
    /// The C header for that object file
    Header,
}

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A shader of any dialect. A name that ends in .vert or .geom is a vertex or geometry shader, which goes as far as `ast`
    file: PathBuf,
    /// What to make
    #[arg(long, value_enum)]
    emit: EmitName,
    /// Where to write it [default: standard output]
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
    /// Shadertoy's Common, which goes before it
    #[arg(long, value_name = "FILE")]
    common: Option<PathBuf>,
    /// Turn the shader's own identifiers into webgl_<hex>
    #[arg(long)]
    hash_names: bool,
    /// The start of each C name
    #[arg(long, value_name = "NAME", default_value = "shader")]
    prefix: String,
    /// Take the state's formats, enums and flags to be the header's initial ones, for smaller and faster code
    #[arg(long)]
    fixed_state: bool,
    /// Say which source line each instruction comes from, in llvm-ir, asm and obj
    #[arg(short = 'g', long)]
    source_lines: bool,
    /// The size that the header's initial state and uniforms are for
    #[arg(long, value_name = "WxH", default_value = "1280x720", value_parser = values::size)]
    size: [u32; 2],
    /// The seconds that they are for
    #[arg(long, value_name = "T", default_value = "0", allow_hyphen_values = true, value_parser = values::finite)]
    time: f64,
    #[command(flatten)]
    machine: MachineArgs,
    #[command(flatten)]
    source: SourceArgs,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Machine")]
struct MachineArgs {
    /// The code generator. Here `auto` is LLVM, if this build has it
    #[arg(long, value_enum, default_value = "auto", hide_possible_values = true, value_name = "auto|llvm|cranelift")]
    backend: BackendName,
    /// A triple for x86-64, i386 or aarch64 [default: this machine's]
    #[arg(long, value_name = "TRIPLE")]
    target: Option<String>,
    /// The CPU, as llc spells it [default: this machine's, or the least of --target]
    #[arg(long, value_name = "NAME")]
    cpu: Option<String>,
    /// How the code finds its constants
    #[arg(long, value_name = "MODEL", default_value = "pic", value_parser = ["pic", "static", "dynamic-no-pic"])]
    relocation_model: String,
    /// The functions that keep a frame pointer
    #[arg(long, value_name = "WHICH", default_value = "none", value_parser = ["none", "non-leaf", "all"])]
    frame_pointer: String,
    /// Round a * b + c twice, as CPUs without FMA do
    #[arg(long)]
    no_fma: bool,
    /// The pixels that run together: 4, 8, 16, 32 or 64 [default: a choice for each shader]
    #[arg(long, value_name = "N")]
    lanes: Option<u32>,
}

impl Args {
    fn what(&self) -> Emit {
        match self.emit {
            EmitName::Preprocessed => Emit::Preprocessed,
            EmitName::Ast => Emit::Ast,
            EmitName::ScalarIr => Emit::ScalarIr,
            EmitName::OptimisedIr => Emit::OptimisedIr,
            EmitName::Ir => Emit::Ir,
            EmitName::LlvmIr => Emit::LlvmIr,
            EmitName::Clif => Emit::Clif,
            EmitName::Asm => Emit::Assembly,
            EmitName::Obj => Emit::Object,
            EmitName::Header => Emit::Header,
        }
    }

    fn options(&self) -> EmitOptions {
        let (mut options, machine) = (EmitOptions::default(), &self.machine);
        (options.stage, options.backend) = (stage(&self.file), machine.backend.into());
        (options.target, options.cpu) = (machine.target.clone(), machine.cpu.clone());
        options.relocation_model.clone_from(&machine.relocation_model);
        options.frame_pointer.clone_from(&machine.frame_pointer);
        (options.fma, options.lanes) = (!machine.no_fma, machine.lanes);
        options.source_lines = self.source_lines;
        (options.prefix, options.hash_names) = (self.prefix.clone(), self.hash_names);
        (options.fixed_state, options.frame) = (self.fixed_state, Frame::new(self.size[0], self.size[1]).at(self.time));
        options
    }
}

pub fn run(args: &Args) -> Result<ExitCode> {
    let output = args.output.as_ref().filter(|path| path.as_os_str() != "-");
    if output.is_none() && args.what() == Emit::Object && std::io::stdout().is_terminal() {
        bail!(Usage("an object file is not text: name a file with -o".into()));
    }
    if has_extension(&args.file, "json") {
        bail!("a project has several shaders: save one pass in a file of its own, and compile that");
    }
    let source = args.source.read_after(args.common.as_deref(), &args.file)?;
    let emitted = lanepipe::emit(&source, args.what(), &args.options()).map_err(usage_if_invalid)?;
    args.source.protect_includes();
    spare_inputs(output.map_or(Path::new(STDOUT), |path| path))?;
    report::lines(&emitted.warnings);
    match output {
        Some(path) => write_atomically(path, |file| Ok(file.write_all(&emitted.bytes)?))?,
        None => report::to_stdout(|out| out.write_all(&emitted.bytes))?,
    }
    Ok(ExitCode::SUCCESS)
}
