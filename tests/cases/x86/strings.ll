; Whatever a string, a label or the name of a global holds, it stays text.
; PRINTS: "; ud2 # \n /* ' größe
; PRINTS: 10 0 55 13

@"rsi" = private constant [25 x i8] c"\22; ud2 # \5Cn /* ' gr\C3\B6\C3\9Fe\00"
@"a\0A.error \22x\22" = internal global [4 x i8] c"\0A\007\0D"
@"offset" = internal global ptr @"a\0A.error \22x\22"
@"; #" = private constant [13 x i8] c"%d %d %d %d\0A\00"

declare i32 @puts(ptr)
declare i32 @printf(ptr, ...)

define internal i32 @"qword ptr [rax]"(i64 %index) {
"\0A ud2":
  %bytes = load ptr, ptr @"offset"
  br label %"a: ud2\0A\22"

"a: ud2\0A\22":
  %at = phi i64 [ 0, %"\0A ud2" ], [ %next, %"a: ud2\0A\22" ]
  %next = add i64 %at, 1
  %found = icmp eq i64 %at, %index
  br i1 %found, label %rax, label %"a: ud2\0A\22"

rax:
  %address = getelementptr i8, ptr %bytes, i64 %at
  %byte = load i8, ptr %address
  %wide = zext i8 %byte to i32
  ret i32 %wide
}

define i32 @main() {
  call i32 @puts(ptr @"rsi")
  %a = call i32 @"qword ptr [rax]"(i64 0)
  %b = call i32 @"qword ptr [rax]"(i64 1)
  %c = call i32 @"qword ptr [rax]"(i64 2)
  %d = call i32 @"qword ptr [rax]"(i64 3)
  call i32 (ptr, ...) @printf(ptr @"; #", i32 %a, i32 %b, i32 %c, i32 %d)
  ret i32 0
}
