// One header serves each pointer width, in C and in C++. It asserts the offsets that the code uses.
// RUN: %compile --emit header -o %t.h
// RUN: FileCheck %s < %t.h
// RUN: clang-22 -fsyntax-only -Wall -Wextra -pedantic -Werror -Wno-unused-function -m32 -xc -std=c11 %t.h
// RUN: clang-22 -fsyntax-only -Wall -Wextra -pedantic -Werror -Wno-unused-function -m64 -xc++ -std=c++11 %t.h
// CHECK: LANEPIPE_CHECK(offsetof(struct lanepipe_State, targets) == (sizeof(void *) == 4 ?
// CHECK: struct shader_Uniforms {
// CHECK-NEXT: float char_[2][2];
// CHECK-NEXT: int32_t delete_;
// CHECK: #define shader_unit_image 0
uniform mat2 char;
uniform int delete;
uniform sampler2D image;
void main() { gl_FragColor = texture2D(image, char * gl_FragCoord.xy) * float(delete); }
