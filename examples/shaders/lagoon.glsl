// Heavy: a ray-marched lattice sphere over still water at sunset, with reflections, soft shadows and occlusion.

const vec3 SUN = vec3(-0.7140, 0.1200, -0.6898);
const vec3 CENTRE = vec3(0.0, 1.3, 0.0);
const float FAR = 40.0;
const float SHELL = 0.0, CORE = 1.0, STONE = 2.0;

mat2 turn(float angle) {
    return mat2(cos(angle), sin(angle), -sin(angle), cos(angle));
}

// An intersection with its edge rounded over a width k.
float roundedMax(float a, float b, float k) {
    float overlap = max(k - abs(a - b), 0.0);
    return max(a, b) + 0.25 * overlap * overlap / k;
}

float shell(vec3 p) {
    p -= CENTRE;
    p.xz *= turn(0.2 * iTime);
    p.xy *= turn(0.5);
    float gyroid = abs(dot(sin(9.0 * p), cos(9.0 * p.zxy))) / 13.0 - 0.028;
    return roundedMax(abs(length(p) - 0.98) - 0.035, gyroid, 0.03);
}

// Fluted columns in two rows that run towards the sun, each broken off at its own height.
float columns(vec3 p) {
    p.xz *= turn(-0.32);
    float row = clamp(round(p.z / 3.2), -8.0, 0.0);
    float top = 2.6 + 1.5 * sin(2.4 * row + 1.3 * sign(p.x));
    vec2 q = vec2(abs(p.x) - 3.3, p.z - 3.2 * row);
    float r = length(q);
    float flutes = 0.012 * cos(14.0 * atan(q.y, q.x));
    float shaft = roundedMax(r - 0.3 + flutes, 0.9 * (p.y - top + 0.4 * q.x), 0.04);
    float plinth = length(max(vec3(abs(q) - 0.4, p.y - 0.16), 0.0)) - 0.03;
    return min(shaft, plinth);
}

// The distance to the nearest surface, and its material.
vec2 scene(vec3 p) {
    vec2 nearest = vec2(shell(p), SHELL);
    float core = distance(p, CENTRE) - 0.7, stone = columns(p);
    if (core < nearest.x) nearest = vec2(core, CORE);
    if (stone < nearest.x) nearest = vec2(stone, STONE);
    return nearest;
}

vec2 march(vec3 origin, vec3 ray, float far) {
    float t = 0.02;
    for (int i = 0; i < 120 && t < far; i++) {
        vec2 hit = scene(origin + t * ray);
        if (hit.x < 0.0005 * t) return vec2(t, hit.y);
        t += hit.x;
    }
    return vec2(FAR, 0.0);
}

vec3 normalAt(vec3 p) {
    vec3 slope = vec3(0.0);
    for (int i = 0; i < 4; i++) {
        vec3 corner = vec3(ivec3(i, i >> 1, ~(i ^ i >> 1)) & 1) * 2.0 - 1.0;
        slope += corner * scene(p + 0.001 * corner).x;
    }
    return normalize(slope);
}

float sunlight(vec3 p) {
    float lit = 1.0, t = 0.03;
    for (int i = 0; i < 32 && t < 12.0 && lit > 0.01; i++) {
        float d = scene(p + t * SUN).x;
        lit = min(lit, 14.0 * d / t);
        t += max(d, 0.03);
    }
    return smoothstep(0.0, 1.0, lit);
}

vec3 sky(vec3 ray) {
    float up = max(ray.y, 0.0), sunward = max(dot(ray, SUN), 0.0);
    vec3 light = mix(vec3(0.03, 0.10, 0.28), vec3(0.95, 0.42, 0.25), exp(-6.5 * up));
    vec2 q = ray.xz / (up + 0.12);
    float wisps = sin(2.3 * q.y + 1.4 * sin(0.9 * q.x)) * sin(0.7 * q.x + sin(3.7 * q.y + 1.3 * q.x));
    light += vec3(0.5, 0.2, 0.16) * smoothstep(0.0, 1.0, wisps) * smoothstep(0.02, 0.2, up) * exp(-3.0 * up);
    return light * (0.55 + 0.6 * sunward) + vec3(1.0, 0.55, 0.2) * (0.7 * pow(sunward, 40.0) + 9.0 * pow(sunward, 1500.0));
}

