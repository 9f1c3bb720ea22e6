//! Orders straight code for a model of a core that runs it in order.
//!
//! A real core reorders too, but it looks only so far ahead, and it cannot undo a store. The order that `stagger` gave is
//! the guide. An instruction goes ahead of its turn if the one before would wait, or if it frees a register.

use cranelift_entity::SecondaryMap;
use smallvec::SmallVec;

use super::kinds::{Kind, Kinds, Sources};
use crate::{Expr, Function, Op, Stmt, Value};

/// The model starts one instruction at each tick, and two in a cycle.
type Ticks = u32;

/// How many instructions ahead of the first that is left are considered.
const WINDOW: u32 = 64;
/// What a tick of waiting costs, and a register when they are scarce, in places of the guiding order.
const TICK_COST: i64 = 8;
const REGISTER_COST: i64 = 16;
/// A longer wait costs no more, since the real core will fill it.
const LONGEST_WAIT: Ticks = 12;
/// A value is taken to have left its register after this many instructions that do not use it.
const STAY: u32 = 14;

#[derive(Clone, Copy)]
enum Unit {
    Any,
    Multiplier,
    Adder,
    Converter,
    Divider,
}

struct Timing {
    unit: Unit,
    /// How long the unit is busy.
    issue: Ticks,
    latency: Ticks,
}

/// These are Zen 1's times. Later cores have more units, and reorder over more instructions.
fn timing(expr: Expr) -> Timing {
    use Op::*;
    let (unit, issue, latency) = match expr {
        Expr::Op(FDiv | Sqrt, _) => (Unit::Divider, 16, 24),
        Expr::Op(Fma, _) => (Unit::Multiplier, 2, 10),
        Expr::Op(FMul | IMul, _) => (Unit::Multiplier, 2, 8),
        Expr::Op(FMin | FMax | FEq | FNe | FLt | FLe, _) | Expr::Select(..) => (Unit::Multiplier, 2, 2),
        Expr::Op(FAdd | FSub, _) => (Unit::Adder, 2, 6),
        Expr::Op(Floor | Ceil | Trunc | RoundEven | IntToFloat | FloatToInt, _) => (Unit::Converter, 4, 8),
        _ => (Unit::Any, 0, 2),
    };
    Timing { unit, issue, latency }
}

/// Reorders each run of values that no effect or branch interrupts.
pub(super) fn schedule(function: &mut Function, kinds: &Kinds, registers: u32) {
    let mut body = std::mem::take(&mut function.body);
    let movable = |stmt: &Stmt| match *stmt {
        Stmt::Let(value) if !matches!(function[value].expr, Expr::Read(_) | Expr::ReadBlock(..)) => Some(value),
        _ => None,
    };
    let mut values = SecondaryMap::with_capacity(function.values.len());
    body.edit_blocks(&mut |block| {
        for run in block.stmts.split_mut(|stmt| movable(stmt).is_none()) {
            let guide: Vec<_> = run.iter().filter_map(movable).collect();
            let mut scheduler = Scheduler::new(function, kinds, &mut values, &guide, registers);
            run.fill_with(|| Stmt::Let(scheduler.next()));
            guide.iter().for_each(|&value| values[value].node = None);
        }
    });
    function.body = body;
}

#[derive(Clone, Default)]
struct Progress {
    /// Its position in the current run.
    node: Option<usize>,
    uses_left: u32,
    /// The number of instructions of the run up to its last use or its definition.
    last_seen: Option<u32>,
}

struct Node {
    value: Value,
    /// What it reads from vector registers, if it is a vector instruction.
    sources: Option<Sources>,
    /// The number of vector instructions before it in the guide.
    place: u32,
    users: SmallVec<[usize; 4]>,
    operands_left: u32,
    ready_at: Ticks,
}

struct Scheduler<'a> {
    function: &'a Function,
    kinds: &'a Kinds,
    values: &'a mut SecondaryMap<Value, Progress>,
    nodes: Vec<Node>,
    /// The nodes whose operands have all been placed, last first.
    ready: Vec<usize>,
    /// The number of instructions placed, and the time at which the next could start.
    placed: u32,
    clock: Ticks,
    free_at: [Ticks; Unit::Divider as usize + 1],
    /// The results that wait in registers, and how many may before registers are scarce.
    waiting: Vec<Value>,
    room: usize,
}

