//! The rules by which the checker builds the tree, as the dump shows them.

use super::{dump, nodes};

const DESKTOP: &str = "#version 330
    uniform bool b; uniform int i; uniform uint u; uniform float f;
    uniform bvec2 b2; uniform ivec2 i2; uniform uvec2 u2; uniform vec2 f2; uniform vec3 f3;
    uniform mat2 m2; uniform mat2x3 m2x3; uniform mat3x2 m3x2; uniform mat4x2 m4x2;
    struct S { int i; vec2 v; };
    const float NAN = intBitsToFloat(0x7fc00000);";

const ES: &str = "#version 300 es
    precision mediump float;
    uniform lowp float low; uniform float medium; uniform highp float high;
    uniform lowp int low_int; uniform highp int high_int; uniform lowp vec2 low2; uniform lowp sampler2D image;";

/// The nodes of an expression, root first.
fn tree(declarations: &str, expression: &str) -> Result<Vec<String>, String> {
    let dump = dump(&format!("{declarations}\nvoid main() {{ {expression}; }}"))?;
    let body = nodes(&dump).into_iter().skip_while(|&node| node != "Function Parameters:").skip(2);
    Ok(body.take_while(|&node| node != "Linker Objects").map(String::from).collect())
}

#[track_caller]
fn assert_roots(declarations: &str, cases: &[(&str, &str)]) {
    for (expression, root) in cases {
        assert_eq!(tree(declarations, expression).unwrap()[0], *root, "{expression}");
    }
}

#[track_caller]
fn assert_folds(cases: &[(&str, &str)]) {
    for (expression, expected) in cases {
        let nodes = tree(DESKTOP, expression).unwrap();
        assert_eq!(nodes[0], "Constant:", "{expression}");
        let values: Vec<_> =
            nodes[1..].iter().map(|node| node.split(" (").next().unwrap().replace(".000000", ".")).collect();
        assert_eq!(values.join(" "), *expected, "{expression}");
    }
}

#[test]
fn the_operands_choose_the_product() {
    assert_roots(
        DESKTOP,
        &[
            ("f * f", "component-wise multiply (temp float)"),
            ("f2 * f2", "component-wise multiply (temp 2-component vector of float)"),
            ("f2 * f", "vector-scale (temp 2-component vector of float)"),
            ("i * i2", "vector-scale (temp 2-component vector of int)"),
            ("f * m2x3", "matrix-scale (temp 2X3 matrix of float)"),
            ("m2x3 * i", "matrix-scale (temp 2X3 matrix of float)"),
            ("f3 * m2x3", "vector-times-matrix (temp 2-component vector of float)"),
            ("m2x3 * f2", "matrix-times-vector (temp 3-component vector of float)"),
            ("m2x3 * m3x2", "matrix-multiply (temp 3X3 matrix of float)"),
            ("m3x2 * m2x3", "matrix-multiply (temp 2X2 matrix of float)"),
            ("m2x3 * m4x2", "matrix-multiply (temp 4X3 matrix of float)"),
            ("m2x3 / m2x3", "divide (temp 2X3 matrix of float)"),
            ("vec2 v; v *= f2", "multiply second child into first child (temp 2-component vector of float)"),
            ("vec2 v; v *= f", "vector scale second child into first child (temp 2-component vector of float)"),
            ("vec2 v; v *= m2", "matrix mult second child into first child (temp 2-component vector of float)"),
            ("mat2x3 m; m *= f", "matrix scale second child into first child (temp 2X3 matrix of float)"),
            ("mat2x3 m; m *= m2", "matrix mult second child into first child (temp 2X3 matrix of float)"),
        ],
    );
}

#[test]
fn a_product_whose_sizes_disagree_is_rejected() {
    for product in ["f2 * f3", "f2 * m2x3", "m2x3 * f3", "m2x3 * m2x3", "vec3 v; v *= m2x3", "float x; x *= f2"] {
        assert!(tree(DESKTOP, product).is_err(), "{product}");
    }
}

#[test]
fn a_constructor_converts_between_any_two_component_types() {
    let scalars = [("bool", "b", "bvec2"), ("int", "i", "ivec2"), ("uint", "u", "uvec2"), ("float", "f", "vec2")];
    for (from, variable, _) in scalars {
        for (to, _, vector) in scalars.into_iter().filter(|&(to, ..)| to != from) {
            let convert = format!("Convert {from} to {to}");
            assert_roots(
                DESKTOP,
                &[
                    (&format!("{to}({variable})"), &format!("{convert} (temp {to})")),
                    (&format!("{vector}({variable}2)"), &format!("{convert} (temp 2-component vector of {to})")),
                ],
            );
        }
    }
}

#[test]
fn only_desktop_versions_from_1_20_convert_implicitly_and_only_to_float() {
    assert_eq!(tree(DESKTOP, "u + f").unwrap()[..2], ["add (temp float)", "Convert uint to float (temp float)"]);
    let sum = |version| tree(&format!("#version {version}"), "1 + 1.0").is_ok();
    assert_eq!(["100", "300 es", "110", "120", "330"].map(sum), [false, false, false, true, true]);
    for expression in ["i + u", "b + f", "int x = f"] {
        assert!(tree(DESKTOP, expression).is_err(), "{expression}");
    }
}

#[test]
fn conversions_fold() {
    assert_folds(&[
        ("float(0x80000000u)", "2147483648."),
        ("vec2(uvec2(4294967295u, 1u))", "4294967296. 1."),
        ("3000000000u + 0.0", "3000000000."),
        ("uint(3e9)", "3000000000"),
        ("uint(-1)", "4294967295"),
        ("int(4294967295u)", "-1"),
        ("ivec2(-1.9, 1.9)", "-1 1"),
        ("bvec4(0.25, -0.0, 2, 0u)", "true false true false"),
        ("vec2(true, false)", "1. 0."),
    ]);
}

