// What depends only on the row is computed outside the loop over columns.
// RUN: %llvm-ir | %entry | FileCheck %s --implicit-check-not=@llvm.sqrt
// CHECK: phi i32
// CHECK: @llvm.sqrt.v8f32
// CHECK: phi i32
// CHECK: fmul <8 x float>
void main() { gl_FragColor = vec4(sqrt(gl_FragCoord.y) * gl_FragCoord.x); }
