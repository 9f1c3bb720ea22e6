// What depends only on the row is computed outside the loop over columns.
// RUN: %avx2 | %entry | FileCheck %s
// CHECK: Loop Header: Depth=1
// CHECK: vsqrtps
// CHECK: Loop Header: Depth=2
// CHECK-NOT: vsqrtps
void main() { gl_FragColor = vec4(sqrt(gl_FragCoord.y) * gl_FragCoord.x); }
