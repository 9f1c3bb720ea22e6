//! Writes the text form. It copes with a module that breaks the rules, since that is when it is most needed.

use std::cell::RefCell;
use std::fmt::{self, Display, Formatter};
use std::hash::Hash;

use rustc_hash::FxHashMap;

use super::{AXES, CELLS, SCALARS, SIDES, Words, literal, spell};
use crate::{
    Access, Block, Expr, Extent, Form, Function, Label, Module, Shape, ShapeData, Stmt, Type, Value, ValueData,
    with_stack,
};

/// Deeper blocks are indented no further, so that the text of a long `else if` chain grows in step with it.
const DEEPEST_INDENT: usize = 40;

fn word<T: PartialEq>(words: Words<T>, member: T) -> &'static str {
    spell(words, member).expect("the set is complete")
}

fn list<T: Display>(items: impl IntoIterator<Item = T>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}

impl Display for Type {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let scalar = word(SCALARS, self.scalar);
        if self.varying { write!(f, "<{scalar}>") } else { f.write_str(scalar) }
    }
}

impl Display for Extent {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{}", self.width, self.height)
    }
}

impl Display for Module {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self.form {
            Form::Scalar => writeln!(f, "form scalar")?,
            Form::Masked => writeln!(f, "form masked")?,
            Form::Registers { group, register } => writeln!(f, "form registers {group} in {register}")?,
        }
        if self.fuse {
            writeln!(f, "fuse")?;
        }
        for (id, data) in self.layouts.iter() {
            let ShapeData::Struct(data) = data else { continue };
            let fields = list(data.fields.iter().map(|field| format!("{}: {}", field.name, shape(self, field.shape))));
            writeln!(f, "struct {}{} {{ {fields} }}", shape(self, id), if data.packed { " packed" } else { "" })?;
        }
        for (root, id) in [("state", self.state), ("uniforms", self.uniforms), ("job", self.job)] {
            id.map_or(Ok(()), |id| writeln!(f, "{root} {}", shape(self, id)))?;
        }
        if !self.specialisation.0.is_empty() {
            let fixed = self.specialisation.0.iter().map(|(offset, bits)| format!("{offset}: {bits}"));
            writeln!(f, "fixed [{}]", list(fixed))?;
        }
        for (variable, data) in &self.variables {
            match data.table.as_ref().map(|table| table.iter().map(|&bits| literal(data.ty.scalar, Expr::Const(bits))))
            {
                Some(elements) => writeln!(f, "{variable} = {} table [{}]", data.ty, list(elements))?,
                None => writeln!(f, "{variable} = {}[{}]", data.ty, data.len)?,
            }
        }
        for (role, id) in [("prologue", self.prologue), ("entry", self.entry)] {
            id.map_or(Ok(()), |id| writeln!(f, "{role} {id}"))?;
        }
        for (id, function) in &self.functions {
            let (values, labels) = Default::default();
            let printer = Printer { module: self, function, renumbers: f.alternate(), values, labels };
            let (params, exit) = (printer.definitions(&function.params), printer.header(function.exit));
            write!(f, "\nfn {id} {:?}({params}) -> {exit} ", function.name)?;
            printer.block(f, &function.body, 0)?;
            writeln!(f)?;
        }
        Ok(())
    }
}

fn shape(module: &Module, id: Shape) -> String {
    match &module.layouts[id] {
        ShapeData::Number(cell) => word(CELLS, *cell).into(),
        ShapeData::Pointer(target) => format!("*{}", shape(module, *target)),
        ShapeData::Array(element, len) => format!("[{len}]{}", shape(module, *element)),
        ShapeData::Struct(data) => {
            let earlier = module.layouts.iter().take_while(|&(other, _)| other != id);
            match earlier
                .filter(|(_, other)| matches!(other, ShapeData::Struct(other) if other.name == data.name))
                .count()
            {
                0 => format!("#{}", data.name),
                namesakes => format!("#{}#{namesakes}", data.name),
            }
        }
    }
}

struct Printer<'a> {
    module: &'a Module,
    function: &'a Function,
    renumbers: bool,
    values: RefCell<FxHashMap<Value, usize>>,
    labels: RefCell<FxHashMap<Label, usize>>,
}

