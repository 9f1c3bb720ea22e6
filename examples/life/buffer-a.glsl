// Conway's Game of Life on a torus. Red is the cell, and green is a trail that fades.

bool seed(uvec2 cell) {
    uint hash = cell.x * 0x9e3779b1u ^ cell.y * 0x85ebca77u;
    hash = (hash ^ hash >> 15) * 0x2c1b3c6du;
    return hash >> 29 < 3u;
}

void mainImage(out vec4 state, vec2 at) {
    ivec2 cell = ivec2(at), size = ivec2(iResolution.xy);
    vec4 last = texelFetch(iChannel0, cell, 0);
    float around = -last.r;
    for (int y = -1; y <= 1; y++)
        for (int x = -1; x <= 1; x++)
            around += texelFetch(iChannel0, (cell + ivec2(x, y) + size) % size, 0).r;
    float alive = float(iFrame == 0 ? seed(uvec2(cell)) : around == 3.0 || around + last.r == 3.0);
    state = vec4(alive, max(alive, 0.9 * last.g), 0, 0);
}
