// A divergent loop carries a mask, and ends when it is empty.
// RUN: %llvm-ir | %entry | FileCheck %s
// CHECK: phi <8 x i32>
// CHECK: [[BITS:%[0-9]+]] = bitcast <8 x i1> %{{[0-9]+}} to i8
// CHECK: [[ANY:%[0-9]+]] = icmp ne i8 [[BITS]], 0
// CHECK: br i1 [[ANY]]
void main() {
    float x = gl_FragCoord.x;
    for (int i = 0; i < 100 && x > 1.0; i++) x = sqrt(x);
    gl_FragColor = vec4(x);
}
