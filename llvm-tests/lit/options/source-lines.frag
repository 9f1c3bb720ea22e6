// With --source-lines, an instruction follows the `.loc` of its line, through inlining too.
// RUN: %avx2 --source-lines | %entry | FileCheck %s
// RUN: %llvm-ir -g | FileCheck %s --check-prefix=IR
// RUN: %avx2 | not grep '\.loc'
// RUN: %avx2 -g | grep -E '^.[a-z]' > "%t.with" && %avx2 | grep -E '^.[a-z]' | diff - "%t.with"
// RUN: not %compile --emit asm --backend cranelift -g 2>&1 | FileCheck %s --check-prefix=REFUSED
// REFUSED: only LLVM's IR, assembly and objects can carry source lines
float root(float x) {
    // CHECK: .loc {{[0-9]+}} [[@LINE+4]] 0
    // CHECK-NEXT: vsqrtps
    // IR: @llvm.sqrt.v8f32({{.*}}), !dbg [[ROOT:![0-9]+]]
    // IR: [[ROOT]] = !DILocation(line: [[@LINE+1]],
    return sqrt(x);
}
void main() {
    float r = root(gl_FragCoord.x);
    // CHECK: .loc {{[0-9]+}} [[@LINE+2]] 0
    // CHECK-NEXT: vroundps
    float whole = floor(r);
    gl_FragColor = vec4(whole);
}
