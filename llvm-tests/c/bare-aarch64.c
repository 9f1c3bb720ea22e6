/* The little of a C library that the driver needs. Debian cannot have a cross libgcc beside gcc-multilib. */
#include <string.h>
#include <unistd.h>

int main(void);

static long call(long number, long a, long b, long c) {
    register long x8 __asm__("x8") = number, x0 __asm__("x0") = a, x1 __asm__("x1") = b, x2 __asm__("x2") = c;
    __asm__ volatile("svc 0" : "+r"(x0) : "r"(x8), "r"(x1), "r"(x2) : "memory");
    return x0;
}

ssize_t read(int file, void *to, size_t size) { return call(63, file, (long)to, (long)size); }

ssize_t write(int file, const void *from, size_t size) { return call(64, file, (long)from, (long)size); }

void _start(void) { call(93, main(), 0, 0); }

void *memset(void *to, int byte, size_t size) {
    while (size--) ((volatile char *)to)[size] = (char)byte;
    return to;
}

void *memcpy(void *to, const void *from, size_t size) {
    while (size--) ((volatile char *)to)[size] = ((const char *)from)[size];
    return to;
}
