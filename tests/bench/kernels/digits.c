// A large factorial in base 10^9, and the sum of its digits: division by constants in tight loops.

#include <stdio.h>

enum { FACTORS = 12000, BASE = 1000000000 };

static unsigned limbs[FACTORS];

int main(void) {
  int length = 1;
  limbs[0] = 1;
  for (unsigned factor = 2; factor <= FACTORS; factor++) {
    unsigned long carry = 0;
    for (int i = 0; i < length; i++) {
      carry += (unsigned long)limbs[i] * factor;
      limbs[i] = carry % BASE;
      carry /= BASE;
    }
    if (carry) limbs[length++] = carry;
  }
  long sum = 0;
  for (int i = 0; i < length; i++)
    for (int rest = limbs[i]; rest; rest /= 10) sum += rest % 10;
  printf("%d limbs, digits %ld\n", length, sum);
}
