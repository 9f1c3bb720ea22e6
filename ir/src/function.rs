//! Functions: an arena of values under a tree of statements.

use std::ops::Index;

use cranelift_entity::{PrimaryMap, entity_impl};

use crate::{Access, Expr, FunctionId, Lines, Type, Value, Variable, with_stack};

/// A place where control merges: the end of a construct or of the function, or a loop's start.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Label(u32);
entity_impl!(Label, "L");

/// A value's type and definition.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ValueData {
    /// The type.
    pub ty: Type,
    /// The definition.
    pub expr: Expr,
}

/// A function. Its arenas may hold values and labels that the body no longer mentions.
#[derive(Clone, Debug)]
pub struct Function {
    /// For people: it need not be unique.
    pub name: String,
    /// The values that a call's arguments define.
    pub params: Vec<Value>,
    /// A jump here returns its arguments.
    pub exit: Label,
    /// The statements.
    pub body: Block,
    /// Every value.
    pub values: PrimaryMap<Value, ValueData>,
    /// Each label's parameters.
    pub labels: PrimaryMap<Label, Vec<Value>>,
    /// Where in the source the values come from.
    pub lines: Lines,
}

/// Statements, and where control goes after them.
#[derive(Debug, Default)]
pub struct Block {
    /// In order of execution.
    pub stmts: Vec<Stmt>,
    /// Absent only if the last statement is a construct whose label nothing jumps to.
    pub jump: Option<Jump>,
}

/// A transfer of control that defines the label's parameters.
#[derive(Clone, Debug)]
pub struct Jump {
    /// A label of an enclosing construct.
    pub label: Label,
    /// One for each parameter.
    pub args: Vec<Value>,
}

/// An evaluation, an effect, or a construct. Control goes on after a construct when it jumps to its `label`.
#[derive(Clone, Debug)]
#[allow(missing_docs, reason = "each variant describes its fields")]
pub enum Stmt {
    /// Evaluates the value.
    Let(Value),
    /// Writes a variable's element. Once types vary, it does so in all lanes.
    Set { variable: Variable, index: Value, value: Value },
    /// Writes memory. Once types vary, either all operands are uniform and there is no `mask`, or `mask`, `value` and
    /// the index vary and only the mask's lanes write, lowest first.
    Write { access: Access, value: Value, mask: Option<Value> },
    /// Writes the words that [`Expr::ReadBlock`] reads. This thread must own all of them, for inactive lanes may write
    /// back what they found. Once types vary, `value` does and all lanes write.
    WriteBlock { access: Access, stride: Value, value: Value },
    /// Runs `callee`, and defines `results`.
    Call { callee: FunctionId, args: Vec<Value>, results: Vec<Value> },
    /// Runs the first arm where `condition` holds and the second elsewhere. Once types vary, `condition` does not.
    If { label: Label, condition: Value, arms: Box<[Block; 2]> },
    /// Runs `body`, which may leave early.
    Scope { label: Label, body: Block },
    /// Defines the parameters of `next` from `inits` and runs `body`, and runs it again at each jump to `next`.
    Loop { label: Label, next: Label, inits: Vec<Value>, body: Block },
    /// Ends the entry point with the status `site`, which is not zero, if the stop flag is set. Scalar form only.
    Poll { site: u32 },
    /// Shows `values` to the interpreter's observer. Passes drop it.
    Trace { site: u32, values: Vec<Value> },
}

impl Index<Value> for Function {
    type Output = ValueData;

    fn index(&self, value: Value) -> &ValueData {
        &self.values[value]
    }
}

impl Function {
    /// A function with no parameters, results or body yet.
    pub fn new(name: impl Into<String>) -> Self {
        let mut labels = PrimaryMap::new();
        let exit = labels.push(Vec::new());
        let (params, body, values, lines) = Default::default();
        Function { name: name.into(), params, exit, body, values, labels, lines }
    }

    /// A new value, for a function, a label or a call to define.
    pub fn new_param(&mut self, ty: Type) -> Value {
        self.values.push(ValueData { ty, expr: Expr::Param })
    }

    /// A new value, which `stmts` now evaluate last unless it floats.
    pub fn define(&mut self, stmts: &mut Vec<Stmt>, ty: Type, expr: Expr) -> Value {
        let value = self.values.push(ValueData { ty, expr });
        stmts.extend((!expr.floats()).then_some(Stmt::Let(value)));
        value
    }

