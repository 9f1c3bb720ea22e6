// A spilled register lies within one cache line.
// RUN: %fixed --emit asm --target x86_64 --cpu haswell --lanes 32 | %entry | FileCheck %s --check-prefix=AVX2
// RUN: %fixed --emit asm --target x86_64 --cpu skylake-avx512 --lanes 64 | %entry | FileCheck %s --check-prefix=AVX512
// AVX2: andq $-32, %rsp
// AVX2: vmov{{aps|dqa(64)?}} %ymm{{.*}} 32-byte Spill
// AVX512: andq $-64, %rsp
// AVX512: vmov{{aps|dqa(64)?}} %zmm{{.*}} 64-byte Spill
uniform int steps;
void main() {
    mat4 m = mat4(gl_FragCoord.x * gl_FragCoord.y);
    for (int i = 0; i < steps; i++) m = m * m + gl_FragCoord.x;
    gl_FragColor = m * gl_FragCoord;
}
