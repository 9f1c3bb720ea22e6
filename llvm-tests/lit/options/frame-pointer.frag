// RUN: %sse2 --frame-pointer all | FileCheck %s --check-prefix=ALL
// RUN: %llvm-ir --frame-pointer non-leaf | FileCheck %s --check-prefix=NON-LEAF
// RUN: %llvm-ir | not grep frame-pointer
// ALL-LABEL: shader_shade:
// ALL: movl %esp, %ebp
// NON-LEAF: "frame-pointer"="non-leaf"
void main() { gl_FragColor = gl_FragCoord; }
