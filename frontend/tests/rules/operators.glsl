//- vertex 330
uniform sampler2D s;
void f(float x, int i, uint u, bool b, vec2 v2, vec3 v3, ivec2 iv, mat2x3 m) {
    vec3 column = m * v2;
    vec2 row = v3 * m;
    mat3 square = m * transpose(m) / x + 1;
    iv = iv << u >> iv & i % 2 | ~iv;
    b = v2 == iv ^^ x < i;
    v2 + v3; // error: `+` cannot be applied to `vec2` and `vec3`
    m * v3; // error: `*` cannot be applied to `mat2x3` and `vec3`
    i + u; // error: `int` and `uint`
    b + b; // error: `bool` and `bool`
    x % x; // error: floats have `mod(x, y)`
    i << iv; // error: `<<` cannot be applied
    v2 < v2; // error: `lessThan`
    i && b; // error: `&&` cannot be applied
    !i; // error: `!` cannot be applied to `int`
    -b; // error: `-` cannot be applied to `bool`
    b++; // error: `++` and `--` cannot be applied to `bool`
    s == s; // error: comparing samplers
    x *= v2; // error: gives `vec2`, which cannot be stored in `float`
    i += x; // error: `int` and `float`
    i ? x : x; // error: the condition of `?:` must be of type `bool`
    b ? v2 : v3; // error: the sides of `?:` must have one type
    i / 0; // warning: division by zero
    1.0 / 0.0; // warning: division by zero
}

//- vertex 120
void f(int i) {
    i % 2; // strict: the `%` operator is not available in GLSL 1.20: it needs `#version 130`
    ~i; // strict: the `~` operator
}

// Only desktop GLSL converts by itself, from 1.20 on, and only to floats.
//- vertex 120
float x = 1;
vec2 v = ivec2(1) * 0.5;
int i = 1.0; // error: the initialiser must be of type `int`, not `float`

//- vertex 110
float x = 1; // strict: GLSL 1.10
int i = max(1, 2); // strict: `max(int, int)` is not available

//- vertex 300 es
float x = 1; // error: GLSL ES 3.00 converts no integer to a float by itself
float y = 2 * 0.5; // error: converts no integer
float z = pow(0.5, 2); // error: converts no integer
