#include <signal.h>
#include <stdio.h>
#include <unistd.h>

int checked(int);

static void on_abort(int number) {
  dprintf(1, "aborted\n");
  _exit(0);
}

int main(void) {
  signal(SIGABRT, on_abort);
  dup2(1, 2);
  dprintf(1, "%d\n", checked(3));
  dprintf(1, "%d\n", checked(0));
}
