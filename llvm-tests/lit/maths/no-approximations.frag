// Nothing may differ between vendors: no fast-math flag, no `fmuladd`, and no reciprocal estimate.
// RUN: %llvm-ir | FileCheck %s --check-prefix=IR --implicit-check-not='{{ (fast|nnan|ninf|nsz|arcp|contract|afn|reassoc) |fmuladd}}'
// RUN: %avx512 | FileCheck %s --implicit-check-not=rcp --implicit-check-not=rsqrt
// IR: fdiv <8 x float>
// CHECK: vsqrtps
// CHECK: vdivps
void main() { gl_FragColor = vec4(normalize(gl_FragCoord.xyz), inversesqrt(gl_FragCoord.x) / gl_FragCoord.y); }
