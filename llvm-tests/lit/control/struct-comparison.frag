// Uniform structs are compared once, field by field: floats as floats, so that -0 equals 0 and NaN equals nothing.
// RUN: %llvm-ir > %t.ll
// RUN: %prologue < %t.ll | FileCheck %s --implicit-check-not=memcmp
// RUN: %entry < %t.ll | not grep 'fcmp oeq'
// CHECK-DAG: icmp eq i32
// CHECK-DAG: fcmp oeq float
// CHECK-DAG: fcmp oeq float
struct Inner { int count; float weight; };
struct Outer { float scale; Inner inner; };
uniform Outer left, right;
void main() { gl_FragColor = left == right ? gl_FragCoord : gl_FragCoord.yxzw; }
