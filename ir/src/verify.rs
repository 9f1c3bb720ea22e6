//! Checks the rules on the crate's front page, and those of each [`Form`], as far as they show without running.

use cranelift_entity::EntitySet;

use crate::{
    Access, Axis, Block, Cell, Expr, Form, Function, FunctionId, Geometry, Label, Module, Op, Scalar, Stmt, Type,
    Value, Variable, with_stack,
};

/// A rule that a module breaks. Values and labels have the numbers that printing the module shows.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct VerifyError(String);

type Result<T = ()> = std::result::Result<T, String>;

macro_rules! require {
    ($holds:expr, $($broken:tt)*) => {
        if !$holds {
            return Err(format!($($broken)*));
        }
    };
}

/// Finds the first rule that `module` breaks.
pub fn verify(module: &Module) -> std::result::Result<(), VerifyError> {
    declarations(module).map_err(VerifyError)?;
    module.functions.iter().try_for_each(|(id, function)| {
        let (defined, visible, used_labels, open, reached) = Default::default();
        let mut checker = Checker { module, id, function, defined, visible, used_labels, open, reached };
        checker.function().map_err(|broken| VerifyError(format!("in {id} `{}`: {broken}", function.name)))
    })
}

fn declarations(module: &Module) -> Result {
    if let Form::Registers { group, register } = module.form {
        require!([group.width, group.height].iter().all(|size| [2, 4, 8].contains(size)), "a group cannot be {group}");
        let tiles = |axis| group.along(axis).is_multiple_of(register.along(axis));
        require!(register.width > 1 && tiles(Axis::X) && tiles(Axis::Y), "{register} does not tile {group}");
    }
    for (variable, data) in &module.variables {
        well_formed(module, data.ty).map_err(|broken| format!("{variable}: {broken}"))?;
        require!(data.len > 0, "{variable} is empty");
        let is_table = |table: &[u32]| {
            table.len() == data.len as usize && (!data.ty.varying || module.has_registers() && data.len == 1)
        };
        require!(data.table.as_deref().is_none_or(is_table), "the table {variable} varies or has the wrong length");
        require!(
            !module.has_registers() || data.ty != Scalar::Bool.into(),
            "{variable} holds a uniform bool in register form"
        );
    }
    for id in module.entry.into_iter().chain(module.prologue) {
        let results = usize::from(module.form != Form::Scalar);
        let is_plain = |function: &Function| function.params.is_empty() && function.results().len() == results;
        require!(module.functions.get(id).is_some_and(is_plain), "{id} has not the signature of an entry point");
    }
    Ok(())
}

fn well_formed(module: &Module, ty: Type) -> Result {
    require!(!ty.varying || module.form != Form::Scalar, "nothing varies in scalar form");
    require!(!ty.varying || ty.scalar != Scalar::Ptr, "pointers are uniform");
    Ok(())
}

struct Checker<'a> {
    module: &'a Module,
    id: FunctionId,
    function: &'a Function,
    defined: EntitySet<Value>,
    visible: EntitySet<Value>,
    used_labels: EntitySet<Label>,
    /// The ends of the enclosing constructs.
    open: EntitySet<Label>,
    reached: EntitySet<Label>,
}

