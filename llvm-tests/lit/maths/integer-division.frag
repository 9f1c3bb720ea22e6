// Division by a constant multiplies, and any other stays in vector registers, where it cannot trap.
// RUN: %avx2 -D DIVISOR=7 | %entry | FileCheck %s --check-prefix=CONSTANT --implicit-check-not=div
// RUN: %avx2 -D 'DIVISOR=int(gl_FragCoord.y)' | %entry | FileCheck %s --check-prefix=VARYING --implicit-check-not=idiv
// CONSTANT: vpmuldq
// VARYING: vdivpd
void main() { gl_FragColor = vec4(int(gl_FragCoord.x) / DIVISOR); }
