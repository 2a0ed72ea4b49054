#ifndef PHIGROUND_STDLIB_H
#define PHIGROUND_STDLIB_H

#define __need_size_t
#define __need_NULL
#include <stddef.h>

#define EXIT_SUCCESS 0
#define EXIT_FAILURE 1
#define RAND_MAX 2147483647

void *malloc(size_t);
void *calloc(size_t, size_t);
void *realloc(void *, size_t);
void *aligned_alloc(size_t, size_t);
void free(void *);

_Noreturn void exit(int);
_Noreturn void quick_exit(int);
_Noreturn void _Exit(int);
_Noreturn void abort(void);
int atexit(void (*)(void));
int at_quick_exit(void (*)(void));

int abs(int);
long labs(long);
long long llabs(long long);

int atoi(const char *);
long atol(const char *);
long long atoll(const char *);
long strtol(const char *restrict, char **restrict, int);
long long strtoll(const char *restrict, char **restrict, int);
unsigned long strtoul(const char *restrict, char **restrict, int);
unsigned long long strtoull(const char *restrict, char **restrict, int);

void qsort(void *, size_t, size_t, int (*)(const void *, const void *));

int rand(void);
void srand(unsigned);

#endif
