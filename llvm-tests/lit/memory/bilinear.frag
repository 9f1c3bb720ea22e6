// RGBA8 is filtered in packed 16-bit arithmetic.
// RUN: %avx2 | FileCheck %s --check-prefix=AVX2
// RUN: %neon | FileCheck %s --check-prefix=NEON
// AVX2: {{vpmulhrsw|vpmaddwd}} {{.*}}%ymm
// NEON: {{sqrdmulh|smull}} v
uniform sampler2D image;
void main() { gl_FragColor = texture2D(image, gl_FragCoord.xy * 0.01); }
