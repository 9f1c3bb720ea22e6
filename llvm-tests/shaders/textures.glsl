// Filtering with mipmaps, a texel fetch and a size, with the sampler's state read at run time.
void mainImage(out vec4 color, vec2 position) {
    vec2 uv = position / iResolution.xy;
    color = texture(iChannel0, uv * uv * 9.0 - 2.0);
    color.g += texelFetch(iChannel1, ivec2(position) % textureSize(iChannel1, 0), 0).b;
}
