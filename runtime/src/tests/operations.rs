//! Each operation gives the bits of its definition, whether its operands are varying, uniform or constant.

use std::array::from_fn;

use fastrand::Rng;
use lanepipe_ir::{I32, Op, Scalar, Val};

use super::{Pixel, Plane, Program, Uniforms, compilers, interpreter, module, uniform};

const FLOATS: [f32; 16] = [
    0.0,
    0.49999997,
    0.5,
    1.0,
    1.5,
    2.5,
    4.0,
    8_388_607.5,
    8_388_609.0,
    2_147_483_520.0,
    2_147_483_648.0,
    1e-40,
    1e-30,
    f32::MAX,
    f32::INFINITY,
    f32::NAN,
];
const INTEGERS: [i32; 14] = [0, 1, 2, 3, 7, 8, 31, 32, 33, 0x7fff, 0x8001, 0x100_0001, i32::MAX, i32::MIN];

#[derive(Clone, Copy, Debug)]
enum Operand {
    Varying,
    Uniform,
    Constant(u32),
}

fn bits(random: &mut Rng, scalar: Scalar) -> u32 {
    let sign = if random.bool() { 1 } else { -1 };
    match (scalar, random.u8(..3)) {
        (Scalar::Bool, _) => random.bool().into(),
        (_, 0) => random.u32(..),
        (Scalar::F32, 1) => (random.f32() * 16.0 - 8.0).to_bits(),
        (Scalar::F32, _) => random.choice(FLOATS).unwrap().copysign(sign as f32).to_bits(),
        _ => random.choice(INTEGERS).unwrap().wrapping_mul(sign).cast_unsigned(),
    }
}

/// Inputs and uniforms come in threes: of floats, of integers and of truth values.
const SCALARS: [Scalar; 3] = [Scalar::F32, Scalar::I32, Scalar::Bool];

fn slot(scalar: Scalar, position: usize) -> usize {
    3 * scalar as usize + position
}

fn from_word(scalar: Scalar, word: I32<'_>) -> Val<'_> {
    match scalar {
        Scalar::F32 => word.bits_to_f32().into(),
        Scalar::Bool => word.ne(0).into(),
        _ => word.into(),
    }
}

fn apply<'b>(pixel: Pixel<'b>, op: Op, operands: [Operand; 3]) -> Val<'b> {
    let b = pixel.b;
    let values = op.operands().iter().enumerate().map(|(position, &scalar)| match operands[position] {
        Operand::Varying => from_word(scalar, pixel.input(slot(scalar, position))),
        Operand::Uniform => from_word(scalar, uniform(b, b.u32(slot(scalar, position) as u32))),
        Operand::Constant(bits) => b.constant(scalar, bits),
    });
    b.op(op, &values.collect::<Vec<_>>())
}

/// Whether two results are the same, but for what is outside the promise: which NaN, and magnitudes up to 2^-126.
fn is_same(op: Op, expected: u32, found: u32) -> bool {
    let both = |test: fn(f32) -> bool| test(f32::from_bits(expected)) && test(f32::from_bits(found));
    let is_tiny = both(|x| x.abs() <= f32::MIN_POSITIVE) && !both(|x| x == 0.0);
    let is_arithmetic = op.result() == Scalar::F32 && !matches!(op, Op::FNeg | Op::FAbs | Op::FromBits);
    expected == found || is_arithmetic && (both(f32::is_nan) || is_tiny)
}

/// See [`Op::MulQ15`].
fn is_avoided(op: Op, [a, b, _]: [u32; 3]) -> bool {
    op == Op::MulQ15 && [0, 16].into_iter().any(|shift| [a, b].map(|word| (word >> shift) as u16) == [0x8000; 2])
}

