; A musttail call reuses its caller's stack, and a function can find its own frame and those of its callers.
; PRINTS: 10000000 calls end with 2 3 1, in the same frame
; PRINTS: swapped 30 3
; PRINTS: forwarded 11 1 2 3 4 5 6 7.5
; PRINTS: results 7 8 9
; PRINTS: lanes 2 4 6 8
; PRINTS: frames 1 1 1 1

%triple = type { i64, i64, i64 }

declare i64 @finish(i64, ptr, i64, i64, i64, i64, i64, i64, i64)
declare void @show_triples(ptr byval(%triple), ptr byval(%triple))
declare void @show_list(i32, ...)
declare %triple @count_from(i64)
declare <4 x i32> @twice(<4 x i32>)
declare void @keep(ptr)

; The three arguments on the stack change places on each call. The function has a guard and saves registers.
define i64 @rotate(i64 %left, ptr %next, i64 %c, i64 %d, i64 %e, i64 %f, i64 %x, i64 %y, i64 %z) sspreq {
  %local = alloca [4 x i64]
  call void @keep(ptr %local)
  %is_done = icmp eq i64 %left, 0
  br i1 %is_done, label %done, label %again
again:
  %less = sub i64 %left, 1
  %result = musttail call i64 %next(i64 %less, ptr %next, i64 %c, i64 %d, i64 %e, i64 %f, i64 %y, i64 %z, i64 %x)
  ret i64 %result
done:
  %last = musttail call i64 @finish(i64 0, ptr null, i64 %c, i64 %d, i64 %e, i64 %f, i64 %x, i64 %y, i64 %z)
  ret i64 %last
}

define void @swap(ptr byval(%triple) %a, ptr byval(%triple) %b) {
  musttail call void @show_triples(ptr byval(%triple) %b, ptr byval(%triple) %a)
  ret void
}

; A thunk passes on variable arguments that it knows nothing of.
define void @thunk(i32 %first, ...) {
  call void @keep(ptr null)
  %adjusted = add i32 %first, 1
  musttail call void (i32, ...) @show_list(i32 %adjusted, ...)
  ret void
}

define %triple @count_after(i64 %n) {
  %next = add i64 %n, 1
  %results = musttail call %triple @count_from(i64 %next)
  ret %triple %results
}

define <4 x i32> @twice_next(<4 x i32> %lanes) {
  %next = add <4 x i32> %lanes, splat (i32 1)
  %result = musttail call <4 x i32> @twice(<4 x i32> %next)
  ret <4 x i32> %result
}

define void @addresses(ptr %out) {
  %frame = call ptr @llvm.frameaddress.p0(i32 0)
  %outer_frame = call ptr @llvm.frameaddress.p0(i32 1)
  %return = call ptr @llvm.returnaddress(i32 0)
  %outer_return = call ptr @llvm.returnaddress(i32 1)
  %cell = call ptr @llvm.addressofreturnaddress.p0()
  %a = insertvalue [5 x ptr] poison, ptr %frame, 0
  %b = insertvalue [5 x ptr] %a, ptr %outer_frame, 1
  %c = insertvalue [5 x ptr] %b, ptr %return, 2
  %d = insertvalue [5 x ptr] %c, ptr %outer_return, 3
  %e = insertvalue [5 x ptr] %d, ptr %cell, 4
  store [5 x ptr] %e, ptr %out
  ret void
}
