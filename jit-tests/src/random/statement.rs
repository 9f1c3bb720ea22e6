//! Random statements.

use super::forms::LOOPS;
use super::generator::{Generator, Spread, Variable};
use super::syntax::{Node, Role, node};
use super::types::{BOOL, INT, Kind, Type};

const DEEPEST: usize = 5;
/// The most times that one statement of a function runs in one call.
const MOST_TRIPS: u32 = 64;

/// A construct around the statements being generated.
#[derive(Clone, Copy, PartialEq)]
pub enum Construct {
    Arm,
    Case,
    Loop,
}

impl Generator {
    /// About `count` statements, those inside constructs included. Their variables stay in scope.
    pub fn statements(&mut self, mut count: u32) -> Node {
        let mut statements = Vec::new();
        while count > 0 {
            let inner = if self.constructs.len() < DEEPEST { self.rng.u32(0..count) } else { 0 };
            let is_construct = inner > 0 && self.rng.u32(0..4) > 0;
            count -= 1 + if is_construct { inner } else { 0 };
            let statement = if is_construct { self.construct(inner) } else { self.simple_statement() };
            statements.push(statement.statement());
        }
        statements.into()
    }

    fn simple_statement(&mut self) -> Node {
        self.work += self.trips;
        let depth = self.rng.u32(0..=self.style.expression_depth);
        let chosen = match self.weighted(&[8, 3, self.style.calls, self.style.observations, self.style.jumps]) {
            0 => self.variable(|variable| variable.writable).and_then(|variable| {
                let ty = self.part_type(&variable.ty);
                self.assignment(&ty, depth)
            }),
            2 => self.call(None, Spread::Varying, depth),
            3 => self.variable(|variable| variable.writable).map(|variable| self.observation(&variable)),
            4 => return node!["if (", self.condition(), ") ", self.jump()],
            _ => None,
        };
        node![chosen.unwrap_or_else(|| self.declaration()), ";"]
    }

    /// Declares a variable, without the semicolon.
    pub fn declaration(&mut self) -> Node {
        let (ty, name, spread) = (self.any_type(), self.name("v"), self.spread());
        let depth = self.rng.u32(0..=self.style.expression_depth);
        let is_long = ty.members().len() > 4;
        let has_value = self.rng.u32(0..if is_long { 2 } else { 8 }) > 0;
        let value = if has_value {
            node![" = ", self.expression(&ty, spread, if is_long { 0 } else { depth })]
        } else {
            node![]
        };
        let declaration = node![format!("{ty} {name}"), value];
        self.scope.push(Variable { name, ty, spread, writable: true });
        declaration
    }

    /// Mixes one scalar of `variable` into the pixel's colour.
    pub fn observation(&mut self, variable: &Variable) -> Node {
        let mut scalar = variable.ty.clone();
        while !scalar.members().is_empty() {
            scalar = self.pick(&scalar.members());
        }
        let function = if let Type::Vector(Kind::Float, _) = scalar { "see(tame(" } else { "see(int(" };
        node![function, &*variable.name, self.selection(&variable.ty, &scalar, Spread::Varying, 0), "))"]
    }

    /// Observes some of the variables from position `first` of the scope on.
    pub fn observations(&mut self, first: usize, one_in: u32) -> Node {
        let mut variables = self.scope[first..].to_vec();
        variables.retain(|variable| variable.writable && self.rng.u32(0..one_in) == 0);
        variables.iter().map(|variable| node![self.observation(variable), ";"].statement()).collect::<Vec<_>>().into()
    }

    fn condition(&mut self) -> Node {
        let (spread, depth) = (self.spread(), self.rng.u32(1..=self.style.expression_depth.min(2)));
        self.expression(&BOOL, spread, depth)
    }

    fn jump(&mut self) -> Node {
        let in_loop = u32::from(self.constructs.contains(&Construct::Loop));
        let in_case = u32::from(self.constructs.contains(&Construct::Case));
        match self.weighted(&[8 * (in_loop | in_case), 8 * in_loop, self.style.discards, 3]) {
            0 => "break;".into(),
            1 => "continue;".into(),
            2 => "discard;".into(),
            _ => self.return_statement(),
        }
    }

    pub fn return_statement(&mut self) -> Node {
        match self.result.clone() {
            Some(ty) => node!["return ", self.full_expression(&ty), ";"],
            None => "return;".into(),
        }
    }

    fn body(&mut self, construct: Construct, count: u32) -> Node {
        let outer = self.scope.len();
        self.constructs.push(construct);
        let statements = node![self.statements(count), self.observations(outer, 2)].with_role(Role::Statement);
        let jumps = self.rng.u32(0..if construct == Construct::Loop { 60 } else { 16 }) < self.style.jumps;
        let last = if jumps { self.jump().statement() } else { node![] };
        self.constructs.pop();
        self.scope.truncate(outer);
        node!["\n", statements, last]
    }

    /// A construct with `count` statements in it.
    fn construct(&mut self, count: u32) -> Node {
        match self.weighted(&[4, self.style.loops, self.style.switches]) {
            1 => self.repetition(count),
            2 => self.switch(count),
            _ => self.branch(count),
        }
    }

    fn branch(&mut self, count: u32) -> Node {
        let first = self.rng.u32(1..=count);
        let head = node!["if (", self.condition(), ") {", self.body(Construct::Arm, first), "}"];
        match count - first {
            0 => head,
            rest if self.rng.u32(0..3) == 0 => node![head, " else ", self.branch(rest)],
            rest => node![head, " else {", self.body(Construct::Arm, rest), "}"],
        }
    }

    fn repetition(&mut self, count: u32) -> Node {
        let form = &LOOPS[self.rng.usize(..LOOPS.len())];
        if self.trips * form.trips > MOST_TRIPS {
            return self.branch(count);
        }
        self.trips *= form.trips;
        let (name, spread) = (self.name("i"), self.spread());
        let [head, tail] = [form.head, form.tail].map(|text| self.fill(&text.replace("$c", &name), &INT, spread, 1));
        self.scope.push(Variable { name, ty: Type::Vector(form.counter, 1), spread: Spread::Uniform, writable: false });
        let body = self.body(Construct::Loop, count);
        self.scope.pop();
        self.trips /= form.trips;
        node![head, body, tail]
    }

    fn switch(&mut self, mut count: u32) -> Node {
        let mut labels = vec!["case 0:", "case 1:", "case 2:", "case 3: case -1:", "default:"];
        self.rng.shuffle(&mut labels);
        let mut parts = vec![node!["switch (", self.full_expression(&INT), " % 4) {\n"]];
        while let Some(label) = labels.pop().filter(|_| count > 0) {
            let own = self.rng.u32(1..=count.div_ceil(2));
            count -= own;
            let end = if self.rng.u32(0..3) > 0 { Node::from("break;").statement() } else { node![] };
            parts.push(node![label, " {", self.body(Construct::Case, own), "}\n", end].with_role(Role::Statement));
        }
        node![parts, "}"]
    }
}
