// A large variable lives in the caller's scratch memory, and not on the stack.
// RUN: %llvm-ir | FileCheck %s --implicit-check-not='alloca ['
// CHECK: @shader_scratch_size = constant i32 {{3[2-9][0-9][0-9][0-9]$}}
// CHECK: ptr %scratch
void main() {
    float values[1000];
    for (int i = 0; i < 1000; i++) values[i] = gl_FragCoord.y * float(i);
    gl_FragColor = vec4(values[int(gl_FragCoord.x)]);
}
