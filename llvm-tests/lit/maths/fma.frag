// A product that is added is fused.
// RUN: %avx2 | FileCheck %s --check-prefix=AVX2
// RUN: %avx512 | FileCheck %s --check-prefix=AVX512
// RUN: %neon | FileCheck %s --check-prefix=NEON
// AVX2: vfmadd{{[0-9]+}}ps {{.*}}%ymm
// AVX512: vfmadd{{[0-9]+}}ps {{.*}}%zmm
// NEON: fmla v{{[0-9]+}}.4s
void main() { gl_FragColor = vec4(gl_FragCoord.x * gl_FragCoord.y + 0.25); }
