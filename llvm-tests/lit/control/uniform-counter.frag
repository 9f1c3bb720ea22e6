// The counter of a uniform loop is a scalar, and the loop needs no mask.
// RUN: %avx2 | %entry | FileCheck %s --implicit-check-not=vblendv --implicit-check-not=vpcmpgt
// CHECK: vcvtsi2ss
uniform int count;
void main() {
    float x = gl_FragCoord.x;
    for (int i = 0; i < count; i++) x = x * gl_FragCoord.y + float(i);
    gl_FragColor = vec4(x);
}
