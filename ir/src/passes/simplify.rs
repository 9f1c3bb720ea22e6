//! Copies a module's functions through the [`Optimiser`], inlining and unrolling on the way.

use cranelift_entity::packed_option::PackedOption;
use cranelift_entity::{EntityRef, PrimaryMap, SecondaryMap};
use rustc_hash::{FxHashMap, FxHashSet};

use super::analysis::trips::{trips, trips_by};
use super::analysis::usage::{Usage, access, usage};
use super::analysis::{cost, opening::Opening};
use super::optimiser::{Optimiser, Renaming};
use crate::{Block, Expr, Function, FunctionId, Label, Module, Scalar, Stmt, Value, Variable, with_stack};

/// The most copies of a called function, each for its own constant integer arguments.
const MOST_SPECIALISATIONS: u32 = 4;
/// Each copy of a function gets its own copy of a local array up to this length, so that it can still be promoted.
const LONGEST_COPIED_ARRAY: u32 = 64;
/// How much larger a loop may be and still be unrolled, if that may free an array.
const ARRAY_BONUS: u32 = 3;

/// Folds constants, shares equal values, and drops the branches and functions that cannot run.
pub fn simplify(module: &mut Module) {
    rewrite(module, &Plan::default());
}

/// Simplifies, and unrolls each loop that then comes to at most `budget` operations.
pub fn unroll(module: &mut Module, budget: u32) {
    rewrite(module, &Plan { unroll_budget: budget, ..Plan::default() });
}

/// Names a call for as long as its function is not edited.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct CallSite(*const Stmt);

impl CallSite {
    pub fn of(call: &Stmt) -> Self {
        CallSite(call)
    }
}

/// What to do beyond simplifying.
#[derive(Default)]
pub(super) struct Plan {
    /// The calls that are replaced by their callee's body.
    pub inlined: FxHashSet<CallSite>,
    /// Whether a function that stays is copied for constant arguments.
    pub specialise: bool,
    pub unroll_budget: u32,
}

pub(super) fn rewrite(module: &mut Module, plan: &Plan) {
    let usage = if plan.specialise { usage(module) } else { SecondaryMap::new() };
    let mut rewriter = Rewriter {
        module,
        plan,
        usage,
        functions: PrimaryMap::new(),
        instances: FxHashMap::default(),
        instance_counts: SecondaryMap::new(),
        copied_variables: Vec::new(),
    };
    let [prologue, entry] = [module.prologue, module.entry].map(|id| Some(rewriter.instance(id?, Vec::new())));
    let Rewriter { functions, copied_variables, .. } = rewriter;
    for original in copied_variables {
        module.variables.push(module.variables[original].clone());
    }
    (module.functions, module.prologue, module.entry) = (functions, prologue, entry);
}

/// Some parameters' positions, and their values.
type Constants = Vec<(usize, u32)>;

struct Rewriter<'m> {
    module: &'m Module,
    plan: &'m Plan,
    usage: SecondaryMap<Variable, Usage>,
    functions: PrimaryMap<FunctionId, Function>,
    instances: FxHashMap<(FunctionId, Constants), FunctionId>,
    instance_counts: SecondaryMap<FunctionId, u32>,
    /// The original of each variable that is to be added.
    copied_variables: Vec<Variable>,
}

impl<'m> Rewriter<'m> {
    /// The new function for `id` with these arguments. Callees finish first, so they keep the lower ids.
    fn instance(&mut self, id: FunctionId, constants: Constants) -> FunctionId {
        let key = (id, constants);
        if let Some(&done) = self.instances.get(&key) {
            return done;
        }
        let source = &self.module.functions[id];
        let mut out = Optimiser::new(self.module, &source.name, source.values.len());
        out.function.params = source.params.iter().map(|&param| out.function.new_param(source[param].ty)).collect();
        let mut args = out.function.params.clone();
        for &(position, bits) in &key.1 {
            args[position] = out.constant(source[source.params[position]].ty, bits);
        }
        let exit = out.function.exit;
        for ty in source.results() {
            out.add_label_param(exit, ty);
        }
        let mut copy = Copy::new(self, &mut out, source, &args, true);
        copy.labels[source.exit] = exit.into();
        copy.contents(&source.body);
        let done = self.functions.push(out.finish());
        self.instance_counts[id] += 1;
        self.instances.insert(key, done);
        done
    }

