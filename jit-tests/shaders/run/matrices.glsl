// Matrices are column-major, and need not be square.
mat2 with_column(mat2 m, int column, vec2 value) { m[column] = value; return m; }
vec2 times_in_place(vec2 v, mat2 m) { v *= m; return v; }
mat2 squared(mat2 m) { m *= m; return m; }

// run: mat2(1, 2, 3, 4) * vec2(5, 6) == vec2(23, 34) && times_in_place(vec2(5, 6), mat2(1, 2, 3, 4)) == vec2(17, 39)
// run: mat3x2(1, 2, 3, 4, 5, 6) * mat2x3(1, 0, 1, 0, 1, 0) == mat2(6, 8, 3, 4)
// run: squared(mat2(1, 2, 3, 4)) == mat2(7, 10, 15, 22)
// run: transpose(mat3x2(1, 2, 3, 4, 5, 6)) == mat2x3(1, 3, 5, 2, 4, 6)
// run: outerProduct(vec2(1, 2), vec3(3, 4, 5)) == mat3x2(3, 6, 4, 8, 5, 10)
// run: determinant(mat3(2, 0, 1, 1, 3, 0, 0, 1, 4)) == 25.0 && inverse(mat2(1, 2, 3, 4)) == mat2(-2, 1, 1.5, -0.5)
// run: mat3(mat2(2.0))[2] == vec3(0, 0, 1) && mat2(mat3(1, 2, 3, 4, 5, 6, 7, 8, 9)) == mat2(1, 2, 4, 5)
// run: with_column(mat2(1.0), x & 1, vec2(7, 8))[x & 1][y & 1] == float(7 + (y & 1))
// run: ivec4(mat3(1, 2, 3, 4, 5, 6, 7, 8, 9)) == ivec4(1, 2, 3, 4)
