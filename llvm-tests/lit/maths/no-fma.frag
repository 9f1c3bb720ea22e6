// Without fusing, LLVM does not fuse by itself, though the CPU could.
// RUN: %avx2 --no-fma | FileCheck %s --check-prefix=AVX2 --implicit-check-not=vfm --implicit-check-not=vfnm
// RUN: %neon --no-fma | FileCheck %s --check-prefix=NEON --implicit-check-not=fmla --implicit-check-not=fmadd
// AVX2: vmulps
// AVX2: vaddps
// NEON: fmul v
// NEON: fadd v
void main() { gl_FragColor = vec4(gl_FragCoord.x * gl_FragCoord.y + 0.25); }
