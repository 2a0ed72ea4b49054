#include <stdio.h>

static void reduce(int *a, int b) {
  *a %= b;
}

// `a` stays in memory: its address escapes.
int gcd(int a, int b) {
  while (b != 0) {
    reduce(&a, b);
    int rest = a;
    a = b;
    b = rest;
  }
  return a;
}

int main(void) {
  int sum = 0;
  for (int i = 1; i <= 12; i++)
    sum += gcd(i, 12);
  printf("%d\n", sum);
  return 0;
}
