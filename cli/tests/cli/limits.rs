//! Each limit on a shader: input at the limit works, and input just past it gets an error that names it.
//!
//! Every run has 2 GB of address space and a bound on processor time, so a runaway ends by a signal and fails.

use crate::support::{Run, Sandbox};

const NESTING: usize = 256;
const SOURCE_BYTES: usize = 16 << 20;
const TOKENS: usize = 8_000_000;
const VARIABLE_FLOATS: usize = (1 << 20) / 4;

const TOO_DEEP: &str = "nest deeper than the limit of 256";
const GREEN: [u8; 4] = [0, 255, 0, 255];
const MAIN: &str = "void main() { gl_FragColor = vec4(0, 1, 0, 1); }\n";

/// A shader that is green if `statements` leave `x` at one. It starts at a half, which the compiler cannot know.
fn shader(globals: &str, statements: &str) -> String {
    let main =
        format!("void main() {{\nfloat x = gl_FragCoord.x;\n{statements}\ngl_FragColor = vec4(0, x == 1.0, 0, 1);\n}}");
    format!("#version 130\n{globals}\n{main}\n")
}

fn nested(depth: usize, open: &str, core: &str, close: &str) -> String {
    [&open.repeat(depth), core, &close.repeat(depth)].concat()
}

/// The lines for 1 to `count`, each given its number and the one before.
fn chain(count: usize, line: impl Fn(usize, usize) -> String) -> String {
    (1..=count).map(|link| line(link, link - 1) + "\n").collect()
}

fn capped(sandbox: &Sandbox, arguments: &str) -> Run {
    sandbox.shell(&format!("ulimit -v 2000000 && ulimit -t 120 && exec lanepipe {arguments}"))
}

fn render(sandbox: &Sandbox) -> Run {
    capped(sandbox, "render a.glsl --size 1x1 -o -")
}

#[track_caller]
fn is_green(text: &str) {
    assert_eq!(render(&Sandbox::with_shader(text)).ends_silently().pixels(), [GREEN]);
}

#[track_caller]
fn is_refused(text: &str, words: &str) {
    render(&Sandbox::with_shader(text)).ends(1, words);
}

/// Tries a shader at the limit, one level deeper, and deep enough to overflow any stack.
#[track_caller]
fn nests_to_the_limit(with_depth: impl Fn(usize) -> String) {
    is_green(&with_depth(NESTING));
    is_refused(&with_depth(NESTING + 1), TOO_DEEP);
    is_refused(&with_depth(20_000), TOO_DEEP);
}

#[test]
fn source_bytes() {
    let padded = |bytes: usize| format!("{MAIN}/*{}*/", " ".repeat(bytes - MAIN.len() - 4));
    is_green(&padded(SOURCE_BYTES));
    is_refused(&padded(SOURCE_BYTES + 1), "limit of 16 MiB");
}

#[test]
fn a_file_counts_each_time_that_it_is_included() {
    let sandbox = Sandbox::with_shader("#include \"big.glsl\"\n".repeat(16) + MAIN);
    sandbox.write("big.glsl", format!("/*{}*/", " ".repeat(1 << 20)));
    render(&sandbox).ends(1, "limit of 16 MiB");
}

#[test]
fn a_source_without_an_end() {
    capped(&Sandbox::new(), "check /dev/zero").ends(1, "16 MiB");
    is_refused("#include \"/dev/zero\"\n", "no such file");
}

#[test]
fn tokens() {
    let with_tokens = |tokens: usize| {
        // `main` has 19 of its own.
        let (thousands, rest) = ((tokens - 19) / 1000, (tokens - 19) % 1000);
        let statements = "K ".repeat(thousands) + &";".repeat(rest);
        format!("#define K {}\n{}", ";".repeat(1000), MAIN.replace('}', &format!("{statements} }}")))
    };
    is_green(&with_tokens(TOKENS));
    is_refused(&with_tokens(TOKENS + 1), "limit of 8000000 tokens");
}

#[test]
fn a_macro_bomb() {
    let doublings = chain(60, |this, last| format!("#define M{this} M{last} M{last}"));
    is_refused(&shader(&format!("#define M0 x++;\n{doublings}"), "M60"), "8000000 tokens");
}

#[test]
fn a_macro_bomb_in_arguments() {
    is_refused(&shader("#define TWICE(a) a a", &nested(60, "TWICE(", "x++;", ")")), "8000000 tokens");
}

#[test]
fn an_include_cycle() {
    let sandbox = Sandbox::with_shader("#include \"b.glsl\"\n");
    sandbox.write("b.glsl", "#include \"a.glsl\"\n#include \"a.glsl\"\n");
    render(&sandbox).ends(1, "includes itself in a cycle");
}

#[test]
fn nested_includes() {
    let sandbox = Sandbox::with_shader("#include \"1.glsl\"\n");
    for depth in 1..NESTING {
        sandbox.write(&format!("{depth}.glsl"), format!("#include \"{}.glsl\"\n", depth + 1));
    }
    sandbox.write("256.glsl", MAIN);
    assert_eq!(render(&sandbox).ends_silently().pixels(), [GREEN]);
    sandbox.write("256.glsl", "#include \"257.glsl\"\n");
    sandbox.write("257.glsl", MAIN);
    render(&sandbox).ends(1, TOO_DEEP);
}

#[test]
fn nested_macros() {
    let aliases = |depth| chain(depth - 1, |this, last| format!("#define M{this} M{last}"));
    nests_to_the_limit(|depth| shader(&format!("#define M0 x += x;\n{}", aliases(depth)), &format!("M{}", depth - 1)));
    nests_to_the_limit(|depth| shader("#define SAME(a) a", &nested(depth, "SAME(", "x += x;", ")")));
}