    fn callee_for(&mut self, caller: &Function, callee: FunctionId, args: &[Value]) -> FunctionId {
        // Integers are counts, modes and samplers, which decide the shape of the code. Floats are seldom worth a copy.
        let known = |(position, &arg): (usize, &Value)| {
            caller
                .constant(arg)
                .filter(|_| self.plan.specialise && caller[arg].ty.scalar != Scalar::F32)
                .map(|bits| (position, bits))
        };
        let mut key = (callee, args.iter().enumerate().filter_map(known).collect::<Constants>());
        if self.instance_counts[callee] >= MOST_SPECIALISATIONS && !self.instances.contains_key(&key) {
            key.1.clear();
        }
        with_stack(|| self.instance(callee, key.1))
    }
}

/// One copy of one function's body.
struct Copy<'a, 'm> {
    rewriter: &'a mut Rewriter<'m>,
    out: &'a mut Optimiser<'m>,
    source: &'m Function,
    values: Renaming,
    labels: SecondaryMap<Label, PackedOption<Label>>,
    variables: FxHashMap<Variable, Variable>,
    /// False where a poll would guard a call that is gone.
    keeps_polls: bool,
}

impl<'a, 'm> Copy<'a, 'm> {
    fn new(
        rewriter: &'a mut Rewriter<'m>,
        out: &'a mut Optimiser<'m>,
        source: &'m Function,
        args: &[Value],
        keeps_polls: bool,
    ) -> Self {
        let mut values = Renaming::for_function(source);
        values.bind(&source.params, args);
        Copy {
            rewriter,
            out,
            source,
            values,
            labels: SecondaryMap::new(),
            variables: FxHashMap::default(),
            keeps_polls,
        }
    }

    fn value(&mut self, value: Value) -> Value {
        self.values.get(self.source, self.out, value)
    }

    fn all(&mut self, values: &[Value]) -> Vec<Value> {
        self.values.get_all(self.source, self.out, values)
    }

    fn variable(&mut self, variable: Variable) -> Variable {
        let Rewriter { module, usage, copied_variables, .. } = self.rewriter;
        if usage[variable].user.is_none()
            || usage[variable].shared
            || module.variables[variable].len > LONGEST_COPIED_ARRAY
        {
            return variable;
        }
        *self.variables.entry(variable).or_insert_with(|| {
            copied_variables.push(variable);
            Variable::new(module.variables.len() + copied_variables.len() - 1)
        })
    }

    fn label(&mut self, label: Label) -> Label {
        let copy = self.out.label(self.source.labels[label].iter().map(|&param| self.source[param].ty));
        self.labels[label] = copy.into();
        copy
    }

    fn stmts(&mut self, stmts: &'m [Stmt]) {
        for stmt in stmts {
            if !self.out.reachable() {
                break;
            }
            self.stmt(stmt);
        }
    }

    fn jump(&mut self, block: &Block) {
        if let Some(jump) = block.jump.as_ref().filter(|_| self.out.reachable()) {
            let args = self.all(&jump.args);
            self.out.jump(self.labels[jump.label].expect("jumps go to enclosing constructs"), args);
        }
    }

    fn contents(&mut self, block: &'m Block) {
        with_stack(|| self.stmts(&block.stmts));
        self.jump(block);
    }

    fn block(&mut self, block: &'m Block) -> Block {
        self.out.open();
        self.contents(block);
        self.out.close()
    }

    /// Copies `body` as a scope that ends at `label`, and gives the values that arrive there.
    fn scope(&mut self, label: Label, body: &'m Block) -> Vec<Value> {
        // Without a construct in it nothing can leave early, and its values can be shared from the start.
        if let Some(jump) = body.jump.as_ref().filter(|jump| jump.label == label)
            && body.stmts.iter().all(|stmt| stmt.label().is_none())
        {
            with_stack(|| self.stmts(&body.stmts));
            return if self.out.reachable() { self.all(&jump.args) } else { Vec::new() };
        }
        let label = self.label(label);
        let body = self.block(body);
        self.out.scope(label, body)
    }

