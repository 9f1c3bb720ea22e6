// Fences break a long run of accesses to uniform variables, for which LLVM would take quadratic time. They come to no instruction.
// RUN: %llvm-ir | FileCheck %s
// RUN: %avx2 | not grep -E 'mfence|lock$|lock '
// RUN: %neon | not grep dmb
// CHECK: fence syncscope("singlethread")
#version 130
#define FOUR(x) x, x + 1.0, x + 2.0, x + 3.0
#define SIXTEEN(x) FOUR(x), FOUR(x * 2.0), FOUR(x * 3.0), FOUR(x * 5.0)
uniform vec2 p;
void main() {
    float values[] = float[](SIXTEEN(p.x), SIXTEEN(p.y), SIXTEEN(p.x * p.y), SIXTEEN(p.x / p.y), SIXTEEN(p.y / p.x));
    gl_FragColor = vec4(values[int(gl_FragCoord.x)]);
}
