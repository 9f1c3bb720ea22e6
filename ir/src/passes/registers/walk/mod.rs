//! Follows the registers through a function, and writes its loads and stores.
//!
//! A live value that the cache lacks is in its home. Each load gives it a new name.

mod instructions;
mod labels;

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashSet;

use super::cache::Cache;
use super::homes::Homes;
use super::kinds::{Kind, Kinds};
use super::liveness::{Liveness, Time};
use crate::{Block, Expr, Function, Jump, Label, Scalar, Stmt, Value, with_stack};

/// The registers that are left to the back end, for the operations that take several instructions.
const SPARE_REGISTERS: usize = 1;

pub(super) fn rewrite(out: &mut Function, kinds: &Kinds, liveness: &Liveness, homes: &mut Homes, registers: u32) {
    let old_body = std::mem::take(&mut out.body);
    let source = &out.clone();
    let mut positions = SecondaryMap::new();
    for (label, params) in &source.labels {
        params.iter().enumerate().for_each(|(position, &param)| positions[param] = Some((label, position)));
    }
    let mut walker = Walker {
        source,
        kinds,
        liveness,
        homes,
        positions,
        room: registers as usize - SPARE_REGISTERS,
        zero: out.define(&mut Vec::new(), Scalar::I32.into(), Expr::Const(0)),
        out,
        now: liveness.start,
        stmts: Vec::new(),
        cache: Cache::default(),
        edges: Vec::new(),
        arrivals: SecondaryMap::new(),
        evicted: FxHashSet::default(),
    };
    let mut body = walker.block(&old_body);
    attach(&mut body, &mut walker.edges.into_iter());
    walker.out.body = body;
}

/// A jump, which is finished once it is known what its label expects.
#[derive(Default)]
struct Edge {
    cache: Cache,
    args: Vec<Value>,
    /// The loads and stores that go before it.
    stmts: Vec<Stmt>,
}

/// Ends each block with its edge's statements and arguments.
fn attach(block: &mut Block, edges: &mut impl Iterator<Item = Edge>) {
    block.stmts.iter_mut().flat_map(Stmt::blocks_mut).for_each(|inner| with_stack(|| attach(inner, edges)));
    if let Some(jump) = &mut block.jump {
        let mut edge = edges.next().expect("each jump has an edge");
        block.stmts.append(&mut edge.stmts);
        jump.args = edge.args;
    }
}

struct Walker<'a, 'h> {
    source: &'a Function,
    kinds: &'a Kinds,
    liveness: &'a Liveness,
    homes: &'a mut Homes<'h>,
    /// The label of each parameter, and its position there.
    positions: SecondaryMap<Value, Option<(Label, usize)>>,
    /// The most values in the cache.
    room: usize,
    zero: Value,
    /// The source is a copy of it from before, so values and labels keep their numbers.
    out: &'a mut Function,
    now: Time,
    /// Those of the current block so far.
    stmts: Vec<Stmt>,
    cache: Cache,
    /// In the order of the text.
    edges: Vec<Edge>,
    /// The positions in `edges` of the unfinished jumps to each label.
    arrivals: SecondaryMap<Label, Vec<usize>>,
    /// The values that have lost their register since the last loop's dry run began.
    evicted: FxHashSet<Value>,
}

impl Walker<'_, '_> {
    /// A new name for `value`, from memory.
    fn load(&mut self, value: Value) -> Value {
        let data = self.source[value];
        let expr = match self.kinds[value] {
            Kind::Stored => data.expr,
            _ => Expr::Get(self.homes.of(value, data.ty), self.zero),
        };
        self.out.define(&mut self.stmts, data.ty, expr)
    }

    /// Writes `name` to the home of `value`.
    fn store(&mut self, value: Value, name: Value) {
        let variable = self.homes.of(value, self.source[value].ty);
        self.stmts.push(Stmt::Set { variable, index: self.zero, value: name });
    }

    /// A name for `value`, from the cache if its source is there and otherwise from memory.
    fn name(&mut self, value: Value) -> Value {
        match self.kinds[value] {
            Kind::Other => value,
            Kind::Computed | Kind::Stored => self.cache.get(value).map_or_else(|| self.load(value), |held| held.name),
            Kind::View(operand) => {
                let (operand, data) = (with_stack(|| self.name(operand)), self.source[value]);
                self.out.define(&mut self.stmts, data.ty, data.expr.map(|_| operand))
            }
        }
    }

    /// The statements that `emit` adds, apart from those so far, and its result.
    fn apart<T>(&mut self, emit: impl FnOnce(&mut Self) -> T) -> (Vec<Stmt>, T) {
        let outer = std::mem::take(&mut self.stmts);
        let result = emit(self);
        (std::mem::replace(&mut self.stmts, outer), result)
    }

    fn block(&mut self, block: &Block) -> Block {
        let (stmts, ()) = self.apart(|this| block.stmts.iter().for_each(|stmt| this.stmt(stmt)));
        let jump = block.jump.as_ref().map(|Jump { label, args }| {
            self.arrivals[*label].push(self.edges.len());
            self.edges.push(Edge { cache: std::mem::take(&mut self.cache), args: args.clone(), stmts: Vec::new() });
            self.now += 1;
            Jump { label: *label, args: Vec::new() }
        });
        Block { stmts, jump }
    }

    fn stmt(&mut self, stmt: &Stmt) {
        let Some(label) = stmt.label() else {
            if !self.kinds.is_deferred(stmt) {
                self.instruction(stmt);
            }
            self.now += 1;
            return;
        };
        let before = self.cache.clone();
        self.now += 1;
        let new = with_stack(|| match *stmt {
            Stmt::If { condition, ref arms, .. } => {
                Stmt::If { label, condition, arms: Box::new(arms.each_ref().map(|arm| self.arm(arm, &before))) }
            }
            Stmt::Loop { next, ref inits, ref body, .. } => self.repeat(label, next, inits, body),
            _ => Stmt::Scope { label, body: self.arm(&stmt.blocks()[0], &before) },
        });
        self.stmts.push(new);
        self.merge(label, &before);
    }

    fn arm(&mut self, block: &Block, before: &Cache) -> Block {
        self.cache = before.clone();
        self.cache.expect_all(&self.liveness.at_arm[&self.now]);
        self.block(block)
    }
}
