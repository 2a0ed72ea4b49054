#include <stdio.h>
#include <sys/mman.h>

typedef int ints __attribute__((vector_size(16)));
typedef float floats __attribute__((vector_size(16)));

void masked(int *last, int count);
void permute(ints a, ints b);
void reduce(floats numbers);

void show(const char *name, ints v) { printf("%s: %d %d %d %d\n", name, v[0], v[1], v[2], v[3]); }
void show_floats(const char *name, floats v) { printf("%s: %g %g %g %g\n", name, v[0], v[1], v[2], v[3]); }

int main(void) {
  char *pages = mmap(0, 8192, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (pages == MAP_FAILED || mprotect(pages + 4096, 4096, PROT_NONE)) return 1;
  int *last = (int *)(pages + 4096) - 3;
  for (int i = 0; i < 3; i++) last[i] = 11 + i;
  masked(last, 3);
  permute((ints){1, 2, 3, 4}, (ints){5, 6, 7, 8});
  reduce((floats){1e10f, 1, -1e10f, 2});
}
