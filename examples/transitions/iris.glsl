// The second picture opens from a point, like a camera's iris.

uniform vec2 centre; // = vec2(0.5)
uniform float softness; // = 0.1

vec4 transition(vec2 uv) {
    vec2 shape = vec2(ratio, 1);
    float reach = length(max(centre, 1.0 - centre) * shape) + softness;
    float inside = smoothstep(0.0, softness, progress * reach - length((uv - centre) * shape));
    return mix(getFromColor(uv), getToColor(uv), inside);
}
