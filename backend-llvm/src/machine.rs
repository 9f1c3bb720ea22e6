//! LLVM's code generator, set up for a target.

use std::ffi::CStr;
use std::sync::Once;

use inkwell::OptimizationLevel;
use inkwell::llvm_sys::support::LLVMParseCommandLineOptions;
use inkwell::targets::{CodeModel, InitializationConfig, RelocMode, TargetMachine, TargetTriple};
use lanepipe_ir::Target;

use crate::{Error, RelocationModel};

pub(crate) fn create(target: &Target, relocation_model: RelocationModel) -> Result<TargetMachine, Error> {
    static INITIALISE: Once = Once::new();
    INITIALISE.call_once(|| {
        set_global_options();
        inkwell::targets::Target::initialize_x86(&InitializationConfig::default());
        inkwell::targets::Target::initialize_aarch64(&InitializationConfig::default());
    });
    let triple = TargetTriple::create(&target.triple().to_string());
    let relocation = match relocation_model {
        RelocationModel::Pic => RelocMode::PIC,
        RelocationModel::Static => RelocMode::Static,
        RelocationModel::DynamicNoPic => RelocMode::DynamicNoPic,
    };
    inkwell::targets::Target::from_triple(&triple)
        .map_err(Error::new)?
        .create_target_machine(&triple, target.baseline(), "", OptimizationLevel::Default, relocation, CodeModel::Small)
        .ok_or_else(|| Error::new(format!("no code generator for {}", target.triple())))
}

/// Sets what LLVM takes only for the whole library.
#[allow(unsafe_code, reason = "inkwell does not wrap this")]
fn set_global_options() {
    let words = [
        c"lanepipe",
        // Its schedulers would undo the staggering of a value's parts, and make frames 8% slower.
        c"-enable-misched=false",
        c"-enable-post-misched=false",
        c"-post-RA-scheduler=false",
        // It would move values past the stores that made room for them.
        c"-disable-machine-sink",
        // A spill stays with the source line before it. With none, a third of a profile could be nowhere.
        c"-use-unknown-locations=Disable",
    ];
    let words = words.map(CStr::as_ptr);
    // SAFETY: the count is that of the strings, which end in a zero and last for good.
    unsafe { LLVMParseCommandLineOptions(words.len() as i32, words.as_ptr(), c"".as_ptr()) };
}

/// The CPU that instructions are chosen and ordered for.
pub(crate) fn tuning(target: &Target) -> String {
    match target.cpu() {
        Target::NATIVE => TargetMachine::get_host_cpu_name().to_string(),
        cpu => cpu.into(),
    }
}

/// Whether a CPU gathers more slowly than it loads each lane: 7.0 ns against 4.5 for eight words on Zen 1.
pub(crate) fn gathers_slowly(cpu: &str) -> bool {
    matches!(cpu, "znver1" | "znver2")
}
