// A loop that may never end reads the stop flag. One with a short count does not.
// RUN: %llvm-ir -D LIMIT=limit | grep -c 'load volatile i32' > %t
// RUN: %llvm-ir -D LIMIT=50 | grep -c 'load volatile i32' >> %t
// RUN: FileCheck %s < %t
// CHECK: [[#POLLS:]]
// CHECK-NEXT: [[#POLLS - 1]]
uniform int limit;
void main() {
    float x = gl_FragCoord.x;
    for (int i = 0; i != LIMIT; i++) x = sqrt(x + gl_FragCoord.y);
    gl_FragColor = vec4(x);
}
