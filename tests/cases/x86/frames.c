#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>

typedef void Function(long);
Function large_array, array_in_struct, address_taken, array_first, two_pages, many_pages, dynamic_pages;
long aligned_slot(), aligned_dynamic(), aligned_call(), stack_argument(), chained(), is_below_stack_pointer();

// call_on(function, argument, stack) makes a call with the stack pointer at `stack`.
long call_on(void *function, long argument, void *stack);
__asm__(".text\n"
        "call_on: push %rbp; mov %rsp, %rbp; mov %rdx, %rsp; mov %rdi, %rax; mov %rsi, %rdi; call *%rax; leave; ret\n"
        ".globl stack_misalignment, follows_chain\n"
        "stack_misalignment: lea 8(%rsp), %rax; and $63, %eax; ret\n"
        // The caller's frame pointer is right if the word above it is the caller's own return address.
        "follows_chain: mov 8(%rbp), %rax; sub $2, %rax; cmpw $0xd0ff, (%rax); sete %al; movzbl %al, %eax; ret\n");

enum { PAGE = 4096, STACK = 64 * PAGE };
static sigjmp_buf escape;

void __stack_chk_fail(void) { siglongjmp(escape, 1); }
static void on_fault(int number) { siglongjmp(escape, 1); }
void fill(char *memory, long bytes) { memset(memory, 'x', bytes); }
long misalignment(unsigned long address, long alignment) { return address % alignment; }

static int is_stopped(Function *function, long argument, char *stack) {
  if (sigsetjmp(escape, 1)) return 1;
  call_on(function, argument, stack);
  return 0;
}

int main(void) {
  static char signal_stack[STACK];
  sigaltstack(&(stack_t){.ss_sp = signal_stack, .ss_size = STACK}, 0);
  sigaction(SIGSEGV, &(struct sigaction){.sa_handler = on_fault, .sa_flags = SA_ONSTACK}, 0);
  char *top = (char *)mmap(0, STACK, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) + STACK;

  printf("guards: %d", is_stopped(large_array, 16, top));
  printf(" %d", is_stopped(large_array, 17, top));
  printf(" %d", is_stopped(array_in_struct, 9, top));
  printf(" %d", is_stopped(address_taken, 9, top));
  printf(" %d", is_stopped(array_first, 16, top));
  printf(" %d\n", is_stopped(array_first, 17, top));
  printf("realigned: %ld %ld %ld %ld\n", call_on(aligned_slot, 0, top - 8), call_on(aligned_dynamic, 5, top - 4),
         call_on(aligned_call, 0, top - 24), stack_argument(1L, 2L, 3L, 4L, 5L, 6L, 789L));
  printf("chained: %ld\n", call_on(chained, 0, top));
  printf("below the stack pointer: %ld\n", is_below_stack_pointer());

  mprotect(top - 2 * PAGE, PAGE, PROT_NONE);
  printf("guard page hit: %d", is_stopped(two_pages, 0, top));
  printf(" %d", is_stopped(many_pages, 0, top));
  printf(" %d\n", is_stopped(dynamic_pages, 50000, top));
}
