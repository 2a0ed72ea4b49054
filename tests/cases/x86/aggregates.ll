; Small aggregates are held in registers, and large ones in memory. Both kinds change places on a loop's edge.
; PRINTS: 2 1 7.5
; PRINTS: 20 10 0 ello
; PRINTS: aabcd abcdd 0

%small = type { i8, {}, [2 x { i32, float }] }
%large = type { [40 x i32], %small, [30 x i8] }

@first = private constant [10 x i8] c"%d %d %g\0A\00"
@second = private constant [13 x i8] c"%d %d %d %s\0A\00"
@third = private constant [14 x i8] c"%.5s %.5s %d\0A\00"
@letters = private constant [5 x i8] c"abcde"

declare i32 @printf(ptr, ...)
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
declare void @llvm.memmove.p0.p0.i64(ptr, ptr, i64, i1)
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)

define internal %small @make(i32 %n) {
  %made = insertvalue %small { i8 1, {} zeroinitializer, [2 x { i32, float }] [{ i32, float } { i32 0, float 7.5 }, { i32, float } undef] }, i32 %n, 2, 1, 0
  ret %small %made
}

define i32 @main() {
entry:
  %memory = alloca %large
  %up = alloca [5 x i8]
  %down = alloca [5 x i8]
  %one = call %small @make(i32 1)
  %two = call %small @make(i32 2)
  %ten = insertvalue %large zeroinitializer, i32 10, 0, 39
  %twenty = insertvalue %large %ten, i32 20, 0, 39
  br label %loop
loop:
  %trip = phi i32 [ 0, %entry ], [ %next, %loop ]
  %a = phi %small [ %one, %entry ], [ %b, %loop ]
  %b = phi %small [ %two, %entry ], [ %a, %loop ]
  %p = phi %large [ %ten, %entry ], [ %q, %loop ]
  %q = phi %large [ %twenty, %entry ], [ %p, %loop ]
  %next = add i32 %trip, 1
  %more = icmp ult i32 %next, 4
  br i1 %more, label %loop, label %done
done:
  %of.a = extractvalue %small %a, 2, 1, 0
  %of.b = extractvalue %small %b, 2, 1, 0
  %inner = extractvalue %small %b, 2, 0
  %float = extractvalue { i32, float } %inner, 1
  %double = fpext float %float to double
  call i32 (ptr, ...) @printf(ptr @first, i32 %of.a, i32 %of.b, double %double)

  %with.text = insertvalue %large %p, [30 x i8] c"hello\00........................", 2
  store %large %with.text, ptr %memory
  %loaded = load %large, ptr %memory
  store i32 5, ptr %memory
  %numbers = extractvalue %large %q, 0
  %of.p = extractvalue %large %loaded, 0, 39
  %of.q = extractvalue [40 x i32] %numbers, 39
  %untouched = extractvalue %large %loaded, 0, 0
  %text = getelementptr %large, ptr %memory, i32 0, i32 2, i32 1
  call i32 (ptr, ...) @printf(ptr @second, i32 %of.p, i32 %of.q, i32 %untouched, ptr %text)

  call void @llvm.memcpy.p0.p0.i64(ptr %up, ptr @letters, i64 5, i1 false)
  %up.1 = getelementptr i8, ptr %up, i64 1
  call void @llvm.memmove.p0.p0.i64(ptr %up.1, ptr %up, i64 4, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %down, ptr %up, i64 5, i1 false)
  %down.1 = getelementptr i8, ptr %down, i64 1
  call void @llvm.memmove.p0.p0.i64(ptr %down, ptr %down.1, i64 4, i1 false)
  call void @llvm.memset.p0.i64(ptr %memory, i8 0, i64 39, i1 false)
  %cleared = load i32, ptr %memory
  call i32 (ptr, ...) @printf(ptr @third, ptr %up, ptr %down, i32 %cleared)
  ret i32 0
}
