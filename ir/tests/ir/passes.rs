//! Each file in `passes/` is a module whose first line names the passes to run. The result is a snapshot beside it.
//!
//! After every pass the module must verify and read back. While it is one function of a quad, the interpreter must
//! also leave the same words in memory as it did for the input.

use std::fs;
use std::path::Path;

use lanepipe_ir::passes::{self, Machine};
use lanepipe_ir::{Arguments, Form, Interpreter, Module, Target, verify};

fn run_pass(name: &str, module: &mut Module) {
    let machine = |cpu| Machine::fastest(&Target::new(Some("x86_64"), Some(cpu)).unwrap());
    match name {
        "choices" => passes::branch_on_dear_choices(module),
        "dead" => passes::remove_dead_code(module),
        "derivatives" => *module = passes::derivatives_alone(module.clone()).unwrap(),
        "expand" => assert!(passes::expand_small_arrays(module)),
        "floats" => passes::cheapen_floats(module),
        "globals" => passes::pass_globals(module),
        "hoist" => passes::hoist_invariants(module),
        "inline" => passes::inline(module, 1000),
        "mask" => passes::mask(module).unwrap(),
        "outline" => passes::outline(module, 16, 4),
        "polls" => passes::remove_needless_polls(module),
        "prologue" => passes::extract_prologue(module),
        "promote" => assert!(passes::promote(module)),
        "registers" => passes::allocate_registers(module, &Machine { registers: 5, ..machine("haswell") }),
        "simplify" => passes::simplify(module),
        "sink" => passes::sink(module),
        "split-avx2" => passes::split(module, &machine("haswell"), 16),
        "split-sse2" => passes::split(module, &machine("x86-64"), 4),
        "unroll" => passes::unroll(module, 100),
        _ => panic!("there is no pass `{name}`"),
    }
}

/// The job's words after a run. It and the uniforms start with four floats and four integers, and output follows.
#[allow(unsafe_code, reason = "the module follows pointers")]
fn interpret(module: &Module) -> Vec<u32> {
    let uniforms = [[0.5, -1.25, 3.0, 7.5].map(f32::to_bits), [0, 1, 3, 5]].concat();
    let (mut job, stop) = ([uniforms.clone(), vec![0; 56]].concat(), 0_u32);
    let arguments = Arguments {
        uniforms: uniforms.as_ptr().expose_provenance(),
        job: job.as_mut_ptr().expose_provenance(),
        stop: (&raw const stop).expose_provenance(),
        ..Arguments::default()
    };
    let interpreter = Interpreter::new(module);
    // SAFETY: the test files keep within these words.
    assert_eq!(unsafe { interpreter.run(&mut interpreter.quad(), arguments) }, 0);
    job
}

fn check(name: &str, text: &str) -> String {
    let passes = text.lines().next().and_then(|line| line.strip_prefix("; passes: ")).expect("a list of passes");
    let mut module: Module = text.parse().unwrap_or_else(|error| panic!("{name}: {error}"));
    verify(&module).unwrap_or_else(|error| panic!("{name}: {error}"));
    let expected = interpret(&module);
    for pass in passes.split(' ') {
        run_pass(pass, &mut module);
        verify(&module).unwrap_or_else(|error| panic!("{name} after {pass}: {error}\n{module}"));
        let printed = format!("{module:#}");
        assert_eq!(format!("{:#}", printed.parse::<Module>().unwrap()), printed, "{name} after {pass}");
        if module.form == Form::Scalar && module.prologue.is_none() {
            assert_eq!(interpret(&module), expected, "{name} after {pass}:\n{module}");
        }
    }
    format!("{module:#}")
}

#[test]
fn files_give_their_snapshots() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/ir/passes");
    let paths = fs::read_dir(&folder).unwrap().map(|entry| entry.unwrap().path());
    let inputs: Vec<_> = paths.filter(|path| path.extension().is_some_and(|extension| extension == "lir")).collect();
    assert!(!inputs.is_empty());
    for path in inputs {
        let name = path.file_stem().unwrap().to_str().unwrap();
        let output = check(name, &fs::read_to_string(&path).unwrap());
        insta::with_settings!({ snapshot_path => &folder, prepend_module_to_snapshot => false, omit_expression => true }, {
            insta::assert_snapshot!(name, output);
        });
    }
}
