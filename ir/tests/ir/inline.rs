//! Which calls the inliner keeps when it cannot afford them all.

use std::fmt::Write;

use lanepipe_ir::{Module, passes};

/// The lines that say `call` after inlining `main`, which may call `@long`, a function of 100 operations.
fn calls_left(budget: u32, main: &str) -> Vec<String> {
    let mut text = String::from("entry @main\nfn @long(%v0: f32) -> L0(%result: f32) {\n");
    (0..100).for_each(|step| writeln!(text, "%v{}: f32 = sqrt %v{step}", step + 1).unwrap());
    write!(text, "jump L0(%v100)\n}}\nfn @main() -> L0() {{\n%x: f32 = readblock f32 job[0], 2\n{main}\njump L0()\n}}")
        .unwrap();
    let mut module: Module = text.parse().unwrap();
    passes::inline(&mut module, budget);
    module.to_string().lines().filter(|line| line.contains("call ")).map(String::from).collect()
}

const TWO_COLD_CALLS: &str = "call @long(%x) -> (%a: f32)\ncall @long(%a) -> (%b: f32)";

#[test]
fn the_call_in_a_loop_is_inlined_first() {
    let hot = "loop L1(%c: f32) from (%b) -> L2() {
        %done: bool = flt %c, 2.0
        if %done -> L3() { jump L2() } else { jump L3() }
        call @long(%c) -> (%d: f32)
        jump L1(%d)
    }";
    let main = format!("{TWO_COLD_CALLS}\n{hot}");
    assert_eq!(calls_left(0, &main).len(), 3);
    let left = calls_left(250, &main);
    assert!(left.len() == 2 && left.iter().all(|call| !call.starts_with("    ")), "{left:?}");
    assert_eq!(calls_left(1000, &main).len(), 0);
}

#[test]
fn a_call_on_uniforms_is_inlined_past_the_budget() {
    let main = format!("{TWO_COLD_CALLS}\ncall @long(%b) -> (%c: f32)\ncall @long(%c) -> (%d: f32)");
    assert_eq!(calls_left(1, &format!("{main}\ncall @long(%d) -> (%e: f32)")).len(), 5);
    assert_eq!(calls_left(1, &format!("{main}\n%u: f32 = load f32 uniforms[0]\ncall @long(%u) -> (%e: f32)")).len(), 4);
}
