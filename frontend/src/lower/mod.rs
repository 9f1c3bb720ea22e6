//! From the typed tree to scalar IR, in one pass. docs/arithmetic.md has the rules that this fixes.
//!
//! A [`Stage`] is a shader as IR functions. Whoever builds the entry point sets its inputs, runs it and takes its outputs.

pub(crate) mod builtin;
mod cost;
mod effects;
mod expr;
mod function;
mod geometry;
mod lines;
mod memory;
pub(crate) mod operator;
mod place;
mod stmt;
mod texture;
pub mod trace;
mod uniform;
mod watch;
pub(crate) mod zeros;

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use cranelift_entity::SecondaryMap;
use lanepipe_ir::{self as ir, Bool, Builder, I32, Line, Shape, Val};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::reflect::{Origin, Port, Reflection};
use crate::tree::{Declarator, ExprKind, FunctionId, Item, StmtId, StmtKind, Storage, Unit, VariableId};
use crate::{Sources, Span};
use cost::Costs;
use effects::Effects;
use function::{Frame, Instance};
pub use geometry::Emission;
use geometry::Emitter;
pub use lines::LineSite;
use lines::Liner;
use memory::Memory;
pub(crate) use memory::typed_constant;
use operator::to_word;
use place::{Home, Place};
use trace::Site;
use uniform::UniformPlace;
use watch::Tracer;
use zeros::ZeroFlow;

fn poll_site(stmt: StmtId) -> u32 {
    stmt.as_u32() + 1
}

/// The loop or function that a stage was in when it stopped with this status.
pub fn poll_span(unit: &Unit, status: u32) -> Option<Span> {
    let index = status.checked_sub(1).filter(|&index| (index as usize) < unit.stmts.len())?;
    Some(unit[StmtId::from_u32(index)].span)
}

/// The state of lowering one unit.
struct Lowerer<'b> {
    b: &'b Builder,
    unit: &'b Unit,
    reflection: &'b Reflection,
    uniforms: Option<Shape>,
    memory: Memory<'b>,
    costs: Costs,
    effects: Effects<'b>,
    zeros: ZeroFlow<'b>,
    /// The globals that code has mentioned, uniforms aside.
    globals: BTreeMap<VariableId, Place<'b>>,
    instances: SecondaryMap<FunctionId, Vec<Rc<Instance<'b>>>>,
    texture_functions: FxHashMap<(u32, texture::Access), ir::FunctionId>,
    frame: Frame<'b>,
    /// Whether the invocation has run a `discard`, if the unit has one.
    discarded: Option<ir::Variable>,
    may_discard: bool,
    takes_derivatives: bool,
    tracer: Option<Tracer<'b>>,
    liner: Option<Liner<'b>>,
    emitter: Option<Emitter>,
}

impl<'b> Lowerer<'b> {
    fn new(b: &'b Builder, unit: &'b Unit, reflection: &'b Reflection, tracer: Option<Tracer<'b>>) -> Self {
        let uniforms = reflection.shape(&mut b.module().layouts);
        b.module().uniforms = uniforms;
        let has_discard = unit.stmts.values().any(|stmt| matches!(stmt.kind, StmtKind::Discard));
        Lowerer {
            b,
            unit,
            reflection,
            uniforms,
            memory: Memory::new(b, unit, tracer.is_some()),
            costs: Costs::new(unit),
            effects: Effects::new(unit),
            zeros: ZeroFlow::new(unit),
            globals: BTreeMap::new(),
            instances: SecondaryMap::new(),
            texture_functions: FxHashMap::default(),
            frame: Frame::default(),
            discarded: has_discard.then(|| b.variable(ir::Scalar::Bool, 1)),
            may_discard: false,
            takes_derivatives: false,
            tracer,
            liner: None,
            emitter: None,
        }
    }

