; A load goes only if nothing on any path since an access to its cell may have written the cell.
; RUN: opt --gvn --report
declare void @use(...)

define void @fields(ptr %p, i32 %x) {
  %second = getelementptr i32, ptr %p, i64 1
  %byte = getelementptr i8, ptr %p, i64 7
  store i32 %x, ptr %p
  store i32 %x, ptr %second
  store i8 0, ptr %byte
  %apart = load i32, ptr %p
  %overlapped = load i32, ptr %second
  %shaky = load volatile i32, ptr %p
  call void (...) @use(i32 %apart, i32 %overlapped, i32 %shaky)
  ret void
}

; The cycle has two entries, and its store comes later in the text than the load that it spoils.
define i32 @cycle(ptr %p, ptr %q, i1 %c) {
entry:
  %own = alloca i32
  store i32 1, ptr %own
  %before = load i32, ptr %p
  br i1 %c, label %reads, label %writes
reads:
  %again = load i32, ptr %p
  %one = load i32, ptr %own
  %sum = add i32 %again, %one
  br i1 %c, label %writes, label %done
writes:
  store i32 %before, ptr %q
  br label %reads
done:
  ret i32 %sum
}
; check: @use(i32 %x, i32 %overlapped, i32 %shaky)
; check: %sum = add i32 %again, 1
; check: gvn: kept %overlapped: memory may have changed since the cell was written
; check: this may write the cell
; check: gvn: kept %again
