#include <stdio.h>

extern long byte;
long mod = 2, rax(void), entry(void), spaced(void) __asm__("\"a b\"");
long si(void) { return 1; }

int main(void) {
  printf("%ld %ld %ld %ld\n", rax(), spaced(), byte, byte + 1);
  printf("%ld\n", entry());
}
