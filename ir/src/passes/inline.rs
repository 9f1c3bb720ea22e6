//! Chooses which calls stay calls, so that code grows with the source and not with the tree of calls.

use cranelift_entity::{EntitySet, SecondaryMap};

use super::analysis::cost;
use super::simplify::{Plan, rewrite};
use crate::{Block, FunctionId, Module, Stmt, with_stack};

/// Sizes up to which a function with several calls is inlined. The largest that keeps to the budget is used.
const THRESHOLDS: [u64; 7] = [u64::MAX, 1600, 800, 400, 200, 100, 40];
/// A function stays by itself past this size or depth even if it has one call: back ends are slow on giants.
const LARGEST: u64 = 4000;
const DEEPEST: u32 = 64;

#[derive(Clone, Default)]
struct Summary {
    size: u64,
    depth: u32,
    /// Each call's target, and the number of constructs around it.
    calls: Vec<(FunctionId, u32)>,
    callers: u32,
}

/// Inlines functions that are called once or are small, and larger ones while the module stays within `budget`
/// operations. Simplifies as it goes.
pub fn inline(module: &mut Module, budget: u32) {
    let summaries = summarise(module);
    let mut inlined = EntitySet::new();
    for threshold in THRESHOLDS {
        let total;
        (inlined, total) = choose(&summaries, threshold);
        if total <= budget.into() {
            break;
        }
    }
    rewrite(module, &Plan { inlined, specialise: true, unroll_budget: 0 });
}

/// Summarises the functions that can run. Callers come after their callees, so the walk is backwards.
fn summarise(module: &Module) -> SecondaryMap<FunctionId, Summary> {
    fn survey(block: &Block, depth: u32, summary: &mut Summary) {
        summary.depth = summary.depth.max(depth);
        for stmt in &block.stmts {
            if let Stmt::Call { callee, .. } = *stmt {
                summary.calls.push((callee, depth));
            }
            stmt.blocks().iter().for_each(|inner| with_stack(|| survey(inner, depth + 1, summary)));
        }
    }
    let mut summaries = SecondaryMap::<_, Summary>::new();
    for (id, function) in module.functions.iter().rev() {
        if summaries[id].callers > 0 || module.entry == Some(id) {
            survey(&function.body, 0, &mut summaries[id]);
            summaries[id].size = cost::size(function, &function.body).into();
            for (callee, _) in summaries[id].calls.clone() {
                summaries[callee].callers += 1;
            }
        }
    }
    summaries
}

/// The functions to inline under this threshold, and the size of the module then.
fn choose(summaries: &SecondaryMap<FunctionId, Summary>, threshold: u64) -> (EntitySet<FunctionId>, u64) {
    let mut inlined = EntitySet::new();
    let mut grown = SecondaryMap::<FunctionId, (u64, u32)>::new();
    let mut total = 0;
    for (id, summary) in summaries.iter() {
        let (mut size, mut depth) = (summary.size, summary.depth);
        for &(callee, around) in summary.calls.iter().filter(|(callee, _)| inlined.contains(*callee)) {
            size += grown[callee].0;
            depth = depth.max(around + grown[callee].1 + 1);
        }
        grown[id] = (size, depth);
        let wanted = summary.callers == 1 || summary.callers > 1 && size <= threshold;
        if wanted && size <= LARGEST && depth <= DEEPEST {
            inlined.insert(id);
        } else {
            total += size;
        }
    }
    (inlined, total)
}