    fn stmt(&mut self, stmt: &'m Stmt) {
        let source = self.source;
        let (defined, values): (&[Value], _) = match *stmt {
            Stmt::Let(value) => {
                self.out.follow(source, value);
                let expr = match source[value].expr.map(|operand| self.value(operand)) {
                    Expr::Get(variable, index) => Expr::Get(self.variable(variable), index),
                    expr => expr,
                };
                let copy = self.out.value(source[value].ty, expr);
                return self.values.bind(&[value], &[copy]);
            }
            Stmt::Call { callee, ref args, ref results } => {
                (results, self.call(CallSite::of(stmt), callee, args, results))
            }
            Stmt::If { label, condition, ref arms } => (&source.labels[label], self.branch(label, condition, arms)),
            Stmt::Scope { label, ref body } => (&source.labels[label], self.scope(label, body)),
            Stmt::Loop { label, next, ref inits, ref body } => {
                let keeps_polls = std::mem::replace(&mut self.keeps_polls, true);
                let results = match self.trips_to_unroll(stmt, body) {
                    Some(trips) => self.unrolled(label, next, inits, body, trips),
                    None if let Some(opening) = self.opening_to_rotate(stmt, inits) => {
                        self.rotated(label, next, inits, &opening)
                    }
                    None => self.repeated(label, next, inits, body),
                };
                self.keeps_polls = keeps_polls;
                (&source.labels[label], results)
            }
            Stmt::Trace { .. } => return,
            Stmt::Poll { .. } if !self.keeps_polls => return,
            Stmt::Set { .. } | Stmt::Write { .. } | Stmt::WriteBlock { .. } | Stmt::Poll { .. } => {
                let mut copy = stmt.clone();
                copy.map_operands(|operand| self.value(operand));
                if let Stmt::Set { variable, .. } = &mut copy {
                    *variable = self.variable(*variable);
                }
                return self.out.push(copy);
            }
        };
        self.values.bind(defined, &values);
    }

    fn call(&mut self, site: CallSite, callee: FunctionId, args: &[Value], results: &[Value]) -> Vec<Value> {
        let args = self.all(args);
        if self.rewriter.plan.inlined.contains(&site) {
            let called = &self.rewriter.module.functions[callee];
            return Copy::new(self.rewriter, self.out, called, &args, false).scope(called.exit, &called.body);
        }
        let callee = self.rewriter.callee_for(&self.out.function, callee, &args);
        let results: Vec<_> = results.iter().map(|&old| self.out.function.new_param(self.source[old].ty)).collect();
        self.out.push(Stmt::Call { callee, args, results: results.clone() });
        results
    }

    fn branch(&mut self, label: Label, condition: Value, arms: &'m [Block; 2]) -> Vec<Value> {
        let condition = self.value(condition);
        if let Some(bits) = self.out.function.constant(condition) {
            return self.scope(label, &arms[usize::from(bits == 0)]);
        }
        let label = self.label(label);
        let arms = arms.each_ref().map(|arm| self.block(arm));
        self.out.branch(label, condition, arms)
    }

    /// Has each parameter of a loop that never changes stand for its start, which is the copy of one of `inits`.
    fn keep_unchanging(&mut self, params: &[Value], updates: &[Value], inits: &[Value], starts: &[Value]) {
        for (position, &param) in params.iter().enumerate() {
            if [param, inits[position]].contains(&updates[position]) {
                self.values.bind(&[param], &[starts[position]]);
            }
        }
    }

