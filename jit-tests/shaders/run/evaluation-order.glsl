// Arguments are evaluated once, left to right, and copied in and out. `&&`, `||` and `?:` mask their side effects.
int trail;
int note(int digit) { trail = trail * 10 + digit; return digit; }
int sum(int a, int b, int c) { return a + b + c; }
void bump(inout int a, inout int b) { a += 1; b += 10; }
void set_then_read(out int a) { a = 5; note(trail); }

int in_order(int first) { trail = 0; sum(note(first), note(2), note(3)); return trail; }
int value_before_change(int v) { return sum(v, v++, v); }
int index_once(int i) { int a[3] = int[](0, 0, 0); a[i++] += 4; bump(a[i++], a[0]); return a[0] * 100 + a[1] * 10 + i; }
int copied_out_last(int start) { trail = start; set_then_read(trail); return trail; }
int skipped(bool a, bool b) {
    trail = 0;
    a && note(1) > 0;
    b || note(2) > 0;
    a ? note(3) : note(4);
    return trail;
}

// run: in_order(1) == 123
// run: value_before_change(3) == 10
// run: index_once(0) == 1412
// run: copied_out_last(2) == 5
// run: skipped(x % 2 == 1, y % 2 == 1) == int[](24, 123, 4, 13)[x % 2 + 2 * (y % 2)]
