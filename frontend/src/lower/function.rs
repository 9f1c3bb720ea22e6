//! The user's functions and their calls. A function is lowered when its first call is.
//!
//! Values go in as the IR function's parameters and come out as its results. What is bulky goes through variables of
//! the callee's, which is sound because no function is recursive.

use std::rc::Rc;

use lanepipe_ir::{self as ir, Exit, Val};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::memory::word_types;
use super::operator::{Components, convert};
use super::place::Place;
use super::stmt::{Exits, contains};
use super::{Lowerer, poll_site};
use crate::Span;
use crate::tree::{Direction, ExprId, FunctionId, StmtId, StmtKind, Storage, Unit, VariableId};
use crate::types::Type;

/// The most copies of one function that are made for the samplers that it is called with.
const MOST_INSTANCES: usize = 8;

/// The function that is being lowered.
#[derive(Default)]
pub(super) struct Frame<'b> {
    pub locals: FxHashMap<VariableId, Place<'b>>,
    pub exits: Exits,
    /// The variable whose new value is being computed.
    pub assigned: Option<VariableId>,
    /// Where an early `return` goes, and where it leaves its value.
    on_return: Option<(Exit, Place<'b>)>,
}

/// For each parameter, the texture unit that it is known to be.
type Units = SmallVec<[Option<u32>; 4]>;

/// A lowered copy of a function.
pub(super) struct Instance<'b> {
    units: Units,
    function: ir::FunctionId,
    /// The variable of each parameter that is bulky.
    parameters: Vec<Option<Place<'b>>>,
    /// The variable of the result, if it is bulky.
    result: Option<Place<'b>>,
}

fn direction(unit: &Unit, parameter: VariableId) -> Direction {
    if let Storage::Parameter(direction) = unit[parameter].storage { direction } else { Direction::In }
}

impl<'b> Lowerer<'b> {
    /// Takes the components of a `ty` from the front of `values`.
    fn take(&self, ty: Type, values: &mut impl Iterator<Item = Val<'b>>) -> Components<'b> {
        values.take(self.unit.types.words(ty) as usize).collect()
    }

    pub(super) fn call(&mut self, id: ExprId, callee: FunctionId, arguments: &[ExprId]) -> Place<'b> {
        let (unit, function) = (self.unit, &self.unit[callee]);
        let last_effect = arguments.iter().rposition(|&argument| self.costs.has_effects(argument));
        let mut inputs = SmallVec::<[Option<Place>; 4]>::new();
        let mut targets = Vec::new();
        for (position, (&argument, &parameter)) in arguments.iter().zip(&function.parameters).enumerate() {
            let (place, direction) = (self.place(argument), direction(unit, parameter));
            if direction != Direction::In {
                targets.push((position, place.clone()));
            }
            inputs.push((direction != Direction::Out).then(|| match self.memory.is_value(place.ty) {
                true => Place::values(place.ty, self.read(argument, &place)),
                false if Some(position) < last_effect => self.memory.snapshot(place),
                false => place,
            }));
        }

        let known_unit = |input: &Option<Place<'b>>| {
            self.memory.load(input.as_ref().filter(|input| matches!(input.ty, Type::Sampler(_)))?)[0].constant()
        };
        let instance = self.instance(callee, inputs.iter().map(known_unit).collect());
        let mut values = Vec::new();
        for (input, variable) in inputs.iter().zip(&instance.parameters) {
            match (input, variable) {
                (Some(input), Some(variable)) => self.memory.copy(variable, input),
                (Some(input), None) => values.extend(self.memory.load(input)),
                (None, _) => {}
            }
        }
        self.watch_call(unit[id].span, callee);
        let mut results = self.b.call(instance.function, &values).into_iter();
        self.watch_leave(unit[id].span);

