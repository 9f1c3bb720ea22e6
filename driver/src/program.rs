//! A linked program, and the kernels that have been compiled from it.

use std::fmt;
use std::sync::{Arc, OnceLock};

use lanepipe_builtins::extended::ExtendedState;
use lanepipe_builtins::texture::probe;
use lanepipe_frontend::lower::{Stage, poll_span};
use lanepipe_frontend::reflect::StageSet;
use lanepipe_frontend::tree::{ShaderStage, Unit};
use lanepipe_frontend::{self as frontend, Sources};
use lanepipe_ir::{Builder, Module, passes};
use lanepipe_runtime::{Kernel, KernelCache, Key, Recipe, Result, Runtime, SourceLine};

use crate::interface::Interface;
use crate::kernel::fragment::Neighbours;
use crate::kernel::options::FragmentOptions;
use crate::kernel::{blocks, bundles, fragment, geometry, vertex};

const DEPTH_RANGE: [&str; 3] = ["gl_DepthRange.near", "gl_DepthRange.far", "gl_DepthRange.diff"];

/// A linked program. Machine code is made when a draw first needs it, for that draw's state.
pub struct Program {
    linked: Arc<frontend::Program>,
    pub(crate) interface: Arc<Interface>,
    kernels: KernelCache,
    fuses: bool,
    /// The words of the uniforms that hold [`DEPTH_RANGE`].
    pub(crate) depth_range: [Option<usize>; 3],
    /// Whether a stage before the rasterizer reads a texture.
    pub(crate) vertices_sample: bool,
}

/// Which of a program's kernels, apart from the state that it reads.
#[derive(Clone, Copy)]
pub(crate) enum Entry {
    Vertex { clamps_colors: bool },
    Geometry { clamps_colors: bool },
    Fragment(FragmentOptions),
}

/// A kernel that a round needs.
pub(crate) struct Request<'a> {
    pub program: &'a Program,
    pub entry: Entry,
    /// `None` if the kernel reads none.
    pub state: Option<&'a ExtendedState>,
    /// Whatever of the entry and the state's fixed fields can differ between two requests.
    pub key: Key,
    pub most_lanes: u32,
}

impl Program {
    /// # Panics
    /// If it has no vertex stage.
    pub fn new(runtime: &Runtime, linked: Arc<frontend::Program>) -> Arc<Self> {
        assert!(linked.stage(ShaderStage::Vertex).is_some(), "a program has a vertex stage");
        let is_early =
            |stages: StageSet| stages.contains(ShaderStage::Vertex) || stages.contains(ShaderStage::Geometry);
        let word = |name| linked.reflection.uniform(name).map(|(uniform, _)| uniform.offset as usize);
        Arc::new(Program {
            interface: Arc::new(Interface::new(&linked)),
            kernels: runtime.kernels(),
            fuses: runtime.fuses(),
            depth_range: DEPTH_RANGE.map(word),
            vertices_sample: linked.reflection.samplers.iter().any(|sampler| is_early(sampler.stages)),
            linked: linked.clone(),
        })
    }

    /// What it was made from.
    pub fn linked(&self) -> &Arc<frontend::Program> {
        &self.linked
    }
}

impl fmt::Debug for Program {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Program").finish_non_exhaustive()
    }
}

impl Request<'_> {
    /// The kernel for each request. Those that are new are compiled side by side.
    pub fn fulfil(runtime: &Runtime, requests: &[Request]) -> Result<Vec<Arc<Kernel>>> {
        let find = |request: &Request| request.program.kernels.find(request.key.clone(), request.most_lanes);
        let found: Vec<_> = requests.iter().map(find).collect();
        let missing: Vec<_> = requests.iter().zip(&found).filter(|(_, found)| found.is_none()).collect();
        if missing.len() > 1 {
            runtime.pool().for_each(missing.len(), |index| missing[index].0.compile().map(drop))?;
        }
        requests.iter().zip(found).map(|(request, found)| found.map_or_else(|| request.compile(), Ok)).collect()
    }

    fn compile(&self) -> Result<Arc<Kernel>> {
        let Program { linked, interface, kernels, fuses, .. } = self.program;
        kernels.get(self.key.clone(), self.most_lanes, || {
            let (linked, interface, state) =
                (linked.clone(), interface.clone(), self.state.copied().unwrap_or_default());
            Arc::new(Variant { linked, interface, fuses: *fuses, entry: self.entry, state, findings: OnceLock::new() })
        })
    }
}

