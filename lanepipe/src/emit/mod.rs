//! Each stage of compiling a shader, from preprocessed text to an object file for any target.

mod header;
mod kernel;
mod names;

use std::sync::Arc;

use lanepipe_builtins::state::{SamplerState, State};
use lanepipe_frontend::reflect::Reflection;
use lanepipe_frontend::tree::{Storage, Unit};
use lanepipe_frontend::{Dump, Sources};
use lanepipe_ir::passes::{self, Machine};
use lanepipe_ir::{Module, Specialisation, Target};

use crate::dialect::{Fragment, Setting, Wrapped, is_wrapper};
use crate::{Backend, Diagnostic, Error, Format, Frame, Result, Source, Stage, Uniforms};

/// What [`emit`] makes. All but an object file are text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Emit {
    /// The tokens that the parser gets.
    Preprocessed,
    /// The typed tree, in the form of `glslangValidator -i -l`.
    Ast,
    /// lanepipe's IR for one invocation, as it is built.
    ScalarIr,
    /// The same, optimised, with the prologue split off.
    OptimisedIr,
    /// lanepipe's IR for a group of lanes, as the back end gets it.
    Ir,
    /// LLVM's IR.
    LlvmIr,
    /// Cranelift's IR.
    Clif,
    /// Assembly.
    Assembly,
    /// An object file that needs no library.
    Object,
    /// The C header for that object file.
    Header,
}

/// How to [`emit`]. Start from the default and set fields.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct EmitOptions {
    /// A vertex shader goes as far as [`Emit::Ast`].
    pub stage: Stage,
    /// The code generator. `Auto` is LLVM, if this build has it.
    pub backend: Backend,
    /// A triple for x86-64, i386 or aarch64. The default is this machine's.
    pub target: Option<String>,
    /// As llc spells it. The default is this machine's CPU, or the least of a `target` that is given.
    pub cpu: Option<String>,
    /// As llc spells it: `pic`, `static` or `dynamic-no-pic`.
    pub relocation_model: String,
    /// As llc spells it: `none`, `non-leaf` or `all`.
    pub frame_pointer: String,
    /// Whether `a * b + c` rounds once, where the CPU can.
    pub fma: bool,
    /// The invocations that run together: 4, 8, 16, 32 or 64. The default is a choice for each shader.
    pub lanes: Option<u32>,
    /// The start of each symbol: a C identifier, by default `shader`.
    pub prefix: String,
    /// Whether the user's identifiers become `webgl_<hex>`.
    pub hash_names: bool,
    /// Whether the code takes the state's formats, enums and flags to be the header's initial ones, and reads none.
    pub fixed_state: bool,
    /// Whether LLVM's IR, assembly and objects say which line of the source each instruction comes from.
    pub source_lines: bool,
    /// The picture that the header's initial state and uniforms are for.
    pub frame: Frame,
}

impl Default for EmitOptions {
    fn default() -> Self {
        EmitOptions {
            stage: Stage::Fragment,
            backend: Backend::Auto,
            target: None,
            cpu: None,
            relocation_model: "pic".into(),
            frame_pointer: "none".into(),
            fma: true,
            lanes: None,
            prefix: "shader".into(),
            hash_names: false,
            fixed_state: false,
            source_lines: false,
            frame: Frame::new(1280, 720),
        }
    }
}

/// What [`emit`] made.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Emitted {
    /// The file's contents.
    pub bytes: Vec<u8>,
    /// What the compiler let pass.
    pub warnings: Vec<Diagnostic>,
}