    fn variable(&mut self, id: VariableId) -> Place<'b> {
        let variable = &self.unit[id];
        match variable.storage {
            Storage::Local | Storage::Parameter(_) | Storage::Const => self.frame.locals[&id].clone(),
            Storage::Uniform => {
                let place = UniformPlace::new(self.b, &self.reflection.directory, self.uniforms, self.unit, variable);
                Place::new(variable.ty, Home::Uniform(place))
            }
            Storage::Global | Storage::In | Storage::Out => {
                self.globals.entry(id).or_insert_with(|| self.memory.allocate(variable.ty)).clone()
            }
        }
    }

    /// The initialisers of the globals, and then `main`.
    fn start(&mut self) {
        let unit = self.unit;
        let declarators = unit.items.iter().flat_map(|&item| match item {
            Item::Initializer(stmt) if let StmtKind::Declare(declarators) = &unit[stmt].kind => &declarators[..],
            _ => &[],
        });
        for &Declarator { variable, initializer } in declarators {
            let Some(initializer) = initializer else { continue };
            let place = match unit[initializer].kind {
                ExprKind::Constant(constant) if !unit[variable].written && !self.globals.contains_key(&variable) => {
                    self.globals.entry(variable).or_insert(Place::constant(unit[variable].ty, constant)).clone()
                }
                _ => {
                    self.begin(unit[initializer].span);
                    let place = self.variable(variable);
                    self.evaluate_into(&place, initializer);
                    place
                }
            };
            self.watch_variable(variable, &place);
        }
        unit.main().into_iter().for_each(|main| self.call_main(main));
    }
}

fn port_place<'b>(memory: &Memory<'b>, globals: &BTreeMap<VariableId, Place<'b>>, origin: Origin) -> Place<'b> {
    let whole = globals[&origin.variable].clone();
    let block = origin.element.iter().fold(whole, |array, &index| memory.index(&array, memory.b.u32(index)));
    origin.field.iter().fold(block, |block, &position| memory.field(&block, position))
}

fn output_word<'b>(
    memory: &Memory<'b>,
    globals: &BTreeMap<VariableId, Place<'b>>,
    port: Option<&Port>,
    word: u32,
) -> I32<'b> {
    match port.filter(|port| word < port.words) {
        Some(port) => to_word(memory.load(&memory.word(&port_place(memory, globals, port.origin), word))[0]),
        None => memory.b.i32(0),
    }
}

/// A lowered shader. Its methods build code in the function that the builder is in.
pub struct Stage<'b> {
    /// The builder of the module that holds it.
    pub builder: &'b Builder,
    unit: &'b Unit,
    memory: Memory<'b>,
    start: ir::FunctionId,
    globals: BTreeMap<VariableId, Place<'b>>,
    inputs: BTreeMap<&'b str, &'b Port>,
    outputs: BTreeMap<&'b str, &'b Port>,
    /// The inputs that have been set since the last run.
    given: RefCell<FxHashSet<String>>,
    discarded: Option<ir::Variable>,
    may_discard: bool,
    takes_derivatives: bool,
    emitter: Option<Emitter>,
    /// The line of the code around it, if it has lines.
    outside: Option<Line>,
}

impl<'b> Stage<'b> {
    /// Lowers a linked unit, which is one of those that `reflection` describes.
    pub fn new(builder: &'b Builder, unit: &'b Unit, reflection: &'b Reflection) -> Self {
        Stage::lower(Lowerer::new(builder, unit, reflection, None)).0
    }

    /// The same, computing the same bits, with IR traces of all that happens. A trace's site indexes the list.
    pub fn traced(builder: &'b Builder, unit: &'b Unit, reflection: &'b Reflection) -> (Self, Vec<Site>) {
        let (stage, tracer, _) = Stage::lower(Lowerer::new(builder, unit, reflection, Some(Tracer::default())));
        (stage, tracer.map_or_else(Vec::new, |tracer| tracer.sites))
    }

    /// The same, with the line that each value comes from. `on_statement` may build code for the start of each statement.
    pub fn with_lines(
        builder: &'b Builder,
        unit: &'b Unit,
        reflection: &'b Reflection,
        sources: &'b Sources,
        on_statement: fn(&Builder, Line),
    ) -> (Self, FxHashMap<LineSite, Line>) {
        let liner = Some(Liner::new(builder, sources, on_statement));
        let (stage, _, liner) = Stage::lower(Lowerer { liner, ..Lowerer::new(builder, unit, reflection, None) });
        (stage, liner.map(|liner| liner.known).unwrap_or_default())
    }

