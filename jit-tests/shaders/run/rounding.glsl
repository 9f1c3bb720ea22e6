// Nothing is reassociated, denormals flush to zero, and a folded result equals a computed one.
const float FOLDED_SIN = sin(12345.678);
const float FOLDED_POW = pow(1.7, 2.3);
const float FOLDED_SUM = 0.1 * 0.7 + 0.3 * 0.9;
float product(float a, float b) { return a * b; }

// run: (1e8 + 1.0) - 1e8 == 0.0 && 1.0 + (1e8 - 1e8) == 1.0
// run: product(1e-20, 1e-20) == 0.0 && intBitsToFloat(5) * 1e30 == 0.0
// run: floatBitsToInt(intBitsToFloat(5)) == 5
// run: floatBitsToInt(-0.0 + 0.0) == 0 && floatBitsToInt(-1.0 * 0.0) == 0x80000000
// run: sin(12345.678) == FOLDED_SIN && pow(1.7, 2.3) == FOLDED_POW && 0.1 * 0.7 + 0.3 * 0.9 == FOLDED_SUM
// Fusing goes by the source's shape, so inlining does not fuse this.
// run: product(4097.0, 4097.0) - 16785408.0 == 0.0
