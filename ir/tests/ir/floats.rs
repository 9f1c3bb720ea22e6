//! Random formulas keep their bits through `cheapen_floats`, on the inputs where its reasoning is thinnest.

use lanepipe_ir::{Arguments, Builder, Interpreter, Module, Op, Scalar, Val, layout, passes, verify};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

const INPUTS: usize = 3;

layout! {
    struct Job {
        live inputs: [f32; INPUTS],
        live result: f32,
    }
}

const CONSTANTS: [f32; 10] = [0.0, 0.0, 1.0, 0.5, 3.0, 4.6, 0.1, 41.0, 1e-30, f32::MAX];
const EDGES: [f32; 10] =
    [0.0, f32::MIN_POSITIVE, 4.6 * f32::MIN_POSITIVE, 1e-19, 0.5, 1.0, 3e19, f32::MAX, f32::INFINITY, f32::NAN];

fn signed(magnitude: impl Strategy<Value = f32>) -> impl Strategy<Value = f32> {
    (magnitude, any::<bool>()).prop_map(|(magnitude, is_negative)| if is_negative { -magnitude } else { magnitude })
}

/// Denormals are left out, since the passes may keep one that arithmetic would flush.
fn input() -> impl Strategy<Value = f32> {
    let tiny = (1_u32 << 23..30 << 23).prop_map(f32::from_bits);
    signed(prop_oneof![3 => select(&EDGES[..]), 2 => tiny, 1 => 0.001_f32..50.0])
}

/// An operation, the earlier values that it takes, and a constant that it may take as its second or third operand.
type Step = (usize, [Index; 3], f32, usize);

fn build(steps: &[Step]) -> Module {
    use Op::*;
    let ops = [FNeg, FAbs, FAdd, FSub, FMul, Fma, FDiv, FDiv, Sqrt, Floor, FMin, FMax, FMinNum, FMaxNum, FLt, FLe, FEq];
    let b = Builder::new(Module::new(true));
    b.entry("formula", || {
        let job = b.job::<Job>();
        let mut values: Vec<Val> = (0..INPUTS as i32).map(|at| job.at(Job::inputs()).index(at).load().into()).collect();
        for &(choice, picks, constant, place) in steps {
            let op = ops[choice % ops.len()];
            // The first operand is a recent value, so that most steps lead to the result.
            let mut operands = picks.map(|pick| *pick.get(&values));
            operands[0] = *picks[0].get(&values[values.len() - 2..]);
            if let Some(operand) = operands.get_mut(place) {
                *operand = b.f32(constant).into();
            }
            let value = b.op(op, &operands[..op.operands().len()]);
            let otherwise = if place == 1 { b.f32(f32::NAN) } else { operands[2].f32() };
            let is_test = op.result() == Scalar::Bool;
            values.push(if is_test {
                value.bool().select(values[values.len() - 1].f32(), otherwise).into()
            } else {
                value
            });
        }
        job.at(Job::result()).write(values[values.len() - 1].f32());
    });
    b.finish()
}

#[allow(unsafe_code, reason = "the module follows a pointer")]
fn run(interpreter: &Interpreter, inputs: [f32; INPUTS]) -> Option<u32> {
    let mut job = Job { inputs, result: 0.0 };
    let arguments = Arguments { job: (&raw mut job).expose_provenance(), ..Arguments::default() };
    // SAFETY: the module touches only the job.
    assert_eq!(unsafe { interpreter.run(&mut interpreter.quad(), arguments) }, 0);
    (!job.result.is_nan()).then_some(job.result.to_bits())
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 4 * ProptestConfig::default().cases, ..ProptestConfig::default() })]

    #[test]
    fn random_formulas_keep_their_bits(
        steps in prop::collection::vec((0..1000_usize, any::<[Index; 3]>(), signed(select(&CONSTANTS[..])), 1..5_usize), 2..10),
        inputs in prop::collection::vec(prop::array::uniform3(input()), 20),
    ) {
        let mut module = build(&steps);
        passes::remove_dead_code(&mut module);
        let (before, text) = (Interpreter::new(&module), module.to_string());
        passes::cheapen_floats(&mut module);
        verify(&module).unwrap();
        let after = Interpreter::new(&module);
        for inputs in inputs {
            prop_assert_eq!(run(&before, inputs), run(&after, inputs), "{:?}\n{}\n{}", inputs, text, module);
        }
    }
}
