// `min` and `max` are defined as x86 computes them, so each is one instruction.
// RUN: %sse2 | %entry | FileCheck %s --implicit-check-not=cmpltps --implicit-check-not=cmpunordps
// RUN: %avx2 | %entry | FileCheck %s --implicit-check-not=cmpltps --implicit-check-not=cmpunordps
// CHECK-DAG: minps
// CHECK-DAG: maxps
void main() { gl_FragColor = vec4(min(gl_FragCoord.x, gl_FragCoord.y), max(gl_FragCoord.x, gl_FragCoord.y), 0.0, 1.0); }
