// A value is computed once, however often the source asks for it, and not at all if nothing needs it.
// RUN: %llvm-ir | %entry | FileCheck %s --implicit-check-not=@llvm.sqrt --implicit-check-not=fdiv
// CHECK: @llvm.sqrt.v8f32
float radius(vec2 p) { return length(p); }
void main() {
    float unused = 1.0 / gl_FragCoord.x;
    gl_FragColor = vec4(radius(gl_FragCoord.xy), length(gl_FragCoord.xy), 0.0, 1.0);
}