/// Compiles a shader of any dialect as far as `what`.
///
/// ```
/// use lanepipe::{Emit, EmitOptions, Source, emit};
///
/// let source = Source::new("tint.frag", "uniform vec4 tint; void main() { gl_FragColor = tint; }");
/// let header = emit(&source, Emit::Header, &EmitOptions::default())?;
/// assert!(String::from_utf8_lossy(&header.bytes).contains("float tint[4];"));
/// # Ok::<(), lanepipe::Error>(())
/// ```
///
/// # Errors
/// If the shader is rejected, an option is out of range, or the back end lacks the target or the output.
pub fn emit(source: &Source, what: Emit, options: &EmitOptions) -> Result<Emitted> {
    let target = Target::new(options.target.as_deref(), options.cpu.as_deref()).map_err(invalid)?;
    options.lanes.map_or(Ok(()), lanepipe_runtime::check_lanes).map_err(Error::of)?;
    options.frame.check()?;
    names::check_prefix(&options.prefix)?;
    let (stage, fuse) = (options.stage.internal(), options.fma && target.has_fma());
    let setting = Setting { stage, has_inputs: true, ..Setting::new(fuse) };

    let mut wrapped = Wrapped::new(&[source], &setting)?;
    match what {
        Emit::Preprocessed if options.hash_names => {
            return Err(invalid("names cannot be hashed in preprocessed text, which has no declarations yet"));
        }
        Emit::Preprocessed => {
            let bytes = wrapped.preprocessed.display(&wrapped.compilation.sources).to_string().into();
            return Ok(Emitted { bytes, warnings: wrapped.compilation.verdict()? });
        }
        Emit::Ast => {
            let (mut unit, sources) = (wrapped.check()?, &wrapped.compilation.sources);
            if options.hash_names {
                hash_names(&mut unit, sources);
            }
            let (extensions, warnings) = (&wrapped.preprocessed.extensions, wrapped.compilation.diagnostics.as_slice());
            let dump = Dump { name: source.name(), unit: &unit, sources, extensions, warnings };
            return Ok(Emitted { bytes: dump.to_string().into(), warnings: Vec::new() });
        }
        _ if options.stage != Stage::Fragment => {
            return Err(Error::Unsupported("only a fragment shader is emitted further than its typed tree".into()));
        }
        _ => {}
    }

    let fragment = link(wrapped, options)?;
    let state = initial_state(&fragment, &options.frame);
    let specialisation = if options.fixed_state { Specialisation::of(&state) } else { Specialisation::default() };
    let module = kernel::build(&fragment, specialisation, options.source_lines);
    let shade = || checked_name(source, &options.prefix);
    let bytes = match what {
        Emit::Header => header::write(&options.prefix, &shade()?, &module, &state, &fragment.reflection).into(),
        _ => generate(module, what, &target, options, shade)?,
    };
    let mut warnings = fragment.warnings;
    if options.fma && !fuse && what != Emit::Header {
        let message = format!("`{}` has no fused multiply-add, so the bits are those of `--no-fma`", target.cpu());
        warnings.push(Diagnostic::warning(message));
    }
    Ok(Emitted { bytes, warnings })
}

/// The name by which a header calls the entry point. It changes with the shader's interface, so that a stale header
/// does not link. Header and object may be made with different options, so it is always that of the default ones.
fn checked_name(source: &Source, prefix: &str) -> Result<String> {
    let (options, setting) = (EmitOptions::default(), Setting { has_inputs: true, ..Setting::new(true) });
    let fragment = link(Wrapped::new(&[source], &setting)?, &options)?;
    let state = initial_state(&fragment, &options.frame);
    let module = kernel::build(&fragment, Specialisation::default(), false);
    Ok(format!("{prefix}_shade_{:016x}", header::fingerprint(&module, &state, &fragment.reflection)))
}

/// The shader under the names that are asked for, with uniforms that start as the frame says.
fn link(wrapped: Wrapped, options: &EmitOptions) -> Result<Fragment> {
    let mut fragment = Fragment::link(wrapped)?;
    let mut uniforms = Uniforms::new(fragment.reflection.clone());
    fragment.dialect.describe(&options.frame, |name, components| uniforms.fill(name, components));
    if options.hash_names {
        hash_names(&mut fragment.unit, &fragment.sources);
        fragment.reflection = Reflection::new(&[&fragment.unit]).expect("names move no uniform").into();
    }
    Arc::make_mut(&mut fragment.reflection).initial = uniforms.words().to_vec();
    Ok(fragment)
}

/// Hashes the user's names, but not those that a dialect declares or looks for.
fn hash_names(unit: &mut Unit, sources: &Sources) {
    let globals =
        unit.variables.values().filter(|variable| !matches!(variable.storage, Storage::Local | Storage::Parameter(_)));
    let declared = globals.map(|variable| (&variable.name, variable.span));
    let declared = declared.chain(unit.functions.values().map(|function| (&function.name, function.span)));
    let kept: Vec<_> = declared.filter(|&(_, span)| is_wrapper(sources, span)).map(|(name, _)| name.clone()).collect();
    let is_sought = |name: &str| matches!(name, "mainImage" | "transition" | "v_texcoord");
    lanepipe_frontend::hash_names(unit, |name| is_sought(name) || kept.iter().any(|kept| kept == name));
}

