// A target or an output that a back end lacks is an error that says so, and an earlier file stays as it was.
// RUN: echo earlier > %t
// RUN: not %fixed --emit asm --backend cranelift --target i386 -o %t 2> %t.err
// RUN: not %fixed --emit clif --target i386-apple-darwin -o %t 2>> %t.err
// RUN: not %fixed --emit obj --backend cranelift -o %t 2>> %t.err
// RUN: not %fixed --emit obj --target riscv64-linux-gnu -o %t 2>> %t.err
// RUN: not %fixed --emit obj --target aarch64 --cpu haswell -o %t 2>> %t.err
// RUN: not %fixed --emit header --prefix 'a; b' -o %t 2>> %t.err
// RUN: cat %t.err %t | FileCheck %s
// CHECK: error: Cranelift has no code generator for i386-unknown-linux-gnu: only LLVM has one
// CHECK: error: Cranelift has no code generator for i386-apple-darwin
// CHECK: error: only LLVM emits its own IR and object files
// CHECK: error: unknown target `riscv64-linux-gnu`
// CHECK: error: unknown CPU `haswell` for aarch64
// CHECK: error: the prefix `a; b` is not a C identifier
// CHECK: earlier
void main() { gl_FragColor = gl_FragCoord; }
