//! Bounds on loops, found by running the part of a loop that depends on constants alone.

use rustc_hash::FxHashMap;

use crate::{Block, Expr, Function, Label, Op, Stmt, Value};

/// The most values that a loop's test may depend on.
const LONGEST_SLICE: usize = 24;

/// The most times that the body of this loop is entered, if that is `limit` or less. The entry that only finds the
/// test failing counts too.
pub fn trips(function: &Function, stmt: &Stmt, limit: u32) -> Option<u32> {
    trips_by(function, stmt, &stmt.blocks().first()?.stmts, limit)
}

/// The same, by the tests among these statements of its body alone.
pub fn trips_by(function: &Function, stmt: &Stmt, tests: &[Stmt], limit: u32) -> Option<u32> {
    let Stmt::Loop { next, inits, body, .. } = stmt else { return None };
    let Some(repeat) = body.jump.as_ref().filter(|jump| jump.label == *next) else { return Some(1) };
    let carried = Carried { params: &function.labels[*next], inits, updates: &repeat.args };
    tests.iter().find_map(|stmt| {
        let Stmt::If { label, condition, arms } = stmt else { return None };
        let leaves_on = [true, false][arms.iter().position(|arm| always_leaves(arm, *label))?];
        let mut slice = Slice { function, carried, steps: Vec::new(), positions: FxHashMap::default() };
        let test = slice.include(*condition)?;
        slice.run(test, leaves_on, limit)
    })
}

fn always_leaves(arm: &Block, end: Label) -> bool {
    let mut leaves = true;
    arm.walk_blocks(&mut |block| leaves &= block.jump.as_ref().is_none_or(|jump| jump.label != end));
    leaves
}

#[derive(Clone, Copy)]
struct Carried<'f> {
    params: &'f [Value],
    inits: &'f [Value],
    updates: &'f [Value],
}

#[derive(Clone, Copy)]
enum Step {
    /// Known or not for the whole loop.
    Fixed(Option<u32>),
    /// The loop's parameter at this position.
    Carried(usize),
    /// An operation on earlier steps.
    Op(Op, [usize; 3]),
}

struct Slice<'f> {
    function: &'f Function,
    carried: Carried<'f>,
    steps: Vec<Step>,
    positions: FxHashMap<Value, usize>,
}

impl Slice<'_> {
    /// The position of `value` among the steps. Gives up on a slice too long to be a counter's.
    fn include(&mut self, value: Value) -> Option<usize> {
        self.include_within(value, LONGEST_SLICE)
    }

    fn include_within(&mut self, value: Value, depth: usize) -> Option<usize> {
        if let Some(&position) = self.positions.get(&value) {
            return Some(position);
        }
        let step = match self.function[value].expr {
            Expr::Const(bits) => Step::Fixed(Some(bits)),
            Expr::Param => {
                self.carried.params.iter().position(|&p| p == value).map_or(Step::Fixed(None), Step::Carried)
            }
            Expr::Op(op, operands) if depth > 0 && self.steps.len() < LONGEST_SLICE => {
                let mut positions = [self.include_within(operands[0], depth - 1)?; 3];
                for (position, &operand) in positions.iter_mut().zip(operands.iter()).skip(1) {
                    *position = self.include_within(operand, depth - 1)?;
                }
                Step::Op(op, positions)
            }
            _ => Step::Fixed(None),
        };
        self.steps.push(step);
        self.positions.insert(value, self.steps.len() - 1);
        (self.steps.len() <= 4 * LONGEST_SLICE).then_some(self.steps.len() - 1)
    }

    fn run(mut self, test: usize, leaves_on: bool, limit: u32) -> Option<u32> {
        // For each parameter with a constant start: its step, its update's step, and its value.
        let mut state = Vec::new();
        let mut position = 0;
        while let Some(&step) = self.steps.get(position) {
            if let Step::Carried(param) = step
                && let Some(start) = self.function.constant(self.carried.inits[param])
            {
                state.push((position, self.include(self.carried.updates[param])?, Some(start)));
            }
            position += 1;
        }
        let mut known = vec![None; self.steps.len()];
        for trip in 1..=limit {
            state.iter().for_each(|&(position, _, value)| known[position] = value);
            for (position, step) in self.steps.iter().enumerate() {
                match *step {
                    Step::Fixed(value) => known[position] = value,
                    Step::Carried(_) => {}
                    Step::Op(op, operands) => known[position] = evaluate(op, operands.map(|operand| known[operand])),
                }
            }
            if known[test] == Some(leaves_on.into()) {
                return Some(trip);
            }
            state.iter_mut().for_each(|(_, update, value)| *value = known[*update]);
            if state.iter().all(|(_, _, value)| value.is_none()) {
                break;
            }
        }
        None
    }
}

/// One known side may decide `i < 64 && t < far`.
fn evaluate(op: Op, operands: [Option<u32>; 3]) -> Option<u32> {
    match (op, operands) {
        (_, [Some(a), Some(b), Some(c)]) => Some(op.evaluate([a, b, c])),
        (Op::And, [Some(0), ..] | [_, Some(0), _]) => Some(0),
        (Op::Or, [Some(1), ..] | [_, Some(1), _]) => Some(1),
        _ => None,
    }
}