fn invalid(error: impl ToString) -> Error {
    Error::Invalid(error.to_string())
}

/// OpenGL's initial state, with the viewport on the whole frame and each unit set for RGBA8 as the dialect samples it.
fn initial_state(fragment: &Fragment, frame: &Frame) -> State {
    let mut state = State::default();
    (state.viewport.width, state.viewport.height) = (frame.width.cast_signed(), frame.height.cast_signed());
    let lanepipe_driver::Sampler { mag_filter, min_filter, mip_filter, wrap, swizzle, .. } =
        fragment.dialect.sampler().for_format(Format::Rgba8);
    state.samplers.fill(SamplerState { mag_filter, min_filter, mip_filter, wrap, swizzle, ..SamplerState::default() });
    state
}

fn generate(
    mut module: Module,
    what: Emit,
    target: &Target,
    options: &EmitOptions,
    shade: impl FnOnce() -> Result<String>,
) -> Result<Vec<u8>> {
    let is_cranelift = match (what, options.backend) {
        (_, Backend::Interpreter) => return Err(Error::Unsupported("the interpreter generates no code".into())),
        (Emit::Clif, Backend::Llvm) => return Err(Error::Unsupported("only Cranelift emits `clif`".into())),
        (Emit::LlvmIr | Emit::Object, Backend::Cranelift) => {
            return Err(Error::Unsupported("only LLVM emits its own IR and object files".into()));
        }
        (Emit::LlvmIr | Emit::Object, _) | (_, Backend::Llvm) => false,
        (Emit::Clif, _) | (_, Backend::Cranelift) => true,
        (_, Backend::Auto) => !cfg!(feature = "llvm"),
    };
    if options.source_lines && (is_cranelift || matches!(what, Emit::ScalarIr | Emit::OptimisedIr | Emit::Ir)) {
        return Err(Error::Unsupported("only LLVM's IR, assembly and objects can carry source lines".into()));
    }
    let machine = if is_cranelift { Machine::soonest(target) } else { Machine::fastest(target) };
    let machine = Machine { lanes: options.lanes, ..machine };
    match what {
        Emit::ScalarIr => {}
        Emit::OptimisedIr => passes::optimise(&mut module, &machine),
        _ => module = passes::compile(module, &machine).map_err(|error| Error::Unsupported(error.to_string()))?,
    }
    let listing = match what {
        Emit::ScalarIr | Emit::OptimisedIr | Emit::Ir => Ok(format!("{module:#}")),
        Emit::Clif => lanepipe_backend_cranelift::clif(&module, target),
        _ if is_cranelift => lanepipe_backend_cranelift::assembly(&module, target),
        _ => return llvm(&module, what, target, options, shade()?),
    };
    listing.map(String::into).map_err(|error| match error {
        lanepipe_backend_cranelift::Error::Target(_) => Error::Unsupported(error.to_string()),
        _ => Error::Backend(error.to_string()),
    })
}

#[cfg(feature = "llvm")]
fn llvm(module: &Module, what: Emit, target: &Target, options: &EmitOptions, shade_alias: String) -> Result<Vec<u8>> {
    use lanepipe_backend_llvm::{Options, Output, Symbols};

    let output = match what {
        Emit::LlvmIr => Output::Ir,
        Emit::Assembly => Output::Assembly,
        _ => Output::Object,
    };
    let [shade, scratch_size] = ["shade", "scratch_size"].map(|name| format!("{}_{name}", options.prefix));
    let options = Options {
        relocation_model: options.relocation_model.parse().map_err(invalid)?,
        frame_pointer: options.frame_pointer.parse().map_err(invalid)?,
        export: Some(Symbols { shade, shade_alias, scratch_size }),
    };
    lanepipe_backend_llvm::emit(module, target, &options, output).map_err(|error| Error::Backend(error.to_string()))
}

#[cfg(not(feature = "llvm"))]
fn llvm(_: &Module, _: Emit, _: &Target, _: &EmitOptions, _: String) -> Result<Vec<u8>> {
    Err(Error::Unsupported("this build has no LLVM back end: build with the Cargo feature `llvm`".into()))
}
