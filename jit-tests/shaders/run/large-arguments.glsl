// A large argument is lent instead of copied, but only where no shader can tell.
#define BIG int[40]
struct Two { BIG first; BIG second; };
BIG kept;

int at(BIG a, int i) { return a[i]; }
int bump(inout BIG a, int i) { return ++a[i]; }
int spoil(BIG a, int i) { return ++a[i]; }
int touch(int i) { kept[i]++; return i; }
int read_around_touch(BIG a, int i) { return a[touch(i)]; }
int write_and_peek(inout BIG a, int i) { a[i] = 5; return at(kept, i); }
int in_and_out(BIG a, inout BIG b, int i) { b[i] = 5; return a[i]; }
int twice_out(inout BIG a, inout BIG b, int i) { a[i] += 1; b[i] += 2; return a[i]; }
void fill(out BIG a, int i) { a[i] = 3; }
int relay(inout BIG a, int i) { bump(a, i); return at(a, i) + spoil(a, i); }
BIG copy(BIG a) { return a; }

int lent(int i) { BIG a, b; bump(a, i); bump(b, i); bump(b, i); return 100 * relay(a, i) + 10 * a[i] + at(b, i); }
int global_written(int i) { fill(kept, i); return 10 * read_around_touch(kept, i) + kept[i]; }
int global_read(int i) { fill(kept, i); return 10 * write_and_peek(kept, i) + kept[i]; }
int later_argument(int i) { BIG a; fill(kept, i); return 10 * at(kept, touch(i)) + at(a, i * bump(a, i)); }
int passed_twice(int i) { BIG a, b; return 1000 * in_and_out(a, a, i) + 100 * a[i] + 10 * twice_out(b, b, i) + b[i]; }
int behind_comma(int i) { BIG a; return 10 * in_and_out((i, a), a, i) + a[i]; }
int refilled(int i) { BIG a; a[39] = 9; fill(a, i); return a[39] + a[i]; }
int fields(int i) { Two t; bump(t.second, i); return 10 * at(t.first, i) + at(t.second, i); }
bool results(int i) { BIG a, b; bump(b, i); return copy(a) != copy(b) && at(copy(b), i + copy(a)[i]) == 1; }
int many(int i) {
    BIG a, b, c, d, e, f, g, h, j, k;
    bump(a, i); bump(b, i); bump(c, i); bump(d, i); bump(e, i); bump(f, i); bump(g, i); bump(h, i);
    return bump(j, i) + bump(k, i) + bump(j, i) + a[i] + h[i] + j[i] + k[i];
}

// run: lent(x) == 522 && many(x) == 9 && fields(x) == 1 && refilled(x) == 3 && results(x)
// run: global_written(x) == 34 && global_read(x) == 35 && later_argument(x) == 30
// run: passed_twice(x) == 512 && behind_comma(x) == 5
