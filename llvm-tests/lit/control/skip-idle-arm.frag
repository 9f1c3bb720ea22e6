// A costly arm is skipped when no lane takes it.
// RUN: %avx2 | FileCheck %s --check-prefix=AVX2
// RUN: %avx512 | FileCheck %s --check-prefix=AVX512
// RUN: %neon | FileCheck %s --check-prefix=NEON
// AVX2: vcmpltps
// AVX2: {{vtestps|vmovmskps}}
// AVX512: vcmpltps
// AVX512: kortestw
// NEON: fcmgt
// NEON: umaxv
void main() {
    float x = gl_FragCoord.x, y = gl_FragCoord.y;
    if (x < y) x = pow(x, y) + sin(x * y) + atan(x, y);
    gl_FragColor = vec4(x);
}
