//! Gives each value that leaves its register a *home* in memory.
//!
//! A jump's argument shares its parameter's home where the two are never live together, so the jump copies nothing.
//! Such values form a *web*. Webs that are live at different times take turns in one *slot*.

use cranelift_entity::{PrimaryMap, SecondaryMap};

use super::liveness::{Liveness, Span, Time};
use crate::{Scalar, Type, Value, Variable, VariableData};

const CLASSES: [Scalar; 3] = [Scalar::F32, Scalar::I32, Scalar::Bool];

/// A module's slots for each class. A function takes those after its callees', as on a stack.
pub(super) type Slots = [Vec<Variable>; CLASSES.len()];
pub(super) type SlotCounts = [usize; CLASSES.len()];

pub(super) struct Homes<'a> {
    variables: &'a mut PrimaryMap<Variable, VariableData>,
    slots: &'a mut Slots,
    /// For each slot, the last time at which it is taken.
    taken_until: [Vec<Time>; CLASSES.len()],
    leaders: SecondaryMap<Value, Option<Value>>,
    /// These two are by leader.
    spans: SecondaryMap<Value, Span>,
    homes: SecondaryMap<Value, Option<Variable>>,
}

impl<'a> Homes<'a> {
    pub fn new(
        liveness: &Liveness,
        variables: &'a mut PrimaryMap<Variable, VariableData>,
        slots: &'a mut Slots,
        callees: &[SlotCounts],
    ) -> Self {
        let taken = |class: usize| callees.iter().map(|counts| counts[class]).max().unwrap_or(0);
        let taken_until = std::array::from_fn(|class| vec![Time::MAX; taken(class)]);
        let (leaders, homes) = Default::default();
        let mut new = Homes { variables, slots, taken_until, leaders, spans: liveness.spans.clone(), homes };
        new.weave(liveness);
        new
    }

    /// Joins webs along the jumps, in the deepest loops first.
    fn weave(&mut self, liveness: &Liveness) {
        let mut flows: Vec<_> = liveness.flows.iter().collect();
        flows.sort_by_key(|flow| std::cmp::Reverse(flow.loops));
        let mut members = SecondaryMap::<Value, Vec<Value>>::new();
        for flow in flows {
            let mut pair = [flow.param, flow.arg].map(|value| self.web(value));
            pair.sort_by_key(|&leader| std::cmp::Reverse(members[leader].len()));
            let [large, small] = pair;
            let rivals = || members[small].iter().chain([&small]).flat_map(|&member| &liveness.rivals[member]);
            if large != small && rivals().all(|&rival| self.web(rival) != large) {
                for member in std::mem::take(&mut members[small]).into_iter().chain([small]) {
                    self.leaders[member] = Some(large);
                    members[large].push(member);
                }
                self.spans[large] = self.spans[large].join(self.spans[small]);
            }
        }
    }

    /// The value that stands for the web of `value`.
    pub fn web(&self, value: Value) -> Value {
        self.leaders[value].unwrap_or(value)
    }

    /// The home of `value`, which takes a slot when it is first wanted.
    pub fn of(&mut self, value: Value, ty: Type) -> Variable {
        let web = self.web(value);
        *self.homes[web].get_or_insert_with(|| {
            let class = CLASSES.iter().position(|&scalar| scalar == ty.scalar).expect("no pointer varies");
            let (taken_until, slots, span) = (&mut self.taken_until[class], &mut self.slots[class], self.spans[web]);
            let slot = taken_until.iter().position(|&time| time < span.first).unwrap_or(taken_until.len());
            match taken_until.get_mut(slot) {
                Some(time) => *time = span.last,
                None => taken_until.push(span.last),
            }
            if slot == slots.len() {
                slots.push(self.variables.push(VariableData { ty, len: 1, table: None }));
            }
            slots[slot]
        })
    }

    pub fn has_one(&self, value: Value) -> bool {
        self.homes[self.web(value)].is_some()
    }

    pub fn slots_used(&self) -> SlotCounts {
        self.taken_until.each_ref().map(Vec::len)
    }
}
