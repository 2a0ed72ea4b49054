; Globals that hold addresses, aliases, weak and thread-local symbols, and constructors.
; NATIVE: it reads a global of the C library
; PRINTS: early
; PRINTS: late
; PRINTS: 30 20 null 8 2

@numbers = global [3 x i32] [i32 10, i32 20, i32 30]
@last = constant ptr getelementptr (i32, ptr @numbers, i64 2)
@middle = alias i32, getelementptr (i32, ptr @numbers, i64 1)
@own = internal thread_local global [2 x i32] [i32 0, i32 7]
@optind = external global i32
@early.text = private constant [6 x i8] c"early\00"
@late.text = private constant [5 x i8] c"late\00"
@null.text = private constant [5 x i8] c"null\00"
@format = private constant [16 x i8] c"%d %d %s %d %d\0A\00"
@llvm.used = appending global [1 x ptr] [ptr @numbers], section "llvm.metadata"
@llvm.global_ctors = appending global [2 x { i32, ptr, ptr }] [
  { i32, ptr, ptr } { i32 65535, ptr @late, ptr null },
  { i32, ptr, ptr } { i32 256, ptr @early, ptr null }
]

declare i32 @printf(ptr, ...)
declare i32 @puts(ptr)
declare extern_weak void @nowhere()
declare ptr @llvm.threadlocal.address.p0(ptr)

define internal void @late() {
  call i32 @puts(ptr @late.text)
  ret void
}

define linkonce_odr void @early() {
  call i32 @puts(ptr @early.text)
  ret void
}

define i32 @main() {
  %pointer = load ptr, ptr @last
  %a = load i32, ptr %pointer
  %b = load i32, ptr @middle
  %is.missing = icmp eq ptr @nowhere, null
  %c = select i1 %is.missing, ptr @null.text, ptr @late.text
  %local = call ptr @llvm.threadlocal.address.p0(ptr @own)
  %second = getelementptr i32, ptr %local, i64 1
  %seven = load i32, ptr %second
  %index = load i32, ptr @optind
  %d = add i32 %seven, %index
  store i32 2, ptr %local
  %e = load volatile i32, ptr %local
  call i32 (ptr, ...) @printf(ptr @format, i32 %a, i32 %b, ptr %c, i32 %d, i32 %e)
  ret i32 0
}
