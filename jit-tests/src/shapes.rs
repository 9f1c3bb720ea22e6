//! Sources of any length, in the shapes that make compilers slow.

use lanepipe::Source;

/// A family of sources whose length grows in step with a count.
pub struct Shape {
    /// What there is much of.
    pub name: &'static str,
    /// The text before `mainImage`, for each `$n` from 1 to the count. `$p` is the one before `$n`.
    declaration: &'static str,
    /// The text in `mainImage`, likewise. It works on `float v` and `vec2 p`.
    statement: &'static str,
    /// What comes last in `mainImage`, with the count for `$n`.
    ending: &'static str,
}

const fn statements(name: &'static str, statement: &'static str) -> Shape {
    Shape { name, declaration: "", statement, ending: "" }
}

/// Functions that each call the one before twice, so that inlining them all doubles the code with each.
pub const DOUBLING_CALLS: Shape = Shape {
    name: "doubling calls",
    declaration: "float f$n(float v) { return v > $n.0 ? v : f$p(v * 0.5) + f$p(v + 0.25); }",
    statement: "",
    ending: "v = f$n(v + 100.0 + iTime);",
};

/// The shapes whose time to compile should be in step with their length.
pub const SHAPES: &[Shape] = &[
    statements("straight line", "p = p.yx * 0.$n + abs(p - v); v = fract(v * p.x + $n.5);"),
    statements("uniform work", "v = fract(v * (iTime * $n.5 + iResolution.x) + p.x);"),
    statements("branches", "if (v > 0.$n) { v = sqrt(v * p.x); p.y += v; } else { v = fract(v + p.y / $n.0); }"),
    statements("loops", "for (int i = 0; i < 20; i++) { v = fract(v * p.x + 0.$n); if (v < 0.5) break; p.y += v; }"),
    statements("returns", "v = fract(v * p.x + 0.$n); if (v < 0.001) { colour = vec4(p, v, $n); return; }"),
    Shape { ending: "v = 0.0;", ..statements("else if", "if (p.x < $n.0) v = fract(v * p.y + 0.$n); else") },
    Shape {
        name: "functions",
        declaration: "float f$n(float v) { return v > 0.$n ? fract(v * $n.5) : sqrt(abs(v - 0.$n)) * v + 0.25; }",
        statement: "v = f$n(v + p.x) + f$n(p.y - v);",
        ending: "",
    },
    Shape {
        name: "nested calls",
        declaration: "float f$n(float v) { return f$p(fract(v * $n.5 + 0.$n)) * 0.5 + abs(v - 0.$n); }",
        statement: "",
        ending: "v = f$n(v);",
    },
    Shape {
        name: "globals",
        declaration: "float g$n = 0.$n; void f$n(float v) { if (v > g$n) g$n = fract(g$p * v + g$n); }",
        statement: "f$n(v); v += g$n; f$n(p.y);",
        ending: "",
    },
];

impl Shape {
    /// The shader with `count` repetitions.
    pub fn source(&self, count: u32) -> Source {
        let fill = |text: &str, n: u32| text.replace("$n", &n.to_string()).replace("$p", &(n - 1).to_string()) + "\n";
        let [declarations, statements] =
            [self.declaration, self.statement].map(|text| (1..=count).map(|n| fill(text, n)).collect::<String>());
        let text = format!(
            "float g0 = 0.5;\nfloat f0(float v) {{ return fract(v); }}\n{declarations}\
            void mainImage(out vec4 colour, vec2 p) {{\nfloat v = p.x * p.y;\n{statements}{}colour = vec4(p, v, 1);\n}}\n",
            fill(self.ending, count)
        );
        Source::new(self.name, text)
    }
}
