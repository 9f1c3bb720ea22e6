// With the state's enums and flags known, as the JIT knows them, the stages that are off leave nothing.
// RUN: %llvm-ir | FileCheck %s --implicit-check-not='%struct.DepthTest, ptr' --implicit-check-not='%struct.Blend, ptr' --implicit-check-not='%struct.StencilTest, ptr'
// CHECK: %struct.Viewport, ptr
void main() { gl_FragColor = gl_FragCoord; }