impl<'a> Scheduler<'a> {
    fn new(
        function: &'a Function,
        kinds: &'a Kinds,
        values: &'a mut SecondaryMap<Value, Progress>,
        guide: &[Value],
        registers: u32,
    ) -> Self {
        let (mut nodes, mut place) = (Vec::<Node>::with_capacity(guide.len()), 0);
        for (position, &value) in guide.iter().enumerate() {
            let mut operands_left = 0;
            function[value].expr.for_each_operand(|operand| {
                if let Some(operand) = values[operand].node {
                    nodes[operand].users.push(position);
                    operands_left += 1;
                }
            });
            let stmt = Stmt::Let(value);
            let sources =
                (function[value].ty.varying && !kinds.is_deferred(&stmt)).then(|| kinds.sources(function, &stmt));
            for &source in sources.iter().flatten() {
                values[source].uses_left += 1;
                values[source].last_seen = None;
            }
            values[value].node = Some(position);
            nodes.push(Node { value, sources, place, users: SmallVec::new(), operands_left, ready_at: 0 });
            place += u32::from(nodes[position].sources.is_some());
        }
        let ready = (0..nodes.len()).rev().filter(|&position| nodes[position].operands_left == 0).collect();
        // The other registers hold constants, and values from before the run.
        let (free_at, waiting, room) = (Default::default(), Vec::new(), registers as usize / 2);
        Scheduler { function, kinds, values, nodes, ready, placed: 0, clock: 0, free_at, waiting, room }
    }

    /// Places the best node, and gives its value.
    fn next(&mut self) -> Value {
        let first = &self.nodes[*self.ready.last().expect("a run has no cycle")];
        let candidates = self.ready.iter().map(|&position| &self.nodes[position]).enumerate().rev();
        let candidates = candidates.take_while(|(_, node)| node.place <= first.place + WINDOW);
        // What is no instruction costs nothing, and may let an instruction go.
        let choice = candidates.clone().find(|(_, node)| node.sources.is_none());
        let choice = choice.or_else(|| candidates.min_by_key(|(_, node)| self.cost(node)));
        let position = self.ready.remove(choice.expect("the first is a candidate").0);

        let done_at =
            if self.nodes[position].sources.is_some() { self.issue(position) } else { self.nodes[position].ready_at };
        for user in std::mem::take(&mut self.nodes[position].users) {
            let node = &mut self.nodes[user];
            node.ready_at = node.ready_at.max(done_at);
            node.operands_left -= 1;
            if node.operands_left == 0 {
                self.ready.insert(self.ready.partition_point(|&other| other > user), user);
            }
        }
        self.nodes[position].value
    }

    fn start(&self, node: &Node) -> Ticks {
        self.clock.max(node.ready_at).max(self.free_at[timing(self.function[node.value].expr).unit as usize])
    }

    fn is_in_register(&self, value: Value) -> bool {
        self.values[value].last_seen.is_some_and(|seen| self.placed - seen <= STAY)
    }

    fn cost(&self, node: &Node) -> i64 {
        let wait = (self.start(node) - self.clock).min(LONGEST_WAIT);
        let frees = |&&source: &&Value| {
            self.values[source].uses_left == 1 && self.kinds[source] == Kind::Computed && self.is_in_register(source)
        };
        let freed = node.sources.iter().flatten().filter(frees).count() as i64;
        let register_cost = if self.waiting.len() < self.room { REGISTER_COST / 4 } else { REGISTER_COST };
        i64::from(node.place) + i64::from(wait) * TICK_COST - freed * register_cost
    }

    /// Runs an instruction in the model, and gives the time at which its result is ready.
    fn issue(&mut self, position: usize) -> Ticks {
        let node = &self.nodes[position];
        let (start, Timing { unit, issue, latency }) = (self.start(node), timing(self.function[node.value].expr));
        self.free_at[unit as usize] = start + issue;
        self.clock = start + 1;
        self.placed += 1;
        for &source in node.sources.iter().flatten() {
            self.values[source].uses_left -= 1;
            self.values[source].last_seen = Some(self.placed);
        }
        self.values[node.value].last_seen = Some(self.placed);

        let mut waiting = std::mem::take(&mut self.waiting);
        waiting.extend((self.kinds[node.value] == Kind::Computed).then_some(node.value));
        waiting.retain(|&value| self.values[value].uses_left > 0 && self.is_in_register(value));
        self.waiting = waiting;
        start + latency
    }
}
