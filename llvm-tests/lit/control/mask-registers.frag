// AVX-512 keeps a mask in a mask register, and applies it in the instruction that computes an arm.
// RUN: %avx512 | FileCheck %s --implicit-check-not=vblendv
// CHECK: vcmpltps {{.*}}, [[MASK:%k[1-7]]]
// CHECK: v{{mul|sub}}ps {{.*}} {[[MASK]]}
void main() {
    float x = gl_FragCoord.x, y = gl_FragCoord.y;
    gl_FragColor = vec4(x < y ? x * y : x - y);
}
