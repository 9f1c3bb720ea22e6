// A varying index is clamped before its gather. A uniform index is a plain load.
// RUN: %avx2 -D 'INDEX=int(gl_FragCoord.x)' | %entry | FileCheck %s --check-prefix=VARYING
// RUN: %avx2 -D INDEX=index | FileCheck %s --check-prefix=UNIFORM --implicit-check-not=gather
// VARYING: vpmin{{[su]}}d
// VARYING: gatherd
// UNIFORM: vbroadcastss
uniform float table[100];
uniform int index;
void main() { gl_FragColor = vec4(table[INDEX] * gl_FragCoord.y); }