vec3 shade(vec3 p, vec3 ray, float material) {
    vec3 n = normalAt(p);
    float facing = clamp(-dot(n, ray), 0.0, 1.0);
    if (material == CORE) return mix(vec3(0.0, 0.35, 0.6), vec3(0.5, 2.6, 2.6), facing * facing * facing);

    float open = clamp(0.3 + 4.0 * scene(p + 0.08 * n).x + 1.5 * scene(p + 0.25 * n).x, 0.0, 1.0);
    vec3 toCore = CENTRE - p;
    vec3 light = vec3(3.2, 1.7, 0.8) * max(dot(n, SUN), 0.0) * sunlight(p + 0.01 * n);
    light += mix(vec3(0.22, 0.13, 0.12), vec3(0.16, 0.22, 0.38), 0.5 + 0.5 * n.y) * open;
    light += vec3(0.2, 1.5, 1.8) * max(dot(n, normalize(toCore)) + 0.15, 0.0) / (0.3 + dot(toCore, toCore));
    if (material == STONE) return vec3(0.72, 0.64, 0.56) * light;

    vec3 gold = vec3(1.0, 0.68, 0.26), mirrored = reflect(ray, n);
    vec3 gleam = sky(vec3(mirrored.x, abs(mirrored.y), mirrored.z));
    gleam += vec3(2.2, 1.7, 1.3) * pow(max(dot(mirrored, vec3(-0.4, 0.66, 0.64)), 0.0), 10.0);
    return 0.45 * gold * light + mix(gold, vec3(1.0), pow(1.0 - facing, 5.0)) * gleam * open;
}

vec3 waterNormal(vec2 p) {
    float r = length(p);
    vec2 slope = 0.035 * p / (r + 0.1) * cos(9.0 * r - 2.0 * iTime) * exp(-0.45 * r);
    vec2 wave = vec2(1.3, 0.6);
    for (int i = 0; i < 5; i++) {
        slope += 0.007 * normalize(wave) * cos(dot(wave, p) + iTime + 40.0 * slope.x);
        wave = 1.6 * turn(2.0) * wave;
    }
    slope /= 1.0 + 0.004 * r * r;
    return normalize(vec3(slope.x, 1.0, slope.y));
}

void mainImage(out vec4 color, vec2 pixel) {
    vec2 uv = (2.0 * pixel - iResolution.xy) / iResolution.y;
    vec3 origin = vec3(1.7 + 0.3 * sin(0.2 * iTime), 0.95, 5.2);
    vec3 forward = normalize(vec3(0.0, 0.9, 0.0) - origin);
    vec3 right = normalize(cross(forward, vec3(0.0, 1.0, 0.0)));
    vec3 ray = normalize(uv.x * right + uv.y * cross(right, forward) + 2.3 * forward);

    vec3 light = vec3(0.0);
    float carried = 1.0;
    for (int bounce = 0; bounce < 2; bounce++) {
        float water = ray.y < 0.0 ? -origin.y / ray.y : 1e5;
        vec2 hit = march(origin, ray, min(water, FAR));
        if (hit.x < FAR) {
            float haze = 1.0 - exp(-0.0016 * hit.x * hit.x);
            light += carried * mix(shade(origin + hit.x * ray, ray, hit.y), sky(ray), haze);
            break;
        }
        if (ray.y >= 0.0) {
            light += carried * sky(ray);
            break;
        }
        origin += water * ray;
        vec3 n = waterNormal(origin.xz);
        carried = 0.12 + 0.88 * pow(1.0 - clamp(-dot(n, ray), 0.0, 1.0), 4.0);
        light += (1.0 - carried) * vec3(0.0, 0.03, 0.045) * (0.6 + 4.0 / (1.0 + dot(origin, origin)));
        ray = reflect(ray, n);
        ray.y = abs(ray.y);
    }
    light = 1.0 - exp(-1.5 * light * (1.0 - 0.1 * dot(uv, uv)));
    color = vec4(pow(light * (0.6 + 0.4 * light), vec3(1.0 / 2.2)), 1.0);
}
