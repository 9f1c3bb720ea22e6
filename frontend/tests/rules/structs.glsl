//- vertex 330
struct A { float x; };
struct B { float x; };
A a = B(1.0); // error: must be of type `A`, not `B`
struct A { int y; }; // error: `A` is already declared
struct C { int x, x; }; // error: there is already a member `x`
struct D { int x = 1; }; // error: a member cannot have an initialiser
struct E { const int x; }; // error: a struct's member cannot have this qualifier
struct F { void x; }; // error: only a function's result can be `void`
struct G { G inner; }; // error: no type `G` is declared
struct H { struct I { int x; } inner; }; // strict: a struct cannot be defined inside another
struct { int x; } anonymous;
struct Material { sampler2D map; };
uniform Material shared_material;
Material own_material; // error: a sampler must be a uniform or a parameter

//- vertex 110
struct Outer { struct Inner { int x; } inner; };
