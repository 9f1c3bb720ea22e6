//! The forms of expressions and loops, as text with holes.
//!
//! | Hole | Filled with an expression of |
//! | --- | --- |
//! | `$T`, `$s` | the wanted type, and one of its components |
//! | `$b`, `$i`, `$u`, `$f` | `bool`, `int`, `uint`, `float` |
//! | `$B`, `$I`, `$U`, `$F` | those, in the wanted size |
//! | `$2`, `$3`, `$4` | `vec2`, `vec3`, `vec4` |
//! | `$V`, `$W`, `$X` | a vector of floats, ints or bools, of one size for the whole form |
//! | `$A` | any one type for the whole form |
//! | `$M`, `$N` | a matrix from `$V` to the wanted vector, and its transpose |
//! | `$S` | `sampler2D` |
//!
//! `$t` is the wanted type's name, `$k` a small positive literal of its kind, and `$c` a loop's counter.
//! A float's bits are seen only through `tame`, for those of NaNs and denormals are outside the same-bits promise.

use super::types::Kind;

/// Forms separated by ` ; `, and how often their group is chosen.
pub type Group = (u32, &'static str);

const FLOATS: &[Group] = &[
    (14, "($T + $T) ; ($T - $T) ; ($T * $T) ; ($T * $s) ; ($s - $T) ; (-$T) ; ($T * $T + $T) ; ($T - $T * $s)"),
    (3, "($T / $T) ; ($T / $k) ; sqrt(abs($T)) ; inversesqrt($T) ; mod($T, $k) ; mod($T, $T)"),
    (6, "abs($T) ; sign($T) ; floor($T) ; ceil($T) ; trunc($T) ; round($T) ; roundEven($T) ; fract($T)"),
    (6, "min($T, $T) ; max($T, $s) ; clamp($T, -$k, $k) ; mix($T, $T, $s) ; mix($T, $T, $B) ; step($T, $T)"),
    (4, "$t($I) ; $t($U & 255u) ; $t($U) ; $t($B) ; uintBitsToFloat($U & 0x81ffffffu | 0x3e000000u)"),
    (1, "smoothstep($s, $s, $T) ; normalize($T) ; reflect($T, $T) ; refract($T, $T, $s) ; faceforward($T, $T, $T)"),
];

const TRANSCENDENTALS: Group = (
    2,
    "sin($T) ; cos($T) ; tan($T) ; asin(fract($T)) ; acos($T) ; atan($T) ; atan($T, $T) ; exp($T) ; exp2($T) ; \
     log(abs($T)) ; log2($T) ; pow(abs($T), $T) ; pow($T, $t($k)) ; tanh($T) ; sinh($T) ; asinh($T) ; radians($T)",
);

const INTEGERS: &[Group] = &[
    (10, "($T + $T) ; ($T - $T) ; ($T * $T) ; ($T + $s) ; ($T * $k) ; (-$T) ; ($T - $k)"),
    (4, "($T / $T) ; ($T % $T) ; ($T / $k) ; ($T % $k)"),
    (6, "($T & $T) ; ($T | $T) ; ($T ^ $T) ; (~$T) ; ($T & $k) ; ($T << $i) ; ($T >> $U) ; ($T >> $k)"),
    (2, "min($T, $T) ; max($T, $s) ; clamp($T, $s, $s) ; $t(abs($I)) ; $t(sign($I))"),
    (5, "$t($F) ; $t($F * 4.0) ; $t($I) ; $t($U) ; $t($B) ; $t(floatBitsToInt(tame($f)))"),
];

const CONDITIONS: &[Group] = &[
    (8, "(($i & 1) == 0) ; ($i % 3 == 1) ; (($u & 2u) != 0u) ; (fract($f) < 0.5) ; ($i < $k)"),
    (6, "($f < $f) ; ($f >= $f) ; ($f > $f) ; ($f <= $f) ; ($i < $i) ; ($i >= $i) ; ($u > $u) ; ($u <= $u)"),
    (6, "($b && $b) ; ($b || $b) ; ($b ^^ $b) ; (!$b)"),
    (2, "($A == $A) ; ($A != $A) ; any($X) ; all($X) ; isnan($f) ; isinf($f) ; bool($i) ; bool($f)"),
];

const BOOL_VECTORS: Group =
    (8, "lessThan($F, $F) ; greaterThanEqual($I, $I) ; equal($U, $U) ; notEqual($F, $F) ; not($T) ; $t($I)");

const DERIVATIVES: &str = "dFdx($T) ; dFdy($T) ; fwidth($T)";

const LOOKUPS: &str = "texture($S, $2) ; texture($S, $2 * 0.125) ; texture($S, $2, $f) ; textureLod($S, $2, $f) ; \
    textureProj($S, $3) ; textureGrad($S, $2, $2, $2) ; textureOffset($S, $2, ivec2(1, -2)) ; \
    texelFetch($S, ivec2($i, $i), $i) ; vec4(textureSize($S, $i), 0, 1)";

/// The forms of a scalar or a vector. The weights of derivatives and lookups are the program's choice.
pub fn of_vector(kind: Kind, size: usize, derivatives: u32, lookups: u32) -> Vec<Group> {
    let mut groups = match kind {
        Kind::Bool if size == 1 => CONDITIONS.to_vec(),
        Kind::Bool => vec![BOOL_VECTORS],
        Kind::Int | Kind::Uint => INTEGERS.to_vec(),
        Kind::Float => [FLOATS, &[(derivatives, DERIVATIVES)]].concat(),
    };
    groups.extend_from_slice(match (kind, size) {
        (Kind::Float, 1) => &[TRANSCENDENTALS, (2, "dot($V, $V) ; length($V) ; distance($V, $V)")],
        (Kind::Float, 2) => &[(4, "($M * $V) ; ($V * $N)"), (1, "unpackSnorm2x16($u) ; unpackUnorm2x16($u)")],
        (Kind::Float, _) => &[(3, "($M * $V) ; ($V * $N)"), (1, "$t(cross($3, $3).xyzx)")],
        (Kind::Uint, 1) => &[(1, "packHalf2x16(vec2(tame($f), tame($f))) ; packUnorm2x16($2)")],
        (Kind::Int, 1) => &[(1, "$W.y")],
        _ => &[],
    });
    groups.extend((kind == Kind::Float && size == 4).then_some((4 * lookups, LOOKUPS)));
    groups.extend((kind == Kind::Float && size < 4).then_some((lookups, "$t($4)")));
    groups
}

/// The forms of a matrix.
pub fn of_matrix(is_square: bool) -> Vec<Group> {
    let square = "($T * $T) ; transpose($T) ; inverse($T) ; $t(determinant($T))";
    vec![(3, "($T + $T) ; ($T * $f) ; (-$T) ; matrixCompMult($T, $T) ; $t($f)"), (2 * u32::from(is_square), square)]
}

/// A loop: what comes before its body's statements, and what after them.
pub struct Loop {
    pub head: &'static str,
    pub tail: &'static str,
    pub counter: Kind,
    /// The most trips, for any values in the holes.
    pub trips: u32,
}

const fn counted(head: &'static str, trips: u32) -> Loop {
    Loop { head, tail: "}", counter: Kind::Int, trips }
}

/// Only these forms write a counter, so every loop ends.
pub const LOOPS: &[Loop] = &[
    counted("for (int $c = 0; $c < 1; $c++) {", 1),
    counted("for (int $c = 0; $c < 2; $c++) {", 2),
    counted("for (int $c = 0; $c < 3; ++$c) {", 3),
    counted("for (int $c = 4; $c >= 0; $c--) {", 5),
    counted("for (int $c = 1; $c < 200; $c *= 2) {", 8),
    counted("for (int $c = 0; $c < 4 && $b; $c++) {", 4),
    counted("for (int $c = 0; $c < ($i & 3); $c++) {", 3),
    counted("for (int $c = 0; $c <= ($i & 3); $c++) {", 4),
    counted("for (int $c = $i & 3; $c < 4; $c++) {", 4),
    counted("for (int $c = 0; $c < 5; $c += 1 + ($i & 1)) {", 5),
    counted("for (int $c = 0; ; $c++) {\nif ($c > ($i & 3)) break;", 4),
    counted("for (int $c = 0; $c++ < 3; ) {", 3),
    Loop { head: "{\nint $c = 0;\nwhile ($c++ < 4 && $b) {", tail: "}\n}", counter: Kind::Int, trips: 4 },
    Loop { head: "{\nint $c = 0;\ndo {", tail: "} while (++$c < 4 && $b);\n}", counter: Kind::Int, trips: 4 },
    Loop { head: "{\nint $c = 0;\ndo {", tail: "} while (false);\n}", counter: Kind::Int, trips: 1 },
    Loop { head: "for (float $c = 0.0; $c < 1.0; $c += 0.3) {", tail: "}", counter: Kind::Float, trips: 4 },
    Loop { head: "for (uint $c = $u % 4u; $c != 0u; $c--) {", tail: "}", counter: Kind::Uint, trips: 3 },
];
