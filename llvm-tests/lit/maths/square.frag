// `pow` by a small constant is a product, with no logarithm.
// RUN: %llvm-ir | %entry | FileCheck %s --implicit-check-not='lshr <8 x i32>' --implicit-check-not='ashr <8 x i32>'
// CHECK: fmul <8 x float> [[X:%[0-9]+]], [[X]]
void main() { gl_FragColor = vec4(pow(gl_FragCoord.x - gl_FragCoord.y, 2.0)); }
