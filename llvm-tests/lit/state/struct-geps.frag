// The state is reached by field, never by byte offset.
// RUN: %compile --emit llvm-ir --target i386 | FileCheck %s --implicit-check-not='i8, ptr %state'
// CHECK: [[DEPTH:%depth[0-9]*]] = getelementptr inbounds {{.*}}%struct.State, ptr %state, i32 0, i32 6
// CHECK: getelementptr inbounds {{.*}}%struct.DepthTest, ptr [[DEPTH]], i32 0, i32
void main() { gl_FragColor = gl_FragCoord; }
