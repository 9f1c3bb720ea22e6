//! Loads of several adjacent words in each lane, such as the channels of a texel.
//!
//! A gather costs a load for each lane and word. Here each lane loads its whole run at once, and shuffles sort the
//! words into registers. Value numbering shares the loads and the shuffles among the words of a run.

use rustc_hash::FxHashMap;

use super::optimiser::Optimiser;
use crate::{Access, Expr, Function, Op, Run, Side, Stmt, Type, Value};

/// How many words of each run a function loads.
pub(super) fn words_used(function: &Function) -> FxHashMap<Access, u32> {
    let mut counts = FxHashMap::default();
    function.body.walk(&mut |stmt| {
        if let Stmt::Let(value) = *stmt
            && let Expr::LoadWord(access, _) = function[value].expr
        {
            *counts.entry(access).or_default() += 1;
        }
    });
    counts
}

/// Emits an [`Expr::LoadWord`] of a run of which `used` words are loaded in all.
pub(super) fn load_word(out: &mut Optimiser, ty: Type, access: Access, run: Run, used: u32) -> Value {
    if used == 1 || !ty.varying {
        let index = out.op_with(Op::IAdd, access.index, run.part.into());
        return out.value(ty, Expr::Load(Access { index, ..access }));
    }
    let mut registers: Vec<_> =
        (0..run.len).map(|part| out.value(ty, Expr::LoadRuns(access, Run { part, ..run }))).collect();
    for bit in 0..run.len.ilog2() {
        let side = if run.part >> bit & 1 == 0 { Side::Even } else { Side::Odd };
        registers = registers.chunks(2).map(|pair| out.value(ty, Expr::Unzip(side, pair[0], pair[1]))).collect();
    }
    registers[0]
}
