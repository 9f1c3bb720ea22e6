//! A full-screen shader that has passed the front end, and its code for one pixel.

use std::sync::Arc;

use lanepipe_builtins::extended::common_state;
use lanepipe_builtins::format::Color;
use lanepipe_builtins::state::{State, Viewport};
use lanepipe_driver::source_line;
use lanepipe_frontend::lower::Stage;
use lanepipe_frontend::reflect::{Number, Port, Reflection};
use lanepipe_frontend::tree::{StmtKind, Unit};
use lanepipe_frontend::{Sources, Span};
use lanepipe_ir::{Bool, Builder, F32, Field, Module, Val};
use lanepipe_runtime::SourceLine;

use super::comments::apply_defaults;
use super::shadertoy::Entry;
use super::{Dialect, Setting, Wrapped};
use crate::{Diagnostic, Result, Source, Uniforms};

/// The inputs that run from 0 to 1 across the picture.
const COORDINATES: [&str; 2] = ["v_texcoord", "lanepipe_uv"];

/// The inputs that glslViewer's and GLSL Sandbox's vertex shaders give. In an object they are free, like any other.
const HOSTS_INPUTS: [&str; 2] = ["v_position", "surfacePosition"];

/// The user's inputs that the code reads, and that a position in the picture does not decide.
pub(crate) fn free_inputs(reflection: &Reflection) -> impl Iterator<Item = &Port> {
    let is_fed = |input: &Port| input.name.starts_with("gl_") || COORDINATES.contains(&&*input.name);
    reflection.fragment.inputs.iter().filter(move |input| input.used && !is_fed(input))
}

/// A linked fragment shader of any dialect.
pub(crate) struct Fragment {
    pub dialect: Dialect,
    pub sources: Sources,
    pub unit: Unit,
    pub reflection: Arc<Reflection>,
    pub warnings: Vec<Diagnostic>,
    pub fuse: bool,
    /// Whether alpha is forced to one.
    pub is_opaque: bool,
}

impl Fragment {
    /// Compiles `parts` as one shader.
    pub fn compile(parts: &[&Source], setting: &Setting) -> Result<Self> {
        Self::link(Wrapped::new(parts, setting)?)
    }

    pub fn link(mut wrapped: Wrapped) -> Result<Self> {
        let unit = wrapped.check()?;
        if unit.main().is_none() {
            let names = match wrapped.setting.entry {
                Entry::Image => "`main`, `mainImage` or `transition`".into(),
                other => format!("`{}`", other.name()),
            };
            wrapped.compilation.diagnostics.error(Span::default(), format!("there is no entry point: define {names}"));
            wrapped.compilation.verdict()?;
        }
        let mut unit = wrapped.link(unit)?;
        let Wrapped { dialect, mut compilation, setting, .. } = wrapped;
        // A full-screen shader in GLSL ES is written for WebGL too.
        unit.robust_fetch = dialect != Dialect::Plain || unit.version.is_es();

        let mut reflection = Arc::new(compilation.reflect(&[&unit])?);
        if dialect == Dialect::Transition {
            let mut defaults = Uniforms::new(reflection.clone());
            apply_defaults(&unit, &mut compilation, &mut defaults);
            Arc::make_mut(&mut reflection).initial = defaults.words().to_vec();
        }
        for input in
            free_inputs(&reflection).filter(|input| !setting.has_inputs && !HOSTS_INPUTS.contains(&&*input.name))
        {
            let span = unit.global(&input.name).map_or(Span::default(), |variable| unit[variable].span);
            let message = format!("`{}` is zero, since there is no vertex shader; try `v_texcoord`", input.name);
            compilation.diagnostics.warning(span, message);
        }
        let (warnings, is_opaque) = (compilation.verdict()?, dialect == Dialect::Shadertoy);
        Ok(Fragment {
            dialect,
            sources: compilation.sources,
            unit,
            reflection,
            warnings,
            fuse: setting.fuse,
            is_opaque,
        })
    }

