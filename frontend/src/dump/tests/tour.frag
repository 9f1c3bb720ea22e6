#version 130
struct Light { float power; vec2 path[2]; };
uniform Light light;
uniform float weights[];
uniform mat2x3 basis = mat2x3(0.1);
uniform sampler2DShadow shadows;
flat in ivec2 cell;
centroid in vec3 normal;
const int STEPS = 3;
float tiny = 1e-7, unset;

void never_called() {}

uint shade(const in Light by, out vec2 at, sampler2DShadow map) {
    at = by.path[cell.x] * textureProjLod(map, gl_FragCoord, weights[2]);
    return ~uint(at.y) >> 1;
}

void main() {
    struct Local { bool flag; } local;
    vec2 at;
    for (int i = 0; i < STEPS; ++i) {
        if (local.flag) continue;
        else if (i == 2) { break; }
        else discard;
    }
    do at *= mat2(basis); while (false);
    switch (shade(light, at, shadows)) {
        case 1u:
        case 2u: tiny--;
        default: return;
    }
    gl_FragColor = gl_FrontFacing ? vec4(normalize(normal).zx, cell) : gl_TexCoord[1];
}
