// Divergent: a path tracer of matt, metal and glass marbles, with depth of field. `-D SAMPLES=256` removes the grain.

#ifndef SAMPLES
#define SAMPLES 8
#endif

const int MATT = 0, METAL = 1, GLASS = 2;

struct Hit {
    float t;
    vec3 normal;
    vec3 albedo;
    int material;
};

uint seed;

float random() {
    seed = seed * 1664525u + 1013904223u;
    uint h = (seed ^ seed >> 16) * 0x9e3779b1u;
    return float(h >> 8) / 16777216.0;
}

vec3 randomDirection() {
    float z = 2.0 * random() - 1.0, angle = 6.2831853 * random();
    return vec3(sqrt(1.0 - z * z) * vec2(cos(angle), sin(angle)), z);
}

// A marble that rests on the floor at `spot`.
void marble(vec3 origin, vec3 ray, vec2 spot, float radius, vec3 albedo, int material, inout Hit hit) {
    vec3 offset = origin - vec3(spot.x, radius, spot.y);
    float along = dot(offset, ray);
    float chord = along * along - dot(offset, offset) + radius * radius;
    if (chord < 0.0) return;
    float t = -along - sqrt(chord);
    if (t < 0.002) t = -along + sqrt(chord);
    if (t >= 0.002 && t < hit.t) hit = Hit(t, (offset + t * ray) / radius, albedo, material);
}

bool trace(vec3 origin, vec3 ray, out Hit hit) {
    hit = Hit(1e4, vec3(0.0, 1.0, 0.0), vec3(0.0), MATT);
    if (ray.y < 0.0) {
        hit.t = min(-origin.y / ray.y, hit.t);
        vec2 tile = floor(origin.xz + hit.t * ray.xz);
        hit.albedo = vec3(0.45 + 0.2 * mod(tile.x + tile.y, 2.0));
    }
    marble(origin, ray, vec2(0.0), 1.0, vec3(0.96, 0.99, 1.0), GLASS, hit);
    for (int i = 0; i < 9; i++) {
        float angle = 0.6981 * float(i) + 0.1 * iTime;
        vec3 albedo = 0.52 + 0.43 * cos(0.6981 * float(i) + vec3(0.0, 2.1, 4.2));
        marble(origin, ray, 2.2 * vec2(cos(angle), sin(angle)), 0.46 + 0.12 * sin(2.0 * angle), albedo, i % 2, hit);
    }
    return hit.t < 1e4;
}

vec3 sky(vec3 ray) {
    float lamp = smoothstep(0.45, 0.8, dot(ray, vec3(-0.57, 0.74, 0.36)));
    return mix(vec3(0.5, 0.48, 0.46), vec3(0.16, 0.26, 0.48), max(ray.y, 0.0)) + vec3(1.2, 1.0, 0.7) * lamp;
}

vec3 scatter(vec3 ray, Hit hit) {
    if (hit.material == MATT) return normalize(1.001 * hit.normal + randomDirection());
    if (hit.material == METAL) return normalize(reflect(ray, hit.normal) + 0.04 * randomDirection());
    bool entering = dot(ray, hit.normal) < 0.0;
    vec3 n = entering ? hit.normal : -hit.normal;
    vec3 bent = refract(ray, n, entering ? 1.0 / 1.5 : 1.5);
    float fresnel = 0.04 + 0.96 * pow(max(1.0 + dot(ray, n), 0.0), 5.0);
    return normalize(bent == vec3(0.0) || random() < fresnel ? reflect(ray, n) : bent);
}

void mainImage(out vec4 color, vec2 pixel) {
    seed = (uint(pixel.x) * 0x85ebca77u ^ uint(pixel.y) * 0xc2b2ae3du) + uint(iFrame);
    vec3 eye = vec3(0.0, 2.7, 6.4);
    vec3 forward = normalize(vec3(0.0, 0.45, 0.0) - eye), right = vec3(1.0, 0.0, 0.0), up = cross(right, forward);

    vec3 light = vec3(0.0);
    for (int i = 0; i < SAMPLES; i++) {
        vec2 uv = (2.0 * (pixel + vec2(random(), random()) - 0.5) - iResolution.xy) / iResolution.y;
        vec3 origin = eye + 0.05 * randomDirection();
        vec3 ray = normalize(eye + 2.0 * (uv.x * right + uv.y * up + 3.1 * forward) - origin);
        vec3 carried = vec3(1.0);
        for (int bounce = 0; bounce < 7; bounce++) {
            Hit hit;
            if (!trace(origin, ray, hit)) {
                light += carried * sky(ray);
                break;
            }
            carried *= hit.albedo;
            origin += hit.t * ray;
            ray = scatter(ray, hit);
        }
    }
    color = vec4(pow(1.0 - exp(-1.7 * light / float(SAMPLES)), vec3(0.6)), 1.0);
}
