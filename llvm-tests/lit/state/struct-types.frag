// Each part of the state is a named struct inside one packed struct.
// RUN: %compile --emit llvm-ir --target i386 | FileCheck %s
// CHECK-DAG: %struct.State = type <{ [32 x %struct.SamplerState], %struct.Viewport, %struct.ScissorTest, %struct.AlphaTest, %struct.Blend, %struct.StencilTest, %struct.DepthTest, %struct.LogicOp, %struct.WriteMasks, %struct.Targets }>
// CHECK-DAG: %struct.AlphaTest = type { float, i16, i8 }
// CHECK-DAG: %struct.DepthTest = type { i16, i8 }
// CHECK-DAG: %struct.StencilTest = type { [2 x %struct.StencilFace], i16 }
// CHECK-DAG: %struct.SamplerState = type { ptr, ptr, i32,
void main() { gl_FragColor = gl_FragCoord; }
