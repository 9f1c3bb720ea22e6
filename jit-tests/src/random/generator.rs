//! The generator's state, its random choices, and the outline of a program.

use std::rc::Rc;

use fastrand::Rng;

use super::statement::Construct;
use super::syntax::{Node, node};
use super::types::{FLOAT, INT, Kind, Type};

/// The most statements that one call of a function runs, roughly.
const MOST_WORK: u32 = 3000;

const PREAMBLE: &str = "\
#version 300 es
precision highp float;
precision highp int;
out vec4 colour;
";

/// The uniforms are those that `Picture::draw` sets. Each line can be shrunk away.
const DECLARATIONS: [&str; 11] = [
    "uniform int zero;",
    "uniform ivec4 counts;",
    "uniform vec4 reals;",
    "uniform float table[5];",
    "uniform sampler2D picture;",
    "uniform sampler2D data;",
    "ivec2 pixel;",
    "int hash = 1;",
    "float tame(float x) { return abs(x) > 1e-30 ? x : 0.0; }",
    "void see(int x) { hash = hash * 31 + x; }",
    "void see(float x) { see(floatBitsToInt(x)); }",
];

/// How widely a value is meant to differ. Only `Constant` is a promise: it is the mixture that matters.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Spread {
    Constant,
    Uniform,
    Varying,
}

#[derive(Clone)]
pub struct Variable {
    pub name: String,
    pub ty: Type,
    pub spread: Spread,
    pub writable: bool,
}

#[derive(Clone, Copy)]
pub enum Passing {
    In,
    Out,
    InOut,
}

#[derive(Clone)]
pub struct Function {
    pub name: String,
    pub parameters: Vec<(Passing, Type, Spread)>,
    result: Option<Type>,
    work: u32,
}

/// The weights of features in one program. Programs that each lean on a few find more than an even blend does.
pub struct Style {
    pub expression_depth: u32,
    pub uniformity: u32,
    pub aggregates: u32,
    pub loops: u32,
    pub switches: u32,
    pub jumps: u32,
    pub discards: u32,
    pub calls: u32,
    pub effects: u32,
    pub derivatives: u32,
    pub lookups: u32,
    pub observations: u32,
}

pub struct Generator {
    pub rng: Rng,
    pub style: Style,
    pub scope: Vec<Variable>,
    pub constructs: Vec<Construct>,
    /// What the current function returns.
    pub result: Option<Type>,
    /// The most times that the current statement runs in one call, and the statements that a call runs so far.
    pub trips: u32,
    pub work: u32,
    /// The indices around the current expression.
    pub open_indices: u32,
    structs: Vec<Type>,
    functions: Vec<Function>,
    names: usize,
}

/// The program of this seed.
pub fn generate(seed: u64) -> Node {
    let mut rng = Rng::with_seed(seed);
    let mut pick = |weights: &[u32]| weights[rng.usize(..weights.len())];
    let style = Style {
        expression_depth: pick(&[1, 1, 2, 2, 3]),
        uniformity: pick(&[1, 3, 5, 8]),
        aggregates: pick(&[0, 1, 1, 4]),
        loops: pick(&[1, 4, 8]),
        switches: pick(&[0, 1, 3]),
        jumps: pick(&[0, 2, 5]),
        discards: pick(&[0, 0, 1]),
        calls: pick(&[1, 3, 6]),
        effects: pick(&[0, 1, 3]),
        derivatives: pick(&[0, 2, 10]),
        lookups: pick(&[0, 0, 0, 0, 4]),
        observations: pick(&[0, 1, 3]),
    };
    // A few are long enough to be cut into pieces.
    let statements = if seed % 50 == 49 { 150 } else { pick(&[6, 8, 10, 12, 12, 16, 20, 32]) };
    let (scope, constructs, structs, functions) = (inputs(), Vec::new(), Vec::new(), Vec::new());
    let (work, open_indices) = (0, 0);
    Generator {
        rng,
        style,
        scope,
        constructs,
        result: None,
        trips: 1,
        work,
        open_indices,
        structs,
        functions,
        names: 0,
    }
    .program(statements)
}

