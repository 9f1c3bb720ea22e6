//! Lets each lane take its derivatives alone, so that a group can be of any pixels and need not be of whole quads.
//!
//! Where a value follows from the [column](Op::Column) and the [row](Op::Row) by a few operations, a lane can repeat
//! those for its neighbour. That gives the very bits that the neighbour would have had.

use rustc_hash::FxHashMap;

use super::analysis::divergence::Divergence;
use crate::{Axis, Block, Expr, Function, FunctionId, Label, Module, Op, Scalar, Stmt, Value, with_stack};

/// The most operations that are repeated. Beyond this, a quad's idle lanes cost less.
const MOST_REPEATED: usize = 200;

/// Replaces every derivative, unless some cannot be: the module is then of no use. The lanes of a quad must differ only
/// through their column and row.
pub(super) fn localise(module: &mut Module) -> bool {
    let Some(entry) = module.entry else { return false };
    if module.functions.iter().any(|(id, function)| id != entry && takes_derivatives(function)) {
        return false;
    }
    let divergence = Divergence::new(module, |expr| matches!(expr, Expr::Op(Op::Column | Op::Row, _)));
    let function = &mut module.functions[entry];
    let (mut body, (open, repeated, places)) = (std::mem::take(&mut function.body), Default::default());
    let first_new = function.values.next_key();
    let mut localiser = Localiser { function, entry, divergence, open, repeated, places, count: 0, first_new };
    let is_done = localiser.block(&mut body).is_some();
    function.body = body;
    is_done
}

fn takes_derivatives(function: &Function) -> bool {
    let mut takes = false;
    function.body.walk(&mut |stmt| {
        takes |= matches!(*stmt, Stmt::Let(value) if matches!(function[value].expr, Expr::Derivative(..)));
    });
    takes
}

/// A construct around the present statement.
struct Open {
    label: Label,
    /// Whether some of a quad may be waiting at its end.
    is_apart: bool,
}

struct Localiser<'f> {
    function: &'f mut Function,
    entry: FunctionId,
    /// What differs within a quad.
    divergence: Divergence,
    open: Vec<Open>,
    /// Each value as the neighbour along an axis has it, where that is visible here.
    repeated: FxHashMap<(Axis, Value), Value>,
    /// The lane's place along each axis that has been met.
    places: FxHashMap<Axis, Value>,
    count: usize,
    /// The first value that this pass made.
    first_new: Value,
}

impl Localiser<'_> {
    fn block(&mut self, block: &mut Block) -> Option<()> {
        let visible_outside = (self.repeated.clone(), self.places.clone());
        for mut stmt in std::mem::take(&mut block.stmts) {
            if let Stmt::Let(value) = stmt
                && let Expr::Derivative(axis, of) = self.function[value].expr
            {
                self.open.iter().all(|open| !open.is_apart).then_some(())?;
                self.function.values[value].expr = self.difference(&mut block.stmts, axis, of)?;
            }
            if let Some(label) = stmt.label() {
                let is_apart =
                    matches!(stmt, Stmt::If { condition, .. } if self.divergence.varies(self.entry, condition));
                self.open.push(Open { label, is_apart });
                // A jump late in a loop comes before what is early in its next trip.
                for open in self.open.iter_mut().filter(|_| matches!(stmt, Stmt::Loop { .. })) {
                    open.is_apart |= self.divergence.diverges(self.entry, open.label);
                }
                stmt.blocks_mut().iter_mut().try_for_each(|inner| with_stack(|| self.block(inner)))?;
                self.open.pop();
            }
            block.stmts.push(stmt);
        }
        if let Some(target) =
            block.jump.as_ref().and_then(|jump| self.open.iter().position(|open| open.label == jump.label))
        {
            self.open[target].is_apart = self.open[target..].iter().any(|open| open.is_apart);
        }
        (self.repeated, self.places) = visible_outside;
        Some(())
    }

    /// The odd neighbour's value minus the even one's.
    fn difference(&mut self, out: &mut Vec<Stmt>, axis: Axis, own: Value) -> Option<Expr> {
        let other = self.repeat(out, axis, own)?;
        if other == own {
            return Some(Expr::op(Op::FSub, &[own, own]));
        }
        let mut define = |scalar: Scalar, expr| self.function.define(out, scalar.into(), expr);
        let [zero, top_bit] = [0, 31].map(|bits| define(Scalar::I32, Expr::Const(bits)));
        let parity = define(Scalar::I32, Expr::op(Op::Shl, &[self.places[&axis], top_bit]));
        let is_odd = define(Scalar::Bool, Expr::op(Op::SLt, &[parity, zero]));
        let [if_odd, if_even] = [[own, other], [other, own]].map(|pair| define(Scalar::F32, Expr::op(Op::FSub, &pair)));
        Some(Expr::Select(is_odd, if_odd, if_even))
    }

    /// `value`, as the neighbour along an axis has it.
    fn repeat(&mut self, out: &mut Vec<Stmt>, axis: Axis, value: Value) -> Option<Value> {
        // A derivative of a derivative is left to quads.
        (value < self.first_new).then_some(())?;
        let (data, known) = (self.function[value], self.repeated.get(&(axis, value)));
        if known.is_some() || !self.divergence.varies(self.entry, value) {
            return Some(known.copied().unwrap_or(value));
        }
        self.count += 1;
        (self.count <= MOST_REPEATED && data.expr.is_pure()).then_some(())?;
        let mut is_repeatable = true;
        let expr = match (data.expr, axis) {
            (Expr::Op(Op::Column, place), Axis::X) | (Expr::Op(Op::Row, place), Axis::Y) => {
                self.places.insert(axis, value);
                Expr::op(Op::IXor, &[place[0], self.function.define(out, data.ty, Expr::Const(1))])
            }
            (expr, _) => expr.map(|operand| {
                let repeated = self.repeat(out, axis, operand);
                is_repeatable &= repeated.is_some();
                repeated.unwrap_or(operand)
            }),
        };
        let repeated = if expr == data.expr { value } else { self.function.define(out, data.ty, expr) };
        self.repeated.insert((axis, value), repeated);
        is_repeatable.then_some(repeated)
    }
}