    /// Whether it can reach a `discard`.
    pub fn may_discard(&self) -> bool {
        self.unit.stmts.values().any(|stmt| matches!(stmt.kind, StmtKind::Discard))
            && Stage::new(&Builder::new(Module::new(self.fuse)), &self.unit, &self.reflection).may_discard()
    }

    /// The colour of the pixel whose centre is at `centre`, in a picture the size of the state's viewport, and whether it
    /// is discarded. `stage` is this shader's.
    pub fn shade<'b>(&self, stage: &Stage<'b>, centre: [F32<'b>; 2]) -> (Color<'b>, Bool<'b>) {
        self.feed(stage, centre, stage.builder.f32(0.5));
        let is_discarded = stage.run();
        (self.color(stage, is_discarded), is_discarded)
    }

    /// The colour after a run: black where it `is_discarded`.
    pub fn color<'b>(&self, stage: &Stage<'b>, is_discarded: Bool<'b>) -> Color<'b> {
        let (b, output) = (stage.builder, self.color_output());
        std::array::from_fn(|channel| {
            let word = channel as u32;
            let Some(output) = output.filter(|output| word < output.words && !(self.is_opaque && channel == 3)) else {
                return b.f32(f32::from(channel == 3));
            };
            let bits = stage.output(&output.name, word);
            let value = match output.ty.map(|ty| ty.number) {
                Some(Number::Float) => bits.bits_to_f32(),
                Some(Number::Uint) => bits.unsigned_to_f32(),
                _ => bits.to_f32(),
            };
            is_discarded.select(b.f32(0.0), value)
        })
    }

    /// Gives the inputs the values that a quad over the whole viewport would.
    pub fn feed<'b>(&self, stage: &Stage<'b>, [x, y]: [F32<'b>; 2], depth: F32<'b>) {
        let (b, interface) = (x.builder(), &self.reflection.fragment);
        let side = |field: Field<Viewport, i32>| common_state(b).at(State::viewport()).at(field).load().to_f32();
        for input in interface.inputs.iter().filter(|input| input.used) {
            let components = match &*input.name {
                "gl_FragCoord" => {
                    let y = if interface.origin_upper_left { side(Viewport::height()) - y } else { y };
                    let [x, y] =
                        [x, y].map(|centre| if interface.pixel_center_integer { centre - 0.5 } else { centre });
                    [x, y, depth, b.f32(1.0)].map(Val::from)
                }
                "gl_FrontFacing" => [b.bool(true).into(); 4],
                name if COORDINATES.contains(&name) || name == "gl_TexCoord" => {
                    [x / side(Viewport::width()), y / side(Viewport::height()), b.f32(0.0), b.f32(1.0)].map(Val::from)
                }
                "v_position" => {
                    let [x, y] = [x / side(Viewport::width()), y / side(Viewport::height())].map(|at| at * 2.0 - 1.0);
                    [x, y, b.f32(0.0), b.f32(1.0)].map(Val::from)
                }
                "surfacePosition" => {
                    let [width, height] = [Viewport::width(), Viewport::height()].map(side);
                    [(x - width * 0.5) / height, (y - height * 0.5) / height, b.f32(0.0), b.f32(1.0)].map(Val::from)
                }
                _ => continue,
            };
            stage.set_input(&input.name, components);
        }
    }

    /// The output for the first colour target.
    fn color_output(&self) -> Option<&Port> {
        let colors = self.reflection.fragment.outputs.iter().filter(|output| !output.name.starts_with("gl_FragDepth"));
        colors
            .filter(|output| output.index == 0)
            .min_by_key(|output| (output.location != Some(0), !output.used, output.location))
    }

    /// The loop or the function in which a draw stopped with `status`.
    pub fn locate_stop(&self, status: u32) -> Option<SourceLine> {
        source_line(&self.sources, &self.unit, status)
    }
}
