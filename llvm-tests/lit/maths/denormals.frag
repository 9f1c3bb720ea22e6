// The entry point flushes denormals, and gives the caller its own mode back.
// RUN: %sse2 | FileCheck %s --check-prefix=X86
// RUN: %neon | FileCheck %s --check-prefix=NEON
// X86-LABEL: shader_shade:
// X86: stmxcsr
// X86: movl $40896,
// X86: ldmxcsr
// X86: calll lanepipe_entry
// X86: ldmxcsr
// NEON-LABEL: shader_shade:
// NEON: mrs [[SAVED:x[0-9]+]], FPCR
// NEON: msr FPCR
// NEON: bl lanepipe_entry
// NEON: msr FPCR, [[SAVED]]
void main() { gl_FragColor = gl_FragCoord; }
