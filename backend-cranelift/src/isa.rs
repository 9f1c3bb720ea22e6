//! Cranelift's code generator, set up for a target.

use cranelift_codegen::isa::{self, OwnedTargetIsa};
use cranelift_codegen::settings::{self, Configurable, Flags};
use lanepipe_ir::{Level, PointerWidth, Target};

use crate::Error;

const SETTINGS: [(&str, &str); 5] = [
    ("opt_level", "none"),
    ("enable_verifier", if cfg!(debug_assertions) { "true" } else { "false" }),
    ("unwind_info", "false"),
    // A frame may be larger than the guard page.
    ("enable_probestack", "true"),
    ("probestack_strategy", "inline"),
];

const SSE4: [&str; 5] = ["has_sse3", "has_ssse3", "has_sse41", "has_sse42", "has_popcnt"];
const AVX2: [&str; 6] = ["has_avx", "has_avx2", "has_fma", "has_bmi1", "has_bmi2", "has_lzcnt"];

pub(crate) fn create(target: &Target) -> Result<OwnedTargetIsa, Error> {
    let mut isa = isa::lookup(target.triple().clone())
        .ok()
        .filter(|_| target.pointer_width() == PointerWidth::Bits64)
        .ok_or_else(|| Error::Target(target.triple().to_string()))?;
    let features: &[&[&str]] = match target.level() {
        Level::Sse2 | Level::Neon => &[],
        Level::Sse4 => &[&SSE4],
        Level::Avx2 | Level::Avx512 => &[&SSE4, &AVX2],
    };
    for feature in features.iter().copied().flatten() {
        isa.enable(feature).expect("x86-64 has this setting");
    }
    let mut shared = settings::builder();
    for (name, value) in SETTINGS {
        shared.set(name, value).expect("Cranelift has this setting");
    }
    isa.finish(Flags::new(shared)).map_err(|error| Error::Codegen(error.to_string()))
}
