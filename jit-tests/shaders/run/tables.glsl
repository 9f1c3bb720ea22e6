// Indices whose range the compiler can work out, next to ones that only seem to be in bounds.
struct Node { vec2 low; int next; };
const Node NODES[4] = Node[](Node(vec2(0, 1), 2), Node(vec2(2, 3), 3), Node(vec2(4, 5), 1), Node(vec2(6, 7), -1));
const int SQUARES[10] = int[](0, 1, 4, 9, 16, 25, 36, 49, 64, 81);

float walk(int at) { float sum = 0.0; for (at &= 3; at >= 0; at = NODES[at].next) sum += NODES[at].low.y; return sum; }
int masked(int n) { return SQUARES[n & 7] + SQUARES[(n & 7) + 3]; }
int remainder(int n) { return SQUARES[n % 10]; }
int wrapped(int n) { return SQUARES[(n & 15) << 28]; }
int top_bits(int n) { return SQUARES[uint(n) >> 29] + SQUARES[n >> 29]; }
ivec2 halves(int n) { return ivec2((n & 255) / 2 + (n & 255) % 4, (n | 1) / 2); }

// run: walk(x) == float[](16.0, 10.0, 15.0, 7.0)[x % 4]
// run: masked(-1) == 130 && masked(9) == 17 && remainder(-3) == 0 && remainder(23) == 9
// run: wrapped(7) == 81 && wrapped(8) == 0 && top_bits(-1) == 49 && halves(-3) == ivec2(127, -1)
