//! From scalar IR to lane IR. [`compile`] tells the order, and each pass is a module with one entry function.
//!
//! All optimisation happens here, once, at the size of one invocation. Back ends only translate.

mod algebra;
mod analysis;
mod choices;
mod dead;
mod derivatives;
mod floats;
mod globals;
mod inline;
mod lanes;
mod legalise;
mod lines;
mod mask;
mod motion;
mod optimiser;
mod outline;
mod polls;
mod prologue;
mod promote;
mod ranges;
mod registers;
mod simplify;
mod split;
mod stagger;
mod transpose;

pub use analysis::cost::module_size;
pub use choices::branch_on_dear_choices;
pub use dead::remove_dead_code;
pub use floats::cheapen_floats;
pub use globals::pass_globals;
pub use inline::inline;
pub use mask::mask;
pub use motion::{hoist_invariants, sink};
pub use outline::outline;
pub use polls::remove_needless_polls;
pub use prologue::extract_prologue;
pub use promote::{expand_small_arrays, promote};
pub use registers::allocate_registers;
pub use simplify::{simplify, unroll};
pub use split::split;

use crate::{Level, Module, Target};

/// The operations in a piece of a giant function. Beyond it LLVM's time for each rises, and frames gain 3% at most.
const PIECE_SIZE: u32 = 500;

/// The size up to which a program is inlined to find what its derivatives are of.
const DERIVATIVE_BUDGET: u32 = 1500;

/// What the code is for: the facts of the CPU that the passes need, and how much code the back end can afford.
#[derive(Clone, Copy, Debug)]
pub struct Machine {
    /// The lanes in one register: 4, 8 or 16.
    pub register_lanes: u32,
    /// The number of vector registers.
    pub registers: u32,
    /// Whether `floor` and its kin are instructions.
    pub has_rounding: bool,
    /// The same for conversions to and from halves.
    pub has_halves: bool,
    /// Whether masks have registers of their own.
    pub has_mask_registers: bool,
    /// Whether the passes choose what is in registers.
    pub allocates_registers: bool,
    /// The lanes in a group, a power of two from 4 to 64, unless the passes are to choose.
    pub lanes: Option<u32>,
    /// The most lanes that the passes may choose.
    pub most_lanes: u32,
    /// The size, in operations, up to which a program has all its calls inlined.
    pub inline_budget: u32,
    /// The size, in operations, up to which a loop is unrolled. Twice as much gains 1%.
    pub unroll_budget: u32,
    /// The size, in operations, up to which a function stays in one piece.
    pub largest_function: u32,
}

impl Machine {
    /// For the fastest code on `target`.
    pub fn fastest(target: &Target) -> Self {
        Machine {
            register_lanes: target.register_lanes(),
            registers: target.registers(),
            has_rounding: target.has_rounding(),
            has_halves: matches!(target.level(), Level::Avx2 | Level::Avx512),
            has_mask_registers: target.has_mask_registers(),
            allocates_registers: target.has_memory_operands(),
            lanes: None,
            most_lanes: 64,
            inline_budget: 4000,
            unroll_budget: 250,
            largest_function: 6000,
        }
    }

    /// For the soonest code on `target`, in 128-bit registers.
    pub fn soonest(target: &Target) -> Self {
        Machine {
            register_lanes: 4,
            has_halves: false,
            allocates_registers: false,
            inline_budget: 0,
            unroll_budget: 30,
            largest_function: 2000,
            ..Machine::fastest(target)
        }
    }
}

/// A module that breaks a rule which only the passes can see.
#[derive(Clone, Debug, thiserror::Error)]
pub enum Error {
    /// Something that must be uniform is not.
    #[error("in `{function}`, {what} differs between neighbouring invocations")]
    Varying {
        /// The function's name.
        function: String,
        /// The kind of operand.
        what: &'static str,
    },
}

/// Turns a module in scalar form into [`Form::Registers`](crate::Form).
pub fn compile(module: Module, machine: &Machine) -> Result<Module, Error> {
    Ok(compile_while(module, machine, &|| true)?.expect("nothing stops it"))
}

/// The same, unless `goes_on` says no between two stages.
pub fn compile_while(
    mut module: Module,
    machine: &Machine,
    goes_on: &dyn Fn() -> bool,
) -> Result<Option<Module>, Error> {
    check(&module, "building");
    optimise(&mut module, machine);
    check(&module, "optimising");
    if !goes_on() {
        return Ok(None);
    }
    mask(&mut module)?;
    check(&module, "masking");
    promote(&mut module);
    simplify(&mut module);
    remove_dead_code(&mut module);
    branch_on_dear_choices(&mut module);
    sink(&mut module);
    lines::fill_in_lines(&mut module);
    let lanes = lanes::choose(&module, machine);
    outline(&mut module, machine.largest_function, PIECE_SIZE);
    split(&mut module, machine, lanes);
    check(&module, "splitting");
    if machine.allocates_registers {
        allocate_registers(&mut module, machine);
        check(&module, "allocating registers");
    }
    Ok(goes_on().then_some(module))
}

/// In a debug build, a stage that breaks a rule is named at once.
fn check(module: &Module, stage: &str) {
    if cfg!(debug_assertions) {
        crate::verify(module).unwrap_or_else(|error| panic!("after {stage}: {error}\n{module}"));
    }
}

/// The same module without derivatives, if each lane can work out its neighbours' values from its own column and row.
pub fn derivatives_alone(mut module: Module) -> Option<Module> {
    expose_values(&mut module, DERIVATIVE_BUDGET);
    derivatives::localise(&mut module).then_some(module)
}

/// Turns calls and variables into plain values, as far as that goes, and drops those that are unused.
pub fn expose_values(module: &mut Module, inline_budget: u32) {
    promote(module);
    inline(module, inline_budget);
    pass_globals(module);
    promote(module);
    simplify(module);
    remove_dead_code(module);
}

/// The passes that keep a module in scalar form.
pub fn optimise(module: &mut Module, machine: &Machine) {
    expose_values(module, machine.inline_budget);
    unroll(module, machine.unroll_budget);
    if expand_small_arrays(module) | promote(module) {
        simplify(module);
    }
    cheapen_floats(module);
    remove_needless_polls(module);
    hoist_invariants(module);
    remove_dead_code(module);
    extract_prologue(module);
    remove_dead_code(module);
    sink(module);
}
