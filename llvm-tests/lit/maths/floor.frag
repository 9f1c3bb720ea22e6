// `floor` is one instruction where there is one.
// RUN: %sse4 | FileCheck %s --check-prefix=SSE4
// RUN: %avx512 | FileCheck %s --check-prefix=AVX512
// RUN: %neon | FileCheck %s --check-prefix=NEON
// SSE4: roundps $9
// AVX512: vrndscaleps $9
// NEON: frintm v
void main() { gl_FragColor = vec4(floor(gl_FragCoord.x * gl_FragCoord.y)); }
