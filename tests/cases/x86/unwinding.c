#define _GNU_SOURCE
#include <signal.h>
#include <stdio.h>
#include <ucontext.h>
#include <unwind.h>

// stepped(function, argument) gives each callee-saved register its own DWARF number as a value, and makes the
// call with the trap flag set.
long stepped(long (*function)(long), long argument);
extern char after_call[];
__asm__(".text\n"
        "stepped: push %rbx; push %rbp; push %r12; push %r13; push %r14; push %r15; push %rax\n"
        "  mov $3, %ebx; mov $6, %ebp; mov $12, %r12d; mov $13, %r13d; mov $14, %r14d; mov $15, %r15d\n"
        "  mov %rdi, %rax; mov %rsi, %rdi\n"
        "  pushf; orl $0x100, (%rsp); popf\n"
        "  call *%rax\n"
        "after_call: pop %rcx; pop %r15; pop %r14; pop %r13; pop %r12; pop %rbp; pop %rbx; ret\n");

static volatile int steps, right_steps;

static _Unwind_Reason_Code visit(struct _Unwind_Context *frame, void *unused) {
  if (_Unwind_GetIP(frame) != (_Unwind_Ptr)after_call) return _URC_NO_REASON;
  static const int saved[] = {3, 6, 12, 13, 14, 15};
  int is_right = 1;
  for (int i = 0; i < 6; i++) is_right &= _Unwind_GetGR(frame, saved[i]) == saved[i];
  right_steps += is_right;
  return _URC_END_OF_STACK;
}

static void on_step(int number, siginfo_t *info, void *context) {
  greg_t *registers = ((ucontext_t *)context)->uc_mcontext.gregs;
  if (registers[REG_RIP] == (greg_t)after_call) {
    registers[REG_EFL] &= ~0x100;
    return;
  }
  steps++;
  _Unwind_Backtrace(visit, 0);
}

static void check(const char *name, long (*function)(long)) {
  steps = right_steps = 0;
  for (long argument = 1; argument <= 3; argument++) stepped(function, argument);
  printf(steps > 6 && steps == right_steps ? "%s ok\n" : "%s %d of %d\n", name, right_steps, steps);
}

#define CHECK(name) { long name(long); check(#name, name); }

int main(void) {
  sigaction(SIGTRAP, &(struct sigaction){.sa_sigaction = on_step, .sa_flags = SA_SIGINFO}, 0);
  CHECK(several_returns) CHECK(leaf) CHECK(with_pointer) CHECK(dynamic) CHECK(realigned)
  CHECK(realigned_dynamic) CHECK(few_pages) CHECK(many_pages) CHECK(many_pages_with_pointer) CHECK(protected)
}
