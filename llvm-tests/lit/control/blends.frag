// A short divergent choice is each CPU's own blend.
// RUN: %sse2 | FileCheck %s --check-prefix=SSE2
// RUN: %sse4 | FileCheck %s --check-prefix=SSE4
// RUN: %avx2 | FileCheck %s --check-prefix=AVX2
// RUN: %neon | FileCheck %s --check-prefix=NEON
// SSE2: cmpltps
// SSE2: andnps
// SSE4: cmpltps
// SSE4: blendvps
// AVX2: vcmpltps {{.*}}, [[MASK:%ymm[0-9]+]]
// AVX2: vblendvps [[MASK]],
// NEON: fcmgt v
// NEON: {{bsl|bit|bif}} v
void main() {
    float x = gl_FragCoord.x, y = gl_FragCoord.y;
    gl_FragColor = vec4(x < y ? x * y : x - y);
}
