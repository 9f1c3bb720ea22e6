// Built-in functions whose results are exact.
float whole(float v) { float part; modf(v, part); return part; }
bool negative(float v) { return floatBitsToInt(v) < 0; }

// run: floor(vec4(1.5, -1.5, -0.25, 1e20)) == vec4(1, -2, -1, 1e20)
// run: ceil(vec4(1.5, -1.5, 0.25, 8388607.5)) == vec4(2, -1, 1, 8388608)
// run: trunc(vec2(1.75, -1.75)) == vec2(1, -1) && negative(trunc(-0.5)) && negative(ceil(-0.5))
// run: roundEven(vec4(0.5, 1.5, 2.5, -3.5)) == vec4(0, 2, 2, -4) && round(2.6) == 3.0
// run: fract(-1.25) == 0.75 && mod(-1.0, 3.0) == 2.0 && mod(6.0, 3.0) == 0.0 && whole(-2.5) == -2.0
// run: sign(vec3(-2, 0, 5)) == vec3(-1, 0, 1) && sign(ivec3(-2, 0, 5)) == ivec3(-1, 0, 1) && abs(-3) == 3
// run: clamp(vec3(-1, 0.5, 2), 0.0, 1.0) == vec3(0, 0.5, 1) && clamp(9u, 2u, 4u) == 4u
// run: mix(2.0, 4.0, 0.25) == 2.5 && mix(vec2(1, 2), vec2(3, 4), bvec2(0, 1)) == vec2(1, 4)
// run: step(1.0, vec3(0, 1, 2)) == vec3(0, 1, 1) && smoothstep(0.0, 2.0, 1.0) == 0.5
// run: dot(vec3(1, 2, 3), vec3(4, 5, 6)) == 32.0 && length(vec2(3, 4)) == 5.0 && sqrt(2.25) == 1.5
// run: cross(vec3(1, 0, 0), vec3(0, 1, 0)) == vec3(0, 0, 1) && reflect(vec2(1, -1), vec2(0, 1)) == vec2(1)
// run: refract(vec2(1, 0), vec2(0, 1), 2.0) == vec2(0) && faceforward(2.0, 1.0, 1.0) == -2.0
// run: lessThanEqual(ivec2(1, 3), ivec2(1, 2)) == bvec2(1, 0) && any(bvec2(0, 1)) && !all(bvec2(0, 1))
// run: floatBitsToUint(1.0) == 0x3f800000u && intBitsToFloat(0x40490000) == 3.140625
// run: packHalf2x16(vec2(1, -2)) == 0xc0003c00u && unpackHalf2x16(0x38003c00u) == vec2(1, 0.5)
// run: packUnorm2x16(vec2(2, 0)) == 0xffffu && unpackSnorm2x16(0x80007fffu) == vec2(1, -1)
