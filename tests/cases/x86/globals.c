#include <stdio.h>

extern const short table[2][3];
extern int sevens[3];
extern long counter;
int from_c[2] = {40, 41};
double quarter_value(void);
int read_from_c(long i);
char last_zero(void), *scratch_address(void);
void count(void);

int main(void) {
  printf("%d %d %d %d %d %d\n", table[0][0], table[0][1], table[0][2], table[1][0], table[1][1], table[1][2]);
  printf("%d %d %d, %g, %d, %d\n", sevens[0], sevens[1], sevens[2], quarter_value(), read_from_c(1), last_zero());
  count();
  count();
  printf("counter %ld, aligned %d\n", counter, (long)scratch_address() % 256 == 0);
}
