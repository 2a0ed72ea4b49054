#include <stdint.h>
#include <stdio.h>

struct Record {
  int numbers[17];
  float last;
};

struct Page {
  _Alignas(64) long words[9];
};

#define SCALARS                                                                                              \
  int a, int b, int c, int d, int e, int f, int g, int h, int i, int j, int k, int l, int m, int n, int o, \
      int p, int q, float last

// The hidden argument is spelled out, so that the result can lie just before a guard.
void *record(struct Record *result, SCALARS);
void *long_result(char *result, const char *source);
void aligned(long, struct Page);

struct Record c_record(SCALARS) {
  struct Record record = {{a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q}, last};
  for (int position = 0; position < 17; position++) printf("%d ", record.numbers[position]);
  printf("%g\n", last);
  return record;
}

void c_aligned(long a, long b, long c, long d, long e, long f, long g, struct Page page) {
  // The arguments start 16 bytes above the frame's address.
  uintptr_t arguments = (uintptr_t)__builtin_frame_address(0) + 16;
  printf("%ld misaligned by %ld\n", page.words[8], arguments % 64);
}

int main(void) {
  struct {
    struct Record record;
    int guard;
  } result = {.guard = 77};
  record(&result.record, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 0.5);
  printf("%d %d %g guard %d\n", result.record.numbers[0], result.record.numbers[16], result.record.last, result.guard);
  static char source[100008] = {[100000] = 3}, target[100008] = {[100001] = 4};
  long_result(target, source);
  printf("%d %d\n", target[100000], target[100001]);
  for (long bytes = 16; bytes < 64; bytes += 16) aligned(bytes, (struct Page){{[8] = 9}});
}
