// A uniform condition is a real branch: no mask is made, and nothing is blended.
// RUN: %avx2 | %entry | FileCheck %s --implicit-check-not=vblendv --implicit-check-not=vcmp
// CHECK: vsqrtps
uniform float gain;
void main() {
    float x = gl_FragCoord.x * gl_FragCoord.y;
    if (gain > 0.0) x = sqrt(sqrt(x + 1.0) + sqrt(x + 2.0)) / sqrt(x + 3.0);
    gl_FragColor = vec4(x);
}
