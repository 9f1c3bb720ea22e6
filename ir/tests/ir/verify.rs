//! The verifier and the parser name what is wrong.

use lanepipe_ir::{Module, verify};

#[test]
fn each_broken_rule_is_named() {
    let cases = [
        ("scalar", "%0: f32 = fadd 1.0, 2 jump L0()", "is i32, not f32"),
        ("scalar", "scope -> L1() { %0: f32 = fneg 1.0 jump L1() } %1: f32 = fneg %0 jump L0()", "not visible"),
        ("scalar", "scope -> L1() { jump L1() } jump L1()", "out of reach"),
        ("scalar", "loop L1() from () -> L2() { scope -> L3() { jump L1() } }", "out of reach"),
        ("scalar", "scope -> L1(%0: i32) { jump L1() } jump L0()", "0 values are passed for 1"),
        ("scalar", "scope -> L1() { jump L0() } jump L0()", "which nothing jumps to"),
        ("scalar", "poll 1", "runs off the end"),
        ("scalar", "call @0() -> () jump L0()", "does not come first"),
        ("scalar", "set $0[2], 1.0 jump L0()", "an index is outside"),
        ("scalar", "%0: <f32> = splat 1.0 jump L0()", "not for scalar form"),
        ("masked", "if <true> -> L1() { jump L1() } else { jump L1() } jump L0(0)", "is <bool>, not bool"),
        ("masked", "poll 1 jump L0(0)", "for scalar form"),
        ("registers 2x2 in 2x2", "%0: i32 = sdiv 1, -1 jump L0(0)", "unguarded"),
    ];
    for (form, body, expected) in cases {
        let status = if form == "scalar" { "" } else { "%status: i32" };
        let module: Module = format!("form {form} $0 = f32[2] fn @0() -> L0({status}) {{ {body} }}").parse().unwrap();
        let message = verify(&module).expect_err(body).to_string();
        assert!(message.contains(expected), "{body}: {message}");
    }
}

#[test]
fn a_syntax_error_has_its_line() {
    let error = "form scalar\nfn @0() -> L0() {\n  %0: f32 = fneg %1\n}".parse::<Module>().unwrap_err();
    assert_eq!(error.to_string(), "line 3: expected a value that is defined, found `%1`");
}
