//! The user's functions and their calls. A function is lowered when its first call is.
//!
//! Values go in as the IR function's parameters and come out as its results. What is bulky goes through variables of
//! the callee's, which is sound because no function is recursive. A large variable is lent instead, where that is safe.

use std::rc::Rc;

use lanepipe_ir::{self as ir, Exit, Val};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::effects::Variables;
use super::memory::word_types;
use super::operator::{Components, convert};
use super::place::Place;
use super::stmt::{Exits, contains};
use super::{Lowerer, poll_site};
use crate::Span;
use crate::tree::{Direction, ExprId, FunctionId, StmtId, StmtKind, Storage, Unit, VariableId};
use crate::types::Type;

/// The most copies of one function that are made for the samplers and the large variables that it is called with.
const MOST_INSTANCES: usize = 8;

/// The function that is being lowered.
#[derive(Default)]
pub(super) struct Frame<'b> {
    /// There is none while the globals are initialised.
    pub function: Option<FunctionId>,
    pub locals: FxHashMap<VariableId, Place<'b>>,
    pub exits: Exits,
    /// The variable whose new value is being computed.
    pub assigned: Option<VariableId>,
    /// Where an early `return` goes, and where it leaves its value.
    on_return: Option<(Exit, Place<'b>)>,
}

/// What a copy of a function may assume of a parameter.
#[derive(Clone)]
enum Known<'b> {
    Nothing,
    /// It is this texture unit, whose state then folds whether the function is inlined or not.
    Unit(u32),
    /// It is the caller's own large variable or constant.
    Lent(Place<'b>),
}

impl PartialEq for Known<'_> {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Known::Nothing, Known::Nothing) => true,
            (Known::Unit(a), Known::Unit(b)) => a == b,
            (Known::Lent(a), Known::Lent(b)) => a.address() == b.address(),
            _ => false,
        }
    }
}

/// An evaluated argument.
struct Argument<'b> {
    /// What is copied in, unless the parameter is `out`.
    input: Option<Place<'b>>,
    /// Where the parameter is copied out to.
    target: Option<Place<'b>>,
    known: Known<'b>,
}

/// A lowered copy of a function.
pub(super) struct Instance<'b> {
    known: Vec<Known<'b>>,
    function: ir::FunctionId,
    /// The variable of each parameter that is bulky.
    parameters: Vec<Option<Place<'b>>>,
    /// The variable of the result, if it is bulky.
    result: Option<Place<'b>>,
}

pub(super) fn direction(unit: &Unit, parameter: VariableId) -> Direction {
    if let Storage::Parameter(direction) = unit[parameter].storage { direction } else { Direction::In }
}

