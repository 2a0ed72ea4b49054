// RUN: opt --split-input-file --verify-diagnostics

// expected-error @below {{looks like C}}
uint32_t twice(uint32_t x) { return 2 * x; }
// -----
// expected-error @below {{looks like C}}
using namespace std;
// -----
// expected-error @below {{looks like C}}
size_t length(char *text)
// -----
// expected-error @below {{looks like C}}
int* first(int **list)
// -----
// expected-error @below {{looks like C}}
main() { return 0; }
// -----
// expected-error @below {{looks like Rust}}
#[unsafe(no_mangle)]
pub fn square(n: i32) -> i32 { n * n }
// -----
// expected-error @+2 {{looks like assembly}}
square(int):
        push    rbp
// -----
// expected-error @below {{looks like assembly}}
        .text
// -----
// expected-error @below {{starts with a number}}
1 define void @f() {
2   ret void
3 }
// -----
// expected-error @below {{is not MLIR, LLVM IR or TAC}}
def twice(x):
    return 2 * x
