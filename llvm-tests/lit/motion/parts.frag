// A value of 32 lanes is four independent AVX2 registers, two of AVX-512, or eight of NEON.
// RUN: %fixed --emit asm --lanes 32 --target x86_64 --cpu haswell | FileCheck %s --check-prefix=AVX2 --implicit-check-not=sqrt
// RUN: %fixed --emit asm --lanes 32 --target x86_64 --cpu skylake-avx512 | FileCheck %s --check-prefix=AVX512 --implicit-check-not=sqrt
// RUN: %fixed --emit asm --lanes 32 --target aarch64 | FileCheck %s --check-prefix=NEON --implicit-check-not=sqrt
// AVX2-COUNT-4: vsqrtps %ymm
// AVX512-COUNT-2: vsqrtps %zmm
// NEON-COUNT-8: fsqrt v
void main() { gl_FragColor = vec4(length(gl_FragCoord.xy)); }