fn inputs() -> Vec<Variable> {
    let inputs = [
        ("picture", Type::Sampler, Spread::Uniform),
        ("data", Type::Sampler, Spread::Uniform),
        ("table", Type::Array(Rc::new(FLOAT), 5), Spread::Uniform),
        ("counts", Type::Vector(Kind::Int, 4), Spread::Uniform),
        ("reals", Type::Vector(Kind::Float, 4), Spread::Uniform),
        ("pixel", Type::Vector(Kind::Int, 2), Spread::Varying),
        ("(pixel.x * 5 + pixel.y * 3 >> 1)", INT, Spread::Varying),
        ("(gl_FragCoord.xyxy * reals)", Type::Vector(Kind::Float, 4), Spread::Varying),
    ];
    inputs.map(|(name, ty, spread)| Variable { name: name.into(), ty, spread, writable: false }).into()
}

impl Generator {
    pub fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())].clone()
    }

    /// A position among `weights`, with their odds.
    pub fn weighted(&mut self, weights: &[u32]) -> usize {
        let (ticket, mut sum) = (self.rng.u32(..weights.iter().sum::<u32>()), 0);
        let passes_ticket = |weight: &u32| {
            sum += weight;
            sum > ticket
        };
        weights.iter().position(passes_ticket).expect("the ticket is below the sum")
    }

    pub fn name(&mut self, prefix: &str) -> String {
        self.names += 1;
        format!("{prefix}{}", self.names)
    }

    pub fn spread(&mut self) -> Spread {
        if self.rng.u32(0..10) < self.style.uniformity { Spread::Uniform } else { Spread::Varying }
    }

    /// A visible variable that `suits`. Recent ones are likelier, which makes for long chains of dependence.
    pub fn variable(&mut self, suits: impl Fn(&Variable) -> bool) -> Option<Variable> {
        let suitable: Vec<_> = self.scope.iter().filter(|variable| suits(variable)).collect();
        let last = suitable.len().checked_sub(1)?;
        Some(suitable[self.rng.usize(..=last).max(self.rng.usize(..=last))].clone())
    }

    /// A function that returns `result`, or any, if the current one has time to call it here.
    pub fn affordable_function(&mut self, result: Option<&Type>) -> Option<Function> {
        let suits = |function: &&Function| {
            result.is_none_or(|result| function.result.as_ref() == Some(result))
                && self.work + self.trips * function.work <= MOST_WORK
        };
        let function = self.rng.choice(self.functions.iter().filter(suits).collect::<Vec<_>>())?.clone();
        self.work += self.trips * function.work;
        Some(function)
    }

    pub fn any_type(&mut self) -> Type {
        if self.rng.u32(0..12) < self.style.aggregates {
            let element = self.element_type();
            let len = if element.members().is_empty() { self.pick(&[1, 2, 3, 4, 9, 12]) } else { self.rng.usize(1..4) };
            return Type::Array(Rc::new(element), len);
        }
        self.element_type()
    }

    fn element_type(&mut self) -> Type {
        let kind = [Kind::Bool, Kind::Int, Kind::Uint, Kind::Float][self.weighted(&[1, 4, 1, 5])];
        let aggregates = self.style.aggregates;
        match self.weighted(&[16, 4, aggregates.min(1), aggregates * self.structs.len() as u32]) {
            0 => Type::Vector(kind, 1),
            1 => Type::Vector(kind, self.pick(&[2, 2, 3, 4])),
            2 => Type::Matrix(self.pick(&[2, 2, 3]), self.pick(&[2, 2, 3, 4])),
            _ => self.pick(&self.structs.clone()),
        }
    }

    /// `whole`, or the type of a part of it.
    pub fn part_type(&mut self, whole: &Type) -> Type {
        match *whole {
            Type::Vector(kind, size) => Type::Vector(kind, self.rng.usize(1..=size)),
            _ if self.rng.u32(0..5) == 0 => whole.clone(),
            _ => {
                let member = self.pick(&whole.members());
                self.part_type(&member)
            }
        }
    }

    fn program(mut self, statements: u32) -> Node {
        let mut items = DECLARATIONS.map(Node::from).to_vec();
        items.extend((0..self.rng.u32(..=self.style.aggregates.min(2))).map(|_| self.structure()));
        let first_global = self.scope.len();
        items.extend((0..self.rng.u32(0..4)).map(|_| self.global()));
        let functions = self.rng.u32(0..=(statements / 5).min(4));
        let each = statements / (functions + 1);
        items.extend((0..functions).map(|_| self.function(each)));

        (self.result, self.work) = (None, 0);
        let first_local = self.scope.len();
        let mut body: Vec<_> = (0..2).map(|_| node![self.declaration(), ";"].statement()).collect();
        body.extend([self.statements(each), self.calls_of_all(), self.observations(first_local, 1)]);
        self.scope.truncate(first_local);
        node![
            PREAMBLE,
            items.into_iter().map(Node::statement).collect::<Vec<_>>(),
            node!["void shade() {\n", body, "}\n"],
            "void main() {\n",
            Node::from("pixel = ivec2(gl_FragCoord.xy);").statement(),
            "shade();\n",
            self.observations(first_global, 1),
            "colour = vec4(hash & 0xffff, hash >> 16, 0, 1);\n}\n",
        ]
    }

    /// Calls some functions once more, since only one with several calls can stay a call.
    fn calls_of_all(&mut self) -> Node {
        let mut calls = Vec::new();
        for result in self.functions.iter().map(|function| function.result.clone()).collect::<Vec<_>>() {
            let Some(call) = self.call(result.as_ref(), Spread::Varying, 1) else { continue };
            let Some(ty) = result else {
                calls.push(node![call, ";"].statement());
                continue;
            };
            let name = self.name("r");
            calls.push(node![format!("{ty} {name} = "), call, ";"].statement());
            self.scope.push(Variable { name, ty, spread: Spread::Varying, writable: true });
        }
        calls.into()
    }

    fn structure(&mut self) -> Node {
        let fields: Rc<[Type]> = (0..self.rng.u32(1..4)).map(|_| self.any_type()).collect();
        let text: String = fields.iter().enumerate().map(|(position, ty)| format!("{ty} m{position}; ")).collect();
        let ty = Type::Struct(self.structs.len(), fields);
        self.structs.push(ty.clone());
        format!("struct {ty} {{ {text}}};").into()
    }

    fn global(&mut self) -> Node {
        let (ty, name, writable) = (self.any_type(), self.name("g"), self.rng.u32(0..4) > 0);
        let value = self.expression(&ty, Spread::Constant, 1);
        let declaration = node![format!("{}{ty} {name} = ", if writable { "" } else { "const " }), value, ";"];
        let spread = if writable { self.spread() } else { Spread::Constant };
        self.scope.push(Variable { name, ty, spread, writable });
        declaration
    }

    fn function(&mut self, statements: u32) -> Node {
        let (name, outer) = (self.name("f"), self.scope.len());
        let (mut parameters, mut declared) = (Vec::new(), Vec::new());
        for _ in 0..self.rng.u32(0..4) {
            let (name, spread) = (self.name("p"), self.spread());
            let is_sampler = self.rng.u32(0..16) < self.style.lookups;
            let ty = if is_sampler { Type::Sampler } else { self.any_type() };
            let ways = [(Passing::In, ""), (Passing::Out, "out "), (Passing::InOut, "inout ")];
            let (passing, qualifier) = ways[if is_sampler { 0 } else { self.weighted(&[4, 1, 1]) }];
            declared.push(format!("{qualifier}{ty} {name}").into());
            parameters.push((passing, ty.clone(), spread));
            self.scope.push(Variable { name, ty, spread, writable: !is_sampler });
        }
        (self.result, self.work) = ((self.rng.u32(0..5) > 0).then(|| self.any_type()), 1);
        let body = node![self.statements(statements), self.observations(outer, 4), self.return_statement()];
        self.scope.truncate(outer);
        let result = self.result.as_ref().map_or("void".into(), Type::to_string);
        let definition = node![Node::call(format!("{result} {name}"), declared), " {\n", body, "\n}"];
        self.functions.push(Function { name, parameters, result: self.result.clone(), work: self.work });
        definition
    }
}
