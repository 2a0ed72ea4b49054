#include <cstdio>

struct Values { long ints[7]; double last; };
struct Results { double first; long others[3]; };

extern "C" {
int classify(int kind);
void descend(int depth);
long sum_live(int first, int second, const Values *values);
int retries(int (*callee)(int));
void plain_call(int before, int between, int after);
void throw_int(int number);
int filtered(int kind);
double first_result(int kind);

int raise_kind(int kind) {
  // The unwinder must put the callee-saved registers back.
  asm volatile("xor %%ebx, %%ebx; xor %%r12d, %%r12d; xor %%r13d, %%r13d; xor %%r14d, %%r14d; xor %%r15d, %%r15d"
               ::: "rbx", "r12", "r13", "r14", "r15", "cc");
  if (kind == 0) return 100;
  if (kind == 1) throw 7;
  if (kind == 2) throw 2.5;
  throw "text";
}

void note(int depth) { std::printf(" %d", depth); }

Results many_results(int kind) { return {4.5, {raise_kind(kind)}}; }
}

template <class Action> static int thrown_by(Action action) {
  try {
    action();
  } catch (int number) {
    return number;
  }
  return 0;
}

int main() {
  for (int kind = 0; kind < 4; kind++) std::printf("kind %d is caught as %d\n", kind, classify(kind));
  std::printf("cleanups saw");
  std::printf(" and the caller caught %d\n", thrown_by([] { descend(3); }));
  Values values = {{1, 2, 3, 4, 5, 6, 7}, 8};
  std::printf("live values sum to %ld and %ld\n", sum_live(1, 0, &values), sum_live(0, 2, &values));
  std::printf("retries %d\n", retries(raise_kind));
  int passed = thrown_by([] { plain_call(1, 0, 0); }) & thrown_by([] { plain_call(0, 1, 0); }) &
               thrown_by([] { plain_call(0, 0, 1); });
  std::printf("a plain call lets %d pass\n", passed);
  std::printf("we threw %d\n", thrown_by([] { throw_int(42); }));
  std::printf("the filter gives %d, lets %d pass, and gives %d\n", filtered(0), thrown_by([] { filtered(1); }),
              filtered(3));
  std::printf("results %g and %g\n", first_result(0), first_result(1));
}