#[test]
fn nested_conditionals() {
    nests_to_the_limit(|depth| shader("", &nested(depth, "#if 1\n", "x += x;\n", "#endif\n")));
    nests_to_the_limit(|depth| shader("", &format!("#if {}\nx += x;\n#endif", nested(depth, "(", "1", ")"))));
}

#[test]
fn nested_brackets() {
    nests_to_the_limit(|depth| shader("", &format!("x += {};", nested(depth, "(", "x", ")"))));
    nests_to_the_limit(|depth| shader("", &format!("x += {};", nested(depth, "abs(", "x", ")"))));
    let indices = |depth| format!("ivec2 i = ivec2(x, 1); x = 1.0 + {};", nested(depth, "i[", "0", "]"));
    nests_to_the_limit(|depth| shader("", &indices(depth)));
}

/// The body of `main` is the first block.
#[test]
fn nested_blocks() {
    nests_to_the_limit(|depth| shader("", &nested(depth - 1, "{", "x += x;", "}")));
    nests_to_the_limit(|depth| shader("", &nested(depth - 1, "if (x < 1.0) ", "x += x;", "")));
    nests_to_the_limit(|depth| shader("", &nested(depth - 1, "while (x < 1.0) {", "x += x;", "}")));
}

#[test]
fn nested_structs() {
    nests_to_the_limit(|depth| {
        let structs = chain(depth - 1, |this, last| format!("struct S{this} {{ S{last} m; }};"));
        let statements = format!("S{} s; s{path} = x; x += s{path};", depth - 1, path = ".m".repeat(depth));
        shader(&format!("struct S0 {{ float m; }};\n{structs}"), &statements)
    });
}

#[test]
fn a_flat_chain_is_not_nesting() {
    const LINKS: usize = 2048;
    is_green(&shader("", &format!("x = (x{}) / 1024.0;", " + x".repeat(LINKS - 1))));
    is_green(&shader("", &format!("x += {}x;", "- ".repeat(LINKS))));
    is_green(&shader("", &format!("{}x + x;", "x = ".repeat(LINKS))));
    is_green(&shader("", &(chain(LINKS, |link, _| format!("if (x == {link}.0) x = 0.0; else")) + "x += x;")));
}

/// Unlike the other chains, this one nests in the IR. A small stack shows any recursion that does not grow it.
#[test]
fn a_chain_of_selections_needs_no_stack() {
    let selections = chain(3000, |link, _| format!("x == {link}.0 ? 0.0 :"));
    let sandbox = Sandbox::with_shader(shader("", &format!("x = {selections} 1.0;")));
    let run = sandbox.shell("ulimit -s 400 && exec lanepipe render a.glsl --size 1x1 -o -");
    assert_eq!(run.ends_silently().pixels(), [GREEN]);
}

#[test]
fn variables() {
    // `x`, `gl_FragCoord` and `gl_FragColor` take nine floats.
    let with_floats = |floats: usize| {
        let last = floats - 10;
        shader("", &format!("float a[{last} + 1]; a[{last} + int(x)] = x; x += a[{last} - int(x)];"))
    };
    is_green(&with_floats(VARIABLE_FLOATS));
    is_refused(&with_floats(VARIABLE_FLOATS + 1), "limit of 1 MiB");
}

#[test]
fn a_huge_array() {
    is_refused(&shader("mat4 a[2147483647];", ""), "limit of 1 MiB");
    is_refused(&shader("float a[];", "a[2000000000] = x;"), "limit of 1 MiB");
    let doublings = chain(70, |this, last| format!("struct S{this} {{ S{last} a, b; }};"));
    is_refused(&shader(&format!("struct S0 {{ float m; }};\n{doublings}"), "S70 s;"), "limit of 1 MiB");
}

#[test]
fn variables_add_up_along_calls_only() {
    let function =
        |name, result| format!("float {name}(float x) {{ float a[200000]; a[int(x)] = x; return {result}; }}\n");
    is_green(&shader(&(function("f", "a[0]") + &function("g", "a[0]")), "x = f(x) + g(x);"));
    is_refused(&shader(&(function("f", "a[0]") + &function("g", "f(a[0])")), "x = g(x);"), "limit of 1 MiB");
}

#[test]
fn recursion() {
    let calls = chain(1000, |this, last| format!("float f{this}(float x) {{ return f{last}(x); }}"));
    let ending_in = |result| {
        shader(&format!("float f1000(float x);\nfloat f0(float x) {{ return {result}; }}\n{calls}"), "x = f1000(x);")
    };
    is_green(&ending_in("x + x"));
    is_refused(&ending_in("f0(x)"), "is recursive");
    is_refused(&ending_in("f1000(x)"), "is recursive");
}

#[test]
fn endless_work() {
    let doublings = chain(60, |this, last| format!("float f{this}(float x) {{ return f{last}(f{last}(x)); }}"));
    let calls = shader(&format!("float f0(float x) {{ return x * x + 0.1; }}\n{doublings}"), "x = f60(x);");
    let counted = shader("", &nested(20, "for (int i = 0; i < 10; i++) ", "x = x * x + 0.1;", ""));
    for text in [shader("", "for (;;) {}"), shader("", "do x = -x; while (x != 1.0);"), counted, calls] {
        let sandbox = Sandbox::with_shader(text);
        capped(&sandbox, "render a.glsl --size 1x1 -o - --timeout 0.2").ends(1, "timeout of 0.2 s").ends(1, "a.glsl:");
    }
    is_green(&shader("", "for (int i = 0; i < 1 << 23; i++) x += 1.0 / 16777216.0;"));
}
