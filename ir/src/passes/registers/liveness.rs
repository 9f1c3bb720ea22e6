//! When each value is next used, from a walk backwards.

use cranelift_entity::{EntitySet, SecondaryMap};
use rustc_hash::FxHashMap;

use super::kinds::{Kind, Kinds};
use crate::{Block, Function, Label, Stmt, Value, with_stack};

/// Each statement and each jump takes one step, in the order of the text. The function ends at zero.
pub(super) type Time = i64;

/// How much later a use is taken to be for each loop that ends before it.
pub(super) const AFTER_LOOP: Time = 1 << 16;
/// A block does not hear of what stays in memory anyway, unless it is used within this many steps.
const HORIZON: Time = 256;

/// The live values, and the soonest that each is used.
pub(super) type NextUses = FxHashMap<Value, Time>;

/// The times from one step to another.
#[derive(Clone, Copy)]
pub(super) struct Span {
    pub first: Time,
    pub last: Time,
}

impl Span {
    pub const EMPTY: Span = Span { first: Time::MAX, last: Time::MIN };

    pub fn join(self, other: Span) -> Span {
        Span { first: self.first.min(other.first), last: self.last.max(other.last) }
    }
}

/// An argument of a jump, and the parameter that it defines.
pub(super) struct Flow {
    pub arg: Value,
    pub param: Value,
    /// The number of loops around the jump and its label.
    pub loops: usize,
}

pub(super) struct Liveness {
    /// The time of the function's first step.
    pub start: Time,
    /// For each step and each value that it uses or defines, the next use after it, if there is one.
    after_step: FxHashMap<(Time, Value), Time>,
    /// At the start of each arm, by the time of its first step.
    pub at_arm: FxHashMap<Time, NextUses>,
    /// At each label, with its parameters.
    pub at_label: SecondaryMap<Label, NextUses>,
    /// The times at which each value may be in its home.
    pub spans: SecondaryMap<Value, Span>,
    pub flows: Vec<Flow>,
    /// For each value that flows, those others that are ever live with it.
    pub rivals: SecondaryMap<Value, Vec<Value>>,
}

impl Liveness {
    pub fn new(function: &Function, kinds: &Kinds) -> Self {
        // The first walk finds what each loop uses, which the second needs at the loop's end.
        let mut first = Walker::new(function, kinds, SecondaryMap::new(), None);
        first.block(&function.body);
        let mut flowing = EntitySet::new();
        flowing.extend(first.found.flows.iter().flat_map(|flow| [flow.arg, flow.param]));
        let mut second = Walker::new(function, kinds, first.found.at_label, Some(flowing));
        second.starts = first.starts;
        second.block(&function.body);
        Liveness { start: second.now, ..second.found }
    }

    /// The next use of a value that the step at `time` uses or defines.
    pub fn use_after(&self, time: Time, value: Value) -> Option<Time> {
        self.after_step.get(&(time, value)).copied()
    }
}

struct Walker<'a> {
    function: &'a Function,
    kinds: &'a Kinds,
    found: Liveness,
    now: Time,
    /// The arguments and parameters of jumps, once they are known.
    flowing: Option<EntitySet<Value>>,
    /// The `next` label of each open loop, and the time of its end.
    loops: Vec<(Label, Time)>,
    /// The number of loops that are open at each label.
    depths: SecondaryMap<Label, usize>,
    /// The time at which each loop starts.
    starts: SecondaryMap<Label, Time>,
}

impl<'a> Walker<'a> {
    fn new(
        function: &'a Function,
        kinds: &'a Kinds,
        at_label: SecondaryMap<Label, NextUses>,
        flowing: Option<EntitySet<Value>>,
    ) -> Self {
        let (after_step, at_arm, flows, rivals, loops, depths, starts) = Default::default();
        let spans = SecondaryMap::with_default(Span::EMPTY);
        let found = Liveness { start: 0, after_step, at_arm, at_label, spans, flows, rivals };
        Walker { function, kinds, found, now: 0, flowing, loops, depths, starts }
    }

    fn touch(&mut self, value: Value, time: Time) {
        self.found.spans[value] = self.found.spans[value].join(Span { first: time, last: time });
    }

    /// Records that this step uses or defines `value`.
    fn note(&mut self, value: Value, next_use: Option<Time>) {
        if self.flowing.is_some() {
            self.found.after_step.extend(next_use.map(|next_use| ((self.now, value), next_use)));
            self.touch(value, self.now);
        }
    }

