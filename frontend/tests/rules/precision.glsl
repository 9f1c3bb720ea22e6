//- fragment 300 es
int i;
lowp float declared;
void f() { precision mediump float; float scoped; }
float x; // strict: add `precision highp float;`
uniform sampler2D flat_map;
uniform sampler3D volume; // strict: `sampler3D` has no default precision
highp bool b; // strict: `bool` cannot have a precision
precision highp vec2; // strict: only `float`, `int` and samplers have a default precision
highp const int n = 1; // strict: `const` must come before a precision qualifier
highp lowp int twice; // error: there is already a precision qualifier
