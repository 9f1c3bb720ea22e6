//! The machine that code is generated for.

use target_lexicon::{Aarch64Architecture, Architecture, BinaryFormat, OperatingSystem};

use crate::PointerWidth;
pub use target_lexicon::Triple;

/// A set of vector instructions. Code uses these and no others, whatever else its CPU has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Level {
    /// The baseline of x86-64, and the least that lanepipe needs of i386.
    Sse2,
    /// x86-64-v2, which has SSSE3 and SSE4.2.
    Sse4,
    /// x86-64-v3, which has AVX2 and FMA.
    Avx2,
    /// x86-64-v4, which has AVX-512 F, BW, CD, DQ and VL.
    Avx512,
    /// The baseline of aarch64.
    Neon,
}

/// CPUs as llc spells them. The first of each level stands for the level itself.
const CPUS: [(Level, &str); 5] = [
    (
        Level::Sse2,
        "x86-64 generic pentium4 pentium-m prescott nocona yonah core2 penryn atom k8 opteron athlon64 btver1",
    ),
    (
        Level::Sse4,
        "x86-64-v2 nehalem corei7 westmere sandybridge ivybridge silvermont goldmont tremont btver2 bdver1 bdver2",
    ),
    (
        Level::Avx2,
        "x86-64-v3 haswell core-avx2 broadwell skylake alderlake raptorlake meteorlake arrowlake lunarlake \
                   sierraforest znver1 znver2 znver3",
    ),
    (
        Level::Avx512,
        "x86-64-v4 skylake-avx512 cascadelake cooperlake icelake-client icelake-server tigerlake rocketlake \
                     sapphirerapids emeraldrapids graniterapids znver4 znver5",
    ),
    (
        Level::Neon,
        "generic cortex-a53 cortex-a55 cortex-a57 cortex-a72 cortex-a76 cortex-a78 neoverse-n1 neoverse-n2 \
                   neoverse-v1 neoverse-v2 ampere1 apple-m1 apple-m2 apple-m3 apple-m4",
    ),
];

/// The first 32-bit CPU with SSE2.
const LEAST_I386: &str = "pentium4";

impl Level {
    /// The names of the CPUs at this level, its own first.
    fn cpus(self) -> impl Iterator<Item = &'static str> {
        CPUS[self as usize].1.split(' ')
    }

    /// The least 64-bit CPU that has this level.
    fn baseline(self) -> &'static str {
        self.cpus().next().expect("each level has a name")
    }

    /// The best level of the CPU that this process runs on.
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    fn host() -> Self {
        macro_rules! has {
            ($($feature:tt)*) => { $(is_x86_feature_detected!($feature))&&* };
        }
        match () {
            () if !has!("ssse3" "sse4.1" "sse4.2" "popcnt") => Level::Sse2,
            () if !has!("avx2" "fma" "bmi1" "bmi2" "f16c" "lzcnt" "movbe") => Level::Sse4,
            () if !has!("avx512f" "avx512bw" "avx512cd" "avx512dq" "avx512vl") => Level::Avx2,
            () => Level::Avx512,
        }
    }

    #[cfg(target_arch = "aarch64")]
    fn host() -> Self {
        Level::Neon
    }
}

/// Why there is no such target.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum TargetError {
    /// The triple is malformed, or is for another architecture.
    #[error("unknown target `{0}`: expected a triple for x86-64, i386 or aarch64, such as `i386-unknown-linux-gnu`")]
    Triple(String),
    /// The architecture has no such CPU.
    #[error("unknown CPU `{name}` for {architecture}: expected one of {known}")]
    Cpu {
        /// What was asked for.
        name: String,
        /// The triple's first part.
        architecture: Architecture,
        /// The architecture's CPUs.
        known: String,
    },
}

/// An architecture, a system and a CPU.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Target {
    triple: Triple,
    cpu: &'static str,
    level: Level,
}

impl Target {
    /// The name of the CPU that this process runs on.
    pub const NATIVE: &str = "native";

    /// This machine.
    pub fn host() -> Self {
        Target { triple: Triple::host(), cpu: Self::NATIVE, level: Level::host() }
    }

