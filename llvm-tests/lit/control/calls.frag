// A chain of functions that each call the next twice is not inlined into 65,536 copies.
// RUN: %llvm-ir | FileCheck %s
// CHECK: define internal i32 @glsl.[[NAME:[a-q]]](
// CHECK-COUNT-2: call i32 @glsl.[[NAME]](
#define TWICE(name, next) float name(float x) { return next(next(x)); }
float a(float x) { return sqrt(x + 1.0); }
TWICE(b, a) TWICE(c, b) TWICE(d, c) TWICE(e, d) TWICE(f, e) TWICE(g, f) TWICE(h, g) TWICE(i, h)
TWICE(j, i) TWICE(k, j) TWICE(l, k) TWICE(m, l) TWICE(n, m) TWICE(o, n) TWICE(p, o) TWICE(q, p)
void main() { gl_FragColor = vec4(q(gl_FragCoord.x)); }
