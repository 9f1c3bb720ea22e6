// Conversions, divisions and rounding, where the architectures' own instructions differ most.
void mainImage(out vec4 color, vec2 position) {
    ivec2 cell = ivec2(position) - 9;
    uint hash = uint(cell.x) * 2654435769u ^ uint(cell.y) << cell.x;
    float huge = float(cell.x) * 3e8;
    color.r = float(hash / uint(cell.y) % 251u) / 251.0;
    color.g = float(int(hash) / cell.x % 97 + int(huge) % 89) / 256.0;
    color.b = fract(floor(huge * 1e-8) * 0.37 + roundEven(position.y) * 0.11 + trunc(-position.x * 0.3) * 0.07);
}
