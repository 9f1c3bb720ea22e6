// Each stage can be seen.
// RUN: %fixed --emit preprocessed | FileCheck %s --check-prefix=TOKENS
// RUN: %fixed --emit ast | FileCheck %s --check-prefix=TREE
// RUN: %fixed --emit optimised-ir | FileCheck %s --check-prefix=IR
// RUN: %fixed --emit clif --target x86_64 --cpu haswell | FileCheck %s --check-prefix=CLIF
// RUN: %avx2 --backend cranelift | FileCheck %s --check-prefix=CRANELIFT
// TOKENS: sqrt{{ ?}}(
// TREE: sqrt (global float)
// IR: = sqrt %
// CLIF: = sqrt
// CRANELIFT: vsqrtps %xmm
#define ROOT sqrt
void main() { gl_FragColor = vec4(ROOT(gl_FragCoord.x)); }
