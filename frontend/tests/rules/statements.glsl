//- vertex 330
void f(int i, float x) {
    if (i) {} // error: a condition must be of type `bool`, not `int`
    while (bvec2(true)) {} // error: not `bvec2`
    while (int n = 1) {} // error: not `int`
    break; // error: `break` belongs inside a loop or a `switch`
    discard; // error: `discard` belongs in a fragment shader
    case 1: // error: a label belongs directly inside a `switch`
    switch (x) { default: break; } // error: `switch` takes an integer, not `float`
    switch (i) {}
    switch (i) {
        x = 1.0; // error: a `switch` must start with a label
    case 1:
    case 2 - 1: // error: already has this label
    case i: // error: a label must be a constant expression
    case 3u: // error: this label must be of type `int`
        continue; // error: `continue` belongs inside a loop
    default: // strict: the last label of a `switch` needs a statement
    }
}

//- vertex 120
void f(int i) {
    switch (i) { // strict: `switch` is not available in GLSL 1.20
    case 1: break; // strict: `case` is not available
    }
}
