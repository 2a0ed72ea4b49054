; A table of distances, which LLVM's optimiser makes of a table of pointers.
; NATIVE: the interpreter's objects lie too far apart for 32 bits
; PRINTS: two
@one = private constant [4 x i8] c"one\00"
@two = private constant [4 x i8] c"two\00"
@names = private constant [2 x i32] [
  i32 trunc (i64 sub (i64 ptrtoint (ptr @one to i64), i64 ptrtoint (ptr @names to i64)) to i32),
  i32 trunc (i64 sub (i64 ptrtoint (ptr @two to i64), i64 ptrtoint (ptr @names to i64)) to i32)
]

declare i32 @puts(ptr)
declare ptr @llvm.load.relative.i32(ptr, i32)

define i32 @main() {
  %name = call ptr @llvm.load.relative.i32(ptr @names, i32 4)
  call i32 @puts(ptr %name)
  ret i32 0
}
