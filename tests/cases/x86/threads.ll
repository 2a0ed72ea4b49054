; Our code and the C compiler's share counters and a lock, on four threads. Each thread has its own `@calls`.
; PRINTS: 400000 400000 400000 400000 100000

@added = external global i64
@summed = external global double
@swapped = external global i32
@lock = external global i8
@guarded = external global i64
@calls = internal thread_local global i64 0

declare i32 @sched_yield()

define i64 @step() {
entry:
  atomicrmw add ptr @added, i64 1 monotonic
  atomicrmw fadd ptr @summed, double 1.0 monotonic
  br label %swap
swap:
  %seen = phi i32 [ 0, %entry ], [ %old, %swap ]
  %next = add i32 %seen, 1
  %pair = cmpxchg weak ptr @swapped, i32 %seen, i32 %next monotonic monotonic
  %old = extractvalue { i32, i1 } %pair, 0
  %succeeded = extractvalue { i32, i1 } %pair, 1
  br i1 %succeeded, label %acquire, label %swap
acquire:
  %was_held = atomicrmw xchg ptr @lock, i8 1 acquire
  %is_ours = icmp eq i8 %was_held, 0
  br i1 %is_ours, label %critical, label %wait
wait:
  call i32 @sched_yield()
  br label %acquire
critical:
  %count = load i64, ptr @guarded
  %more = add i64 %count, 1
  store i64 %more, ptr @guarded
  store atomic i8 0, ptr @lock release, align 1
  %own = call ptr @llvm.threadlocal.address.p0(ptr @calls)
  %calls = load i64, ptr %own
  %more_calls = add i64 %calls, 1
  store i64 %more_calls, ptr %own
  ret i64 %more_calls
}