    fn read(&mut self, live: &mut NextUses, value: Value) {
        let next_use = live.insert(value, self.now);
        if next_use != Some(self.now) {
            self.note(value, next_use);
        }
    }

    fn find_rivals(&mut self, live: &NextUses, value: Value, also: &[Value]) {
        if let Some(flowing) = self.flowing.as_ref().filter(|flowing| flowing.contains(value)) {
            let others = live.keys().chain(also).copied().filter(|&other| other != value && flowing.contains(other));
            for other in others {
                self.found.rivals[value].push(other);
                self.found.rivals[other].push(value);
            }
        }
    }

    fn forget_distant(&self, live: &mut NextUses) {
        live.retain(|&value, &mut time| self.kinds[value] != Kind::Stored || time <= self.now + HORIZON);
    }

    fn arrive(&mut self, label: Label, live: &NextUses) {
        let params = &self.function.labels[label];
        params.iter().for_each(|&param| self.find_rivals(live, param, params));
        self.found.at_label[label] = live.clone();
    }

    /// Goes back from a label to before a jump there.
    fn pass(&mut self, live: &mut NextUses, label: Label, args: &[Value]) {
        let params = &self.function.labels[label];
        params.iter().for_each(|param| _ = live.remove(param));
        for (&arg, &param) in args.iter().zip(params) {
            self.touch(param, self.now);
            self.kinds.source(arg).inspect(|&source| self.read(live, source));
            if self.kinds[arg] == Kind::Computed {
                self.found.flows.push(Flow { arg, param, loops: self.depths[label].min(self.loops.len()) });
            }
        }
    }

    /// What is live where a jump to `label` lands, as seen from here.
    fn beyond(&self, label: Label) -> NextUses {
        let mut live = NextUses::default();
        if self.loops.last().is_none_or(|&(next, _)| next != label) {
            let delay = AFTER_LOOP * (self.loops.len() - self.depths[label]) as Time;
            live.extend(self.found.at_label[label].iter().map(|(&value, &time)| (value, time + delay)));
            return live;
        }
        // What an outer loop keeps is live in all of it. An inner loop comes later here, since its uses are the sooner.
        for (&(next, end), outside) in self.loops.iter().zip((0..self.loops.len()).rev()) {
            let delay = end - self.starts[next] + AFTER_LOOP * outside as Time;
            let is_kept = |value: &Value| outside == 0 || !self.function.labels[next].contains(value);
            let kept = self.found.at_label[next].iter().filter(|(value, _)| is_kept(value));
            live.extend(kept.map(|(&value, &time)| (value, time + delay)));
        }
        live
    }

    /// What is live at the block's start.
    fn block(&mut self, block: &Block) -> NextUses {
        let mut live = NextUses::default();
        if let Some(jump) = &block.jump {
            self.now -= 1;
            live = self.beyond(jump.label);
            self.pass(&mut live, jump.label, &jump.args);
        }
        for stmt in block.stmts.iter().rev() {
            match stmt.label() {
                Some(label) => {
                    self.depths[label] = self.loops.len();
                    self.forget_distant(&mut live);
                    self.arrive(label, &live);
                    live = with_stack(|| self.construct(stmt));
                }
                None => self.plain(&mut live, stmt),
            }
        }
        self.forget_distant(&mut live);
        live
    }

    fn plain(&mut self, live: &mut NextUses, stmt: &Stmt) {
        self.now -= 1;
        if let Stmt::Let(value) = *stmt {
            let next_use = live.remove(&value);
            self.note(value, next_use);
            self.find_rivals(live, value, &[]);
        }
        if !self.kinds.is_deferred(stmt) {
            self.kinds.sources(self.function, stmt).into_iter().for_each(|source| self.read(live, source));
        }
    }

    fn construct(&mut self, stmt: &Stmt) -> NextUses {
        if let Stmt::Loop { next, ref inits, ref body, .. } = *stmt {
            let end = self.now;
            self.loops.push((next, end));
            self.depths[next] = self.loops.len();
            let mut live = self.block(body);
            self.loops.pop();
            self.arrive(next, &live);
            live.keys().for_each(|&value| self.touch(value, end));
            self.now -= 1;
            self.starts[next] = self.now;
            self.pass(&mut live, next, inits);
            return live;
        }
        let mut live = NextUses::default();
        for block in stmt.blocks().iter().rev() {
            let own = self.block(block);
            for (&value, &time) in &own {
                live.entry(value).and_modify(|soonest| *soonest = time.min(*soonest)).or_insert(time);
            }
            self.found.at_arm.insert(self.now, own);
        }
        self.now -= 1;
        live
    }
}