        let ty = function.result;
        let result = instance.result.clone().unwrap_or_else(|| Place::values(ty, self.take(ty, &mut results)));
        for (position, target) in targets {
            let ty = unit[function.parameters[position]].ty;
            match &instance.parameters[position] {
                Some(variable) => self.memory.copy(&target, variable),
                None => self.memory.store(&target, &convert(&self.take(ty, &mut results), ty, target.ty)),
            }
            self.watch_assignment(unit[id].span, arguments[position], &target);
        }
        result
    }

    /// Calls `main`.
    pub(super) fn call_main(&mut self, main: FunctionId) {
        let instance = self.instance(main, Units::new());
        self.watch_call(Span::default(), main);
        self.b.call(instance.function, &[]);
    }

    /// The copy of a function for these samplers. A constant unit lets the sampler's state fold, inlined or not.
    fn instance(&mut self, id: FunctionId, mut units: Units) -> Rc<Instance<'b>> {
        let instances = &self.instances[id];
        let find = |units: &Units| instances.iter().find(|instance| instance.units == *units);
        if find(&units).is_none() && instances.len() >= MOST_INSTANCES {
            units.fill(None);
        }
        find(&units).cloned().unwrap_or_else(|| {
            let instance = Rc::new(self.define(id, units));
            self.instances[id].push(instance.clone());
            instance
        })
    }

    fn define(&mut self, id: FunctionId, units: Units) -> Instance<'b> {
        let (b, unit, function) = (self.b, self.unit, &self.unit[id]);
        let bulky = |ty| (!self.memory.is_value(ty)).then(|| self.memory.allocate(ty));
        let parameters: Vec<_> = function.parameters.iter().map(|&parameter| bulky(unit[parameter].ty)).collect();
        let result = bulky(function.result);
        let mut types = Vec::new();
        for (&parameter, variable) in function.parameters.iter().zip(&parameters) {
            if variable.is_none() && direction(unit, parameter) != Direction::Out {
                word_types(&unit.types, unit[parameter].ty, &mut |scalar| types.push(scalar));
            }
        }

        let caller = std::mem::take(&mut self.frame);
        let lowered = b.function(&function.name, &types, |values| {
            let body = function.body.expect("a linked function has a body");
            // Without loops, only a tree of calls can take long.
            if !function.calls.is_empty() {
                b.poll(poll_site(body));
            }
            let mut values = values.iter().copied();
            for ((&parameter, variable), &known_unit) in function.parameters.iter().zip(&parameters).zip(&units) {
                let place = self.receive(parameter, variable.clone(), known_unit, &mut values);
                self.frame.locals.insert(parameter, place);
            }
            let mut results = self.body(id, body, result.clone()).into_vec();
            for (&parameter, variable) in function.parameters.iter().zip(&parameters) {
                if variable.is_none() && direction(unit, parameter) != Direction::In {
                    let place = self.variable(parameter);
                    self.watch_output(parameter, &place);
                    results.extend(self.memory.load(&place));
                }
            }
            results
        });
        self.frame = caller;
        Instance { units, function: lowered, parameters, result }
    }

    /// Sets up a parameter, from its `variable` if it is bulky and else from the next `values`.
    fn receive(
        &mut self,
        parameter: VariableId,
        variable: Option<Place<'b>>,
        known_unit: Option<u32>,
        values: &mut impl Iterator<Item = Val<'b>>,
    ) -> Place<'b> {
        let (ty, written) = (self.unit[parameter].ty, self.unit[parameter].written);
        if direction(self.unit, parameter) == Direction::Out {
            let place = variable.unwrap_or_else(|| self.memory.allocate(ty));
            self.memory.clear(&place);
            return place;
        }
        let place = variable.unwrap_or_else(|| {
            let mut value = self.take(ty, values);
            if let Some(known_unit) = known_unit {
                value[0] = self.b.u32(known_unit).into();
            }
            if !written {
                return Place::values(ty, value);
            }
            let place = self.memory.allocate(ty);
            self.memory.store(&place, &value);
            place
        });
        self.watch_variable(parameter, &place);
        place
    }

    /// Lowers a function's body, and gives its result unless that is left in `bulky_result`.
    fn body(&mut self, id: FunctionId, body: StmtId, bulky_result: Option<Place<'b>>) -> Components<'b> {
        let (unit, ty) = (self.unit, self.unit[id].result);
        let StmtKind::Block(stmts) = &unit[body].kind else { unreachable!("a body is a block") };
        let last = stmts.last().copied();
        let returns_early = |stmt| Some(stmt) != last && matches!(unit[stmt].kind, StmtKind::Return(_));
        if bulky_result.is_none()
            && let Some((&last, earlier)) = stmts.split_last()
            && let StmtKind::Return(Some(value)) = unit[last].kind
            && !contains(unit, body, true, &returns_early)
        {
            self.stmts(earlier);
            let value = self.value(value);
            self.watch_result(unit[last].span, &Place::values(ty, value.clone()));
            return value;
        }

        let result = bulky_result.unwrap_or_else(|| self.memory.allocate(ty));
        if contains(unit, body, true, &|stmt| matches!(unit[stmt].kind, StmtKind::Return(_))) {
            self.b.scope(|end| {
                self.frame.on_return = Some((end, result.clone()));
                self.fall_through(id, stmts, &result);
            });
        } else {
            self.fall_through(id, stmts, &result);
        }
        if self.memory.is_value(ty) { self.memory.load(&result) } else { Components::new() }
    }

    /// A body, and what happens if control reaches its end.
    fn fall_through(&mut self, id: FunctionId, stmts: &[StmtId], result: &Place<'b>) {
        self.stmts(stmts);
        self.watch_missing_return(id);
        self.memory.clear(result);
    }

    pub(super) fn return_early(&mut self, span: Span, value: Option<ExprId>) {
        let (end, result) = self.frame.on_return.clone().expect("a body with a `return` has a scope");
        match value {
            Some(value) => {
                self.evaluate_into(&result, value);
                self.watch_result(span, &result);
            }
            None => self.memory.clear(&result),
        }
        self.b.leave(end);
    }
}
