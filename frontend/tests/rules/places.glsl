// Swizzles, indices and members, and which of them can be assigned to.

//- vertex 330
uniform float u;
in float i;
const float c = 1.0;
void set(out float x) {}
void f(const float p, vec3 v, mat2 m, float x) {
    v.zx.y = (m[1])[0] = (x) = v.rrgg.w;
    u = 1.0; // error: `u` cannot be assigned to: it is a uniform
    i++; // error: it is an input
    p = 1.0; // error: it is `const`
    c = 1.0; // error: a constant cannot be assigned to
    set(u); // error: it is a uniform
    modf(x, u); // error: it is a uniform
    v.xx = vec2(1.0); // error: a swizzle that repeats a component
    +x = 1.0; // error: only a variable or a part of one
    float(x) = 1.0; // error: only a variable
    (true ? x : x) = 1.0; // error: only a variable
    (x, x) = 1.0; // error: only a variable
    x++ = 1.0; // error: only a variable
    v.w; // error: `vec3` has no component `w`
    v.xg; // error: all from one of
    v.xyzxy; // error: up to four letters
    m.x; // error: `mat2` has no member `x`
    x.xx; // strict: a scalar cannot be swizzled
    x[0]; // error: `float` cannot be indexed
    v[1.0]; // error: an index must be an integer
    v[3]; // error: index 3 is out of range for `vec3`
    m[-1]; // error: index -1 is out of range
    v.length(); // strict: only arrays have `.length()`
    v.size(); // error: no method `size`
}
