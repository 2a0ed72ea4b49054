// This file includes no header, since it uses the library's names for other things.
int printf(const char *, ...);
double own_fmax(double, double) __asm__("fmax");
float own_exp2f(float) __asm__("exp2f");
double remainder_of(double, double), round_down(double);
long copy_long(void);
void move(char *, char *, long), fill(char *, char, long);

int own_fmod(int) __asm__("fmod");
int own_fmod(int x) { return x; }

int main(void) {
  static char text[] = "01234";
  move(text, text + 1, 3);
  move(text + 1, text, 3);
  fill(text + 4, 0, 1);
  printf("%g %g %g %g %ld %s\n", own_fmax(2, 7), own_exp2f(3), remainder_of(7, 3), round_down(5.5), copy_long(), text);
}
