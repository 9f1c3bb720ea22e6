// A built-in of constants is computed by the compiler, with the code that would have run.
// RUN: %literal-ir | FileCheck %s
// RUN: %llvm-ir | %entry | FileCheck %s --check-prefix=X86 --implicit-check-not=llvm.floor
// X86: load {{.*}} @splat.41000000
// X86: fmul <8 x float>
// CHECK: fmul <4 x float> %{{[0-9]+}}, splat (float 8.000000e+00)
void main() { gl_FragColor = vec4(gl_FragCoord.x * (exp2(3.0) * cos(0.0))); }
