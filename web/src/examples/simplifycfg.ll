; The first branch is constant, the next block only jumps, and the diamond is small.
; One block is left.
define i32 @distance(i32 %a, i32 %b) {
entry:
  br i1 true, label %hop, label %never
never:
  ret i32 0
hop:
  br label %test
test:
  %less = icmp slt i32 %a, %b
  br i1 %less, label %up, label %down
up:
  %rise = sub i32 %b, %a
  br label %join
down:
  %fall = sub i32 %a, %b
  br label %join
join:
  %gap = phi i32 [ %rise, %up ], [ %fall, %down ]
  ret i32 %gap
}
