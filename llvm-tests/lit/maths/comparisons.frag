// `<=` and `>=` are false on NaN, and `!=` is true.
// RUN: %llvm-ir | FileCheck %s --implicit-check-not='fcmp u{{[lg]}}'
// CHECK-DAG: fcmp ole <8 x float>
// CHECK-DAG: fcmp une <8 x float>
void main() {
    float x = gl_FragCoord.x, y = gl_FragCoord.y;
    gl_FragColor = vec4(x <= y, x >= y, x != y, 1.0);
}