    /// A triple and a CPU, as llc spells them. With neither it is this machine, with a CPU alone this system, and with
    /// a triple alone the architecture's baseline.
    pub fn new(triple: Option<&str>, cpu: Option<&str>) -> Result<Self, TargetError> {
        let cpu = cpu.or(triple.is_none().then_some(Self::NATIVE));
        let triple = triple.map_or(Ok(Triple::host()), parse_triple)?;
        let cpu = cpu.or(matches!(triple.architecture, Architecture::X86_32(_)).then_some(LEAST_I386));
        let is_arm = matches!(triple.architecture, Architecture::Aarch64(_));
        let cpus = || {
            let levels = CPUS.iter().map(|&(level, _)| level).filter(|&level| (level == Level::Neon) == is_arm);
            levels.flat_map(|level| level.cpus().map(move |cpu| (cpu, level)))
        };
        let native = (is_arm == (Level::host() == Level::Neon)).then(|| (Self::NATIVE, Level::host()));
        match cpus().chain(native).find(|&(known, _)| cpu.is_none_or(|name| name == known)) {
            Some((cpu, level)) => Ok(Target { triple, cpu, level }),
            None => Err(TargetError::Cpu {
                name: cpu.unwrap_or_default().into(),
                architecture: triple.architecture,
                known: cpus().map(|(cpu, _)| cpu).collect::<Vec<_>>().join(", "),
            }),
        }
    }

    /// One target for each level that this machine can run, the lowest first.
    pub fn runnable() -> impl Iterator<Item = Target> {
        let baselines = CPUS.iter().map(|&(level, _)| Target { triple: Triple::host(), cpu: level.baseline(), level });
        baselines.filter(Target::runs_here)
    }

    /// The architecture and the system.
    pub fn triple(&self) -> &Triple {
        &self.triple
    }

    /// The CPU to tune for, which may be [`NATIVE`](Self::NATIVE).
    pub fn cpu(&self) -> &'static str {
        self.cpu
    }

    /// The least CPU that runs the code, as llc spells it.
    pub fn baseline(&self) -> &'static str {
        match (self.level, self.pointer_width()) {
            (Level::Sse2, PointerWidth::Bits32) => LEAST_I386,
            (level, _) => level.baseline(),
        }
    }

    /// The instructions that code may use.
    pub fn level(&self) -> Level {
        self.level
    }

    /// Whether this process can call code for the target.
    pub fn runs_here(&self) -> bool {
        let host = Level::host();
        self.triple == Triple::host() && self.is_x86() == (host != Level::Neon) && self.level as u8 <= host as u8
    }

    /// Whether it is x86-64 or i386.
    pub fn is_x86(&self) -> bool {
        self.level != Level::Neon
    }

    /// Whether the code follows Windows' rules for stacks. UEFI has the same.
    pub fn is_windows(&self) -> bool {
        matches!(self.triple.operating_system, OperatingSystem::Windows | OperatingSystem::Uefi)
    }

    /// The size of an address.
    pub fn pointer_width(&self) -> PointerWidth {
        match self.triple.architecture {
            Architecture::X86_32(_) => PointerWidth::Bits32,
            _ => PointerWidth::Bits64,
        }
    }

    /// The 32-bit lanes in the widest vector register.
    pub fn register_lanes(&self) -> u32 {
        match self.level {
            Level::Sse2 | Level::Sse4 | Level::Neon => 4,
            Level::Avx2 => 8,
            Level::Avx512 => 16,
        }
    }

    /// The number of vector registers.
    pub fn registers(&self) -> u32 {
        match (self.pointer_width(), self.level) {
            (PointerWidth::Bits32, _) => 8,
            (_, Level::Avx512 | Level::Neon) => 32,
            _ => 16,
        }
    }

    /// Whether [`Op::Fma`](crate::Op) is an instruction.
    pub fn has_fma(&self) -> bool {
        !matches!(self.level, Level::Sse2 | Level::Sse4)
    }

    /// Whether [`Op::Floor`](crate::Op) and its kin are instructions.
    pub fn has_rounding(&self) -> bool {
        self.level != Level::Sse2
    }

    /// Whether an instruction can take an operand from memory. If so the passes allocate the vector registers.
    pub fn has_memory_operands(&self) -> bool {
        self.is_x86()
    }

    /// Whether masks have registers of their own.
    pub fn has_mask_registers(&self) -> bool {
        self.level == Level::Avx512
    }
}

