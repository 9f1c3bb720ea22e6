//! Takes pieces out of a giant, and leaves calls in their place.

use cranelift_entity::EntityRef;
use rustc_hash::FxHashSet;

use super::{Homes, Piece, int, weight};
use crate::passes::analysis::cost;
use crate::{Block, Expr, Function, FunctionId, Jump, Label, Op, Scalar, Stmt, Value, with_stack};

/// The pieces, which are to have the ids from `first_id` on. The last is what is left of the giant.
pub(super) fn cut(giant: &mut Function, homes: &mut Homes, size: u32, first_id: usize) -> Vec<Piece> {
    let mut rest = Piece { params: giant.params.clone(), exit: giant.exit, body: std::mem::take(&mut giant.body) };
    let mut cutter = Cutter { giant, homes, size, first_id, pieces: Vec::new() };
    cutter.block(&mut rest.body);
    cutter.pieces.push(rest);
    cutter.pieces
}

struct Cutter<'a, 'm> {
    giant: &'a mut Function,
    homes: &'a mut Homes<'m>,
    size: u32,
    first_id: usize,
    pieces: Vec<Piece>,
}

impl Cutter<'_, '_> {
    /// Cuts the innermost pieces first, and gives the size of what is left.
    fn block(&mut self, block: &mut Block) -> u32 {
        let (mut run, mut run_size) = (Vec::new(), 0);
        let mut stmts = std::mem::take(&mut block.stmts).into_iter();
        while let Some(mut stmt) = stmts.next() {
            run_size += weight(self.giant, &stmt);
            run_size += stmt.blocks_mut().iter_mut().map(|inner| with_stack(|| self.block(inner))).sum::<u32>();
            run.push(stmt);
            if run_size >= self.size {
                let goes_on = stmts.len() > 0 || block.jump.is_some();
                let targets = self.make_piece(std::mem::take(&mut run), goes_on);
                self.call_last_piece(block, &targets, goes_on);
                run_size = 0;
            }
        }
        let calls_size = cost::size(self.giant, block);
        block.stmts.append(&mut run);
        calls_size + run_size
    }

    /// Gives the labels outside the piece that it jumps to. It returns a position among them, or else their count.
    fn make_piece(&mut self, stmts: Vec<Stmt>, goes_on: bool) -> Vec<Label> {
        let (mut body, mut inside, mut targets) = (Block { stmts, jump: None }, FxHashSet::default(), Vec::new());
        let results = self.status_and_way();
        let exit = self.giant.labels.push(results);
        let zero = int(self.giant, 0);
        body.edit_blocks(&mut |block| {
            if let Some(Jump { label, args }) = block.jump.take_if(|jump| !inside.contains(&jump.label)) {
                for (&param, value) in self.giant.labels[label].iter().zip(args) {
                    block.stmts.push(Stmt::Set { variable: self.homes.of(self.giant, param), index: zero, value });
                }
                let way = targets.iter().position(|&target| target == label).unwrap_or(targets.len());
                targets.extend((way == targets.len()).then_some(label));
                block.jump = Some(Jump { label: exit, args: vec![zero, int(self.giant, way)] });
            }
            for stmt in &block.stmts {
                inside.extend(stmt.label());
                if let Stmt::Loop { next, .. } = *stmt {
                    inside.insert(next);
                }
            }
        });
        body.jump = goes_on.then(|| Jump { label: exit, args: vec![zero, int(self.giant, targets.len())] });
        self.pieces.push(Piece { params: Vec::new(), exit, body });
        targets
    }

    fn status_and_way(&mut self) -> Vec<Value> {
        (0..2).map(|_| self.giant.new_param(Scalar::I32.into())).collect()
    }

    /// `goes_on` says whether control can reach the piece's end.
    fn call_last_piece(&mut self, block: &mut Block, targets: &[Label], goes_on: bool) {
        let (callee, results) = (FunctionId::new(self.first_id + self.pieces.len() - 1), self.status_and_way());
        let way = results[1];
        block.stmts.push(Stmt::Call { callee, args: Vec::new(), results });
        for (position, &target) in targets.iter().enumerate() {
            let mut taken = self.resumed_jump(target);
            if !goes_on && position + 1 == targets.len() {
                block.stmts.append(&mut taken.stmts);
                block.jump = taken.jump.take();
                return;
            }
            let test = Expr::op(Op::IEq, &[way, int(self.giant, position)]);
            let condition = self.giant.define(&mut block.stmts, Scalar::Bool.into(), test);
            let label = self.giant.labels.push(Vec::new());
            let passed = Block { stmts: Vec::new(), jump: Some(Jump { label, args: Vec::new() }) };
            block.stmts.push(Stmt::If { label, condition, arms: Box::new([taken, passed]) });
        }
        if !goes_on {
            // The piece never ends, but its caller must still say what follows.
            let [label, next] = [(); 2].map(|()| self.giant.labels.push(Vec::new()));
            let body = Block { stmts: Vec::new(), jump: Some(Jump { label: next, args: Vec::new() }) };
            block.stmts.push(Stmt::Loop { label, next, inits: Vec::new(), body });
        }
    }

    /// A jump to `label` with the arguments that a piece has stored.
    fn resumed_jump(&mut self, label: Label) -> Block {
        let (mut stmts, zero) = (Vec::new(), int(self.giant, 0));
        let mut args = self.giant.labels[label].clone();
        for arg in &mut args {
            let stored = Expr::Get(self.homes.of(self.giant, *arg), zero);
            *arg = self.giant.define(&mut stmts, self.giant[*arg].ty, stored);
        }
        Block { stmts, jump: Some(Jump { label, args }) }
    }
}
