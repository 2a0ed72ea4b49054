#include <stdarg.h>
#include <stdio.h>

enum { CALLS = 10000000 };

typedef int lanes __attribute__((vector_size(16)));
struct triple { long a, b, c; };
struct addresses { void **frame, *outer_frame; char *return_to, *outer_return_to; void **cell; };

long rotate(long left, void *next, long c, long d, long e, long f, long x, long y, long z);
void swap(struct triple a, struct triple b);
void thunk(int first, ...);
struct triple count_after(long n);
lanes twice_next(lanes x);
void addresses(struct addresses *out);

static void *first_local, *last_local;

void keep(void *local) {
  if (!first_local) first_local = local;
  last_local = local;
  __asm__ volatile("xorps %%xmm0, %%xmm0; xor %%esi, %%esi; xor %%r9d, %%r9d" ::: "xmm0", "rsi", "r9", "cc");
}

long finish(long left, void *next, long c, long d, long e, long f, long x, long y, long z) {
  printf("%d calls end with %ld %ld %ld, in %s frame\n", CALLS, x, y, z,
         first_local == last_local ? "the same" : "another");
  return c + d + e + f;
}

void show_triples(struct triple a, struct triple b) { printf("swapped %ld %ld\n", a.c, b.c); }

void show_list(int first, ...) {
  va_list list;
  va_start(list, first);
  printf("forwarded %d", first);
  vprintf(" %d %d %d %d %d %d %g\n", list);
  va_end(list);
}

struct triple count_from(long n) { return (struct triple){n, n + 1, n + 2}; }

lanes twice(lanes x) { return x + x; }

static void check_frames(void) {
  struct addresses found;
  addresses(&found);
  printf("frames %d %d %d %d\n", found.frame + 1 == found.cell, found.outer_frame == __builtin_frame_address(0),
         (unsigned long)(found.return_to - (char *)check_frames) < 100,
         found.outer_return_to == __builtin_return_address(0));
}

int main(void) {
  long sum = rotate(CALLS, rotate, 1, 2, 3, 4, 1, 2, 3);
  swap((struct triple){1, 2, 3}, (struct triple){10, 20, 30});
  thunk(10, 1, 2, 3, 4, 5, 6, 7.5);
  struct triple counted = count_after(6);
  printf("results %ld %ld %ld\n", counted.a, counted.b, counted.c);
  lanes doubled = twice_next((lanes){0, 1, 2, 3});
  printf("lanes %d %d %d %d\n", doubled[0], doubled[1], doubled[2], doubled[3]);
  check_frames();
  return sum != 10;
}
