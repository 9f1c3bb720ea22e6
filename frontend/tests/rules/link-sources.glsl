// Several sources of one stage.

//- vertex 120
struct S { float x; };
uniform S s;
float shared_array[], seed = 1.0;
float f(S s);
void never_called();
void main() { gl_Position = vec4(f(s) + shared_array[3]); }
//+ vertex 130
struct S { float x; };
float shared_array[4], seed = 1.0;
float f(S s) { return s.x + seed; }

//- vertex 130 // error: the vertex shader has no `main`
void f() {}

//- vertex 130
void f();
void ruled_out();
void main() {
    if (sqrt(4.0) != 2.0) ruled_out();
    else if (gl_VertexID == 0) f(); // error: `f` is declared but never defined
    else if (true) return;
    else ruled_out();
}

//- vertex 130
uniform float type, storage, value = 1.0;
float short_array[], seed = 1.0;
void twice() {}
void main() { short_array[2] = 0.0; }
//+ vertex 130
uniform int type; // error: `type` is `int` here but `float` elsewhere
float storage; // error: `storage` has another storage qualifier elsewhere
uniform float value = 2.0; // error: `value` has another value elsewhere
float short_array[2]; // error: is `float[2]` here but `float[3]` elsewhere
float seed = 2.0; // error: `seed` is initialised twice
void twice() {} // error: `twice` is already defined

//- vertex 130
void pong();
void ping() { pong(); } // error: recursive
void main() { ping(); }
//+ vertex 130
void ping();
void pong() { ping(); }

//- fragment 330
layout(location = 0) out vec4 a[2];
layout(location = 1) out vec4 b; // error: `b` shares a location with `a`
void main() {}

//- vertex 330
layout(location = 12) in mat4 fits;
layout(location = 13) in mat4 over; // error: `over` does not fit in the 16 locations
void main() {}
