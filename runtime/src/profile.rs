//! Where the time goes: by stage and by kernel, in a report at exit. It also names kernels for Linux `perf`.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::fmt::{self, Write as _};
use std::io::Write as _;
use std::ops::Range;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use crate::process::{PerProcess, lock};

/// The kernels that the report lists.
const LISTED_KERNELS: usize = 20;

static IS_ON: AtomicBool = AtomicBool::new(false);
static TOTALS: PerProcess<Mutex<Totals>> = PerProcess::new();

thread_local! {
    /// The time of the spans that have ended within the innermost open one.
    static INNER: Cell<Duration> = const { Cell::new(Duration::ZERO) };
    /// Whether other threads could share what this one is doing.
    static IS_SHARED: Cell<bool> = const { Cell::new(false) };
}

#[derive(Default)]
struct Totals {
    /// For each stage, its time in serial work and in shared work.
    stages: BTreeMap<&'static str, [Duration; 2]>,
    kernels: Vec<Arc<KernelProfile>>,
}

/// Profiles the rest of this process, and prints the report to standard error when it exits.
pub fn start() {
    IS_ON.store(true, Relaxed);
}

/// `atexit` does nothing in the OpenGL driver.
#[allow(unsafe_code, reason = "the loader calls what is in this section")]
#[cfg_attr(target_os = "linux", unsafe(link_section = ".fini_array"))]
#[used]
static AT_EXIT: extern "C" fn() = print;

extern "C" fn print() {
    if IS_ON.load(Relaxed) {
        let _ = std::io::stderr().write_all(lock(TOTALS.get()).to_string().as_bytes());
    }
}

/// Whether it has been started.
#[inline]
pub fn is_on() -> bool {
    IS_ON.load(Relaxed)
}

/// Does `work`, whose time counts for `stage` but for that of the spans within it.
#[inline]
pub fn span<T>(stage: &'static str, work: impl FnOnce() -> T) -> T {
    let open = is_on().then(|| (INNER.take(), Instant::now()));
    let result = work();
    if let Some((outer, start)) = open {
        let time = start.elapsed();
        let own = time.saturating_sub(INNER.replace(outer + time));
        lock(TOTALS.get()).stages.entry(stage).or_default()[usize::from(IS_SHARED.get())] += own;
    }
    result
}

/// The stage of a thread that waits for others. The report leaves it out.
pub const WAITING: &str = "waiting";

/// Does one thread's part of what several could share.
pub(crate) fn shared<T>(is_shared: bool, work: impl FnOnce() -> T) -> T {
    let was_shared = IS_SHARED.replace(IS_SHARED.get() || is_shared);
    let result = span("scheduling", work);
    IS_SHARED.set(was_shared);
    result
}

/// What one kernel has done.
#[derive(Debug, Default)]
pub(crate) struct KernelProfile {
    name: String,
    /// In Cranelift's code or the interpreter, and in LLVM's code.
    nanoseconds: [AtomicU64; 2],
    /// The lanes that did useful work, and all that ran.
    lanes: [AtomicU64; 2],
}

impl KernelProfile {
    /// There is none unless the profile is on.
    pub fn new(name: impl FnOnce() -> String) -> Option<Arc<Self>> {
        is_on().then(|| {
            let kernels = &mut lock(TOTALS.get()).kernels;
            kernels.push(Arc::new(KernelProfile { name: format!("#{} {}", kernels.len(), name()), ..Self::default() }));
            kernels[kernels.len() - 1].clone()
        })
    }

    pub fn add_time(&self, time: Duration, is_llvm: bool) {
        self.nanoseconds[usize::from(is_llvm)].fetch_add(time.as_nanos() as u64, Relaxed);
    }

    pub fn add_lanes(&self, useful: u64, all: u64) {
        self.lanes[0].fetch_add(useful, Relaxed);
        self.lanes[1].fetch_add(all, Relaxed);
    }

    /// Tells `perf` whose code is at these addresses.
    pub fn name_code(&self, code: Range<usize>, backend: &str) {
        let line = format!("{:x} {:x} {} ({backend})\n", code.start, code.len(), self.name.escape_debug());
        let map =
            std::fs::File::options().append(true).create(true).open(format!("/tmp/perf-{}.map", std::process::id()));
        let _ = map.and_then(|mut map| map.write_all(line.as_bytes()));
    }

    fn milliseconds(&self) -> [f64; 2] {
        self.nanoseconds.each_ref().map(|time| time.load(Relaxed) as f64 / 1e6)
    }
}

impl fmt::Display for Totals {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut stages: Vec<_> = self.stages.iter().filter(|&(&stage, _)| stage != WAITING).collect();
        stages.sort_by_key(|(_, [serial, shared])| std::cmp::Reverse(*serial + *shared));
        let [serial, shared] = [0, 1].map(|kind| stages.iter().map(|(_, times)| times[kind]).sum::<Duration>());
        writeln!(f, "lanepipe: {:<30}{:>10}{:>8}{:>8}", "stage, on all threads", "ms", "share", "serial")?;
        for (stage, &[own_serial, own_shared]) in stages.into_iter().chain([(&"all", &[serial, shared])]) {
            let time = own_serial + own_shared;
            let [share, serial] = [time, own_serial].map(|part| 100.0 * part.div_duration_f64(serial + shared));
            writeln!(f, "  {stage:<38}{:>10.1}{share:>7.1}%{serial:>7.1}%", time.as_secs_f64() * 1e3)?;
        }
        let mut kernels: Vec<_> = self.kernels.iter().map(|kernel| (kernel.milliseconds(), kernel)).collect();
        kernels.sort_by(|([a, b], _), ([c, d], _)| (c + d).total_cmp(&(a + b)));
        writeln!(f, "{:>14}{:>10}{:>14}  kernel, of {}", "Cranelift, ms", "LLVM, ms", "useful lanes", kernels.len())?;
        for ([cranelift, llvm], kernel) in kernels.into_iter().take(LISTED_KERNELS) {
            let ([useful, all], mut share) = (kernel.lanes.each_ref().map(|lanes| lanes.load(Relaxed)), String::new());
            if all > 0 {
                write!(share, "{:.0}%", 100.0 * useful as f64 / all as f64)?;
            }
            writeln!(f, "{cranelift:>14.1}{llvm:>10.1}{share:>14}  {}", kernel.name)?;
        }
        Ok(())
    }
}
