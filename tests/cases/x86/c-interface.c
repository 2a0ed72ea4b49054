#include <stdio.h>

typedef struct { int *allocated, *aligned; long offset, size, stride; } Vector;
typedef struct { long rank; Vector *descriptor; } Unranked;

void _mlir_ciface_tail(Vector *result, Vector *all, long skipped);
void show_last(void);

void _mlir_ciface_numbers(Vector *result) {
  static int numbers[] = {10, 20, 30};
  *result = (Vector){numbers, numbers, 0, 3, 1};
}

void _mlir_ciface_show(int number, Unranked *memref) { printf("%d rank %ld\n", number, memref->rank); }

int main(void) {
  int cells[] = {1, 2, 3, 4, 5, 6};
  Vector rest, odd_places = {cells, cells, 1, 3, 2};
  _mlir_ciface_tail(&rest, &odd_places, 1);
  printf("%d %ld\n", rest.aligned[rest.offset], rest.size);
  show_last();
}