/// What a kernel turns out to do, once its state is folded in.
#[derive(Clone, Copy)]
pub(crate) struct Findings {
    pub neighbours: Neighbours,
    /// Whether it is a probe, and what it notes may depend on a texel.
    pub is_steered: bool,
}

impl Findings {
    pub fn of(kernel: &Kernel) -> Self {
        *kernel.recipe::<Variant>().and_then(|variant| variant.findings.get()).expect("it was built from a program")
    }
}

/// A kernel's recipe. Only the fixed fields of its state mean anything.
struct Variant {
    linked: Arc<frontend::Program>,
    interface: Arc<Interface>,
    fuses: bool,
    entry: Entry,
    state: ExtendedState,
    findings: OnceLock<Findings>,
}

impl Variant {
    fn unit(&self) -> Option<&Unit> {
        self.linked.stage(match self.entry {
            Entry::Vertex { .. } => ShaderStage::Vertex,
            Entry::Geometry { .. } => ShaderStage::Geometry,
            Entry::Fragment(_) => ShaderStage::Fragment,
        })
    }

    fn lower(&self, neighbours: Neighbours) -> Module {
        let is_affine = matches!(self.entry, Entry::Fragment(options) if options.is_affine).into();
        let b = Builder::new(ExtendedState { is_affine, ..self.state }.module(self.fuses));
        let (reflection, interface) = (&self.linked.reflection, &*self.interface);
        let lower = |unit| Stage::new(&b, unit, reflection);
        match (self.entry, self.unit()) {
            (Entry::Fragment(options), unit) => {
                let shader = unit.map(lower);
                let shade = if options.takes_bundles { bundles::shade_bundles } else { blocks::shade_triangles };
                b.entry("shade_triangles", || {
                    shade(fragment::FragmentKernel::new(
                        &b,
                        shader.as_ref(),
                        interface,
                        &self.state,
                        options,
                        neighbours,
                    ));
                });
            }
            (Entry::Vertex { clamps_colors }, Some(unit)) => vertex::build(&lower(unit), interface, clamps_colors),
            (Entry::Geometry { clamps_colors }, Some(unit)) => {
                geometry::build(&b, unit, reflection, interface, clamps_colors);
            }
            (_, None) => unreachable!("only a fragment kernel does without its stage"),
        }
        b.finish()
    }

    /// The module for lanes of any pixels, if this kernel gains by that and can do without quads.
    fn without_quads(&self) -> Option<Module> {
        let takes_bundles = matches!(self.entry, Entry::Fragment(options) if options.takes_bundles);
        let module = takes_bundles.then(|| self.lower(Neighbours::Unrelated))?;
        match module.has_derivatives() {
            // It must note what the other pixels of a quad read, though it makes no use of their derivatives.
            true if self.state.is_probe() => None,
            true => passes::derivatives_alone(module),
            false => Some(module),
        }
    }
}

impl Recipe for Variant {
    fn build(&self) -> Module {
        let (neighbours, module) = match self.without_quads() {
            Some(module) => (Neighbours::Unrelated, module),
            None => (Neighbours::OfQuad, self.lower(Neighbours::OfQuad)),
        };
        self.findings.get_or_init(|| Findings {
            neighbours,
            is_steered: self.state.is_probe() && probe::reads_texels(module.clone()),
        });
        module
    }

    fn name(&self) -> String {
        let Some(unit) = self.unit() else { return "tests without a fragment shader".into() };
        let main = unit.main().and_then(|main| self.linked.sources.locate(unit[main].span));
        let place = main.map_or(String::new(), |main| format!(" at {}:{}", main.name, main.line));
        let mut name = format!("{} shader{place}", unit.stage);
        if let Entry::Fragment(FragmentOptions { samples, takes_bundles, .. }) = self.entry {
            name.extend((samples > 1).then(|| format!(", {samples} samples")));
            name.extend(takes_bundles.then_some(", in bundles"));
        }
        name
    }

    fn locate(&self, site: u32) -> Option<SourceLine> {
        source_line(&self.linked.sources, self.unit()?, site)
    }
}

/// The loop or function that a stage was in when its kernel stopped at `site`.
pub fn source_line(sources: &Sources, unit: &Unit, site: u32) -> Option<SourceLine> {
    let place = sources.locate(poll_span(unit, site)?)?;
    Some(SourceLine {
        file: place.name.into(),
        number: place.line,
        text: place.line_text.into(),
        marked: place.in_line,
    })
}
