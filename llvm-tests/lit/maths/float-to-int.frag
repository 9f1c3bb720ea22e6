// `fptosi` would be poison out of range. NEON saturates, and is corrected to what x86 gives.
// RUN: %llvm-ir | FileCheck %s --implicit-check-not=fptosi
// RUN: %neon | FileCheck %s --check-prefix=NEON
// CHECK: @llvm.x86.avx.cvtt.ps2dq.256
// NEON: fcvtzs v
void main() { gl_FragColor = vec4(int(gl_FragCoord.x * 1e9)); }
