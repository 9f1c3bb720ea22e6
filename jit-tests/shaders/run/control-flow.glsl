// Lanes that take different ways.

// The counter is uniform inside the loop, and varying after it.
int left_at(int n) { int i; for (i = 0; i < 20; i++) if (i == n) break; return i; }
int odd_sum(int n) { int sum = 0; for (int i = 0; i <= n; i++) { if (i % 2 == 0) continue; sum += i; } return sum; }
int continue_tests(int n) { int i = 0; do { if (++i < 100) continue; } while (i < n); return i; }
int through_switch(int n) {
    int count = 0;
    for (int i = 0; i < 4; i++) {
        switch ((n + i) % 4) {
            case 0: continue;
            default: count += 100;
            case 1: count += 1; break;
            case 3: if (i == 3) return -count;
        }
        count += 10;
    }
    return count;
}
int declared_in_test(int n) { int trips = 0; while (bool more = trips < n) trips += int(more); return trips; }
// A lane that does not enter must not keep the others in the loop.
int only_if_it_ends(int n) { if (n % 2 == 0) while (n != 0) n -= 2; return n; }
int calls;
void count_call() { calls++; }
int called_apart(int n) { calls = 0; for (int i = 0; i < n; i++) count_call(); count_call(); return calls; }

// run: left_at(x) == min(x, 20)
// run: odd_sum(x) == (x + 1) / 2 * ((x + 1) / 2)
// run: continue_tests(y) == max(y, 1)
// run: through_switch(x) == (x % 4 == 0 ? -122 : 132)
// run: declared_in_test(y) == y
// run: only_if_it_ends(x) == x % 2 * x
// run: called_apart(x % 5) == x % 5 + 1