    fn lower(mut lowerer: Lowerer<'b>) -> (Self, Option<Tracer<'b>>, Option<Liner<'b>>) {
        let start = lowerer.b.function("start", &[], |_| {
            lowerer.start();
            Vec::new()
        });
        let (emitter, liner) = (lowerer.emitter, lowerer.liner.take());
        let Lowerer { b, unit, reflection, memory, globals, discarded, may_discard, takes_derivatives, tracer, .. } =
            lowerer;
        let interface = reflection.interface(unit.stage);
        let [inputs, outputs] = [&interface.inputs, &interface.outputs].map(|ports| {
            let mentioned = ports.iter().filter(|port| globals.contains_key(&port.origin.variable));
            mentioned.map(|port| (port.name.as_str(), port)).collect()
        });
        let given = RefCell::default();
        let stage = Stage {
            builder: b,
            unit,
            memory,
            start,
            globals,
            inputs,
            outputs,
            given,
            discarded,
            may_discard,
            takes_derivatives,
            emitter,
            outside: liner.as_ref().map(|liner| liner.outside),
        };
        (stage, tracer, liner)
    }

    /// Sets an input for the next run, from the bits of `words`. Those that are missing, or never given, are zero.
    /// Nothing happens if the shader has no use for such an input. A geometry shader takes one vertex after another.
    pub fn set_input(&self, name: &str, words: impl IntoIterator<Item = Val<'b>>) {
        let Some(port) = self.inputs.get(name) else { return };
        let mut words = words.into_iter().chain(std::iter::repeat(self.builder.i32(0).into()));
        for vertex in 0..port.vertices.unwrap_or(1) {
            let element = if port.vertices.is_some() { Some(vertex) } else { port.origin.element };
            let place = port_place(&self.memory, &self.globals, Origin { element, ..port.origin });
            for (word, bits) in (0..port.words).zip(&mut words) {
                self.memory.store(&self.memory.word(&place, word), &[bits]);
            }
        }
        self.given.borrow_mut().insert(name.into());
    }

    /// Runs the shader, and tells whether it discarded its fragment.
    pub fn run(&self) -> Bool<'b> {
        let b = self.builder;
        if let Some(outside) = self.outside {
            b.set_line(outside);
        }
        let given = self.given.take();
        self.inputs.keys().filter(|&&name| !given.contains(name)).for_each(|name| self.set_input(name, []));
        self.given.take();
        for (&variable, place) in &self.globals {
            if self.unit[variable].storage != Storage::In && !matches!(place.home, Home::Constant(..)) {
                self.memory.clear(place);
            }
        }
        self.discarded.into_iter().for_each(|discarded| b.set(discarded, 0, b.bool(false)));
        if let Some(emitter) = self.emitter {
            emitter.reset(b);
        }
        b.call(self.start, &[]);
        self.discarded.map_or(b.bool(false), |discarded| b.get(discarded, 0).bool())
    }

    /// The bits of one word of an output, after a run. One that the shader does not have or write is zero.
    pub fn output(&self, name: &str, word: u32) -> I32<'b> {
        output_word(&self.memory, &self.globals, self.outputs.get(name).copied(), word)
    }

    /// Whether the lowered code mentions this input.
    pub fn uses_input(&self, name: &str) -> bool {
        self.inputs.contains_key(name)
    }

    /// Whether the lowered code mentions this output.
    pub fn uses_output(&self, name: &str) -> bool {
        self.outputs.contains_key(name)
    }

    /// Whether [`run`](Self::run) can give true.
    pub fn may_discard(&self) -> bool {
        self.may_discard
    }

    /// Whether a lane's results may depend on the others in its quad.
    pub fn takes_derivatives(&self) -> bool {
        self.takes_derivatives
    }
}
