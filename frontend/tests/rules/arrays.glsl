//- vertex 330
uniform int n;
float a[0]; // error: an array's size must be positive, not 0
float b[n]; // error: must be a constant integer expression
float c[2.0]; // error: must be a constant integer expression
float[2] d[2]; // error: no arrays of arrays
float e[2] = float[](1.0, 2.0, 3.0); // error: must be of type `float[2]`, not `float[3]`
float f[2] = int[](1, 2); // error: not `int[2]`
struct S { float x[]; float y; }; // error: the member `x` needs a size
void g(float x[]); // error: an array parameter needs a size
float[] h(); // error: a returned array needs a size
uniform sampler2D samplers[2];
vec4 color = texture(samplers[n], vec2(0.0)); // strict: an array of samplers can only be indexed by a constant

// An array with no size grows with its indices until it is declared again.
//- vertex 120
float a[], b[];
void f(int i) {
    a[3] = b[3];
    a[i]; // error: can only be indexed by a constant
    a.length(); // error: this array has no size yet
}
float a[4];
float b[3]; // error: `b` needs 4 elements for an earlier index
float a[5]; // error: already declared

//- vertex 300 es
float a[]; // strict: the array `a` needs a size

// Arrays are values from GLSL 1.20 and ES 3.00 on.
//- vertex 100
void fill(out float x[2]) {}
void f(float a[2], float b[2]) {
    fill(a);
    a = b; // strict: assigning arrays
    a == b; // strict: comparing arrays
    a.length(); // strict: `.length()` is not available in GLSL ES 1.00
}
