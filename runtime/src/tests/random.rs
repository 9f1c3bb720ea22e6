//! Random nests of branches, loops, early exits, calls and arrays, over integers so that every bit counts.

use fastrand::Rng;
use lanepipe_ir::{Axis, Bool, Builder, Exit, FunctionId, I32, Op, Scalar, Variable};

use super::{Pixel, assert_agreement, compilers, module, uniform};

const OPS: [Op; 10] =
    [Op::IAdd, Op::ISub, Op::IMul, Op::SDiv, Op::SRem, Op::SMin, Op::IAnd, Op::IXor, Op::Shl, Op::UShr];

/// What the code at one point can see.
#[derive(Clone)]
struct Generator<'b> {
    b: &'b Builder,
    random: Rng,
    /// How seldom, in percent, a value comes from a variable. It sets how much of a program is uniform.
    steadiness: u32,
    values: Vec<I32<'b>>,
    variables: Vec<Variable>,
    exits: Vec<Exit>,
    functions: Vec<FunctionId>,
}

impl<'b> Generator<'b> {
    fn inner(&mut self) -> Self {
        Generator { random: self.random.fork(), ..self.clone() }
    }

    fn variable(&mut self) -> Variable {
        *self.random.choice(&self.variables).expect("there are globals")
    }

    fn value(&mut self, depth: u32) -> I32<'b> {
        let b = self.b;
        match self.random.u32(..if depth == 0 { 6 } else { 14 }) {
            0 => b.i32(self.random.i32(-1..9)),
            1 => uniform(b, b.i32(self.random.i32(0..4))),
            2 | 3 => *self.random.choice(&self.values).expect("there are inputs"),
            4 | 5 if self.random.u32(..100) < self.steadiness => self.values[self.values.len() - 1],
            4 | 5 => b.get(self.variable(), self.random.i32(0..2)).i32(),
            6 => b.get(self.variable(), self.value(depth - 1)).i32(),
            7 => self.condition().select(self.value(depth - 1), self.value(depth - 1)),
            8 if self.random.u32(..100) >= self.steadiness => {
                let axis = if self.random.bool() { Axis::X } else { Axis::Y };
                (self.value(depth - 1) & 0xff).to_f32().derivative(axis).to_i32()
            }
            _ => {
                let op = self.random.choice(OPS).expect("there are some");
                b.op(op, &[self.value(depth - 1).into(), self.value(depth - 1).into()]).i32()
            }
        }
    }

    fn condition(&mut self) -> Bool<'b> {
        (self.value(1) & 7).lt(self.random.i32(1..7))
    }

    fn declare(&mut self) {
        let len = self.random.choice([1, 1, 1, 1, 3, 12]).expect("there are some");
        let (variable, first) = (self.b.variable(Scalar::I32, len), self.value(1));
        (0..len as i32).for_each(|index| self.b.set(variable, index, first + index));
        self.variables.push(variable);
    }

    /// Some statements, and a value from their end.
    fn block(mut self, depth: u32) -> I32<'b> {
        (0..self.random.u32(1..5)).for_each(|_| self.statement(depth));
        let value = self.value(1);
        if let Some(&exit) = self.random.choice(&self.exits).filter(|_| self.random.u32(..8) == 0) {
            self.b.leave(exit);
        }
        value
    }

    fn statement(&mut self, depth: u32) {
        let b = self.b;
        match self.random.u32(..if depth == 0 { 7 } else { 13 }) {
            0 => self.declare(),
            1 => {
                let value = self.value(3);
                self.values.push(value);
            }
            2 if let Some(&exit) = self.random.choice(&self.exits) => b.leave_if(self.condition(), exit),
            3 if let Some(&callee) = self.random.choice(&self.functions) => {
                let result = b.call(callee, &[self.value(1).into(), self.value(0).into()])[0];
                self.values.push(result.i32());
            }
            2..7 => {
                let (variable, index) = (self.variable(), if self.random.bool() { self.value(0) } else { b.i32(0) });
                let kept = if self.random.bool() { b.get(variable, index).i32() * 3 } else { b.i32(0) };
                b.set(variable, index, kept + self.value(2));
            }
            7..10 => {
                let merged = b.branch(self.condition(), |_| self.inner().block(depth - 1));
                self.values.push(merged);
            }
            10 => b.scope(|exit| self.inside(exit, None, depth)),
            _ => {
                let trips = if self.random.bool() { b.i32(self.random.i32(0..7)) } else { self.value(0) & 3 };
                let (counter, carried) = (b.local(b.i32(0)), b.local(self.value(0)));
                b.repeat(|exit| {
                    b.poll(1);
                    b.leave_if(counter.get().ge(trips), exit);
                    self.inside(exit, Some(counter.get() + carried.get()), depth);
                    counter.set(counter.get() + 1);
                    carried.set(carried.get() * 5 / 3);
                });
                self.values.push(counter.get() ^ carried.get());
            }
        }
    }

    fn inside(&mut self, exit: Exit, counter: Option<I32<'b>>, depth: u32) {
        let mut inner = self.inner();
        inner.exits.push(exit);
        inner.values.extend(counter);
        inner.block(depth - 1);
    }

    fn function(&mut self) {
        let (b, mut inner) = (self.b, self.inner());
        self.functions.push(b.function("random", &[Scalar::I32; 2], |args| {
            inner.values = args.iter().map(|arg| arg.i32()).collect();
            inner.declare();
            let result = inner.variables[inner.variables.len() - 1];
            b.scope(|exit| (0..2).for_each(|_| inner.inside(exit, None, 3)));
            vec![b.get(result, 0)]
        }));
    }
}

pub fn program(pixel: Pixel<'_>, seed: u64) {
    let (b, mut random) = (pixel.b, Rng::with_seed(seed));
    let (steadiness, values) = (random.u32(..100), vec![pixel.input(0), pixel.input(1), uniform(b, b.i32(4))]);
    let mut generator =
        Generator { b, random, steadiness, values, variables: vec![], exits: vec![], functions: vec![] };
    generator.variables.push(b.variable(Scalar::I32, 1));
    b.set(generator.variables[0], 0, b.i32(1));
    (0..2).for_each(|_| generator.declare());
    (0..seed % 3).for_each(|_| generator.function());
    (0..6).for_each(|_| generator.statement(3));
    pixel.output(3, generator.values.iter().fold(b.i32(0), |sum, &value| sum * 31 + value));
    (0..3).for_each(|plane| pixel.output(plane, b.get(generator.variables[plane], pixel.input(0))));
}

/// `LANEPIPE_IR_PROGRAMS` asks for a longer run.
pub fn count() -> u64 {
    std::env::var("LANEPIPE_IR_PROGRAMS").map_or(120, |count| count.parse().expect("a count"))
}

#[test]
fn random_control_flow_agrees_with_the_interpreter() {
    let runtimes = compilers(&[4, 8, 16]);
    for (seed, runtime) in (0..count()).zip(runtimes.chunks(1).cycle()) {
        assert_agreement(&format!("seed {seed}"), &module(|pixel| program(pixel, seed)), runtime);
    }
}