#[test]
fn a_result_has_the_higher_precision_of_its_operands() {
    assert_roots(
        ES,
        &[
            ("low + low", "add (temp lowp float)"),
            ("low + medium", "add (temp mediump float)"),
            ("high - low", "subtract (temp highp float)"),
            ("low2 * high", "vector-scale (temp highp 2-component vector of float)"),
            ("low + 1.0", "add (temp lowp float)"),
            ("-low", "Negate value (temp lowp float)"),
            ("float(low_int)", "Convert int to float (temp lowp float)"),
            ("vec2(low, high)", "Construct vec2 (temp highp 2-component vector of float)"),
            ("max(low, medium)", "max (global mediump float)"),
            ("low < high ? low : medium", "Test condition and select (temp mediump float)"),
        ],
    );
}

#[test]
fn some_operands_lend_no_precision() {
    assert_roots(
        ES,
        &[
            ("low < high", "Compare Less Than (temp bool)"),
            ("low_int << high_int", "left-shift (temp lowp int)"),
            ("low2[high_int]", "indirect index (temp lowp float)"),
            ("texture(image, vec2(high))", "texture (global lowp 4-component vector of float)"),
        ],
    );
}

#[test]
fn a_constant_selection_is_pruned() {
    assert_folds(&[("true ? 1 : 2", "1"), ("1 > 2 ? vec2(1) : vec2(2, 3)", "2. 3."), ("true ? 1 : 2.5", "1.")]);
    // With a variable in it, it is no constant expression, whichever side is chosen.
    assert!(tree(DESKTOP, "const float x = true ? 1.0 : f").is_err());
    assert!(tree(DESKTOP, "float x, y; (true ? x : y) = 1.0").is_err());
}

#[test]
fn matrices_fold() {
    assert_folds(&[
        ("mat2x3(2)", "2. 0. 0. 0. 2. 0."),
        ("mat3(mat2(1, 2, 3, 4))", "1. 2. 0. 3. 4. 0. 0. 0. 1."),
        ("mat2(mat2x3(1, 2, 3, 4, 5, 6))", "1. 2. 4. 5."),
        ("mat4x2(1, 2, 3, 4, 5, 6, 7, 8)[2]", "5. 6."),
        ("mat2x3(1, 2, 3, 4, 5, 6) * vec2(1, 10)", "41. 52. 63."),
        ("vec3(1, 10, 100) * mat2x3(1, 2, 3, 4, 5, 6)", "321. 654."),
        ("mat3x2(1, 2, 3, 4, 5, 6) * mat2x3(1, 0, 0, 1, 1, 1)", "1. 2. 9. 12."),
        ("mat2(1, 2, 3, 4) + 1.0", "2. 3. 4. 5."),
        ("transpose(mat2x3(1, 2, 3, 4, 5, 6))", "1. 4. 2. 5. 3. 6."),
    ]);
}

#[test]
fn swizzles_and_members_fold() {
    assert_folds(&[
        ("ivec4(1, 2, 3, 4).wzxx", "4 3 1 1"),
        ("ivec4(1, 2, 3, 4).abg.ts.x", "3"),
        ("S[](S(1, vec2(2, 3)), S(4, vec2(5, 6)))[1].v.yx", "6. 5."),
    ]);
}

#[test]
fn aggregates_differ_if_any_component_does() {
    assert_folds(&[
        ("vec3(1, 2, 3) != vec3(1, 2, 4)", "true"),
        ("vec3(1, 2, 3) == vec3(1, 2, 4)", "false"),
        ("vec3(1, 2, 3) != vec3(1, 2, 3)", "false"),
        ("mat2(1) != mat2(1, 0, 0, 2)", "true"),
        ("S(1, vec2(2, 3)) != S(1, vec2(2, 4))", "true"),
        ("S(1, vec2(0.0)) == S(1, vec2(-0.0))", "true"),
        ("int[](1, 2) != int[](1, 3)", "true"),
        ("S[](S(1, vec2(2))) == S[](S(1, vec2(2)))", "true"),
    ]);
}

#[test]
fn nan_is_in_no_order_and_equals_nothing() {
    assert_folds(&[
        ("bvec4(NAN <= 1.0, NAN >= 1.0, 1.0 <= NAN, 1.0 >= NAN)", "false false false false"),
        ("bvec4(NAN < 1.0, NAN > 1.0, NAN == NAN, NAN != NAN)", "false false false true"),
        ("lessThanEqual(vec2(NAN, 1), vec2(1))", "false true"),
        ("greaterThanEqual(vec2(NAN, 1), vec2(1))", "false true"),
        ("S(1, vec2(NAN)) == S(1, vec2(NAN))", "false"),
    ]);
}

#[test]
fn a_constant_division_by_zero_is_a_warning() {
    let warns =
        |expression| dump(&format!("#version 130\nvoid main() {{ {expression}; }}")).unwrap().contains("WARNING: 0:2:");
    for expression in ["1 / 0", "1 % 0", "1u / 0u", "ivec2(1) / ivec2(1, 0)", "1.0 / 0.0"] {
        assert!(warns(expression), "{expression}");
    }
    assert!(!warns("0 / 1"));
    assert_folds(&[("1.0 / 0.0", "+1.#INF"), ("0.0 / 0.0", "1.#IND"), ("(-2147483647 - 1) / -1", "-2147483648")]);
}
