// Living cells are white, and their trails are blue.

void mainImage(out vec4 color, vec2 at) {
    vec2 state = texture(iChannel0, at / iResolution.xy).rg;
    color = vec4(max(vec3(state.r), state.g * vec3(0, 0.3, 0.8)), 1);
}
