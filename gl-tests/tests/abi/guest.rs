//! The driver as a guest in a program's process. `c/guest.c` has the cases.

use std::fs;
use std::process::Command;

use crate::support::{COMPILERS, Installation, Route, complaint, succeed};

fn guest() -> Installation {
    Installation::new().compile("c/guest.c", "-lEGL -lGL -ldl")
}

fn case(guest: &Installation, name: &str, options: &str) -> Command {
    let mut command = guest.program(Route::Direct, options);
    command.arg(name);
    command
}

/// Runs a case on each back end, with each number of threads. It must print this, and nothing on standard error.
#[track_caller]
fn passes(name: &str, thread_counts: &[u32], expected: &str) {
    let guest = guest();
    for backend in COMPILERS {
        for threads in thread_counts {
            let options = format!("--backend {backend} --threads {threads} --timeout 3600");
            assert_eq!(succeed(&mut case(&guest, name, &options)), expected);
        }
    }
}

/// A test for each case that prints nothing.
macro_rules! silent_cases {
    ($($name:ident: $thread_counts:expr,)+) => {
        $(#[test]
        fn $name() {
            passes(stringify!($name), &$thread_counts, "");
        })+
    };
}

silent_cases! {
    a_child_goes_on_drawing: [1, 3, 32],
    a_child_draws_whatever_other_threads_were_doing: [8],
    a_child_takes_over_from_another_thread: [3],
    calls_work_as_a_thread_ends: [1, 3],
    calls_work_on_a_small_stack: [1],
    exit_waits_for_no_draw: [3],
    exit_survives_a_compile: [3],
    threads_take_no_signals: [8],
    idle_threads_sleep: [8],
    a_failed_allocation_is_an_error: [3],
    new_storage_is_zero: [3],
    no_index_leaves_its_object: [3],
    a_list_that_calls_itself_ends: [1],
    mistakes_are_errors: [1],
}

#[test]
fn calls_work_at_exit() {
    passes("calls_work_at_exit", &[1, 3], &"drawn\n".repeat(3));
}

#[cfg(feature = "llvm")]
#[test]
fn any_thread_may_exit_during_a_compile_in_the_background() {
    let exits = Installation::new().compile("c/exits.c", "-lEGL -lGL");
    succeed(exits.program(Route::Direct, "--backend auto --threads 3").args(["16", "80000"]));
}

#[test]
fn the_profile_variable_reports_at_exit() {
    let said = complaint(case(&guest(), "new_storage_is_zero", "").env("LANEPIPE_PROFILE", "1"), 0);
    assert!(said.contains("compiling"), "{said}");
}

#[test]
fn an_endless_shader_loses_the_context_with_one_line() {
    let guest = guest();
    for backend in COMPILERS {
        let options = format!("--backend {backend} --timeout 1");
        let said = complaint(&mut case(&guest, "an_endless_shader_loses_the_context", &options), 0);
        assert!(said.starts_with("lanepipe: ") && said.lines().count() == 1, "{said}");
    }
}

#[test]
fn the_debug_variable_gives_reasons() {
    let said = complaint(case(&guest(), "mistakes_are_errors", "").env("LANEPIPE_DEBUG", "1"), 0);
    for words in ["glEnable: GL_INVALID_ENUM", "glDispatchCompute", "OpenGL ES 3.2 is refused"] {
        assert!(said.contains(words), "{said}");
    }
}

#[test]
fn the_version_variable_grants_and_reports() {
    let guest = guest();
    let mut run = case(&guest, "print_the_desktop_version", "");
    complaint(&mut run, 1);
    assert!(succeed(run.env("LANEPIPE_GL_VERSION", "4.1")).starts_with("4.1"));
}

#[test]
fn the_dump_variable_keeps_kernels() {
    let guest = guest();
    succeed(case(&guest, "new_storage_is_zero", "").env("LANEPIPE_DUMP", "kernels"));
    assert!(fs::read_dir(guest.path("kernels")).unwrap().count() >= 2);
}

#[test]
fn a_wrong_variable_is_named() {
    let guest = guest();
    for (name, value, words) in [
        ("LANEPIPE_THREADS", "many", "LANEPIPE_THREADS is `many`"),
        ("LANEPIPE_THREADS", "0", "threads must be"),
        ("LANEPIPE_GL_VERSION", "4", "such as 4.1"),
        ("LANEPIPE_CPU", "abacus", "abacus"),
    ] {
        let said = complaint(case(&guest, "mistakes_are_errors", "").env(name, value), 1);
        assert!(said.contains(words) && said.contains("eglInitialize"), "{said}");
    }
}

/// What a case counts, in bytes from `malloc`.
fn bytes(name: &str) -> i64 {
    succeed(&mut case(&guest(), name, "--backend cranelift --threads 3")).trim().parse().unwrap()
}

#[test]
fn a_thousand_contexts_leave_nothing_behind() {
    let growth = bytes("contexts_leave_nothing_behind");
    assert!(growth < 64_000, "{growth} bytes");
}

#[test]
fn a_mipmapped_texture_is_tight() {
    let texels = 1024 * 1024 * 4 * 4 / 3;
    let taken = bytes("print_the_bytes_of_a_mipmapped_texture");
    assert!((texels * 9 / 10..texels * 3 / 2).contains(&taken), "{taken} bytes");
}

#[test]
fn random_sequences_of_calls_do_no_harm() {
    let sequences = Installation::new().compile("c/sequences/main.c", "-lEGL -lGL");
    let report = succeed(sequences.program(Route::Direct, "--backend cranelift --threads 3").args(["0", "200", "2"]));
    let second_pass: Vec<i64> =
        report.lines().last().unwrap().split(' ').filter_map(|word| word.parse().ok()).collect();
    let [steps, accepted, drawn, growth] = second_pass[..] else { panic!("{report}") };
    assert!((steps / 4..steps * 3 / 4).contains(&accepted) && drawn > 200, "{report}");
    assert!(growth < 200_000, "{report}");
}
