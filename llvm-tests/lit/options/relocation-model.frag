// RUN: %sse2 --relocation-model pic | FileCheck %s --check-prefix=PIC
// RUN: %sse2 --relocation-model static | FileCheck %s --check-prefix=STATIC --implicit-check-not=GOT
// PIC: .LCPI{{[0-9_]+}}@GOTOFF(%e
// STATIC: .LCPI{{[0-9_]+}}, %xmm
void main() { gl_FragColor = gl_FragCoord; }
