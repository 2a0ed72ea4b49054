// A tokenizer: a switch on each character, bit-fields, and a state that lives round the loop.

#include <stdio.h>

enum { LENGTH = 4096, ROUNDS = 6000 };
enum State { BETWEEN, WORD, NUMBER, STRING };

typedef struct { unsigned kind : 2, length : 10, depth : 6; } Token;

static char text[LENGTH];
static Token tokens[LENGTH];

static int scan(void) {
  enum State state = BETWEEN;
  int count = 0, start = 0, depth = 0;
  for (int at = 0; at < LENGTH; at++) {
    enum State next = BETWEEN;
    switch (text[at]) {
    case '"': next = state == STRING ? BETWEEN : STRING; break;
    case '(': depth++; break;
    case ')': depth -= depth > 0; break;
    case '0' ... '9': next = state == BETWEEN ? NUMBER : state; break;
    case ' ': case ',': case '+': next = state == STRING ? STRING : BETWEEN; break;
    default: next = state == STRING ? STRING : WORD;
    }
    if (next == state) continue;
    if (state != BETWEEN) tokens[count++] = (Token){state, at - start, depth};
    state = next;
    start = at;
  }
  return count;
}

int main(void) {
  static const char sample[] = "total(width + 120, \"two words\", x9(42)) ";
  for (int at = 0; at < LENGTH; at++) text[at] = sample[at % (sizeof sample - 1)];
  unsigned long sum = 0;
  for (int round = 0; round < ROUNDS; round++) {
    Token token = tokens[round % scan()];
    sum = sum * 31 + token.kind + token.length * token.depth;
  }
  printf("%lu\n", sum);
}
