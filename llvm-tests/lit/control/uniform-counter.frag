// The counter of a uniform loop is a scalar, and the loop needs no mask.
// RUN: %llvm-ir | %entry | FileCheck %s --implicit-check-not='phi <8 x i32>'
// CHECK: sitofp i32 %{{[0-9]+}} to float
uniform int count;
void main() {
    float x = gl_FragCoord.x;
    for (int i = 0; i < count; i++) x = x * gl_FragCoord.y + float(i);
    gl_FragColor = vec4(x);
}
