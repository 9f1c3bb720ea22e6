// A derivative is two shuffles within a register, and a difference.
// RUN: %llvm-ir | FileCheck %s
// CHECK-DAG: [[ODD:%[0-9]+]] = shufflevector {{.*}} <i32 1, i32 1, i32 3, i32 3, i32 5, i32 5, i32 7, i32 7>
// CHECK-DAG: [[EVEN:%[0-9]+]] = shufflevector {{.*}} <i32 0, i32 0, i32 2, i32 2, i32 4, i32 4, i32 6, i32 6>
// CHECK: fsub <8 x float> [[ODD]], [[EVEN]]
void main() { gl_FragColor = vec4(dFdx(length(gl_FragCoord.xy))); }
