//! When narrower groups are tried, and that no result shows it.

use std::sync::Arc;
use std::time::Duration;

use lanepipe_ir::Module;

use super::{Program, interpreter, module, random, runtime};
use crate::{Backend, Options, Recipe, Runtime};

struct Repeatable(Module);

impl Recipe for Repeatable {
    fn build(&self) -> Module {
        self.0.clone()
    }

    fn is_repeatable(&self) -> bool {
        true
    }
}

fn repeatable<'r>(runtime: &'r Runtime, module: &Module) -> Program<'r> {
    Program(runtime, runtime.kernels().get(Vec::new(), 64, || Arc::new(Repeatable(module.clone()))).unwrap())
}

fn example() -> Module {
    module(|pixel| random::program(pixel, 2))
}

#[test]
fn a_long_job_decides_its_trials_and_keeps_its_bits() {
    let (module, uniforms) = (example(), std::array::from_fn(|index| index as u32));
    let inputs = [3, 5].map(|step| std::array::from_fn(|pixel| (pixel * step % 13) as u32));
    let expected = Program::new(&interpreter(), &module).run(&uniforms, &inputs, 4);
    for (backend, threads) in [(Backend::Llvm, 3), (Backend::Auto, 8), (Backend::Llvm, 32)] {
        let runtime = Runtime::new(Options { backend, threads: Some(threads), ..Options::default() }).unwrap();
        let program = repeatable(&runtime, &module);
        let (kernel, mut has_sampled) = (&program.1, false);
        while kernel.may_improve() || kernel.is_improving() || kernel.trial().is_some() {
            kernel.expect(Duration::MAX);
            has_sampled |= kernel.trial().is_some_and(|trial| trial.challenger.code().is_some());
            let job = |_| {
                assert!(program.run(&uniforms, &inputs, 4) == expected, "{backend:?}");
                Ok(())
            };
            runtime.pool().for_each(threads, job).unwrap();
        }
        assert!(has_sampled, "{backend:?}");
        assert!(program.run(&uniforms, &inputs, 4) == expected, "{backend:?}");
    }
}

#[test]
fn only_a_long_job_compiles_a_challenger() {
    let runtime = runtime(Backend::Llvm, None, None);
    let kernel = repeatable(&runtime, &example()).1;
    kernel.expect(Duration::from_micros(1));
    assert!(!kernel.is_on_trial());
    // Without `auto`, no thread is left in LLVM.
    kernel.expect(Duration::MAX);
    assert!(kernel.trial().unwrap().challenger.code().is_some());
}

#[test]
fn there_is_no_trial_of_fixed_lanes_or_of_jobs_that_must_run_once() {
    assert!(repeatable(&runtime(Backend::Llvm, None, Some(64)), &example()).1.trial().is_none());
    assert!(Program::new(&runtime(Backend::Llvm, None, None), &example()).1.trial().is_none());
}