impl Checker<'_> {
    fn is_scalar(&self) -> bool {
        self.module.form == Form::Scalar
    }

    /// The type of something that has a value for each lane.
    fn per_lane(&self, scalar: Scalar) -> Type {
        Type { scalar, varying: !self.is_scalar() }
    }

    fn function(&mut self) -> Result {
        let function = self.function;
        require!(self.is_scalar() || function.results().next() == Some(Scalar::I32.into()), "no status is returned");
        let is_bare = function.params.is_empty() && function.results().len() == 1;
        require!(is_bare || !self.module.has_registers(), "parameters or results are left in register form");
        self.define_params(&function.params)?;
        self.construct(function.exit, |checker| checker.block(&function.body, None))
    }

    fn define(&mut self, value: Value) -> Result {
        require!(self.function.values.is_valid(value), "{value} does not exist");
        require!(self.defined.insert(value), "{value} is defined twice");
        self.visible.insert(value);
        well_formed(self.module, self.function[value].ty).map_err(|broken| format!("{value}: {broken}"))
    }

    fn define_params(&mut self, params: &[Value]) -> Result {
        for &param in params {
            self.define(param)?;
            require!(self.function[param].expr == Expr::Param, "{param} is both a parameter and an expression");
        }
        Ok(())
    }

    fn hide(&mut self, values: &[Value]) {
        for &value in values {
            self.visible.remove(value);
        }
    }

    /// The type of a value that is used here.
    fn ty(&self, value: Value) -> Result<Type> {
        require!(self.function.values.is_valid(value), "{value} does not exist");
        let (ty, expr) = (self.function[value].ty, self.function[value].expr);
        let is_right = match expr {
            _ if !expr.floats() => self.visible.contains(value),
            Expr::Const(bits) => ty.scalar != Scalar::Bool || bits <= 1,
            Expr::Root(_) => ty.scalar == Scalar::Ptr,
            Expr::Geometry(Geometry::Lane(_)) => ty == self.per_lane(Scalar::I32),
            Expr::Geometry(Geometry::Size(_)) => ty.scalar == Scalar::I32 && !self.module.has_registers(),
            _ => true,
        };
        require!(is_right || expr.floats(), "{value} is not visible");
        require!(is_right, "{expr:?} cannot be a {ty} in this form");
        well_formed(self.module, ty).map(|()| ty)
    }

    fn expect(&self, value: Value, expected: impl Into<Type>) -> Result {
        let (found, expected) = (self.ty(value)?, expected.into());
        require!(found == expected, "{value} is {found}, not {expected}");
        Ok(())
    }

    /// Whether `value`, which must hold such scalars, varies.
    fn varies(&self, value: Value, scalar: Scalar) -> Result<bool> {
        let varying = self.ty(value)?.varying;
        self.expect(value, Type { scalar, varying }).map(|()| varying)
    }

    fn arguments(&self, args: &[Value], expected: impl ExactSizeIterator<Item = Type>) -> Result {
        require!(args.len() == expected.len(), "{} values are passed for {}", args.len(), expected.len());
        args.iter().zip(expected).try_for_each(|(&arg, ty)| self.expect(arg, ty))
    }

    fn pass(&self, label: Label, args: &[Value]) -> Result {
        let params = self.function.labels[label].iter().map(|&param| self.function[param].ty);
        self.arguments(args, params).map_err(|broken| format!("to {label}: {broken}"))
    }

    fn claim(&mut self, label: Label) -> Result {
        require!(self.function.labels.is_valid(label), "{label} does not exist");
        require!(self.used_labels.insert(label), "{label} is placed twice");
        Ok(())
    }

    fn construct(&mut self, end: Label, contents: impl FnOnce(&mut Self) -> Result) -> Result {
        self.claim(end)?;
        self.open.insert(end);
        with_stack(|| contents(self))?;
        self.open.remove(end);
        self.define_params(&self.function.labels[end])
    }

    /// `next` is the start of the loop whose body this is.
    fn block(&mut self, block: &Block, next: Option<Label>) -> Result {
        let mut dead_end = None;
        for stmt in &block.stmts {
            require!(dead_end.is_none(), "statements follow {dead_end:?}, which nothing jumps to");
            self.stmt(stmt)?;
            dead_end = stmt.label().filter(|&label| !self.reached.contains(label));
        }
        require!(block.jump.is_some() || dead_end.is_some(), "control runs off the end of a block");
        if let Some(jump) = &block.jump {
            require!(dead_end.is_none(), "a jump follows {dead_end:?}, which nothing jumps to");
            require!(self.open.contains(jump.label) || Some(jump.label) == next, "{} is out of reach", jump.label);
            self.pass(jump.label, &jump.args)?;
            self.reached.insert(jump.label);
        }
        for stmt in &block.stmts {
            match stmt {
                Stmt::Let(value) => self.hide(&[*value]),
                Stmt::Call { results, .. } => self.hide(results),
                _ => self.hide(stmt.label().map_or(&[], |label| &self.function.labels[label])),
            }
        }
        Ok(())
    }

    fn stmt(&mut self, stmt: &Stmt) -> Result {
        match *stmt {
            Stmt::Let(value) => {
                require!(self.function.values.is_valid(value), "{value} does not exist");
                let ty = self.expr(value).map_err(|broken| format!("in {value}: {broken}"))?;
                self.define(value)?;
                self.expect(value, ty)
            }
            Stmt::Set { variable, index, value } => {
                let element = self.element(variable, index)?;
                let data = &self.module.variables[variable];
                require!(data.table.is_none(), "the table {variable} is set");
                require!(element == data.ty, "the uniform {variable} is set at a varying index");
                self.expect(value, element)
            }
            Stmt::Write { access, value, mask } => {
                let ty = self.access(access)?;
                require!(ty.varying == mask.is_some(), "a write has a mask if its index varies, and only then");
                mask.map_or(Ok(()), |mask| self.expect(mask, self.per_lane(Scalar::Bool)))?;
                self.expect(value, ty)
            }
            Stmt::WriteBlock { access, stride, value } => self.expect(value, self.block_access(access, stride)?),
            Stmt::Call { callee, ref args, ref results } => {
                require!(callee < self.id, "{callee} is called, and does not come first");
                let callee = &self.module.functions[callee];
                self.arguments(args, callee.params.iter().map(|&param| callee[param].ty))?;
                self.define_params(results)?;
                self.arguments(results, callee.results())
            }
            Stmt::If { label, condition, ref arms } => {
                self.expect(condition, Scalar::Bool)?;
                self.construct(label, |checker| arms.iter().try_for_each(|arm| checker.block(arm, None)))
            }
            Stmt::Scope { label, ref body } => self.construct(label, |checker| checker.block(body, None)),
            Stmt::Loop { label, next, ref inits, ref body } => self.construct(label, |checker| {
                checker.claim(next)?;
                checker.pass(next, inits)?;
                checker.define_params(&checker.function.labels[next])?;
                checker.block(body, Some(next))?;
                checker.hide(&checker.function.labels[next]);
                Ok(())
            }),
            Stmt::Poll { site } => {
                require!(self.is_scalar() && site != 0, "a poll is for scalar form, and its site is not zero");
                Ok(())
            }
            Stmt::Trace { ref values, .. } => {
                require!(self.is_scalar(), "a trace is for scalar form");
                values.iter().try_for_each(|&value| self.ty(value).map(drop))
            }
        }
    }

    fn access(&self, Access { base, index, cell }: Access) -> Result<Type> {
        self.expect(base, Scalar::Ptr)?;
        Ok(Type { scalar: cell.scalar(), varying: self.varies(index, Scalar::I32)? })
    }

    fn block_access(&self, access: Access, stride: Value) -> Result<Type> {
        require!(!self.access(access)?.varying && is_word(access.cell), "a block is of words, at a uniform index");
        self.expect(stride, Scalar::I32).map(|()| self.per_lane(access.cell.scalar()))
    }

    fn element(&self, variable: Variable, index: Value) -> Result<Type> {
        let data = self.module.variables.get(variable).ok_or_else(|| format!("{variable} does not exist"))?;
        let varying = self.varies(index, Scalar::I32)? || data.ty.varying;
        require!(self.function.constant(index).is_none_or(|index| index < data.len), "an index is outside {variable}");
        Ok(Type { varying, ..data.ty })
    }

    /// The type that a value's expression gives.
    fn expr(&self, value: Value) -> Result<Type> {
        let expr = self.function[value].expr;
        let is_for_lanes =
            matches!(expr, Expr::Splat(_) | Expr::Any(_) | Expr::Neighbour(..) | Expr::LoadRuns(..) | Expr::Unzip(..));
        require!(!is_for_lanes || !self.is_scalar(), "this is not for scalar form");
        match expr {
            Expr::Op(op, operands) => self.op(op, &operands),
            Expr::Select(condition, yes, no) => {
                let ty = self.ty(yes)?;
                require!(!self.varies(condition, Scalar::Bool)? || ty.varying, "a mask chooses among uniform values");
                self.expect(no, ty).map(|()| ty)
            }
            Expr::InGroup(of) => {
                require!(self.is_scalar(), "`ingroup` is for scalar form");
                self.expect(of, Scalar::Bool).map(|()| Scalar::Bool.into())
            }
            Expr::Derivative(_, of) => {
                require!(self.is_scalar(), "a derivative is for scalar form");
                self.expect(of, Scalar::F32).map(|()| Scalar::F32.into())
            }
            Expr::Field { base, shape, field } => {
                require!((field as usize) < self.module.layouts.fields(shape).len(), "{shape} has no field {field}");
                self.expect(base, Scalar::Ptr).map(|()| Scalar::Ptr.into())
            }
            Expr::Element { base, index, .. } => {
                self.expect(base, Scalar::Ptr).and(self.expect(index, Scalar::I32)).map(|()| Scalar::Ptr.into())
            }
            Expr::Load(access) | Expr::LoadNear(access) | Expr::Read(access) => {
                let ty = self.access(access)?;
                require!(!ty.varying || is_word(access.cell), "only words are read at a varying index");
                Ok(ty)
            }
            Expr::LoadWord(access, run) | Expr::LoadRuns(access, run) => {
                require!(
                    matches!(run.len, 2 | 4) && run.part < run.len && is_word(access.cell),
                    "a run is 2 or 4 words"
                );
                self.access(access)
            }
            Expr::Unzip(_, a, b) => {
                let ty = self.per_lane(self.ty(a)?.scalar);
                self.expect(a, ty).and(self.expect(b, ty)).map(|()| ty)
            }
            Expr::ReadBlock(access, stride) => self.block_access(access, stride),
            Expr::Get(variable, index) => self.element(variable, index),
            Expr::Splat(of) => {
                let scalar = self.ty(of)?.scalar;
                self.expect(of, scalar).map(|()| self.per_lane(scalar))
            }
            Expr::Any(mask) => self.expect(mask, self.per_lane(Scalar::Bool)).map(|()| Scalar::Bool.into()),
            Expr::Neighbour(axis, _, of) => {
                let is_outside =
                    matches!(self.module.form, Form::Registers { register, .. } if register.along(axis) < 2);
                require!(!is_outside, "the neighbour is in another register");
                let ty = self.per_lane(self.ty(of)?.scalar);
                self.expect(of, ty).map(|()| ty)
            }
            Expr::Param | Expr::Const(_) | Expr::Undef | Expr::Root(_) | Expr::Geometry(_) => {
                Err("a parameter or a value that floats has no Let".into())
            }
        }
    }

    fn op(&self, op: Op, operands: &[Value]) -> Result<Type> {
        require!(operands.len() == op.operands().len(), "{} takes {} operands", op.name(), op.operands().len());
        let varying = self.ty(operands[0])?.varying;
        for (position, (&operand, &scalar)) in operands.iter().zip(op.operands()).enumerate() {
            let is_uniform_count = op.is_shift() && position == 1 && !self.ty(operand)?.varying;
            self.expect(operand, Type { scalar, varying: varying && !is_uniform_count })?;
        }
        let is_legal = match (op, operands.get(1).and_then(|&second| self.function.constant(second))) {
            (Op::SDiv | Op::SRem, Some(0 | u32::MAX)) | (Op::UDiv | Op::URem, Some(0)) => false,
            (Op::FMinNum | Op::FMaxNum | Op::Column | Op::Row, _) => false,
            (_, Some(count)) if op.is_shift() => count < 32,
            _ => true,
        };
        require!(is_legal || !self.module.has_registers(), "{} is unguarded in register form", op.name());
        Ok(Type { scalar: op.result(), varying })
    }
}

fn is_word(cell: Cell) -> bool {
    matches!(cell, Cell::U32 | Cell::I32 | Cell::F32)
}
