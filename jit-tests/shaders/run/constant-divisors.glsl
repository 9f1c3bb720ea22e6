// A division by a constant has the bits of one by the same number when that is not known, for every kind of dividend.
bool same(float a, float b) { return isnan(a) ? isnan(b) : floatBitsToUint(a) == floatBitsToUint(b); }
float special(int n) {
    float values[8] = float[](0.0, 1e-40, 1.1754944e-38, 3e-38, 1e-30, 3.4028235e38, 1.0 / 0.0, 0.0 / 0.0);
    return n % 2 == 0 ? values[n / 2 % 8] : -values[n / 2 % 8];
}
// Any sign and significand, and each exponent.
float scattered(int n) { return uintBitsToFloat(uint(n) * 0x9e3779b9u); }
// A dividend whose quotient by `c` is within a rounding of a midpoint between two floats.
float near_midpoint(int n, float c) { float q = float(8388608 + n * 4099 % 8388608); return q * c + 0.5 * c; }

#define SAME(formula) (same(formula(K), formula(c)))
#define PLAIN(c) x / c
#define SHIFTED(c) (x - 2.5) / c
#define WHOLE(c) floor(x) / c
#define CELL(c) floor(x / c)
#define BLEND(c) 0.5 + x / c
#define SQUARE(c) (x / c) * (x / c)
// Each form has a dividend of its own, so that no two share a quotient.
#define TRY(formula) { float x = i < 16 ? special(i) : i < 18 ? scattered(n + i) : near_midpoint(n + i, c); ok = ok && SAME(formula); n += 64; }
#define AGREES(name) bool name(float c, int n) { bool ok = true; for (int i = 0; i < 20; i++) { \
    TRY(PLAIN) TRY(SHIFTED) TRY(WHOLE) TRY(CELL) TRY(BLEND) TRY(SQUARE) } return ok; }
#define K 4.6
AGREES(by_4_6)
#undef K
#define K -0.1
AGREES(by_minus_0_1)

// run: by_4_6(4.6, x * 9973 + y * 131071) && by_minus_0_1(-0.1, x * 9973 + y * 131071)
