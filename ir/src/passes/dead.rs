//! Removes what no effect depends on: values, parameters, results, stores, calls and whole constructs.

use super::analysis::graph::{Graph, Node};
use crate::{Block, Expr, Form, Function, FunctionId, Label, Module, Stmt, Value, with_stack};

/// Removes dead code, across calls too. A loop that polls is kept, since it may never end.
pub fn remove_dead_code(module: &mut Module) {
    let mut rules = Rules { graph: Graph::new(module), module, calls: Vec::new() };
    for (id, function) in &module.functions {
        rules.function(id, function);
    }
    let Rules { mut graph, calls, .. } = rules;
    for id in [module.entry, module.prologue].into_iter().flatten() {
        let function = &module.functions[id];
        graph.assert(graph.label(id, function.exit));
        for &value in function.params.iter().chain(&function.labels[function.exit]) {
            graph.assert(graph.value(id, value));
        }
    }

    let live = |id, values: &[Value]| values.iter().map(|&value| graph.holds(graph.value(id, value))).collect();
    let signatures: Vec<[Vec<bool>; 2]> =
        module.functions.iter().map(|(id, f)| [live(id, &f.params), live(id, &f.labels[f.exit])]).collect();
    let mut sweep = Sweep { graph: &graph, signatures: &signatures, calls: calls.into_iter() };
    for (id, function) in &mut module.functions {
        sweep.block(id, &function.labels, &mut function.body);
        for values in function.labels.values_mut().chain([&mut function.params]) {
            values.retain(|&value| graph.holds(graph.value(id, value)));
        }
    }
}

/// States what needs what. A label's node says that its construct is needed, and a function's that it has an effect.
struct Rules<'m> {
    graph: Graph,
    module: &'m Module,
    /// A node for each call, in the order of the walk.
    calls: Vec<Node>,
}

impl Rules<'_> {
    fn function(&mut self, id: FunctionId, function: &Function) {
        self.construct(id, function.exit, std::slice::from_ref(&function.body));
        if self.module.form != Form::Scalar {
            // Even a function whose last call is about to go returns a status.
            self.graph.assert(self.graph.value(id, function.labels[function.exit][0]));
        }
    }

    fn flow(&mut self, (to, params): (FunctionId, &[Value]), (from, args): (FunctionId, &[Value])) {
        for (&param, &arg) in params.iter().zip(args) {
            self.graph.implies(self.graph.value(to, param), self.graph.value(from, arg));
        }
    }

    fn construct(&mut self, id: FunctionId, label: Label, blocks: &[Block]) {
        let labels = &self.module.functions[id].labels;
        let construct = self.graph.label(id, label);
        for &param in &labels[label] {
            self.graph.implies(self.graph.value(id, param), construct);
        }
        for block in blocks {
            block.stmts.iter().for_each(|stmt| self.stmt(id, construct, stmt));
            if let Some(jump) = &block.jump {
                self.graph.implies(self.graph.label(id, jump.label), construct);
                self.flow((id, &labels[jump.label]), (id, &jump.args));
            } else if let Some(last) = block.stmts.last().and_then(Stmt::label) {
                self.graph.implies(construct, self.graph.label(id, last));
            }
        }
    }

    fn stmt(&mut self, id: FunctionId, parent: Node, stmt: &Stmt) {
        let function = &self.module.functions[id];
        let graph = &mut self.graph;
        let needed = match *stmt {
            Stmt::Let(value) => {
                let (node, expr) = (graph.value(id, value), function[value].expr);
                expr.for_each_operand(|operand| graph.implies(node, graph.value(id, operand)));
                if let Expr::Get(variable, _) = expr {
                    graph.implies(node, graph.variable(variable));
                }
                return;
            }
            Stmt::Call { callee, ref args, ref results } => {
                let (node, called) = (graph.fresh(), &self.module.functions[callee]);
                self.calls.push(node);
                graph.implies(graph.function(callee), node);
                graph.implies(graph.function(callee), graph.function(id));
                graph.implies(node, parent);
                graph.implies(node, graph.label(callee, called.exit));
                results.iter().for_each(|&result| graph.implies(graph.value(id, result), node));
                self.flow((id, results), (callee, &called.labels[called.exit]));
                return self.flow((callee, &called.params), (id, args));
            }
            Stmt::Set { variable, .. } => graph.variable(variable),
            Stmt::If { label, .. } | Stmt::Scope { label, .. } | Stmt::Loop { label, .. } => graph.label(id, label),
            Stmt::Write { .. } | Stmt::WriteBlock { .. } | Stmt::Poll { .. } | Stmt::Trace { .. } => {
                let node = graph.fresh();
                graph.assert(node);
                node
            }
        };
        graph.implies(needed, parent);
        if let Stmt::Loop { next, ref inits, .. } = *stmt {
            self.flow((id, &function.labels[next]), (id, inits));
        } else {
            stmt.for_each_operand(|operand| graph.implies(needed, graph.value(id, operand)));
        }
        match stmt.label() {
            Some(label) => with_stack(|| self.construct(id, label, stmt.blocks())),
            None => self.graph.implies(needed, self.graph.function(id)),
        }
    }
}

type Labels = cranelift_entity::PrimaryMap<Label, Vec<Value>>;

struct Sweep<'a> {
    graph: &'a Graph,
    /// For each function, which of its parameters and of its results are live.
    signatures: &'a [[Vec<bool>; 2]],
    calls: std::vec::IntoIter<Node>,
}

fn keep(values: &mut Vec<Value>, live: impl IntoIterator<Item = bool>) {
    let mut live = live.into_iter();
    values.retain(|_| live.next() == Some(true));
}

impl Sweep<'_> {
    fn block(&mut self, id: FunctionId, labels: &Labels, block: &mut Block) {
        let graph = self.graph;
        let live_params = |label: Label| labels[label].iter().map(|&param| graph.holds(graph.value(id, param)));
        block.stmts.retain_mut(|stmt| {
            stmt.blocks_mut().iter_mut().for_each(|inner| with_stack(|| self.block(id, labels, inner)));
            match stmt {
                Stmt::Let(value) => graph.holds(graph.value(id, *value)),
                Stmt::Set { variable, .. } => graph.holds(graph.variable(*variable)),
                Stmt::Call { callee, args, results } => {
                    let [live_args, live_results] = &self.signatures[callee.as_u32() as usize];
                    keep(args, live_args.iter().copied());
                    keep(results, live_results.iter().copied());
                    self.calls.next().is_some_and(|call| graph.holds(call))
                }
                Stmt::Loop { label, next, inits, .. } => {
                    keep(inits, live_params(*next));
                    graph.holds(graph.label(id, *label))
                }
                _ => stmt.label().is_none_or(|label| graph.holds(graph.label(id, label))),
            }
        });
        if let Some(jump) = &mut block.jump {
            keep(&mut jump.args, live_params(jump.label));
        }
    }
}
