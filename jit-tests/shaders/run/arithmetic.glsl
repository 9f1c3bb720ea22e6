// Operators and conversions on scalars and vectors.
// run: 1.5 + 2.25 * 2.0 - 7.0 / 2.0 == 2.5
// run: 7 / 2 == 3 && -7 / 2 == -3 && 7 % 3 == 1 && 100 / 7 == 14
// run: 0xfffffff0u / 16u == 0x0fffffffu && 0xffffffffu % 10u == 5u
// run: 2147483647 + 1 == 0x80000000 && 65536 * 65537 == 65536 && 0u - 1u == 0xffffffffu
// run: -8 >> 1 == -4 && 0x80000000u >> 31 == 1u && 3 << 4u == 48
// run: (12 & 10) == 8 && (12 | 10) == 14 && (12 ^ 10) == 6 && ~5 == -6
// run: -1 < 1 && 0xffffffffu > 1u && min(0xffffffffu, 2u) == 2u && max(-1, 2) == 2
// run: int(2.9) == 2 && int(-2.9) == -2 && uint(3000000000.0) == 3000000000u
// run: float(0xffffffffu) == 4294967296.0 && float(0x80000081u) == 2147483904.0 && float(-3) == -3.0
// run: bool(0.5) && !bool(-0.0) && bool(2u) && float(bool(7)) == 1.0 && int(0xffffffffu) == -1
// run: vec3(1, 2, 3) * 2.0 - vec3(1) == vec3(1, 3, 5) && 6.0 / vec2(2, 3) == vec2(3, 2)
// run: ivec2(5, 9) % 4 == ivec2(1) && uvec2(1, 2) << ivec2(3, 4) == uvec2(8, 32)
// run: vec2(1, 2) != vec2(1, 3) && !(vec2(1, 2) != vec2(1, 2))
// run: vec4(vec2(1, 2), ivec3(3, 4, 5)).wzyx == vec4(4, 3, 2, 1)
// run: x * 3 / 3 == x && (x + 8 * y) % 8 == x % 8 && uint(x) / 5u * 5u + uint(x) % 5u == uint(x)
