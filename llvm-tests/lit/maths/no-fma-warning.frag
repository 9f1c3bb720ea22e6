// A CPU without FMA gets the other set of bits, and a warning that says so.
// RUN: %fixed --emit asm --target i386 2> %t.err | FileCheck %s --implicit-check-not=fmaf
// RUN: FileCheck %s --check-prefix=WARNING < %t.err
// CHECK: mulps
// WARNING: warning: `pentium4` has no fused multiply-add
void main() { gl_FragColor = vec4(gl_FragCoord.x * gl_FragCoord.y + 0.25); }
