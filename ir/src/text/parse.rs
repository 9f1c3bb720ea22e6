//! Reads the text form. Whether the module keeps the rules is the verifier's business.

use std::str::FromStr;

use rustc_hash::FxHashMap;

use super::lex::{ParseError, Result, Tokens};
use super::{AXES, CELLS, SCALARS, SIDES, read_literal};
use crate::{
    Access, Block, Expr, Extent, FieldData, Form, Function, FunctionId, Jump, Label, Module, Op, Run, Shape, ShapeData,
    Specialisation, Stmt, StructData, Type, Value, ValueData, Variable, VariableData, with_stack,
};

impl FromStr for Module {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self> {
        let (module, names, locals) = Default::default();
        let mut parser = Parser { tokens: Tokens::new(text), module, function: Function::new(""), names, locals };
        parser.declare_functions(text);
        while !parser.tokens.peek().is_empty() {
            parser.item()?;
        }
        Ok(parser.module)
    }
}

#[derive(Default)]
struct Names<'a> {
    structs: FxHashMap<&'a str, Shape>,
    variables: FxHashMap<&'a str, Variable>,
    functions: FxHashMap<&'a str, FunctionId>,
}

#[derive(Default)]
struct Locals<'a> {
    values: FxHashMap<&'a str, Value>,
    labels: FxHashMap<&'a str, Label>,
    floating: FxHashMap<ValueData, Value>,
}

struct Parser<'a> {
    tokens: Tokens<'a>,
    module: Module,
    /// The one being read.
    function: Function,
    names: Names<'a>,
    locals: Locals<'a>,
}

fn known<T: Copy>(tokens: &mut Tokens<'_>, expected: &str, names: &FxHashMap<&str, T>) -> Result<T> {
    tokens.read(expected, |token| names.get(token).copied())
}

impl<'a> Parser<'a> {
    /// Functions alone may be named before they are defined.
    fn declare_functions(&mut self, text: &'a str) {
        let mut tokens = Tokens::new(text);
        while !tokens.peek().is_empty() {
            if tokens.take() == "fn" && tokens.peek().starts_with('@') {
                self.names.functions.insert(tokens.peek(), self.module.functions.push(Function::new("")));
            }
        }
    }

    /// Items between two brackets, with commas between them.
    fn list<T>(&mut self, brackets: &str, mut item: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let ((open, close), mut items) = (brackets.split_at(1), Vec::new());
        self.tokens.expect(open)?;
        while !self.tokens.eat(close) {
            items.push(if items.is_empty() { item(self)? } else { self.after(",", &mut item)? });
        }
        Ok(items)
    }

    fn after<T>(&mut self, token: &str, item: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.tokens.expect(token)?;
        item(self)
    }

    fn indexed<T>(&mut self, item: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let index = self.after("[", item)?;
        self.tokens.expect("]").map(|()| index)
    }

