// A keyword of a later version is a name in an earlier one, unless that reserves it.

//- vertex 110
float uint, flat, smooth, centroid, invariant, layout, mat2x3, highp, sample;
float half; // strict: `half` is a reserved word in GLSL 1.10
float gl_mine; // error: names that start with `gl_` are reserved

//- vertex 300 es
float sample = 1.0; // strict: `sample` is a reserved word
float twice = 2.0, packed, two__underscores;

// Shaders from before GLSL ES 3.00 use its keywords as names.
//- vertex 300 es
float smooth(float x) { return x; } // strict: `smooth` is a keyword
struct S { vec2 centroid; }; // strict: `centroid` is a keyword
float f(S s, float flat) { // strict: `flat` is a keyword
    float a, layout = smooth(flat); // strict: `layout` is a keyword
    layout += s.centroid.x;
    return layout;
}

// Shaders with no `#version` use the keywords of later ones.
//- fragment 110
precision mediump float; // strict: `precision` is not available // strict: `mediump` is not available
uniform highp float x; // strict: `highp` is not available
uvec2 v; // strict: `uvec2` is not available in GLSL 1.10: it needs `#version 130`

//- vertex 110
#extension GL_ARB_texture_rectangle : disable
uniform sampler2DRect s; // strict: the extension GL_ARB_texture_rectangle
