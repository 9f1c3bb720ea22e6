// The variables of one invocation take at most 1 MiB: the globals, and the locals of the deepest chain of calls.

//- vertex 330
float fits[262144];

//- vertex 330
float a[262145]; // error: `float[262145]` is larger than the limit of 1 MiB
mat4 b[0x7fffffff]; // error: is larger than the limit
float c[], d = c[0xffffffffu]; // error: is larger than the limit
struct Half { float x[131073]; };
struct Whole { Half a, b; }; // error: `Whole` is larger than the limit

//- vertex 330
void a() { float x[200000]; }
void b() { float x[200000]; }
void both() { a(); b(); }

//- vertex 330
void inner() { float x[200000]; } // error: past the limit of 1 MiB
void outer() { float x[100000]; inner(); }

//- vertex 330
uniform vec4 a[65536], b[65536], c[65536], d[65536];
uniform float e; // error: the uniforms take more than the limit of 4 MiB
