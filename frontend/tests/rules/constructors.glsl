//- vertex 330
struct S { float x; int n; };
uniform sampler2D s;
void f(vec3 v, mat3 m) {
    vec4(1, true, v); mat2(v, 1u); mat4(m); mat2(2); bvec2(m); int(v); S(1, 2);
    vec4(v); // error: `vec4` takes 4 components, but is given 3
    vec2(); // error: is given 0
    vec3(v, 1.0); // error: has all its components before this argument
    mat4(m, v, v, 1.0); // error: must be the only argument
    float(S(1.0, 2)); // error: `float` cannot be made from `S`
    int(s); // error: cannot be made from `sampler2D`
    sampler2D(0); // error: has no constructor
    S(1.0); // error: `S` takes 2 arguments, but is given 1
    S(1.0, 2.0); // error: this argument must be of type `int`
    float[3](1.0, 2.0); // error: `float[3]` takes 3 arguments
}

//- vertex 110
mat2 m = mat2(mat3(1.0)); // strict: making a matrix from a matrix
float x = float[](1.0, 2.0)[0]; // strict: an array constructor
