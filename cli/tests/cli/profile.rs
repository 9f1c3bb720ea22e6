//! `lanepipe profile`.

use crate::support::{Sandbox, toy};

/// Line 2 of `hot.glsl` does nearly all the work, in every second column.
const PLANTED: &str = "\
#include \"hot.glsl\"
void mainImage(out vec4 c, vec2 p) {
    float x = p.x + p.y;
    if (int(p.x) % 2 == 0)
        for (int i = 0; i < 200; i++) x = churn(x);
    if (iTime > 5.0)
        x = sqrt(x);
    c = vec4(x);
}
";
const HOT: &str = "float churn(float x) {\r\n    return sin(x / cos(x)) + exp(sin(sqrt(abs(x))));\r\n}\r\n";

fn planted() -> Sandbox {
    let sandbox = Sandbox::with_shader(PLANTED);
    sandbox.write("hot.glsl", HOT);
    sandbox
}

/// The percentages at the start of the row that ends with `end`.
fn shares(report: &str, end: &str) -> Vec<f64> {
    let row = report.lines().find(|row| row.ends_with(end)).unwrap_or_else(|| panic!("no `{end}` in\n{report}"));
    row.split_whitespace().map_while(|word| word.strip_suffix('%')?.parse().ok()).collect()
}

#[test]
fn a_planted_line_has_the_time_and_half_of_the_lanes() {
    let run = planted().run("profile a.glsl --size 64x64").ends_silently();
    let report = run.text();
    for end in ["2      return sin(x / cos(x)) + exp(sin(sqrt(abs(x))));", "%  churn"] {
        assert!(matches!(shares(report, end)[..], [time, 50.0] if time > 80.0), "{report}");
    }
    assert!(matches!(shares(report, "3      float x = p.x + p.y;")[..], [time, 100.0] if time < 10.0), "{report}");
    assert!(shares(report, "7          x = sqrt(x);").is_empty(), "a line that never ran has no figures");
}

#[test]
fn the_dearest_lines_of_a_buffer_are_listed() {
    let sandbox = planted();
    sandbox.write("image.glsl", toy("texture(iChannel0, p)"));
    let run = sandbox.run("profile image.glsl --buffer-a a.glsl --pass buffer-a --size 30x10 --lanes 8 --top 1");
    let run = run.ends_silently();
    let rows: Vec<_> = run.text().lines().collect();
    assert!(
        rows[1].contains(" 50%  ") && rows[1].contains("hot.glsl:2: return sin(") && rows[2].is_empty(),
        "{rows:?}"
    );
    assert!(run.text().contains("at 30x10 on one thread, in groups of 8;"), "{rows:?}");
}

#[test]
fn what_cannot_be_profiled_is_refused() {
    let sandbox = Sandbox::with_shader("void mainImage(out vec4 c, vec2 p) {\n    while (p.x > 0.0) c += 1.0;\n}\n");
    sandbox.run("profile a.glsl --backend cranelift").ends(2, "only LLVM's code can be profiled");
    sandbox.run("profile a.glsl --pass buffer-b").ends(1, "there is no pass `buffer-b`");
    sandbox.run("profile a.glsl --size 8x8 --timeout 0.1").ends(1, "a.glsl:2");
}
