// No output has the user's names.
// RUN: %llvm-ir --hash-names | FileCheck %s --implicit-check-not=secret
// RUN: %fixed --emit header --hash-names | FileCheck %s --implicit-check-not=secret
// RUN: %fixed --emit ir --hash-names | FileCheck %s --implicit-check-not=secret
// RUN: %fixed --emit scalar-ir --hash-names | FileCheck %s --implicit-check-not=secret
// RUN: not %fixed --emit preprocessed --hash-names
// CHECK: webgl_{{[0-9a-f]+}}
struct secret_type { float secret_field; };
uniform secret_type secret_value;
varying float secret_input;
float secret_function(float secret_parameter) { return secret_parameter * secret_value.secret_field; }
void main() { gl_FragColor = vec4(secret_function(secret_input)); }
