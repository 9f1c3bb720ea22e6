//- vertex 330
float f(float);
float f(float x) { return x; }
float f(float x) { return x; } // error: `f` is already defined with these parameters
int f(float x); // error: was declared with another result type
float f(out float x); // error: was declared with other parameter qualifiers
void a(const out float x); // error: a `const` parameter cannot be `out`
void b(out sampler2D s); // error: a sampler cannot be `out`
void c(uniform float x); // error: a parameter cannot have this qualifier
void d(int x, int x) {} // error: already declared
sampler2D e(); // error: a function cannot return a sampler
int main() { return 0; } // error: `main` takes no parameters and returns `void`
float g() {} // strict: `g` never returns a value
float h() { return; } // strict: this function must return a `float`
int i() { return 1.0; } // error: the returned value must be of type `int`
void j() { return 1; } // error: a `void` function cannot return a value
void k() { return k; } // error: `k` is a function, not a value
float l(int) { return 1; } // strict: a parameter needs a name // strict: does not convert a returned `int`
void m() {
    void declared(); // strict: a function cannot be declared inside another
    void defined() {} // error: a function cannot be defined inside another
    later(); // error: no function `later` is declared; it must be declared before it is used
}
void later() {}

// An exact match wins. Otherwise conversions must leave one overload.
//- vertex 330
bool f(int a, float b);
int f(float a, int b);
void set(out int x);
void g(float x, int i) {
    bool exact = f(1, 1.0);
    int converted = f(1u, 1);
    f(1, 1); // error: `f(int, int)` matches several overloads
    f(1.0, 1.0); // error: nothing matches `f(float, float)`; there is `f(int, float)`, `f(float, int)`
    set(x);
    int smaller = min(i, 2);
    float mixed = min(i, x);
}

//- vertex 330
void even(int n);
void odd(int n) { even(n - 1); } // error: this call of `even` is recursive
void even(int n) { odd(n - 1); }

// GLSL ES 3.00 lets no built-in function be redefined or overloaded, and 1.00 only overloaded.
//- vertex 300 es
bool round(float x) { return true; } // strict: `round` is a built-in function
void f() { bool own = round(1.0); vec2 builtin = round(vec2(1.0)); }

//- vertex 100
int sin(int x) { return x; }
float cos(float x) { return x; } // strict: `cos` is a built-in function
float round(float x) { return x; }

//- vertex 120
float exp(float x, float y) {
#pragma optimize(off) // strict: `#pragma optimize` belongs outside functions
    return exp(x); // strict: this shader's `exp` hides the built-in one
}
#pragma optimize(on)
