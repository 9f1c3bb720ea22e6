//! Finds what is steady, and which of it is worth keeping in memory.

use cranelift_entity::{EntitySet, SecondaryMap};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::passes::analysis::divergence::Divergence;
use crate::passes::analysis::{cost, trips::trips};
use crate::{Block, Function, FunctionId, Label, Module, Scalar, Stmt, Value, with_stack};

/// The most rows of a table, for a loop together with those around it.
const MOST_ROWS: u32 = 1024;
/// The time of a counter's step, its test, and a conversion.
const COUNTING_TIME: u32 = 3;

/// What every call passes for a parameter.
#[derive(Clone, Copy, PartialEq)]
pub enum Origin {
    Constant(u32),
    /// A value of a function further up, from outside its sliced loops.
    Value(FunctionId, Value),
    Several,
}

pub struct Plan {
    unsteady: Divergence,
    /// The trips of each sliced loop, by its `next` label.
    trips: FxHashMap<(FunctionId, Label), u32>,
    origins: FxHashMap<(FunctionId, Value), Origin>,
    kept: SecondaryMap<FunctionId, EntitySet<Value>>,
}

impl Plan {
    pub fn new(module: &Module) -> Self {
        let unsteady = Divergence::over_draw(module);
        let mut plan =
            Plan { unsteady, trips: FxHashMap::default(), origins: FxHashMap::default(), kept: SecondaryMap::new() };
        for (id, function) in module.functions.iter().rev() {
            for &param in &function.params {
                if plan.origin(id, param) == Origin::Several || function[param].ty.scalar == Scalar::Ptr {
                    plan.unsteady.make_varying(id, param);
                }
            }
            plan.survey(module, id, &function.body, 1, &mut EntitySet::new());
        }
        for (id, function) in &module.functions {
            plan.choose_kept(id, function);
        }
        plan
    }

    pub fn is_steady(&self, id: FunctionId, value: Value) -> bool {
        !self.unsteady.varies(id, value)
    }

    /// Whether steady conditions alone decide how control gets to `label`.
    pub fn is_steady_label(&self, id: FunctionId, label: Label) -> bool {
        !self.unsteady.diverges(id, label)
    }

    pub fn trips(&self, id: FunctionId, next: Label) -> Option<u32> {
        self.trips.get(&(id, next)).copied()
    }

    pub fn origin(&self, id: FunctionId, param: Value) -> Origin {
        self.origins.get(&(id, param)).copied().unwrap_or(Origin::Several)
    }

    /// Whether the prologue should store `value`.
    pub fn is_kept(&self, id: FunctionId, value: Value) -> bool {
        self.kept[id].contains(value)
    }

    /// Decides which loops are sliced, and follows arguments. `per_trip` collects the values of sliced loops.
    fn survey(&mut self, module: &Module, id: FunctionId, block: &Block, rows: u32, per_trip: &mut EntitySet<Value>) {
        let function = &module.functions[id];
        for stmt in &block.stmts {
            let mut inner_rows = rows;
            match *stmt {
                Stmt::Let(value) if rows > 1 => drop(per_trip.insert(value)),
                Stmt::Call { callee, ref args, ref results } => {
                    results.iter().for_each(|&result| self.unsteady.make_varying(id, result));
                    for (&arg, &param) in args.iter().zip(&module.functions[callee].params) {
                        let origin = match (function.constant(arg), self.origins.get(&(id, arg))) {
                            (Some(bits), _) => Origin::Constant(bits),
                            (_, Some(&origin)) => origin,
                            _ if per_trip.contains(arg) || function[arg].expr.floats() => Origin::Several,
                            _ => Origin::Value(id, arg),
                        };
                        let agreed = self.origins.entry((callee, param)).or_insert(origin);
                        *agreed = if *agreed == origin { origin } else { Origin::Several };
                    }
                }
                Stmt::Loop { label, next, .. } => match self.trips_to_slice(id, function, stmt, rows) {
                    Some(trips) => {
                        self.trips.insert((id, next), trips);
                        per_trip.extend(function.labels[next].iter().copied());
                        inner_rows *= trips;
                    }
                    None => {
                        self.unsteady.make_divergent(id, label);
                        function.labels[next].iter().for_each(|&param| self.unsteady.make_varying(id, param));
                    }
                },
                _ => {}
            }
            for inner in stmt.blocks() {
                with_stack(|| self.survey(module, id, inner, inner_rows, per_trip));
            }
            per_trip.extend(stmt.label().filter(|_| rows > 1).iter().flat_map(|&l| &function.labels[l]).copied());
        }
    }

