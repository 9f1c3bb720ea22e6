// The passes put what does not fit in registers in the scratch buffer, and an instruction takes a constant from memory.
// RUN: %fixed --emit asm --target x86_64 --cpu haswell --lanes 32 | %entry | FileCheck %s -DREG=ymm
// RUN: %fixed --emit asm --target x86_64 --cpu skylake-avx512 --lanes 64 | %entry | FileCheck %s -DREG=zmm
// CHECK: Inner Loop Header: Depth=3
// CHECK-NOT: vbroadcastss
// CHECK-DAG: vmovaps %[[REG]]{{[0-9]+}}, {{[0-9]+}}(%r8)
// CHECK-DAG: ps .Lsplat.3f400000(%rip), %[[REG]]
// CHECK-NOT: vbroadcastss
// CHECK: {{^[[:space:]]+j}}
uniform int steps;
void main() {
    vec4 a = gl_FragCoord.xyxy * gl_FragCoord.yxxy, b = a + 1.0, c = a + 2.0;
    for (int i = 0; i < steps; i++) {
        a += b.yzwx;
        b += c.yzwx;
        c *= a.yzwx;
        c.x += 0.75;
    }
    gl_FragColor = a + b + c;
}