    /// An item, and whether it is in the angle brackets that mark it as varying.
    fn maybe_varying<T>(&mut self, item: impl FnOnce(&mut Tokens<'a>) -> Result<T>) -> Result<(T, bool)> {
        let varying = self.tokens.eat("<");
        let item = item(&mut self.tokens)?;
        if varying { self.tokens.expect(">").map(|()| (item, true)) } else { Ok((item, false)) }
    }

    fn item(&mut self) -> Result<()> {
        match self.tokens.peek() {
            name if name.starts_with('$') => return self.variable_definition(name),
            "form" => self.module.form = self.after("form", Self::form)?,
            "fuse" => self.module.fuse = self.tokens.eat("fuse"),
            "struct" => self.after("struct", Self::struct_definition)?,
            "state" => self.module.state = Some(self.after("state", Self::shape)?),
            "uniforms" => self.module.uniforms = Some(self.after("uniforms", Self::shape)?),
            "job" => self.module.job = Some(self.after("job", Self::shape)?),
            "fixed" => self.module.specialisation = self.after("fixed", Self::specialisation)?,
            "prologue" => self.module.prologue = Some(self.after("prologue", Self::function_id)?),
            "entry" => self.module.entry = Some(self.after("entry", Self::function_id)?),
            "fn" => self.after("fn", Self::function_definition)?,
            _ => return Err(self.tokens.error("a declaration")),
        }
        Ok(())
    }

    fn form(&mut self) -> Result<Form> {
        if !self.tokens.eat("registers") {
            return self.tokens.one_of(&[("scalar", Form::Scalar), ("masked", Form::Masked)]);
        }
        let extent = |parser: &mut Self| {
            parser.tokens.read("a size such as 4x2", |token| {
                let (width, height) = token.split_once('x')?;
                Some(Extent { width: width.parse().ok()?, height: height.parse().ok()? })
            })
        };
        Ok(Form::Registers { group: extent(self)?, register: self.after("in", extent)? })
    }

    fn specialisation(&mut self) -> Result<Specialisation> {
        let fixed =
            self.list("[]", |parser| Ok((parser.tokens.number()?, parser.after(":", |p| p.tokens.number())?)))?;
        Ok(Specialisation(fixed.into()))
    }

    fn struct_definition(&mut self) -> Result<()> {
        let (key, packed) = (self.tokens.name('#')?, self.tokens.eat("packed"));
        let fields = self.list("{}", |parser| {
            Ok(FieldData { name: parser.tokens.take().into(), shape: parser.after(":", Self::shape)?, doc: "" })
        })?;
        let name = key.split('#').nth(1).unwrap_or_default().into();
        self.names
            .structs
            .insert(key, self.module.layouts.intern(ShapeData::Struct(StructData { name, fields, packed })));
        Ok(())
    }

    fn shape(&mut self) -> Result<Shape> {
        let data = match self.tokens.peek() {
            name if name.starts_with('#') => return known(&mut self.tokens, "a struct", &self.names.structs),
            "*" => ShapeData::Pointer(self.after("*", Self::shape)?),
            "[" => {
                let len = self.indexed(|parser| parser.tokens.number())?;
                ShapeData::Array(self.shape()?, len)
            }
            _ => ShapeData::Number(self.tokens.one_of(CELLS)?),
        };
        Ok(self.module.layouts.intern(data))
    }

    fn ty(&mut self) -> Result<Type> {
        self.maybe_varying(|tokens| tokens.one_of(SCALARS)).map(|(scalar, varying)| Type { scalar, varying })
    }

    fn variable_definition(&mut self, name: &'a str) -> Result<()> {
        let ty = self.after(name, |parser| parser.after("=", Self::ty))?;
        let data = if self.tokens.eat("table") {
            let bits = |token| match read_literal(token)? {
                (scalar, Expr::Const(bits)) if scalar == ty.scalar => Some(bits),
                _ => None,
            };
            let table = self.list("[]", |parser| parser.tokens.read("a constant of the table's type", bits))?;
            VariableData { ty, len: table.len() as u32, table: Some(table.into()) }
        } else {
            VariableData { ty, len: self.indexed(|parser| parser.tokens.number())?, table: None }
        };
        self.names.variables.insert(name, self.module.variables.push(data));
        Ok(())
    }

    fn function_id(&mut self) -> Result<FunctionId> {
        known(&mut self.tokens, "a function", &self.names.functions)
    }

    fn function_definition(&mut self) -> Result<()> {
        let (key, id) = (self.tokens.peek(), self.function_id()?);
        let name = if self.tokens.peek().starts_with('"') { self.tokens.take().trim_matches('"') } else { &key[1..] };
        self.locals = Locals::default();
        self.function.params = self.list("()", Self::parameter)?;
        self.function.exit = self.after("->", Self::header)?;
        self.function.body = self.block()?;
        self.module.functions[id] =
            Function { name: name.into(), ..std::mem::replace(&mut self.function, Function::new("")) };
        Ok(())
    }

    fn parameter(&mut self) -> Result<Value> {
        let (name, ty) = (self.tokens.name('%')?, self.after(":", Self::ty)?);
        let value = self.function.new_param(ty);
        self.locals.values.insert(name, value);
        Ok(value)
    }

    fn header(&mut self) -> Result<Label> {
        let (name, params) = (self.tokens.name('L')?, self.list("()", Self::parameter)?);
        let label = self.function.labels.push(params);
        self.locals.labels.insert(name, label);
        Ok(label)
    }

    fn value(&mut self) -> Result<Value> {
        if self.tokens.peek().starts_with('%') {
            return known(&mut self.tokens, "a value that is defined", &self.locals.values);
        }
        let ((scalar, expr), varying) = self.maybe_varying(|tokens| tokens.read("a value", read_literal))?;
        let data = ValueData { ty: Type { scalar, varying }, expr };
        Ok(*self.locals.floating.entry(data).or_insert_with(|| self.function.values.push(data)))
    }

    fn next_value(&mut self) -> Result<Value> {
        self.after(",", Self::value)
    }

    fn values(&mut self) -> Result<Vec<Value>> {
        self.list("()", Self::value)
    }

    fn access(&mut self) -> Result<Access> {
        Ok(Access { cell: self.tokens.one_of(CELLS)?, base: self.value()?, index: self.indexed(Self::value)? })
    }

    fn run(&mut self) -> Result<Run> {
        let number = |this: &mut Self| this.tokens.read("a number", |word| word.parse().ok());
        Ok(Run { part: number(self)?, len: self.after("of", number)? })
    }

    fn element(&mut self) -> Result<(Variable, Value)> {
        Ok((known(&mut self.tokens, "a variable", &self.names.variables)?, self.indexed(Self::value)?))
    }

    fn block(&mut self) -> Result<Block> {
        let mut block = Block::default();
        self.tokens.expect("{")?;
        while !matches!(self.tokens.peek(), "jump" | "}") {
            block.stmts.push(with_stack(|| self.stmt())?);
        }
        if self.tokens.eat("jump") {
            block.jump =
                Some(Jump { label: known(&mut self.tokens, "a label", &self.locals.labels)?, args: self.values()? });
        }
        self.tokens.expect("}").map(|()| block)
    }

    fn stmt(&mut self) -> Result<Stmt> {
        if self.tokens.peek().starts_with('%') {
            let value = self.parameter()?;
            self.function.values[value].expr = self.after("=", Self::expr)?;
            return Ok(Stmt::Let(value));
        }
        let end = |parser: &mut Self| parser.after("->", Self::header);
        Ok(match () {
            () if self.tokens.eat("set") => {
                let (variable, index) = self.element()?;
                Stmt::Set { variable, index, value: self.next_value()? }
            }
            () if self.tokens.eat("write") => {
                let (access, value) = (self.access()?, self.next_value()?);
                Stmt::Write { access, value, mask: self.tokens.eat("where").then(|| self.value()).transpose()? }
            }
            () if self.tokens.eat("writeblock") => {
                Stmt::WriteBlock { access: self.access()?, stride: self.next_value()?, value: self.next_value()? }
            }
            () if self.tokens.eat("call") => {
                let (callee, args) = (self.function_id()?, self.values()?);
                Stmt::Call { callee, args, results: self.after("->", |parser| parser.list("()", Self::parameter))? }
            }
            () if self.tokens.eat("if") => {
                let (condition, label) = (self.value()?, end(self)?);
                Stmt::If { condition, label, arms: Box::new([self.block()?, self.after("else", Self::block)?]) }
            }
            () if self.tokens.eat("scope") => Stmt::Scope { label: end(self)?, body: self.block()? },
            () if self.tokens.eat("loop") => {
                let (next, inits) = (self.header()?, self.after("from", Self::values)?);
                Stmt::Loop { next, inits, label: end(self)?, body: self.block()? }
            }
            () if self.tokens.eat("poll") => Stmt::Poll { site: self.tokens.number()? },
            () if self.tokens.eat("trace") => Stmt::Trace { site: self.tokens.number()?, values: self.values()? },
            () => return Err(self.tokens.error("a statement")),
        })
    }

    fn expr(&mut self) -> Result<Expr> {
        Ok(match () {
            () if self.tokens.eat("select") => Expr::Select(self.value()?, self.next_value()?, self.next_value()?),
            () if self.tokens.eat("derivative") => Expr::Derivative(self.tokens.one_of(AXES)?, self.value()?),
            () if self.tokens.eat("field") => {
                let (base, shape) = (self.value()?, self.after(",", Self::shape)?);
                self.tokens.expect(",")?;
                let position = |name| self.module.layouts.fields(shape).iter().position(|field| field.name == name);
                Expr::Field { base, shape, field: self.tokens.read("a field of the struct", position)? as u32 }
            }
            () if self.tokens.eat("element") => {
                Expr::Element { base: self.value()?, shape: self.after(",", Self::shape)?, index: self.next_value()? }
            }
            () if self.tokens.eat("load") => Expr::Load(self.access()?),
            () if self.tokens.eat("loadnear") => Expr::LoadNear(self.access()?),
            () if self.tokens.eat("loadword") => Expr::LoadWord(self.access()?, self.after(",", Self::run)?),
            () if self.tokens.eat("loadruns") => Expr::LoadRuns(self.access()?, self.after(",", Self::run)?),
            () if self.tokens.eat("unzip") => {
                Expr::Unzip(self.tokens.one_of(SIDES)?, self.value()?, self.next_value()?)
            }
            () if self.tokens.eat("read") => Expr::Read(self.access()?),
            () if self.tokens.eat("readblock") => Expr::ReadBlock(self.access()?, self.next_value()?),
            () if self.tokens.eat("get") => self.element().map(|(variable, index)| Expr::Get(variable, index))?,
            () if self.tokens.eat("splat") => Expr::Splat(self.value()?),
            () if self.tokens.eat("ingroup") => Expr::InGroup(self.value()?),
            () if self.tokens.eat("any") => Expr::Any(self.value()?),
            () if self.tokens.eat("neighbour") => {
                Expr::Neighbour(self.tokens.one_of(AXES)?, self.tokens.one_of(SIDES)?, self.value()?)
            }
            () => {
                let op = *self.tokens.read("an operation", |name| Op::ALL.iter().find(|op| op.name() == name))?;
                let operands = (0..op.operands().len()).map(|i| if i == 0 { self.value() } else { self.next_value() });
                Expr::op(op, &operands.collect::<Result<Vec<_>>>()?)
            }
        })
    }
}
