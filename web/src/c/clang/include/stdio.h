#ifndef PHIGROUND_STDIO_H
#define PHIGROUND_STDIO_H

#define __need_size_t
#define __need_NULL
#include <stddef.h>

typedef struct _IO_FILE FILE;

extern FILE *stdout;
extern FILE *stderr;

#define EOF (-1)

int printf(const char *restrict, ...);
int fprintf(FILE *restrict, const char *restrict, ...);
int sprintf(char *restrict, const char *restrict, ...);
int snprintf(char *restrict, size_t, const char *restrict, ...);
int vprintf(const char *restrict, __builtin_va_list);
int vfprintf(FILE *restrict, const char *restrict, __builtin_va_list);
int vsprintf(char *restrict, const char *restrict, __builtin_va_list);
int vsnprintf(char *restrict, size_t, const char *restrict, __builtin_va_list);

int puts(const char *);
int fputs(const char *restrict, FILE *restrict);
int putchar(int);
int putc(int, FILE *);
int fputc(int, FILE *);
size_t fwrite(const void *restrict, size_t, size_t, FILE *restrict);
int fflush(FILE *);

#endif
