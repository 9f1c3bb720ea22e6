//! The passes' own allocation of registers, on machines with so few that every way to memory and back is taken.

use lanepipe_ir::passes::Machine;
use lanepipe_ir::{I32, Target};

use super::{Pixel, assert_agreement, module, random, runtime, uniform};
use crate::{Backend, Runtime};

/// The last two have AVX-512's shape, which LLVM splits for this CPU if it must.
fn machines() -> Vec<Runtime> {
    let host = Machine { allocates_registers: true, ..Machine::fastest(&Target::host()) };
    let widest = Machine { register_lanes: 16, has_mask_registers: true, registers: 32, ..host };
    let machines = [
        (Machine { registers: 5, ..host }, 8),
        (Machine { registers: 7, inline_budget: 0, ..host }, 16),
        (Machine { registers: 9, unroll_budget: 0, largest_function: 0, ..host }, 32),
        (Machine { registers: 6, ..widest }, 16),
        (widest, 64),
    ];
    machines.map(|(machine, lanes)| runtime(Backend::Llvm, None, Some(lanes)).pretending(machine)).into()
}

#[test]
fn random_control_flow_agrees_with_few_registers() {
    for (seed, runtime) in (0..random::count() / 2).zip(machines().chunks(1).cycle()) {
        assert_agreement(&format!("seed {seed}"), &module(|pixel| random::program(pixel, seed)), runtime);
    }
}

/// Each trip passes each of `len` values on to another, and mixes one of them.
fn rotation(pixel: Pixel<'_>, len: usize, step: usize) {
    let b = pixel.b;
    let carried: Vec<_> = (0..len).map(|start| b.local(pixel.input(start % 2) * (start as i32 + 3))).collect();
    let (trips, counter) = ((pixel.input(0) & 3) + (uniform(b, b.i32(0)) & 7), b.local(b.i32(0)));
    b.repeat(|exit| {
        b.leave_if(counter.get().ge(trips), exit);
        let old: Vec<I32> = carried.iter().map(|local| local.get()).collect();
        carried.iter().enumerate().for_each(|(position, local)| local.set(old[(position + step) % len]));
        carried[0].set(carried[0].get() * 3 + old[len / 2]);
        counter.set(counter.get() + 1);
    });
    pixel.output(0, carried.iter().fold(b.i32(0), |sum, local| sum * 31 + local.get()));
    pixel.output(1, carried[1].get());
}

#[test]
fn a_loop_may_pass_each_parameter_for_another() {
    let runtimes = machines();
    for (len, step) in [(2, 1), (7, 1), (7, 6), (12, 5)] {
        assert_agreement(&format!("{len} by {step}"), &module(|pixel| rotation(pixel, len, step)), &runtimes);
    }
}
