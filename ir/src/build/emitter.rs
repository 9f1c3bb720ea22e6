//! Appending to a function: the common ground of the builder and of the passes.

use cranelift_entity::EntitySet;
use rustc_hash::FxHashMap;

use crate::{Block, Expr, Function, Jump, Label, Line, Module, PointerWidth, Root, Stmt, Type, Value, ValueData};

struct OpenBlock {
    block: Block,
    reachable: bool,
}

/// A function under construction. What is emitted where control cannot reach is dropped.
pub(crate) struct Emitter {
    pub function: Function,
    /// The line that new values come from.
    pub line: Option<Line>,
    open: Vec<OpenBlock>,
    reached: EntitySet<Label>,
    floating: FxHashMap<ValueData, Value>,
}

impl Emitter {
    pub fn new(name: &str) -> Self {
        let open = vec![OpenBlock { block: Block::default(), reachable: true }];
        let (reached, floating) = Default::default();
        Emitter { function: Function::new(name), line: None, open, reached, floating }
    }

    /// Has new values come from the line of this one, if it has any.
    pub fn follow(&mut self, source: &Function, value: Value) {
        self.line = source.lines.get(value).or(self.line);
    }

    pub fn finish(mut self) -> Function {
        self.function.body = self.close();
        self.function
    }

    fn current(&mut self) -> &mut OpenBlock {
        self.open.last_mut().expect("the body stays open until `finish`")
    }

    pub fn reachable(&self) -> bool {
        self.open.last().is_some_and(|open| open.reachable)
    }

    /// Starts a block inside the current one.
    pub fn open(&mut self) {
        self.open.push(OpenBlock { block: Block::default(), reachable: self.reachable() });
    }

    pub fn close(&mut self) -> Block {
        self.open.pop().expect("each `close` follows an `open`").block
    }

    pub fn label(&mut self) -> Label {
        self.function.labels.push(Vec::new())
    }

    pub fn add_label_param(&mut self, label: Label, ty: Type) -> Value {
        let param = self.function.new_param(ty);
        self.function.labels[label].push(param);
        param
    }

    pub fn push(&mut self, stmt: Stmt) {
        let goes_on = stmt.label().is_none_or(|label| self.reached.contains(label));
        let current = self.current();
        if current.reachable {
            current.block.stmts.push(stmt);
            current.reachable = goes_on;
        }
    }

    pub fn jump(&mut self, label: Label, args: Vec<Value>) {
        let current = self.current();
        if std::mem::take(&mut current.reachable) {
            current.block.jump = Some(Jump { label, args });
            self.reached.insert(label);
        }
    }

    pub fn constant(&mut self, ty: impl Into<Type>, bits: u32) -> Value {
        self.value(ty.into(), Expr::Const(bits))
    }

    /// The value of `expr`, as it is.
    pub fn value(&mut self, ty: Type, expr: Expr) -> Value {
        let data = ValueData { ty, expr };
        if expr.floats() {
            return *self.floating.entry(data).or_insert_with(|| self.function.values.push(data));
        }
        let value = self.function.values.push(data);
        self.function.lines.set(value, self.line);
        self.push(Stmt::Let(value));
        value
    }

    /// What `expr` comes to, if constant operands decide that.
    pub fn fold(&mut self, module: &Module, ty: Type, expr: Expr) -> Option<Value> {
        let constant = |value| self.function.constant(value);
        let bits = match expr {
            Expr::Op(op, operands) => {
                let mut bits = [0; 3];
                for (bits, &operand) in bits.iter_mut().zip(operands.iter()) {
                    *bits = constant(operand)?;
                }
                op.evaluate(bits)
            }
            Expr::Select(condition, yes, no) => return Some(if constant(condition)? != 0 { yes } else { no }),
            Expr::Splat(value) | Expr::Any(value) | Expr::Neighbour(_, _, value) => constant(value)?,
            // A pass may use a variable that it has yet to add.
            Expr::Get(variable, index) => {
                *module.variables.get(variable)?.table.as_ref()?.get(constant(index)? as usize)?
            }
            Expr::Load(access) => {
                let within = constant(access.index)?.checked_mul(access.cell.size(PointerWidth::HOST))?;
                module.specialisation.get(self.offset_in_state(module, access.base)?.checked_add(within)?)?
            }
            _ => return None,
        };
        Some(self.constant(ty, bits))
    }

    fn offset_in_state(&self, module: &Module, pointer: Value) -> Option<u32> {
        let (base, offset) = match self.function[pointer].expr {
            Expr::Root(Root::State) => return Some(0),
            Expr::Field { base, shape, field } => (base, module.layouts.offset(shape, field, PointerWidth::HOST)),
            Expr::Element { base, shape, index } => {
                (base, self.function.constant(index)?.checked_mul(module.layouts.size(shape, PointerWidth::HOST))?)
            }
            _ => return None,
        };
        self.offset_in_state(module, base)?.checked_add(offset)
    }
}
