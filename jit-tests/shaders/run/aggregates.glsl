// Structs and arrays are values, and indices may differ between neighbours.
struct Inner { float weights[3]; bool on; };
struct Outer { int id; Inner parts[2]; };
const int PRIMES[6] = int[](2, 3, 5, 7, 11, 13);

Outer made(int id) { return Outer(id, Inner[](Inner(float[](1., 2., 3.), true), Inner(float[](4., 5., 6.), false))); }
Outer changed(Outer o, int part, int at) { o.parts[part].weights[at] = -1.0; return o; }
bool copy_is_separate(int at) { Outer a = made(1), b = a; b.parts[0].weights[at]++; return a == made(1) && a != b; }
int sorted(int seed) {
    int a[12];
    for (int i = 0; i < a.length(); i++) a[i] = (i * 5 + seed) % 12;
    for (int i = 1; i < 12; i++)
        for (int j = i; j > 0 && a[j - 1] > a[j]; j--) { int t = a[j]; a[j] = a[j - 1]; a[j - 1] = t; }
    return a[seed % 12];
}
// Too large for a thread's stack at 64 lanes.
int large(int at) { int a[20000]; a[at] = 5; a[19999 - at] = 7; return a[at] + a[19999 - at] + a[at + 1]; }

// run: made(3).parts[x & 1].weights[y % 3] == float(1 + 3 * (x & 1) + y % 3) && made(3).parts[x & 1].on == (x % 2 == 0)
// run: changed(made(0), 1, x % 3).parts[1].weights[1] == (x % 3 == 1 ? -1.0 : 5.0)
// run: copy_is_separate(y % 3)
// run: PRIMES[4] == 11 && PRIMES[x & 1] == 2 + (x & 1)
// run: sorted(x) == x % 12
// run: large(x + 100 * y) == 12
