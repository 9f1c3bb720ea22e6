// A division by a constant is a multiplication and a multiply-add, unless a tiny dividend could show the difference.
// RUN: %avx2 | %entry | FileCheck %s --implicit-check-not=vdivps
// RUN: %avx512 | %entry | FileCheck %s --implicit-check-not=vdivps
// RUN: %literal-ir | %entry | FileCheck %s --check-prefix=IR --implicit-check-not=fdiv
// RUN: %llvm-ir | %entry | FileCheck %s --check-prefix=X86 --implicit-check-not=fdiv
// RUN: %avx2 -DTINY | %entry | FileCheck %s --check-prefix=DIVIDES
// RUN: %avx2 --no-fma | %entry | FileCheck %s --check-prefix=DIVIDES
// CHECK: vfmadd
// IR: [[LOW:%.*]] = fmul <4 x float> [[X:%[0-9]+]], splat (float 0x3E55555560000000)
// IR-NEXT: call <4 x float> @llvm.fma.v4f32(<4 x float> [[X]], <4 x float> splat (float 0x3FD5555540000000), <4 x float> [[LOW]])
// X86-DAG: load {{.*}} @splat.32aaaaab
// X86-DAG: load {{.*}} @splat.3eaaaaaa
// X86: call <8 x float> @llvm.fma.v8f32
// DIVIDES: vdivps
uniform float scale;
void main() {
    float x = gl_FragCoord.x * scale;
#ifndef TINY
    x -= 0.7;
#endif
    gl_FragColor = vec4(x / 3.0 * scale);
}
