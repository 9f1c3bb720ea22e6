//! Which expressions are cheap and harmless enough to evaluate without a branch.

use cranelift_entity::SecondaryMap;

use crate::tree::{BinaryOp, Builtin, ExprId, ExprKind, Unit};

/// The most operators that are evaluated for nothing, to save a branch.
const MOST_SPECULATED: u8 = 8;

/// The cost of what must not run unless control reaches it.
const DEAR: u8 = 100;

/// A rough count of the operators in each expression of a unit.
pub(super) struct Costs(SecondaryMap<ExprId, u8>);

impl Costs {
    pub fn new(unit: &Unit) -> Self {
        use Builtin::*;
        let mut costs = SecondaryMap::with_capacity(unit.exprs.len());
        for (id, expr) in &unit.exprs {
            let own = match expr.kind {
                ExprKind::Constant(_) | ExprKind::Variable(_) => continue,
                ExprKind::Assign(..) | ExprKind::Step(..) | ExprKind::Call(..) => DEAR,
                ExprKind::Index(_, index) if unit.constant(index).is_none() => DEAR,
                ExprKind::Field(..) | ExprKind::Swizzle(..) | ExprKind::Index(..) | ExprKind::Construct(_) => 0,
                ExprKind::Binary(_, left, _) if unit[left].ty.scalar().is_none() => DEAR,
                ExprKind::Binary(BinaryOp::Divide | BinaryOp::Remainder, ..) => MOST_SPECULATED / 2,
                ExprKind::Builtin(Abs | Min | Max | Clamp | Floor | Ceil | Fract | Step | Dot | Any | All, _) => 1,
                ExprKind::Builtin(..) => DEAR,
                _ => 1,
            };
            let add = |sum: u8, &operand: &ExprId| u8::min(sum + costs[operand], DEAR);
            costs[id] = expr.kind.operands().iter().fold(own, add);
        }
        Costs(costs)
    }

    /// Whether `expr` is better evaluated regardless than guarded by a branch.
    pub fn is_trivial(&self, expr: ExprId) -> bool {
        self.0[expr] <= MOST_SPECULATED
    }
}
