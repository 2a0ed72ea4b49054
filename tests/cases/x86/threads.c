#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdio.h>

enum { THREADS = 4, STEPS = 100000 };

atomic_long added;
double summed;
atomic_int swapped;
atomic_char lock;
long guarded;

long step(void);

static void *work(void *calls) {
  for (int i = 0; i < STEPS; i++) {
    *(long *)calls = step();
    while (atomic_exchange(&lock, 1)) sched_yield();
    guarded += 2;
    lock = 0;
    added += 2;
    swapped += 2;
  }
  return NULL;
}

int main(void) {
  pthread_t threads[THREADS];
  long calls[THREADS];
  for (int i = 0; i < THREADS; i++) pthread_create(&threads[i], NULL, work, &calls[i]);
  for (int i = 0; i < THREADS; i++) pthread_join(threads[i], NULL);
  long from_c = 2 * THREADS * STEPS;
  printf("%ld %.0f %ld %ld %ld\n", added - from_c, summed, swapped - from_c, guarded - from_c, calls[THREADS - 1]);
}
