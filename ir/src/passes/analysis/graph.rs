//! Implications among a module's parts. Liveness and divergence are both "what follows from these".

use cranelift_entity::{EntityRef, SecondaryMap};

use crate::{FunctionId, Label, Module, Value, Variable};

/// Something of which a fact may hold.
#[derive(Clone, Copy, Debug)]
pub struct Node(u32);

const NO_EDGE: u32 = u32::MAX;

/// A node for each variable, function, label and value, and the rules by which a fact spreads among them.
pub struct Graph {
    /// For each function, its own node and the nodes of its first label and first value.
    firsts: SecondaryMap<FunctionId, [u32; 3]>,
    holds: Vec<bool>,
    last_edge: Vec<u32>,
    /// The consequence, and the edge before this one from the same node.
    edges: Vec<(Node, u32)>,
    pending: Vec<Node>,
}

impl Graph {
    pub fn new(module: &Module) -> Self {
        let mut firsts = SecondaryMap::new();
        let mut count = module.variables.len();
        for (id, function) in &module.functions {
            firsts[id] = [count, count + 1, count + 1 + function.labels.len()].map(|first| first as u32);
            count += 1 + function.labels.len() + function.values.len();
        }
        let edges = Vec::with_capacity(2 * count);
        Graph { firsts, holds: vec![false; count], last_edge: vec![NO_EDGE; count], edges, pending: Vec::new() }
    }

    pub fn variable(&self, variable: Variable) -> Node {
        Node(variable.index() as u32)
    }

    pub fn function(&self, function: FunctionId) -> Node {
        Node(self.firsts[function][0])
    }

    pub fn label(&self, function: FunctionId, label: Label) -> Node {
        Node(self.firsts[function][1] + label.index() as u32)
    }

    pub fn value(&self, function: FunctionId, value: Value) -> Node {
        Node(self.firsts[function][2] + value.index() as u32)
    }

    /// A node that stands for nothing else.
    pub fn fresh(&mut self) -> Node {
        self.holds.push(false);
        self.last_edge.push(NO_EDGE);
        Node(self.holds.len() as u32 - 1)
    }

    pub fn holds(&self, node: Node) -> bool {
        self.holds[node.0 as usize]
    }

    /// Makes the fact hold of `node`, and of all that follows from it.
    pub fn assert(&mut self, node: Node) {
        self.pending.push(node);
        while let Some(Node(node)) = self.pending.pop() {
            if !std::mem::replace(&mut self.holds[node as usize], true) {
                let mut edge = self.last_edge[node as usize];
                while let Some(&(consequence, before)) = self.edges.get(edge as usize) {
                    self.pending.push(consequence);
                    edge = before;
                }
            }
        }
    }

    /// Makes the fact hold of `consequence` if it holds of `premise`, now or later.
    pub fn implies(&mut self, premise: Node, consequence: Node) {
        if self.holds(premise) {
            self.assert(consequence);
        } else {
            let before = std::mem::replace(&mut self.last_edge[premise.0 as usize], self.edges.len() as u32);
            self.edges.push((consequence, before));
        }
    }
}
