// A voxel walk with bool vectors, dual numbers, golfed loops and globals that follow from uniforms.
#define R iResolution.xy
#define F(i, n) for (int i = 0; i < n; ++i)
struct Dual { float v; vec3 d; };
struct Dual3 { Dual x, y, z; };
Dual dadd(Dual a, Dual b) { return Dual(a.v + b.v, a.d + b.d); }
Dual dmul(Dual a, Dual b) { return Dual(a.v * b.v, a.d * b.v + b.d * a.v); }
Dual dsin(Dual a) { return Dual(sin(a.v), cos(a.v) * a.d); }
Dual dcos(Dual a) { return Dual(cos(a.v), -sin(a.v) * a.d); }
Dual dmin(Dual a, Dual b) { if (a.v < b.v) return a; else return b; }
Dual gyroid(vec3 p) {
    Dual3 q = Dual3(Dual(p.x, vec3(1, 0, 0)), Dual(p.y, vec3(0, 1, 0)), Dual(p.z, vec3(0, 0, 1)));
    return dmin(dadd(dadd(dmul(dsin(q.x), dcos(q.y)), dmul(dsin(q.y), dcos(q.z))), dmul(dsin(q.z), dcos(q.x))), dadd(q.y, Dual(1., vec3(0))));
}
vec3 lights[8]; mat4 bones[12];
bool solid(ivec3 c) { return gyroid(vec3(c) * .23).v < -.7; }
void mainImage(out vec4 O, vec2 U) {
    F(i, 8) lights[i] = 6. * sin(vec3(1, 2, 3) * float(i) + iTime);
    bones[0] = mat4(1);
    F(i, 11) { float a = .1 * sin(iTime + float(i)); bones[i + 1] = bones[i] * mat4(cos(a), sin(a), 0, 0, -sin(a), cos(a), 0, 0, 0, 0, 1, 0, 0, 0, .1, 1); }
    vec3 d = normalize(mat3(bones[int(U.y / R.y * 3.) + 9]) * vec3((U + U - R) / R.y, 1.3)), o = vec3(.3, 2.4, .2 + iTime), dt = abs(1. / d);
    ivec3 c = ivec3(floor(o)), s = ivec3(sign(d));
    vec3 side = (sign(d) * (vec3(c) - o + .5) + .5) * dt;
    bvec3 m; int i;
    for (i = 0; i++ < 90 && !solid(c); c += ivec3(m) * s) side += vec3(m = lessThanEqual(side, min(side.yzx, side.zxy))) * dt;
    float t = dot(side - dt, vec3(m));
    O = vec4(0);
    F(k, 8) { vec3 l = lights[k] - o - d * t; O[k % 3] += 4. * abs(dot(l, vec3(m))) / dot(l, l); }
    O.rgb = mix(O.rgb * (.6 + .3 * normalize(gyroid(vec3(c) * .23).d)), textureLod(iChannel0, d.xy, 0.).rgb, min(t / 50., 1.));
    for (float a = 0., e; a++ < 5.; O += .002 / abs(e) * (1. + cos(a + vec4(0, 1, 2, 0)))) e = length((U + U - R) / R.y) - a * .3;
    O = tanh(O);
}
