; RUN: opt --remove-dead-values
; Only @trimmed and @loses_its_flags change. What described their results goes too.

@table = global ptr @in_a_table

define internal noundef range(i32 0, 9) i32 @trimmed(i32 signext %unused, ptr noundef %out, i1 %c) {
entry:
  %dead = add i32 %unused, 1
  br i1 %c, label %then, label %join

then:
  store i32 1, ptr %out
  br label %join

join:
  %merged = phi i32 [ %dead, %entry ], [ 2, %then ]
  %stored = phi i32 [ 3, %entry ], [ 4, %then ]
  store i32 %stored, ptr %out
  ret i32 %merged
}

define internal void @in_a_table(i32 %unused) {
  ret void
}

define internal void @in_metadata(i32 %unused) {
  ret void
}

define internal void @has_a_label(i32 %unused) {
entry:
  br label %target

target:
  ret void
}

define internal void @is_naked(i32 %unused) #0 {
  call void asm sideeffect "ret", ""()
  unreachable
}

define internal ptr @allocates(i64 %unused) allocsize(0) {
  ret ptr null
}

define internal i32 @has_a_range(i32 %unused) {
  ret i32 1
}

define internal nofpclass(nan) float @loses_its_flags() {
  ret float 1.0
}

define ptr @user(ptr %out, i1 %c) {
  %ignored = call noundef i32 @trimmed(i32 signext 5, ptr noundef %out, i1 %c)
  %small = call i32 @has_a_range(i32 1), !range !1
  %real = call fast float @loses_its_flags()
  ret ptr blockaddress(@has_a_label, %target)
}

attributes #0 = { naked noinline }

!named = !{!0}

!0 = !{ptr @in_metadata}
!1 = !{i32 0, i32 9}

; check: define internal void @trimmed(ptr noundef %out, i1 %c)
; not: %merged
; check: %stored = phi
; check: @in_a_table(i32 %unused)
; check: @in_metadata(i32 %unused)
; check: @has_a_label(i32 %unused)
; check: @is_naked(i32 %unused)
; check: @allocates(i64 %unused)
; check: i32 @has_a_range(i32 %unused)
; check: define internal void @loses_its_flags()
; check: call void @loses_its_flags()
