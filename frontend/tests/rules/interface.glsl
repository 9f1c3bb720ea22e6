// Inputs, outputs and their qualifiers.

//- vertex 330
struct S { float x; };
layout(location = 0) in mat4 a;
invariant flat centroid out ivec2 b[2];
out S c;
in bool d; // error: a vertex input cannot be of type `bool`
in S e; // error: cannot be of type `S`
flat in int f; // error: only a vertex output or a fragment input is interpolated
out float g = 1.0; // error: an input or output cannot have an initialiser
inout float h; // error: a global variable cannot have this qualifier
const in float i = 1.0; // error: `const` cannot go with another // error: cannot have an initialiser
out flat int j; // strict: an interpolation qualifier must come before a storage qualifier
layout(location = 1) out float l; // strict: only a vertex input or a fragment output has a `location`
layout(sideways) in float m; // error: no layout qualifier
invariant in float n; // strict: only an output can be `invariant`
layout(location = 4) attribute float o; // strict: goes with `in` or `out` // warning: attribute deprecated in version 130
void main() {
    uniform float p; // error: a local variable cannot have this qualifier
    invariant c; // error: `invariant` belongs outside functions
    gl_Position = vec4(0.0);
}
invariant gl_Position; // strict: must be made invariant before it is used

//- fragment 330
in int a; // error: a fragment input with integers in it must be `flat`
out mat2 b; // error: a fragment output cannot be of type `mat2`
layout(index = 1) out vec4 c; // error: `index` goes with the `location`
varying vec4 d; // warning: varying deprecated in version 130; may be removed in future release

//- fragment 120
attribute vec4 a; // error: only a vertex shader has attributes
in vec4 b; // strict: `in` or `out` outside a function is not available in GLSL 1.20

//- vertex 120
attribute int a; // strict: a vertex input of type `int`
attribute vec4 b[2]; // strict: it needs `#version 150`

//- fragment 300 es
precision highp float;
varying vec2 uv; // strict: `varying` is not available in GLSL ES 3.00
layout(location = 0) out vec4 first[2];
out vec4 second; // strict: `second` needs a `location`
void f(int i) { first[i] = vec4(0.0); } // strict: an array of fragment outputs

//- fragment 130
out vec4 color; // error: a shader cannot write both `gl_FragColor` and `color`
void main() { gl_FragColor = color = vec4(1.0); }
