// A comparison is chosen by the low three bits of its GL enum, which the code loads from the state as it runs.
// RUN: %compile --emit llvm-ir --target i386-apple-darwin --no-fma > %t.ll
// RUN: llc -mtriple=i386-apple-darwin -relocation-model=pic -frame-pointer=all < %t.ll | FileCheck %s
// CHECK-LABEL: _lanepipe_entry:
// CHECK: pushl %ebp
// CHECK: andl $7, %e
// CHECK-LABEL: _shader_shade:
void main() { gl_FragColor = gl_FragCoord; }
