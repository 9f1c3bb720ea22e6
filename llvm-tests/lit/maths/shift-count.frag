// A shift's count is taken modulo 32, so LLVM never sees poison.
// RUN: %literal-ir | FileCheck %s
// RUN: %llvm-ir | FileCheck %s --check-prefix=X86
// X86: load {{.*}} @splat.0000001f
// X86: [[COUNT:%[0-9]+]] = and <8 x i32>
// X86: shl <8 x i32> %{{[0-9]+}}, [[COUNT]]
// CHECK: [[COUNT:%[0-9]+]] = and <4 x i32> %{{[0-9]+}}, splat (i32 31)
// CHECK: shl <4 x i32> %{{[0-9]+}}, [[COUNT]]
#version 130
void main() { gl_FragColor = vec4(int(gl_FragCoord.y) << int(gl_FragCoord.x)); }
