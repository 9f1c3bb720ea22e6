// Arrays by value, in and out of functions: sorting, polynomials, big numbers and a small stack machine.
#define N 24
float[N] fill(vec2 p) { float a[N]; for (int i = 0; i < N; i++) a[i] = .5 + .5 * sin(dot(p, vec2(i % 5, i / 5)) + float(i)); return a; }
void swap(inout float a, inout float b) { float t = a; a = b; b = t; }
float[N] sorted(float a[N]) {
    for (int i = 1; i < N; i++) for (int j = i; j > 0 && a[j - 1] > a[j]; j--) swap(a[j - 1], a[j]);
    return a;
}
struct Big { uint limb[8]; bool negative; };
Big big(uint v) { Big b; for (int i = 0; i < 8; i++) b.limb[i] = 0u; b.limb[0] = v & 0xffffu; b.limb[1] = v >> 16; b.negative = false; return b; }
Big add(Big a, Big b) { uint c = 0u; for (int i = 0; i < 8; i++) { c += a.limb[i] + b.limb[i]; a.limb[i] = c & 0xffffu; c >>= 16; } return a; }
Big mul(Big a, Big b) {
    Big r = big(0u);
    for (int i = 0; i < 8; i++) { uint c = 0u; for (int j = 0; i + j < 8; j++) { c += r.limb[i + j] + a.limb[i] * b.limb[j]; r.limb[i + j] = c & 0xffffu; c >>= 16; } }
    return r;
}
const int CODE[] = int[](0, 1, 4, 2, 6, 0, 3, 5, 1, 4, 7, 2, 8, 9);
float stack[8]; int top;
void push(float v) { stack[top++] = v; }
float pop() { return stack[--top]; }
float run(vec2 p) {
    top = 0;
    for (int pc = 0; pc < CODE.length(); pc++) {
        switch (CODE[pc]) {
            case 0: case 1: push(p[CODE[pc]]); continue;
            case 2: push(sin(pop())); break;
            case 3: push(pop() + pop()); break;
            case 4: push(pop() * pop()); break;
            case 5: if (stack[top - 1] > 1.) pc += 2; break;
            case 6: push(pop() * 3.); break;
            case 7: case 8: push(abs(pop())); break;
            default: return pop();
        }
    }
    return 0.;
}
float grid[400];
float at(float g[400], ivec2 c) { c = clamp(c, 0, 19); return g[c.x + 20 * c.y]; }
float blur(float g[400], ivec2 c) { float s = 0.; for (int k = 0; k < 9; k++) s += at(g, c + ivec2(k % 3, k / 3) - 1); return s / 9.; }
void mainImage(out vec4 c, vec2 q) {
    vec2 p = q / iResolution.y * 3.;
    for (int i = 0; i < 400; i++) grid[i] = .5 + .5 * sin(float(i * i % 37) + iTime);
    Big x = big(uint(q.x) / 8u + 3u), y = big(uint(q.y) / 8u);
    for (int i = 0; i < 4; i++) x = add(mul(x, x), y);
    c = vec4(sorted(fill(p))[N / 2], .5 * run(p) + .5 * blur(grid, ivec2(q / 6.)), float(x.limb[1]) / 65535., 1);
}
