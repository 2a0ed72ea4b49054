// A search tree in a pool of nodes: chasing pointers, and branches that are hard to predict.

#include <stdio.h>

enum { KEYS = 20000, SEARCHES = 1000000 };

typedef struct Node {
  struct Node *children[2];
  unsigned key, visits;
} Node;

static Node pool[KEYS];

static Node **place_of(Node **link, unsigned key) {
  while (*link && (*link)->key != key) {
    (*link)->visits++;
    link = &(*link)->children[key > (*link)->key];
  }
  return link;
}

static unsigned long weight(const Node *node, int depth) {
  if (!node) return 0;
  return (unsigned long)node->visits * depth + weight(node->children[0], depth + 1) + weight(node->children[1], depth + 1);
}

int main(void) {
  Node *root = 0;
  unsigned long state = 88172645463325252;
  for (int search = 0, used = 0; search < SEARCHES; search++) {
    state ^= state << 13;
    state ^= state >> 7;
    state ^= state << 17;
    Node **link = place_of(&root, state % 50021);
    if (!*link && used < KEYS) {
      *link = &pool[used++];
      (*link)->key = state % 50021;
    }
  }
  printf("%lu\n", weight(root, 1));
}