fn cases(random: &mut Rng, op: Op) -> Vec<(Op, [Operand; 3])> {
    use Operand::{Constant, Uniform, Varying};
    let mut kinds = vec![[Varying; 3], [Uniform; 3]];
    if let [first, second, ..] = *op.operands() {
        kinds.extend([[Varying, Uniform, Uniform], [Constant(bits(random, first)), Varying, Varying]]);
        kinds.extend([Varying, Varying, Uniform].map(|kind| [kind, Constant(bits(random, second)), kind]));
    }
    kinds.into_iter().map(|operands| (op, operands)).collect()
}

#[test]
fn each_operation_has_the_bits_of_its_definition() {
    let random = &mut Rng::with_seed(7);
    for runtime in compilers(&[4, 16]).into_iter().chain([interpreter()]) {
        let ops = Op::ALL.iter().filter(|&&op| op != Op::Fma || runtime.fuses());
        let cases: Vec<_> = ops.flat_map(|&op| cases(random, op)).collect();
        let module = module(|pixel| {
            (0..).zip(&cases).for_each(|(plane, &(op, operands))| pixel.output(plane, apply(pixel, op, operands)));
        });
        let program = Program::new(&runtime, &module);
        for _ in 0..12 {
            let uniforms: Uniforms = from_fn(|slot| bits(random, SCALARS[slot / 3 % 3]));
            let inputs: [Plane; 9] = from_fn(|slot| from_fn(|_| bits(random, SCALARS[slot / 3])));
            for (&(op, kinds), results) in cases.iter().zip(program.run(&uniforms, &inputs, cases.len())) {
                for (pixel, found) in results.into_iter().enumerate() {
                    let operands = from_fn(|position| match (kinds[position], op.operands().get(position)) {
                        (_, None) => 0,
                        (Operand::Varying, Some(&scalar)) => inputs[slot(scalar, position)][pixel],
                        (Operand::Uniform, Some(&scalar)) => uniforms[slot(scalar, position)],
                        (Operand::Constant(bits), _) => bits,
                    });
                    let (expected, options) = (op.evaluate(operands), runtime.options());
                    assert!(
                        is_same(op, expected, found) || is_avoided(op, operands),
                        "{op:?} of {kinds:?} {operands:x?} is {found:x}, not {expected:x}, with {options:?}"
                    );
                }
            }
        }
    }
}

#[test]
fn every_half_widens_exactly_and_floats_round_to_the_nearest_even_one() {
    let widened = |half: u32| Op::FromHalf.evaluate([half, 0, 0]);
    // Rounding takes infinity for the next power of two.
    let size = |half| f32::from_bits(widened(half)).clamp(-65536.0, 65536.0);
    let module = module(|pixel| {
        pixel.output(0, pixel.input(0).half_to_f32());
        (1..4).for_each(|plane| pixel.output(plane, pixel.input(plane).bits_to_f32().to_half()));
    });
    for runtime in compilers(&[16]) {
        let program = Program::new(&runtime, &module);
        for first in (0..1 << 16).step_by(size_of::<Plane>() / size_of::<u32>()) {
            let halves: Plane = from_fn(|pixel| (first + pixel as u32) & 0xffff);
            let ties = halves.map(|half| size(half).midpoint(size(half + 1)));
            let [below, at, above] = [-1, 0, 1].map(|step| ties.map(|tie| tie.to_bits().wrapping_add_signed(step)));
            let inputs: [Plane; 9] =
                from_fn(|slot| [halves.map(|half| half | 0xbeef_0000), below, at, above][slot % 4]);
            let results = program.run(&from_fn(|_| 0), &inputs, 4);
            for (pixel, half) in halves.into_iter().enumerate() {
                assert_eq!(results[0][pixel], widened(half), "{half:#x}");
                let rounded = [1, 2, 3].map(|plane| results[plane][pixel]);
                assert!(
                    half & 0x7fff >= 0x7c00 || rounded == [half, half + half % 2, half + 1],
                    "{half:#x}: {rounded:x?}"
                );
            }
        }
    }
}
