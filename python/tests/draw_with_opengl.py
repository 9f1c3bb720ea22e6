"""Clears a picture through OSMesa, and finds the same context under each library's names."""

import ctypes

RGBA, UNSIGNED_BYTE, COLOR_BUFFER_BIT, RENDERER = 0x1908, 0x1401, 0x4000, 0x1F01

osmesa, pixel = ctypes.CDLL("libOSMesa.so"), ctypes.create_string_buffer(4)
osmesa.OSMesaCreateContext.restype = ctypes.c_void_p
assert osmesa.OSMesaMakeCurrent(ctypes.c_void_p(osmesa.OSMesaCreateContext(RGBA, None)), pixel, UNSIGNED_BYTE, 1, 1)
osmesa.glClearColor(*map(ctypes.c_float, (1, 0, 1, 1)))
osmesa.glClear(COLOR_BUFFER_BIT)
osmesa.glFinish()
assert pixel.raw == bytes([255, 0, 255, 255])

for soname in ("libEGL.so.1", "libGL.so.1", "libGLX.so.0", "libOpenGL.so.0", "libGLESv2.so.2", "libOSMesa.so.8"):
    for name in (soname, soname.rpartition(".")[0]):
        get_string = ctypes.CDLL(name).glGetString
        get_string.restype = ctypes.c_char_p
        assert b"lanepipe" in get_string(RENDERER), name
print("drawn")
