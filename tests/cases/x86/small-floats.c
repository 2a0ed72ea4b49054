#include <stdint.h>
#include <stdio.h>

void run(double, uint64_t);

void show_bits(uint16_t a, uint16_t b, uint16_t c, uint16_t d, uint16_t e, uint16_t f) {
  printf("%x %x %x %x %x %x\n", a, b, c, d, e, f);
}

void show(_Float16 half, long double extended, _Float128 quad) {
  printf("%g %Lg %g\n", (double)half, extended, (double)quad);
}

int main(void) { run(1 + 0x1p-8 + 0x1p-40, (1ull << 63) + (1ull << 55) + 1); }
