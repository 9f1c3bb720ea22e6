// A Windows object has unwind tables. For a frame of over a page it calls the stack probe that every C runtime has.
// RUN: echo 'int _fltused; void __chkstk(void) {} void _chkstk(void) {}' > %t.runtime.c
// DEFINE: %{arch} =
// DEFINE: %{cpu} =
// DEFINE: %{link} = %fixed --emit obj --target %{arch}-pc-windows-msvc %{cpu} --lanes 64 -o %t.obj && \
// DEFINE:   clang-22 --target=%{arch}-pc-windows-msvc -c %t.runtime.c -o %t.runtime.obj && \
// DEFINE:   lld-link -dll -noentry -nodefaultlib -export:shader_shade -out:%t.dll %t.obj %t.runtime.obj

// REDEFINE: %{arch} = x86_64
// REDEFINE: %{cpu} = --cpu x86-64-v3
// RUN: %{link} && llvm-readobj --unwind --symbols %t.obj | FileCheck %s --check-prefixes=UNWIND,PROBE
// REDEFINE: %{arch} = aarch64
// REDEFINE: %{cpu} =
// RUN: %{link} && llvm-readobj --unwind --symbols %t.obj | FileCheck %s --check-prefixes=UNWIND,PROBE
// REDEFINE: %{arch} = i686
// RUN: %{link} && llvm-readobj --symbols %t.obj | FileCheck %s --check-prefix=PROBE

// UNWIND: {{StartAddress|Function}}: lanepipe_entry
// UNWIND: {{StartAddress|Function}}: shader_shade
// PROBE: Name: __chkstk
uniform int steps;
void main() {
    vec4 a = gl_FragCoord.xyxy * vec4(gl_FragCoord.yy, 2.0, 3.0), b = a + 1.0, c = a + 2.0, d = a + 3.0, e = a + 4.0, f = a + 5.0;
    // Values that trade places are all in flight at once, so LLVM spills them.
    for (int i = 0; i < steps; i++) {
        vec4 first = a;
        a = b, b = c, c = d, d = e, e = f, f = first;
    }
    gl_FragColor = a * b + c * d + e * f;
}
