// The uniforms and the shader's own structs are named types too.
// RUN: %llvm-ir | FileCheck %s
// CHECK-DAG: %struct.Light = type { [3 x float], i32 }
// CHECK-DAG: %struct.Uniforms = type { float, [2 x %struct.Light] }
// CHECK: getelementptr inbounds {{.*}}%struct.Light, ptr
struct Light { vec3 color; int count; };
uniform float gain;
uniform Light lights[2];
void main() { gl_FragColor = vec4(lights[1].color * gain, lights[0].count); }