    /// The bits of `value`, if it is a constant.
    pub fn constant(&self, value: Value) -> Option<u32> {
        if let Expr::Const(bits) = self[value].expr { Some(bits) } else { None }
    }

    /// Calls `visit` on the operands of a statement, or of the value that it defines.
    pub(crate) fn for_each_use(&self, stmt: &Stmt, visit: impl FnMut(Value)) {
        match *stmt {
            Stmt::Let(value) => self[value].expr.for_each_operand(visit),
            _ => stmt.for_each_operand(visit),
        }
    }

    /// The types that the function returns.
    pub fn results(&self) -> impl ExactSizeIterator<Item = Type> {
        self.labels[self.exit].iter().map(|&value| self[value].ty)
    }
}

// A chain of `?:` nests blocks without limit, so these two recursions need stack like any other.
impl Clone for Block {
    fn clone(&self) -> Self {
        with_stack(|| Block { stmts: self.stmts.clone(), jump: self.jump.clone() })
    }
}

impl Drop for Block {
    fn drop(&mut self) {
        with_stack(|| self.stmts.clear());
    }
}

impl Block {
    /// Calls `visit` on each statement at any depth, a construct before its contents.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Stmt)) {
        for stmt in &self.stmts {
            visit(stmt);
            for block in stmt.blocks() {
                with_stack(|| block.walk(visit));
            }
        }
    }

    /// Calls `visit` on this block and on each block in it.
    pub fn walk_blocks<'a>(&'a self, visit: &mut impl FnMut(&'a Block)) {
        visit(self);
        self.walk(&mut |stmt| stmt.blocks().iter().for_each(&mut *visit));
    }

    /// Calls `edit` on this block and then on each block that is in it.
    pub fn edit_blocks(&mut self, edit: &mut impl FnMut(&mut Block)) {
        edit(self);
        for block in self.stmts.iter_mut().flat_map(Stmt::blocks_mut) {
            with_stack(|| block.edit_blocks(edit));
        }
    }
}

/// The operands of a statement, shared by the borrowing and the editing visitor.
macro_rules! visit_operands {
    ($stmt:expr, $visit:ident) => {
        match $stmt {
            Stmt::Let(_) | Stmt::Scope { .. } | Stmt::Poll { .. } => {}
            Stmt::Set { index, value, .. } => [index, value].into_iter().for_each($visit),
            Stmt::Write { access: Access { base, index, .. }, value, mask } => {
                [base, index, value].into_iter().chain(mask).for_each($visit)
            }
            Stmt::WriteBlock { access: Access { base, index, .. }, stride, value } => {
                [base, index, stride, value].into_iter().for_each($visit)
            }
            Stmt::Call { args: values, .. } | Stmt::Loop { inits: values, .. } | Stmt::Trace { values, .. } => {
                values.into_iter().for_each($visit)
            }
            Stmt::If { condition, .. } => [condition].into_iter().for_each($visit),
        }
    };
}

impl Stmt {
    /// The label at a construct's end.
    pub fn label(&self) -> Option<Label> {
        match *self {
            Stmt::If { label, .. } | Stmt::Scope { label, .. } | Stmt::Loop { label, .. } => Some(label),
            _ => None,
        }
    }

    /// The blocks directly in a construct.
    pub fn blocks(&self) -> &[Block] {
        match self {
            Stmt::If { arms, .. } => &arms[..],
            Stmt::Scope { body, .. } | Stmt::Loop { body, .. } => std::slice::from_ref(body),
            _ => &[],
        }
    }

    /// The blocks directly in a construct, to edit.
    pub fn blocks_mut(&mut self) -> &mut [Block] {
        match self {
            Stmt::If { arms, .. } => &mut arms[..],
            Stmt::Scope { body, .. } | Stmt::Loop { body, .. } => std::slice::from_mut(body),
            _ => &mut [],
        }
    }

    /// Calls `visit` on the statement's own operands. Those of a `Let` belong to its expression, and are left out.
    pub fn for_each_operand(&self, mut visit: impl FnMut(Value)) {
        let visit = |value: &Value| visit(*value);
        visit_operands!(self, visit);
    }

    /// Replaces the statement's own operands.
    pub fn map_operands(&mut self, mut replace: impl FnMut(Value) -> Value) {
        let visit = |value: &mut Value| *value = replace(*value);
        visit_operands!(self, visit);
    }
}
