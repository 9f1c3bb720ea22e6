// Each kind of storage, through each kind of path: fields, nested arrays, and components chosen at run time.
struct Cell { float weight; ivec2 corners[3]; bool on; };
struct Quad { mat4 a, b, c, d, e; };
struct Wide { Quad a, b, c, d; int tail[3]; bool on; };
const Cell TABLE[2] = Cell[](
    Cell(0.5, ivec2[](ivec2(1, 2), ivec2(3, 4), ivec2(5, 6)), false),
    Cell(1.5, ivec2[](ivec2(7, 8), ivec2(9, 10), ivec2(11, 12)), true));
vec2 palette[2] = vec2[](vec2(1, 2), vec2(3, 4));

int nested(int i, int j) { Cell cells[40]; cells[i].corners[j].y = 7; return cells[39].corners[2].y + cells[1].corners[0].y; }
float entry(int column, int row) { mat3x2 m = mat3x2(0); m[column][row] = 1.0; m[column].yx[row] += 4.0; return m[2][1]; }
int wide(int i) { Wide w[2]; w[i].tail[i] = 3; w[i].d.e[3][i] = 2.0; w[i].on = true; Wide v = w[1]; return v.tail[1] + int(v.d.e[3].y) + int(v.on); }
bool wide_zeros(float sign) { Wide a, b; b.a.a[0][0] = sign * 0.0; return a == b; }
bool long_equal(int at) { int a[100], b[100]; a[99] = 1; b[at] = 1; return a == b; }
int[2] pair(int first) { return int[](first, first + 1); }
int difference(int a[2], int b[2]) { return a[0] - b[0]; }
int changed_later(int first) { int a[2] = pair(first); return difference(a, a = pair(0)); }
void swap(inout int a[2]) { a = int[](a[1], a[0]); }
int swapped(int first) { int a[2] = pair(first); swap(a); return a[0] * 10 + a[1]; }
int across_cases(int label) { switch (label) { case 0: int v = 5; case 1: v++; return v; } return -1; }
int read_after_call(int v) { v += (v = 10); return v; }

// run: TABLE[x % 2].corners[y % 3].y == 6 * (x % 2) + 2 * (y % 3) + 2 && TABLE[x % 2].on == (x % 2 == 1)
// run: TABLE[5 + zero].corners[zero - 1].x == 7 && palette[x % 2][y % 2] == float(1 + x % 2 * 2 + y % 2) && palette[uint(zero - 1)].x == 3.0
// run: nested(99, 99) == 7 && nested(0, 3) == 0 && nested(1, -1) == 7
// run: entry(2, 1) == 1.0 && entry(2, 0) == 4.0 && entry(1, 1) == 0.0
// run: wide(x % 2) == 6 * (x % 2) && wide_zeros(-1.0)
// run: long_equal(98 + x % 2) == (x % 2 == 1)
// run: difference(pair(5), pair(2)) == 3 && pair(1) != pair(2) && pair(4)[pair(0)[1]] == 5
// run: changed_later(4) == 4 && swapped(1) == 21 && (x % 2 == 0 ? pair(0) : pair(1))[1] == 1 + x % 2
// run: across_cases(x % 3) == int[](6, 1, -1)[x % 3] && read_after_call(1) == 20