/// Turns spellings that llc takes and `cc -dumpmachine` prints into those that [`Triple`] parses.
fn respell(triple: &str) -> String {
    let parts = triple.split('-').map(|part| {
        let (name, version) = part.split_at(part.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.').len());
        match (part, name) {
            ("amd64", _) => "x86_64".into(),
            ("w64", _) => "pc".into(),
            ("mingw32", _) => "windows-gnu".into(),
            (_, "macos") => format!("macosx{version}"),
            (_, "freebsd" | "netbsd" | "openbsd") => name.into(),
            _ => part.into(),
        }
    });
    parts.collect::<Vec<String>>().join("-")
}

fn parse_triple(text: &str) -> Result<Triple, TargetError> {
    // A bare architecture means Linux, the system that objects are most often wanted for.
    let full = match text {
        "x86-64" => "x86_64-unknown-linux-gnu".into(),
        _ if text.contains('-') => text.into(),
        _ => format!("{text}-unknown-linux-gnu"),
    };
    let is_supported = |triple: &Triple| match triple.architecture {
        Architecture::X86_32(_) => true,
        Architecture::X86_64 | Architecture::Aarch64(Aarch64Architecture::Aarch64) => {
            triple.pointer_width() == Ok(target_lexicon::PointerWidth::U64)
        }
        _ => false,
    };
    // LLVM crashes on a format that the architecture lacks.
    let has_format = |triple: &Triple| !matches!(triple.binary_format, BinaryFormat::Wasm | BinaryFormat::Xcoff);
    respell(&full).parse().ok().filter(is_supported).filter(has_format).ok_or_else(|| TargetError::Triple(text.into()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_triple_alone_means_the_baseline() {
        let i386 = Target::new(Some("i386-apple-darwin"), None).unwrap();
        assert_eq!((i386.level(), i386.pointer_width(), i386.registers()), (Level::Sse2, PointerWidth::Bits32, 8));
        assert!(!i386.runs_here());
        assert_eq!(Target::new(Some("aarch64-linux-gnu"), None).unwrap().level(), Level::Neon);
        assert_eq!(Target::new(None, None), Ok(Target::host()));
    }

    #[test]
    fn the_spellings_of_other_compilers_are_taken() {
        for (theirs, ours) in [
            ("arm64-apple-macos", "aarch64-apple-macosx"),
            ("arm64-apple-macos14.2", "aarch64-apple-macosx14.2.0"),
            ("x86_64-w64-mingw32", "x86_64-pc-windows-gnu"),
            ("x86_64-unknown-freebsd13", "x86_64-unknown-freebsd"),
            ("amd64-unknown-openbsd7.4", "x86_64-unknown-openbsd"),
            ("amd64", "x86_64-unknown-linux-gnu"),
        ] {
            assert_eq!(parse_triple(theirs), Ok(ours.parse().unwrap()));
        }
        assert_eq!(Target::new(Some("x86_64"), Some("penryn")).unwrap().level(), Level::Sse2);
    }

    #[test]
    fn a_cpu_must_suit_the_architecture() {
        assert_eq!(Target::new(Some("x86-64"), Some("skylake-avx512")).unwrap().register_lanes(), 16);
        assert!(matches!(Target::new(Some("aarch64"), Some("haswell")), Err(TargetError::Cpu { .. })));
        assert!(matches!(Target::new(Some("x86_64"), Some("")), Err(TargetError::Cpu { .. })));
    }

    #[test]
    fn other_architectures_and_formats_are_refused() {
        for triple in
            ["riscv64-linux-gnu", "x86_64-unknown-linux-gnux32", "aarch64_be", "x86_64-unknown-none-wasm", "", "-"]
        {
            assert_eq!(Target::new(Some(triple), None), Err(TargetError::Triple(triple.into())));
        }
    }
}
