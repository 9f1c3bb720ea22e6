// Middling: clouds from 24 texture samples a pixel. Any picture will do for channel 0; noise is best.

float noise(vec2 p) {
    vec2 f = fract(p);
    vec2 eased = floor(p) + f * f * (3.0 - 2.0 * f);
    return textureLod(iChannel0, (eased + 0.5) / 256.0, 0.0).x;
}

float clouds(vec2 p) {
    float sum = 0.0, weight = 0.5;
    for (int octave = 0; octave < 6; octave++) {
        sum += weight * noise(p);
        p = mat2(1.7, 1.1, -1.1, 1.7) * p + 19.0;
        weight *= 0.52;
    }
    return sum;
}

float stars(vec2 p) {
    uvec2 cell = uvec2(ivec2(floor(p)) + 1000);
    uint h = cell.x * 0x9e3779b1u ^ cell.y * 0x85ebca77u;
    h = (h ^ h >> 15) * 0x2c1b3c6du;
    vec3 random = vec3(uvec3(h >> 8, h >> 16, h >> 24) & 255u) / 255.0;
    return pow(random.z, 14.0) * smoothstep(0.16, 0.0, distance(fract(p), 0.2 + 0.6 * random.xy));
}

void mainImage(out vec4 color, vec2 pixel) {
    vec2 p = (2.0 * pixel - iResolution.xy) / iResolution.y;
    vec2 flow = vec2(clouds(1.3 * p + 0.05 * iTime), clouds(1.3 * p + vec2(41.0, 7.0) - 0.04 * iTime));
    float gas = clouds(1.6 * p + 2.2 * flow);
    float dust = smoothstep(0.42, 0.72, clouds(2.3 * p - 1.5 * flow + 80.0));
    float lane = p.y - 0.35 * p.x + flow.x - 0.5;
    float glow = gas * gas * exp(-1.6 * lane * lane);

    vec3 light = mix(vec3(0.1, 0.5, 1.5), vec3(2.2, 0.4, 0.5), smoothstep(0.3, 0.7, flow.y)) * glow;
    light += vec3(9.0, 6.0, 3.0) * glow * glow * glow + stars(22.0 * p);
    light *= 1.0 - 0.92 * dust;
    color = vec4(pow(1.0 - exp(-1.4 * light - 0.003), vec3(0.6)), 1.0);
}