impl Printer<'_> {
    fn name<T: Display + Eq + Hash>(&self, sigil: char, seen: &RefCell<FxHashMap<T, usize>>, id: T) -> String {
        let count = seen.borrow().len();
        if self.renumbers { format!("{sigil}{}", seen.borrow_mut().entry(id).or_insert(count)) } else { id.to_string() }
    }

    fn label(&self, label: Label) -> String {
        self.name('L', &self.labels, label)
    }

    fn value(&self, value: Value) -> String {
        match self.function.values.get(value) {
            Some(&ValueData { ty: Type { scalar, varying }, expr }) if expr.floats() => match varying {
                true => format!("<{}>", literal(scalar, expr)),
                false => literal(scalar, expr),
            },
            _ => self.name('%', &self.values, value),
        }
    }

    fn values(&self, values: &[Value]) -> String {
        list(values.iter().map(|&value| self.value(value)))
    }

    fn definitions(&self, values: &[Value]) -> String {
        list(values.iter().map(|&value| format!("{}: {}", self.value(value), self.function[value].ty)))
    }

    fn header(&self, label: Label) -> String {
        format!("{}({})", self.label(label), self.definitions(&self.function.labels[label]))
    }

    fn access(&self, Access { base, index, cell }: Access) -> String {
        format!("{} {}[{}]", word(CELLS, cell), self.value(base), self.value(index))
    }

    fn block(&self, f: &mut Formatter<'_>, block: &Block, depth: usize) -> fmt::Result {
        let indent = "  ".repeat(depth.min(DEEPEST_INDENT));
        writeln!(f, "{{")?;
        for stmt in &block.stmts {
            write!(f, "{indent}  {}", self.stmt(stmt))?;
            for (joint, inner) in [" ", " else "].into_iter().zip(stmt.blocks()) {
                f.write_str(joint)?;
                with_stack(|| self.block(f, inner, depth + 1))?;
            }
            writeln!(f)?;
        }
        if let Some(jump) = &block.jump {
            writeln!(f, "{indent}  jump {}({})", self.label(jump.label), self.values(&jump.args))?;
        }
        write!(f, "{indent}}}")
    }

    /// A statement, without its blocks.
    fn stmt(&self, stmt: &Stmt) -> String {
        match *stmt {
            Stmt::Let(value) => format!("{} = {}", self.definitions(&[value]), self.expr(value)),
            Stmt::Set { variable, index, value } => {
                format!("set {variable}[{}], {}", self.value(index), self.value(value))
            }
            Stmt::Write { access, value, mask } => {
                let write = format!("write {}, {}", self.access(access), self.value(value));
                mask.map_or(write.clone(), |mask| format!("{write} where {}", self.value(mask)))
            }
            Stmt::WriteBlock { access, stride, value } => {
                format!("writeblock {}, {}", self.access(access), self.values(&[stride, value]))
            }
            Stmt::Call { callee, ref args, ref results } => {
                let name = self.module.functions.get(callee).map_or("", |function| &function.name).escape_debug();
                format!("call {callee}({}) -> ({}) ; {name}", self.values(args), self.definitions(results))
            }
            Stmt::If { label, condition, .. } => format!("if {} -> {}", self.value(condition), self.header(label)),
            Stmt::Scope { label, .. } => format!("scope -> {}", self.header(label)),
            Stmt::Loop { label, next, ref inits, .. } => {
                format!("loop {} from ({}) -> {}", self.header(next), self.values(inits), self.header(label))
            }
            Stmt::Poll { site } => format!("poll {site}"),
            Stmt::Trace { site, ref values } => format!("trace {site} ({})", self.values(values)),
        }
    }

    fn expr(&self, value: Value) -> String {
        match self.function[value].expr {
            Expr::Op(op, operands) => format!("{} {}", op.name(), self.values(&operands)),
            Expr::Select(condition, yes, no) => format!("select {}", self.values(&[condition, yes, no])),
            Expr::Derivative(axis, of) => format!("derivative {} {}", word(AXES, axis), self.value(of)),
            Expr::Field { base, shape: id, field } => {
                let name = self.module.layouts.fields(id).get(field as usize).map_or("?", |field| &field.name);
                format!("field {}, {}, {name}", self.value(base), shape(self.module, id))
            }
            Expr::Element { base, shape: id, index } => {
                format!("element {}, {}, {}", self.value(base), shape(self.module, id), self.value(index))
            }
            Expr::Load(access) => format!("load {}", self.access(access)),
            Expr::LoadNear(access) => format!("loadnear {}", self.access(access)),
            Expr::LoadWord(access, run) => format!("loadword {}, {} of {}", self.access(access), run.part, run.len),
            Expr::LoadRuns(access, run) => format!("loadruns {}, {} of {}", self.access(access), run.part, run.len),
            Expr::Unzip(side, a, b) => format!("unzip {} {}", word(SIDES, side), self.values(&[a, b])),
            Expr::Read(access) => format!("read {}", self.access(access)),
            Expr::ReadBlock(access, stride) => format!("readblock {}, {}", self.access(access), self.value(stride)),
            Expr::Get(variable, index) => format!("get {variable}[{}]", self.value(index)),
            Expr::Splat(of) => format!("splat {}", self.value(of)),
            Expr::InGroup(condition) => format!("ingroup {}", self.value(condition)),
            Expr::Any(mask) => format!("any {}", self.value(mask)),
            Expr::Neighbour(axis, side, of) => {
                format!("neighbour {} {} {}", word(AXES, axis), word(SIDES, side), self.value(of))
            }
            Expr::Param | Expr::Const(_) | Expr::Undef | Expr::Root(_) | Expr::Geometry(_) => self.value(value),
        }
    }
}
