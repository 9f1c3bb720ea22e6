// What depends only on uniforms is computed once for each call, in scalars, and not in the pixel loop.
// RUN: %avx2 > %t.s
// RUN: %prologue < %t.s | FileCheck %s
// RUN: %entry < %t.s | not grep -E 'sqrt|div'
// CHECK: vsqrtss
// CHECK: vdivss
uniform float time, period;
void main() { gl_FragColor = gl_FragCoord * (sqrt(time) / period); }
