// Each name reaches the right function, with its arguments in order.
bool near(float found, float wanted) { return abs(found - wanted) < 1e-4; }

// run: near(sin(1.0), 0.841471) && near(cos(1.0), 0.540302) && near(tan(1.0), 1.557408)
// run: near(asin(0.5), 0.523599) && near(acos(0.5), 1.047198) && near(atan(1.0, -2.0), 2.677945)
// run: near(exp(1.0), 2.718282) && near(log(10.0), 2.302585) && near(pow(2.0, 0.5), 1.414214)
// run: exp2(3.0) == 8.0 && log2(8.0) == 3.0 && near(inversesqrt(4.0), 0.5) && near(degrees(1.0), 57.29578)
// run: near(sinh(1.0), 1.175201) && near(tanh(100.0), 1.0) && near(acosh(2.0), 1.316958)
