//! Chooses which calls stay calls, so that code grows with the source and not with the tree of calls.

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashSet;

use super::analysis::{cost, divergence::Divergence, trips::trips};
use super::simplify::{CallSite, Plan, rewrite};
use crate::{Block, Function, FunctionId, Module, Stmt, Value, with_stack};

/// Up to this size a function is inlined whatever the budget: saving the caller's registers would take as long.
const SMALL: u64 = 40;
/// The same for a call whose arguments are steady, since its code will most likely move to the prologue.
const SMALL_IF_STEADY: u64 = 400;
/// A function stays by itself past this depth even if it has one call, for some passes take time in step with depth.
const DEEPEST: u32 = 64;
/// The trips that a loop is taken to make, unless it is known to make fewer.
const USUAL_TRIPS: u32 = 16;

/// Inlines functions that are called once or are small, and then the calls that run most often for their size, while
/// the module stays within `budget` operations or grows by half. Simplifies as it goes.
pub fn inline(module: &mut Module, budget: u32) {
    let graph = CallGraph::new(module, None);
    let everything = graph.choose(f64::INFINITY);
    if everything.size <= budget.into() {
        return everything.apply(module);
    }
    // A size means little until equal values are shared and constants folded, so the sure calls go first.
    graph.choose(0.0).apply(module);
    let graph = CallGraph::new(module, (budget > 0).then(|| Divergence::over_draw(module)).as_ref());
    let mut best = graph.choose(0.0);
    let budget = if budget == 0 { 0 } else { (best.size * 3 / 2).max(budget.into()) };
    let first = SMALL as f64 / graph.hottest();
    let choices = (2..40).map(|step| graph.choose(first * 1.5_f64.powi(step)));
    best = choices.take_while(|choice| choice.size <= budget).last().unwrap_or(best);
    if !best.inlined.is_empty() {
        best.apply(module);
    }
}

struct Choice {
    inlined: FxHashSet<CallSite>,
    /// The module's size afterwards.
    size: u64,
}

impl Choice {
    fn apply(self, module: &mut Module) {
        rewrite(module, &Plan { inlined: self.inlined, specialise: true, unroll_budget: 0 });
    }
}

#[derive(Clone)]
struct Call {
    site: CallSite,
    callee: FunctionId,
    /// The number of constructs around it.
    depth: u32,
    /// A guess at how often it runs in one run of the entry point.
    heat: f64,
    is_steady: bool,
}

#[derive(Clone, Default)]
struct Summary {
    size: u64,
    depth: u32,
    calls: Vec<Call>,
    callers: u32,
    heat: f64,
}

/// The functions that can run.
struct CallGraph(SecondaryMap<FunctionId, Summary>);

impl CallGraph {
    fn new(module: &Module, unsteady: Option<&Divergence>) -> Self {
        let mut summaries = SecondaryMap::<_, Summary>::new();
        // Callers come after their callees, so the walk is backwards.
        for (id, function) in module.functions.iter().rev() {
            let mut summary = std::mem::take(&mut summaries[id]);
            if summary.callers > 0 || module.entry == Some(id) {
                summary.size = cost::size(function, &function.body).into();
                let is_steady = |value| unsteady.is_some_and(|unsteady| !unsteady.varies(id, value));
                summary.survey(function, &is_steady, &function.body, 0, summary.heat.max(1.0));
            }
            for call in &summary.calls {
                summaries[call.callee].callers += 1;
                summaries[call.callee].heat += call.heat;
            }
            summaries[id] = summary;
        }
        CallGraph(summaries)
    }

    fn hottest(&self) -> f64 {
        self.0.values().flat_map(|summary| &summary.calls).map(|call| call.heat).fold(1.0, f64::max)
    }

    /// What to inline, if each run of a call is worth `allowance` operations of code.
    fn choose(&self, allowance: f64) -> Choice {
        let mut inlined = FxHashSet::default();
        let mut grown = SecondaryMap::<FunctionId, (u64, u32)>::new();
        let mut inlined_calls = SecondaryMap::<FunctionId, u32>::new();
        for (id, summary) in self.0.iter() {
            let (mut size, mut depth) = (summary.size, summary.depth);
            for call in &summary.calls {
                let (callee_size, callee_depth) = grown[call.callee];
                let small = if call.is_steady { SMALL_IF_STEADY } else { SMALL };
                let is_free = self.0[call.callee].callers == 1 || callee_size <= small;
                if (is_free || callee_size as f64 <= allowance * call.heat) && callee_depth <= DEEPEST {
                    inlined.insert(call.site);
                    inlined_calls[call.callee] += 1;
                    size = size.saturating_add(callee_size);
                    depth = depth.max(call.depth + callee_depth + 1);
                }
            }
            grown[id] = (size, depth);
        }
        let staying = self.0.iter().filter(|&(id, summary)| inlined_calls[id] < summary.callers.max(1));
        Choice { inlined, size: staying.map(|(id, _)| grown[id].0).fold(0, u64::saturating_add) }
    }
}

impl Summary {
    fn survey(
        &mut self,
        function: &Function,
        is_steady: &impl Fn(Value) -> bool,
        block: &Block,
        depth: u32,
        heat: f64,
    ) {
        self.depth = self.depth.max(depth);
        for stmt in &block.stmts {
            let times = match *stmt {
                Stmt::Call { callee, ref args, .. } => {
                    let is_steady = !args.is_empty() && args.iter().copied().all(is_steady);
                    self.calls.push(Call { site: CallSite::of(stmt), callee, depth, heat, is_steady });
                    continue;
                }
                Stmt::Loop { .. } => trips(function, stmt, USUAL_TRIPS).unwrap_or(USUAL_TRIPS).into(),
                Stmt::If { .. } => 0.5,
                _ => 1.0,
            };
            let heat = (heat * times).clamp(1e-9, 1e30);
            stmt.blocks()
                .iter()
                .for_each(|inner| with_stack(|| self.survey(function, is_steady, inner, depth + 1, heat)));
        }
    }
}
