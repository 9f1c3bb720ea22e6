// The triple chooses the object's format.
// RUN: %fixed --emit obj --target i386-apple-darwin --no-fma -o %t.0
// RUN: %fixed --emit obj --target arm64-apple-darwin -o %t.1
// RUN: %fixed --emit obj --target x86_64-pc-windows-msvc --no-fma -o %t.2
// RUN: %fixed --emit obj --target aarch64-linux-gnu -o %t.3
// RUN: llvm-readobj %t.0 %t.1 %t.2 %t.3 | FileCheck %s
// CHECK: Format: Mach-O 32-bit i386
// CHECK: Format: Mach-O arm64
// CHECK: Format: COFF-x86-64
// CHECK: Format: elf64-littleaarch64
void main() { gl_FragColor = gl_FragCoord; }
