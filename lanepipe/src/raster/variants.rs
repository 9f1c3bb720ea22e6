//! A program's kernels, compiled for each state as it is first needed.

use std::sync::{Arc, Mutex, OnceLock};

use lanepipe_builtins::state::State;
use lanepipe_frontend::lower::{Stage, poll_span};
use lanepipe_frontend::tree::Unit;
use lanepipe_ir::{Builder, Module, Specialisation};

use super::cache::Cache;
use super::kernel::fragment::FragmentOptions;
use super::kernel::{fragment, vertex};
use super::program::Linked;
use super::round::lock;
use crate::Result;
use crate::engine::Kernel;
use crate::source::locate;

/// The most variants of one stage that are kept.
const KEPT: usize = 32;

/// Small draws have few vertices, and would leave a larger group mostly idle.
const VERTEX_LANES: u32 = 32;

/// The kernels of one program.
#[derive(Default)]
pub(super) struct Variants {
    /// The only vertex kernel, if the shader samples no texture.
    stateless_vertex: OnceLock<Arc<Kernel>>,
    vertex: Mutex<Cache<Specialisation, Arc<Kernel>, KEPT>>,
    fragment: Mutex<Cache<(FragmentOptions, u32, Specialisation), Arc<Kernel>, KEPT>>,
}

impl Linked {
    pub fn vertex_kernel(&self, state: &State) -> Result<Arc<Kernel>> {
        if let Some(kernel) = self.variants.stateless_vertex.get() {
            return Ok(kernel.clone());
        }
        let specialisation = Specialisation::of(&State { samplers: state.samplers, ..State::default() });
        lock(&self.variants.vertex).get_or_insert(specialisation, |specialisation| {
            let module = self.lower(&self.vertex, specialisation, |shader| vertex::build(shader, &self.interface));
            let is_stateless = module.state.is_none();
            let kernel = self.compile(&self.vertex, module, VERTEX_LANES)?;
            Ok(if is_stateless { self.variants.stateless_vertex.get_or_init(|| kernel).clone() } else { kernel })
        })
    }

    pub fn fragment_kernel(&self, state: &State, options: FragmentOptions, most_lanes: u32) -> Result<Arc<Kernel>> {
        let key = (options, most_lanes, Specialisation::of(state));
        lock(&self.variants.fragment).get_or_insert(key, |(.., specialisation)| {
            let build = |shader: &Stage| fragment::build(shader, &self.interface, state, options);
            self.compile(&self.fragment, self.lower(&self.fragment, specialisation, build), most_lanes)
        })
    }

    fn lower(&self, unit: &Unit, specialisation: &Specialisation, build: impl FnOnce(&Stage)) -> Module {
        let builder =
            Builder::new(Module { specialisation: specialisation.clone(), ..Module::new(self.device.fuses()) });
        build(&Stage::new(&builder, unit, &self.reflection));
        builder.finish()
    }

    fn compile(&self, unit: &Arc<Unit>, module: Module, most_lanes: u32) -> Result<Arc<Kernel>> {
        let (unit, sources) = (unit.clone(), self.sources.clone());
        Kernel::new(&self.device, module, most_lanes, move |site| locate(&sources, poll_span(&unit, site)?))
            .map(Arc::new)
    }
}
