// Arrays of varying structs are compared in registers.
// RUN: %llvm-ir | %entry | FileCheck %s --implicit-check-not='store <8 x float>'
// CHECK-DAG: icmp eq <8 x i32>
// CHECK-DAG: fcmp oeq <8 x float>
#version 130
struct Pair { int count; float weight; };
void main() {
    vec2 p = gl_FragCoord.xy;
    Pair a[2] = Pair[2](Pair(int(p.x), p.y), Pair(1, 2.0)), b[2] = Pair[2](Pair(3, 4.0), Pair(int(p.y), p.x));
    gl_FragColor = vec4(a == b);
}
