//! Gives each piece values and labels of its own.

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashMap;

use super::{Homes, Piece, int};
use crate::{Block, Expr, Function, Label, Stmt, Value, ValueData, with_stack};

/// The pieces that use a value.
#[derive(Clone, Copy, Default, PartialEq)]
enum Users {
    #[default]
    None,
    One(usize),
    Several,
}

pub(super) fn rebuild(giant: &Function, homes: &mut Homes, pieces: Vec<Piece>) -> Vec<Function> {
    let users = users(giant, &pieces);
    let rebuild = |(number, piece)| {
        let (out, values, labels) = (Function::new(&giant.name), FxHashMap::default(), FxHashMap::default());
        Rebuilder { giant, homes, users: &users, number, out, values, labels }.function(piece)
    };
    pieces.into_iter().enumerate().map(rebuild).collect()
}

fn users(giant: &Function, pieces: &[Piece]) -> SecondaryMap<Value, Users> {
    let mut users = SecondaryMap::with_capacity(giant.values.len());
    for (number, piece) in pieces.iter().enumerate() {
        let mut note = |value: Value| {
            let is_alone = [Users::None, Users::One(number)].contains(&users[value]);
            users[value] = if is_alone { Users::One(number) } else { Users::Several };
        };
        piece.body.walk_blocks(&mut |block| {
            block.stmts.iter().for_each(|stmt| giant.for_each_use(stmt, &mut note));
            block.jump.iter().flat_map(|jump| &jump.args).for_each(|&arg| note(arg));
        });
    }
    users
}

#[derive(Default)]
struct NewBlock {
    stmts: Vec<Stmt>,
    /// The values of other pieces that it has loaded.
    loaded: FxHashMap<Value, Value>,
}

struct Rebuilder<'a, 'm> {
    giant: &'a Function,
    homes: &'a mut Homes<'m>,
    users: &'a SecondaryMap<Value, Users>,
    number: usize,
    out: Function,
    values: FxHashMap<Value, Value>,
    labels: FxHashMap<Label, Label>,
}

impl Rebuilder<'_, '_> {
    fn function(mut self, Piece { params, exit, body }: Piece) -> Function {
        self.out.params = self.params(&params);
        self.out.exit = self.label(exit);
        self.out.body = self.block(&params, body);
        self.out
    }

    fn params(&mut self, old: &[Value]) -> Vec<Value> {
        let new: Vec<_> = old.iter().map(|&param| self.out.new_param(self.giant[param].ty)).collect();
        self.values.extend(old.iter().zip(&new));
        new
    }

    fn label(&mut self, old: Label) -> Label {
        let params = self.params(&self.giant.labels[old]);
        *self.labels.entry(old).or_insert(self.out.labels.push(params))
    }

    /// The new name of `value`. One from another piece is loaded by each block that uses it.
    fn operand(&mut self, block: &mut NewBlock, value: Value) -> Value {
        let data @ ValueData { ty, expr } = self.giant[value];
        if expr.floats() {
            return *self.values.entry(value).or_insert_with(|| self.out.values.push(data));
        }
        if let Some(&own) = self.values.get(&value) {
            return own;
        }
        *block.loaded.entry(value).or_insert_with(|| {
            let stored = Expr::Get(self.homes.of(self.giant, value), int(&mut self.out, 0));
            self.out.define(&mut block.stmts, ty, stored)
        })
    }

    /// Stores those of the values just defined that other pieces use.
    fn share(&mut self, stmts: &mut Vec<Stmt>, defined: &[Value]) {
        for &value in defined {
            if ![Users::None, Users::One(self.number)].contains(&self.users[value]) {
                let (variable, index) = (self.homes.of(self.giant, value), int(&mut self.out, 0));
                stmts.push(Stmt::Set { variable, index, value: self.values[&value] });
            }
        }
    }

    /// `params` are defined on entry to the block.
    fn block(&mut self, params: &[Value], mut block: Block) -> Block {
        let mut new = NewBlock::default();
        self.share(&mut new.stmts, params);
        block.stmts.drain(..).for_each(|stmt| with_stack(|| self.stmt(&mut new, stmt)));
        if let Some(jump) = &mut block.jump {
            jump.label = self.labels[&jump.label];
            jump.args.iter_mut().for_each(|arg| *arg = self.operand(&mut new, *arg));
        }
        Block { stmts: new.stmts, jump: block.jump.take() }
    }

    fn stmt(&mut self, block: &mut NewBlock, mut stmt: Stmt) {
        let giant = self.giant;
        stmt.map_operands(|operand| self.operand(block, operand));
        let (mut defined, mut carried) = (stmt.label().map_or(Vec::new(), |end| giant.labels[end].clone()), &[][..]);
        match &mut stmt {
            Stmt::Let(value) => {
                let expr = giant[*value].expr.map(|operand| self.operand(block, operand));
                let new = self.out.values.push(ValueData { expr, ..giant[*value] });
                self.out.lines.set(new, giant.lines.get(*value));
                self.values.insert(*value, new);
                defined.push(std::mem::replace(value, new));
            }
            Stmt::Call { results, .. } => {
                defined = std::mem::take(results);
                *results = self.params(&defined);
            }
            Stmt::Loop { label, next, .. } => {
                carried = &giant.labels[*next];
                (*label, *next) = (self.label(*label), self.label(*next));
            }
            Stmt::If { label, .. } | Stmt::Scope { label, .. } => *label = self.label(*label),
            _ => {}
        }
        stmt.blocks_mut().iter_mut().for_each(|inner| *inner = self.block(carried, std::mem::take(inner)));
        block.stmts.push(stmt);
        self.share(&mut block.stmts, &defined);
    }
}