impl<'b> Lowerer<'b> {
    /// Takes the components of a `ty` from the front of `values`.
    fn take(&self, ty: Type, values: &mut impl Iterator<Item = Val<'b>>) -> Components<'b> {
        values.take(self.unit.types.words(ty) as usize).collect()
    }

    /// Evaluates the arguments of a call, in order.
    fn arguments(&mut self, callee: FunctionId, exprs: &[ExprId]) -> SmallVec<[Argument<'b>; 4]> {
        let unit = self.unit;
        let mut written_later = vec![Variables::default(); exprs.len()];
        let first_bulky = exprs.iter().position(|&expr| !self.memory.is_value(unit[expr].ty));
        for position in (first_bulky.unwrap_or(exprs.len()) + 1..exprs.len()).rev() {
            written_later[position - 1] = written_later[position] | self.effects.written_by(exprs[position]);
        }
        let argument = |(position, &expr): (usize, &ExprId)| {
            let (place, direction) = (self.place(expr), direction(unit, unit[callee].parameters[position]));
            let target = (direction != Direction::In).then(|| place.clone());
            let is_value = self.memory.is_value(place.ty);
            let will_change = written_later[position].may_hold(unit, expr);
            let is_lent = !is_value && !will_change && self.effects.may_lend(callee, exprs, position);
            let lent = (is_lent && place.address().is_some()).then(|| Known::Lent(place.clone()));
            let input = match direction {
                Direction::Out => None,
                _ if is_value => Some(Place::values(place.ty, self.read(expr, &place))),
                _ if will_change => Some(self.memory.snapshot(place)),
                _ => Some(place),
            };
            let sampler = input.as_ref().filter(|input| matches!(input.ty, Type::Sampler(_)));
            let known_unit = sampler.and_then(|sampler| self.memory.load(sampler)[0].constant()).map(Known::Unit);
            Argument { input, target, known: lent.or(known_unit).unwrap_or(Known::Nothing) }
        };
        exprs.iter().enumerate().map(argument).collect()
    }

    pub(super) fn call(&mut self, id: ExprId, callee: FunctionId, exprs: &[ExprId]) -> Place<'b> {
        let (unit, function) = (self.unit, &self.unit[callee]);
        let arguments = self.arguments(callee, exprs);
        let instance = self.instance(callee, arguments.iter().map(|argument| argument.known.clone()).collect());
        let is_lent = |position: usize| matches!(instance.known[position], Known::Lent(_));
        let mut values = Vec::new();
        for (position, argument) in arguments.iter().enumerate().filter(|&(position, _)| !is_lent(position)) {
            match (&argument.input, &instance.parameters[position]) {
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
        for (position, argument) in arguments.iter().enumerate() {
            let (Some(target), ty) = (&argument.target, unit[function.parameters[position]].ty) else { continue };
            match &instance.parameters[position] {
                _ if is_lent(position) => {}
                Some(variable) => self.memory.copy(target, variable),
                None => self.memory.store(target, &convert(&self.take(ty, &mut results), ty, target.ty)),
            }
            self.watch_assignment(unit[id].span, exprs[position], target);
        }
        result
    }

    /// Calls `main`.
    pub(super) fn call_main(&mut self, main: FunctionId) {
        let instance = self.instance(main, Vec::new());
        self.watch_call(Span::default(), main);
        self.b.call(instance.function, &[]);
    }

    /// The copy of a function for what is known of its arguments or, if there are too many, the one for any.
    fn instance(&mut self, id: FunctionId, mut known: Vec<Known<'b>>) -> Rc<Instance<'b>> {
        let instances = &self.instances[id];
        let find = |known: &[Known<'b>]| instances.iter().find(|instance| instance.known == known);
        if find(&known).is_none() && instances.len() >= MOST_INSTANCES {
            known.fill(Known::Nothing);
        }
        find(&known).cloned().unwrap_or_else(|| {
            let instance = Rc::new(self.define(id, known));
            self.instances[id].push(instance.clone());
            instance
        })
    }

    fn define(&mut self, id: FunctionId, known: Vec<Known<'b>>) -> Instance<'b> {
        let (b, unit, function) = (self.b, self.unit, &self.unit[id]);
        let bulky = |ty| (!self.memory.is_value(ty)).then(|| self.memory.allocate(ty));
        let variable = |(&parameter, known): (&VariableId, &Known<'b>)| match known {
            Known::Lent(place) => Some(place.clone()),
            _ => bulky(unit[parameter].ty),
        };
        let parameters: Vec<_> = function.parameters.iter().zip(&known).map(variable).collect();
        let result = bulky(function.result);
        let mut types = Vec::new();
        for (&parameter, variable) in function.parameters.iter().zip(&parameters) {
            if variable.is_none() && direction(unit, parameter) != Direction::Out {
                word_types(&unit.types, unit[parameter].ty, &mut |scalar| types.push(scalar));
            }
        }

        let caller = std::mem::replace(&mut self.frame, Frame { function: Some(id), ..Frame::default() });
        let lowered = b.function(&function.name, &types, |values| {
            let body = function.body.expect("a linked function has a body");
            // Without loops, only a tree of calls can take long.
            if !function.calls.is_empty() {
                b.poll(poll_site(body));
            }
            let mut values = values.iter().copied();
            for ((&parameter, variable), known) in function.parameters.iter().zip(&parameters).zip(&known) {
                let place = self.receive(parameter, variable.clone(), known, &mut values);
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
        Instance { known, function: lowered, parameters, result }
    }

    /// Sets up a parameter, from its `variable` if it is bulky and else from the next `values`.
    fn receive(
        &mut self,
        parameter: VariableId,
        variable: Option<Place<'b>>,
        known: &Known<'b>,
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
            if let Known::Unit(unit) = *known {
                value[0] = self.b.u32(unit).into();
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
            self.begin(unit[last].span);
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
