; rustc --emit=llvm-ir -C overflow-checks=off, without attributes and metadata.
; Its slots are arrays of bytes, which sroa cuts where they are accessed.
;
;   pub fn first_set(mut bits: u32) -> Option<u32> {
;       let mut index = 0;
;       while bits != 0 {
;           if bits & 1 == 1 { return Some(index); }
;           bits >>= 1;
;           index += 1;
;       }
;       None
;   }

define { i32, i32 } @first_set(i32 %0) unnamed_addr {
start:
  %index = alloca [4 x i8], align 4
  %_0 = alloca [8 x i8], align 4
  %bits = alloca [4 x i8], align 4
  store i32 %0, ptr %bits, align 4
  store i32 0, ptr %index, align 4
  br label %bb1

bb1:
  %_4 = load i32, ptr %bits, align 4
  %_3 = icmp ne i32 %_4, 0
  br i1 %_3, label %bb2, label %bb5

bb5:
  store i32 0, ptr %_0, align 4
  br label %bb6

bb2:
  %_7 = load i32, ptr %bits, align 4
  %_6 = and i32 %_7, 1
  %_5 = icmp eq i32 %_6, 1
  br i1 %_5, label %bb3, label %bb4

bb6:
  %1 = load i32, ptr %_0, align 4
  %2 = getelementptr inbounds i8, ptr %_0, i64 4
  %3 = load i32, ptr %2, align 4
  %4 = insertvalue { i32, i32 } poison, i32 %1, 0
  %5 = insertvalue { i32, i32 } %4, i32 %3, 1
  ret { i32, i32 } %5

bb4:
  %6 = load i32, ptr %bits, align 4
  %7 = lshr i32 %6, 1
  store i32 %7, ptr %bits, align 4
  %8 = load i32, ptr %index, align 4
  %9 = add i32 %8, 1
  store i32 %9, ptr %index, align 4
  br label %bb1

bb3:
  %_8 = load i32, ptr %index, align 4
  %10 = getelementptr inbounds i8, ptr %_0, i64 4
  store i32 %_8, ptr %10, align 4
  store i32 1, ptr %_0, align 4
  br label %bb6
}