    /// The trips of a loop that is to be sliced, inside loops that have `rows` rows. A loop that only counts leaves the
    /// rows to those in it.
    fn trips_to_slice(&self, id: FunctionId, function: &Function, stmt: &Stmt, rows: u32) -> Option<u32> {
        let Stmt::Loop { next, ref body, .. } = *stmt else { return None };
        let trips = trips(function, stmt, MOST_ROWS / rows).filter(|&trips| trips > 1)?;
        let mut per_trip: FxHashSet<_> = function.labels[next].iter().copied().collect();
        per_trip.retain(|&param| self.is_steady(id, param));
        let (mut time, mut has_loop) = (0, false);
        body.walk(&mut |stmt| match *stmt {
            Stmt::Let(value)
                if self.is_steady(id, value) && function[value].expr.any_operand(|x| per_trip.contains(&x)) =>
            {
                per_trip.insert(value);
                time += cost::time(&function[value].expr);
            }
            Stmt::Loop { ref inits, .. } if inits.iter().any(|init| per_trip.contains(init)) => time += COUNTING_TIME,
            Stmt::Loop { .. } => has_loop = true,
            _ => {}
        });
        (!has_loop || time > COUNTING_TIME).then_some(trips)
    }

    /// Keeps the steady values that unsteady code uses, unless they are as cheap to compute as to load.
    fn choose_kept(&mut self, id: FunctionId, function: &Function) {
        let mut times = SecondaryMap::<Value, u32>::with_capacity(function.values.len());
        let mut used: Vec<Value> = Vec::new();
        function.params.iter().for_each(|&param| times[param] = u32::MAX);
        function.body.walk(&mut |stmt| match *stmt {
            Stmt::Let(value) if self.is_steady(id, value) => {
                let (expr, mut time) = (function[value].expr, 0_u32);
                expr.for_each_operand(|operand| time = time.saturating_add(times[operand]));
                times[value] = time.saturating_add(cost::time(&expr));
            }
            Stmt::Let(value) => function[value].expr.for_each_operand(|operand| used.push(operand)),
            _ => {
                stmt.for_each_operand(|operand| used.push(operand));
                stmt.label().iter().flat_map(|&label| &function.labels[label]).for_each(|&p| times[p] = u32::MAX);
            }
        });
        function.body.walk_blocks(&mut |block| {
            if let Some(jump) = &block.jump {
                let params = &function.labels[jump.label];
                // A sliced loop's own parameters stay, so their next values are wanted too.
                let wanted = |position: &usize| {
                    !self.is_steady(id, params[*position])
                        || jump.label == function.exit
                        || times[params[*position]] == 0
                };
                used.extend((0..params.len()).filter(wanted).map(|position| jump.args[position]));
            }
        });

        let mut seen = EntitySet::new();
        while let Some(value) = used.pop() {
            if self.is_steady(id, value) && seen.insert(value) {
                // Floats are splat straight from memory. The rest mostly feed scalar branches and addresses.
                let worth = match function[value].ty.scalar {
                    Scalar::F32 => times[value] >= 1,
                    Scalar::I32 | Scalar::Bool => times[value] >= 4,
                    Scalar::Ptr => false,
                };
                if worth {
                    self.kept[id].insert(value);
                } else {
                    function[value].expr.for_each_operand(|operand| used.push(operand));
                }
            }
        }
        for &param in &function.params {
            if let Origin::Value(from, value) = self.origin(id, param)
                && self.is_steady(id, param)
            {
                self.kept[from].insert(value);
            }
        }
    }
}
