// A path tracer with struct arrays, a global generator, inout chains and a switch over materials.
#define PI 3.14159265
#define ZERO min(iFrame, 0)
const int DIFFUSE = 0, METAL = 1, GLASS = 2, LIGHT = 3, CHECKER = 4;
struct Material { int kind; vec3 albedo; float roughness, ior; };
struct Sphere { vec3 centre; float radius; int material; };
struct Box { vec3 low, high; mat3 turn; int material; };
struct Ray { vec3 origin, direction; };
struct Hit { float t; vec3 point, normal; bool inside; Material material; };
struct Scene { Sphere spheres[6]; Box boxes[7]; Material materials[7]; };
Scene scene;
uvec4 seed;
void pcg(inout uvec4 v) {
    v = v * 1664525u + 1013904223u;
    v.x += v.y * v.w; v.y += v.z * v.x; v.z += v.x * v.y; v.w += v.y * v.z;
    v ^= v >> 16u;
    v.x += v.y * v.w; v.y += v.z * v.x; v.z += v.x * v.y; v.w += v.y * v.z;
}
float rand() { pcg(seed); return float(seed.x) / float(0xffffffffu); }
vec2 rand2() { pcg(seed); return uintBitsToFloat(seed.xy >> 9 | 0x3f800000u) - 1.0; }
mat3 turnY(float a) { float c = cos(a), s = sin(a); return mat3(c, 0, -s, 0, 1, 0, s, 0, c); }
void build() {
    scene.materials = Material[](
        Material(DIFFUSE, vec3(.73), 0., 1.), Material(DIFFUSE, vec3(.65, .05, .05), 0., 1.),
        Material(DIFFUSE, vec3(.12, .45, .15), 0., 1.), Material(METAL, vec3(.9, .8, .5), .1, 1.),
        Material(GLASS, vec3(1), 0., 1.5), Material(LIGHT, vec3(6), 0., 1.), Material(CHECKER, vec3(.8), 0., 1.));
    for (int i = ZERO; i < scene.spheres.length(); i++) {
        float a = float(i) * PI / 3. + iTime;
        scene.spheres[i] = Sphere(vec3(cos(a), -.7 + .1 * float(i & 1), sin(a)) * vec3(1.2, 1, .8), .3, (i + 1) % 5);
    }
    int n = 0;
    scene.boxes[n++] = Box(vec3(-2, -1.1, -2), vec3(2, -1, 4), mat3(1), 6);
    scene.boxes[n++] = Box(vec3(-2, 1.2, -2), vec3(2, 1.3, 4), mat3(1), 0);
    scene.boxes[n++] = Box(vec3(-2.1, -1, -2), vec3(-2, 1.2, 4), mat3(1), 1);
    scene.boxes[n++] = Box(vec3(2, -1, -2), vec3(2.1, 1.2, 4), mat3(1), 2);
    scene.boxes[n++] = Box(vec3(-2, -1, -2.1), vec3(2, 1.2, -2), mat3(1), 0);
    scene.boxes[n++] = Box(vec3(-1, 1.15, -1), vec3(1, 1.2, 1), mat3(1), 5);
    scene.boxes[n++] = Box(vec3(-.3, -1, -.3), vec3(.3, .2, .3), turnY(iTime), 3);
}
bool hitSphere(const in Sphere s, Ray r, inout Hit h) {
    vec3 o = r.origin - s.centre;
    float b = dot(o, r.direction), d = b * b - dot(o, o) + s.radius * s.radius;
    if (d < 0.) return false;
    float t = -b - (d = sqrt(d));
    bool inside = t < 1e-3;
    if (inside) t += 2. * d;
    if (t < 1e-3 || t > h.t) return false;
    h.t = t; h.inside = inside; h.normal = (o + t * r.direction) / s.radius * (inside ? -1. : 1.);
    h.material = scene.materials[s.material];
    return true;
}
bool hitBox(Box b, Ray r, inout Hit h) {
    vec3 o = r.origin * b.turn, d = r.direction * b.turn, near = vec3(0), t0 = (b.low - o) / d, t1 = (b.high - o) / d;
    float enter = -1e9, leave = 1e9; int axis = 0;
    for (int i = 0; i < 3; i++) {
        float lo = min(t0[i], t1[i]);
        if (lo > enter) enter = lo, axis = i;
        leave = min(leave, max(t0[i], t1[i]));
    }
    if (enter > leave || enter < 1e-3 || enter > h.t) return false;
    near[axis] = -sign(d[axis]);
    h = Hit(enter, vec3(0), b.turn * near, false, scene.materials[b.material]);
    return true;
}
bool trace(Scene s, Ray r, out Hit h) {
    h.t = 1e9;
    bool found = false;
    for (int i = ZERO; i < 6; i++) found = hitSphere(s.spheres[i], r, h) || found;
    for (int i = ZERO; i < 7; i++) found = hitBox(s.boxes[i], r, h) || found;
    h.point = r.origin + h.t * r.direction;
    return found;
}
vec3 onSphere() { vec2 u = rand2() * vec2(2, 2. * PI) - vec2(1, 0); return vec3(sqrt(1. - u.x * u.x) * vec2(sin(u.y), cos(u.y)), u.x); }
bool scatter(Hit h, inout Ray r, inout vec3 weight, inout vec3 sum) {
    r.origin = h.point;
    switch (h.material.kind) {
    case LIGHT: sum += weight * h.material.albedo; return false;
    case CHECKER: if (((int(floor(h.point.x * 2.)) ^ int(floor(h.point.z * 2.))) & 1) == 0) weight *= .3;
    case DIFFUSE: r.direction = normalize(h.normal + onSphere()); break;
    case METAL: r.direction = normalize(reflect(r.direction, h.normal) + h.material.roughness * onSphere()); break;
    default: {
        vec3 t = refract(r.direction, h.normal, h.inside ? h.material.ior : 1. / h.material.ior);
        float f = .04 + .96 * pow(max(1. + dot(r.direction, h.normal), 0.), 5.);
        r.direction = t == vec3(0) || rand() < f ? reflect(r.direction, h.normal) : t;
    } }
    weight *= h.material.albedo;
    return true;
}
vec3 radiance(Ray r) {
    vec3 weight = vec3(1), sum = vec3(0);
    Hit h;
    int depth = 0;
    do { if (!trace(scene, r, h) || !scatter(h, r, weight, sum)) break; } while (++depth < 5);
    return sum;
}
void mainImage(out vec4 color, in vec2 p) {
    seed = uvec4(p, iFrame, uint(p.x) + uint(p.y));
    build();
    vec3 sum = vec3(0);
    for (int s = ZERO; s < 4; s++)
        sum += radiance(Ray(vec3(0, 0, 3.5), normalize(vec3((2. * (p + rand2()) - iResolution.xy) / iResolution.y, -2.2))));
    color = vec4(sqrt(sum / 4.), 1);
}