    fn repeated(&mut self, label: Label, next: Label, inits: &[Value], body: &'m Block) -> Vec<Value> {
        let (params, starts) = (&self.source.labels[next], self.all(inits));
        let (label, new_next) = (self.label(label), self.label(next));
        self.values.bind(params, &self.out.function.labels[new_next]);
        let repeat = body.jump.as_ref().filter(|jump| jump.label == next);
        self.keep_unchanging(params, repeat.map_or(params, |jump| &jump.args), inits, &starts);
        let body = self.block(body);
        self.out.construct(label, Stmt::Loop { label, next: new_next, inits: starts, body })
    }

    /// The opening of a loop that gains from being tested at its end, if its first test is sure to pass.
    fn opening_to_rotate(&mut self, stmt: &'m Stmt, inits: &[Value]) -> Option<Opening<'m>> {
        if self.rewriter.plan.unroll_budget == 0 {
            return None;
        }
        let opening = Opening::of(self.source, stmt).filter(|opening| opening.carries_a_result(self.source))?;
        self.begin_trip(&opening, inits);
        let first_test = self.value(opening.condition);
        (self.out.function.constant(first_test) == Some(opening.stays_on)).then_some(opening)
    }

    /// Copies the head of a loop whose parameters are these values of the source.
    fn begin_trip(&mut self, opening: &Opening<'m>, args: &[Value]) {
        let args = self.all(args);
        self.values.bind(opening.params, &args);
        self.stmts(opening.head);
    }

    /// Copies a loop with its test at the end. What only the way out needs can then sink there.
    fn rotated(&mut self, label: Label, next: Label, inits: &[Value], opening: &Opening<'m>) -> Vec<Value> {
        let starts = self.all(inits);
        let (label, new_next) = (self.label(label), self.label(next));
        self.out.open();
        self.values.bind(opening.params, &self.out.function.labels[new_next]);
        self.keep_unchanging(opening.params, opening.updates, inits, &starts);
        self.stmts(opening.head);
        with_stack(|| self.stmts(opening.rest));
        if self.out.reachable() {
            self.begin_trip(opening, opening.updates);
            self.stmt(opening.test);
            let args = self.all(opening.params);
            self.out.jump(new_next, args);
        }
        let body = self.out.close();
        self.out.construct(label, Stmt::Loop { label, next: new_next, inits: starts, body })
    }

    fn trips_to_unroll(&self, stmt: &Stmt, body: &Block) -> Option<u32> {
        let Rewriter { module, plan, .. } = &*self.rewriter;
        let trips = trips(self.source, stmt, plan.unroll_budget.min(LONGEST_COPIED_ARRAY + 1))?;
        // A loop of one trip, as for one sample, is entered a second time only to be tested.
        let ends_at_once =
            |opening: Opening| trips_by(self.source, stmt, std::slice::from_ref(opening.test), 2).is_some();
        if trips == 2 && Opening::of(self.source, stmt).is_some_and(ends_at_once) {
            return Some(trips);
        }
        let (mut has_loop, mut indexes_array) = (false, false);
        body.walk(&mut |stmt| {
            has_loop |= matches!(stmt, Stmt::Loop { .. });
            indexes_array |= access(self.source, stmt).is_some_and(|(variable, index)| {
                let data = &module.variables[variable];
                data.table.is_none() && data.len <= LONGEST_COPIED_ARRAY && self.source.constant(index).is_none()
            });
        });
        let budget = plan.unroll_budget * if indexes_array { ARRAY_BONUS } else { 1 };
        (trips == 1 || !has_loop && (trips - 1) * cost::size(self.source, body) <= budget).then_some(trips)
    }

    fn unrolled(&mut self, label: Label, next: Label, inits: &[Value], body: &'m Block, trips: u32) -> Vec<Value> {
        let mut carried = self.all(inits);
        let label = self.label(label);
        self.out.open();
        for _ in 0..trips {
            self.values.bind(&self.source.labels[next], &carried);
            with_stack(|| self.stmts(&body.stmts));
            match &body.jump {
                Some(jump) if jump.label == next && self.out.reachable() => carried = self.all(&jump.args),
                _ => self.jump(body),
            }
        }
        debug_assert!(!self.out.reachable(), "the last trip's test folds");
        let body = self.out.close();
        self.out.scope(label, body)
    }
}
