// A derivative is zero unless the neighbour is at the same instruction, call path and loop iteration.
float slope(float v) { return dFdx(v); }
float in_branch(float v, bool taken) { float before = dFdx(v); if (taken) return 10.0 * before + dFdx(v); return -1.0; }
float used_in_branch(float v, bool taken) { float d = dFdx(v); if (taken) return d * d * d / 2.0; return 4.0; }
float in_both_arms(float v, bool first) { if (first) return slope(v); else return slope(v); }
float in_loop(float v, int trips) { float sum = 0.0; for (int i = 0; i < trips; i++) sum += dFdx(v); return sum; }
float after_loop(int trips) { float v = 0.0; for (int i = 0; i < trips; i++) v += 3.0; return dFdx(v); }

// run: dFdx(float(2 * x + 5 * y)) == 2.0 && dFdy(float(2 * x + 5 * y)) == 5.0 && fwidth(float(y - 2 * x)) == 3.0
// run: dFdx(float(x * y)) == float(y) && dFdy(float(x * y)) == float(x) && dFdx(3.0) == 0.0
// run: in_branch(float(x), x % 2 == 0) == (x % 2 == 0 ? 10.0 : -1.0)
// run: in_branch(float(x), y % 2 == 0) == (y % 2 == 0 ? 11.0 : -1.0)
// run: used_in_branch(float(2 * x), x % 2 == 0) == 4.0
// run: in_both_arms(float(x), x % 2 == 0) == 0.0
// run: in_loop(float(x), 2 + 3 * (x % 2)) == 2.0
// run: after_loop(x) == 3.0
