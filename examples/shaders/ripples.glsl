// Light: three drifting wave sources interfere, drawn as contour lines.

vec3 palette(float t) {
    return 0.52 + 0.45 * cos(6.2832 * (t + vec3(0.55, 0.42, 0.30)));
}

void mainImage(out vec4 color, vec2 pixel) {
    vec2 p = (2.0 * pixel - iResolution.xy) / iResolution.y;
    float height = 0.0;
    for (int i = 0; i < 3; i++) {
        float phase = 2.1 * float(i) + 0.3 * iTime;
        float r = distance(p, vec2(1.1 * cos(phase), 0.6 * sin(1.7 * phase)));
        height += sin(7.0 * r - 1.5 * iTime) / (1.0 + r * r);
    }
    float band = 4.0 * height;
    float line = smoothstep(0.0, 1.5 * fwidth(band), abs(fract(band) - 0.5));
    color = vec4(palette(0.22 * height + 0.1 * p.x) * (0.45 + 0.55 * line), 1.0);
}
