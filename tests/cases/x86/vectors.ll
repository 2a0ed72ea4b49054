; Vectors in φs, aggregates, globals and calls, with masks, shuffles and lanes at computed places.
; NATIVE: the interpreter has no vectors of addresses
; PRINTS: sums: 356 -267 -134
; PRINTS: masks: 32842 72057598249402376 114
; PRINTS: lanes: 7777216 20 40
; PRINTS: members: 8589934593000000000 -1266874886709551616 12
; PRINTS: long: 313 25 77
@format = private constant [17 x i8] c"%s: %ld %ld %ld\0A\00"
@sums = private constant [5 x i8] c"sums\00"
@masks = private constant [6 x i8] c"masks\00"
@lanes = private constant [6 x i8] c"lanes\00"
@members = private constant [8 x i8] c"members\00"
@long = private constant [5 x i8] c"long\00"

@text = constant <16 x i8> <i8 1, i8 7, i8 3, i8 7, i8 -5, i8 6, i8 7, i8 8, i8 9, i8 0, i8 1, i8 2, i8 3, i8 4, i8 5, i8 7>
@flags = global <8 x i1> <i1 true, i1 false, i1 true, i1 true, i1 false, i1 false, i1 false, i1 true>
@record = global { i8, <4 x i32> } { i8 1, <4 x i32> <i32 10, i32 20, i32 30, i32 40> }
@pointers = global <2 x ptr> <ptr @text, ptr @record>
@records = global <2 x ptr> splat (ptr @record)
; A store of the vector must leave the number behind it alone.
@packed = global <{ [33 x i32], i32 }> <{ [33 x i32] zeroinitializer, i32 77 }>

declare i32 @printf(ptr, ...)

define void @show(ptr %name, i64 %a, i64 %b, i64 %c) {
  call i32 (ptr, ...) @printf(ptr @format, ptr %name, i64 %a, i64 %b, i64 %c)
  ret void
}

define <4 x i32> @fibonacci(<4 x i32> %start, i32 %trips) {
entry:
  br label %loop
loop:
  %older = phi <4 x i32> [ zeroinitializer, %entry ], [ %newer, %loop ], [ %stray, %unreachable ]
  %newer = phi <4 x i32> [ %start, %entry ], [ %sum, %loop ], [ %sum, %unreachable ]
  %trip = phi i32 [ 1, %entry ], [ %next, %loop ], [ 0, %unreachable ]
  %sum = add <4 x i32> %older, %newer
  %next = add i32 %trip, 1
  %is_last = icmp eq i32 %trip, %trips
  br i1 %is_last, label %exit, label %loop
unreachable:
  %stray = mul <4 x i32> %sum, %older
  br label %loop
exit:
  ret <4 x i32> %sum
}

define void @test_sums() {
  %numbers = call <4 x i32> @fibonacci(<4 x i32> <i32 1, i32 2, i32 -3, i32 4>, i32 10)
  %wide = sext <4 x i32> %numbers to <4 x i64>
  %sum = call i64 @llvm.vector.reduce.add.v4i64(<4 x i64> %wide)
  %least = call i64 @llvm.vector.reduce.smin.v4i64(<4 x i64> %wide)
  %floats = sitofp <4 x i32> %numbers to <4 x float>
  %halves = fmul <4 x float> %floats, splat (float 0.5)
  %floors = call <4 x float> @llvm.floor.v4f32(<4 x float> %halves)
  %whole = fptosi <4 x float> %floors to <4 x i64>
  %third = extractelement <4 x i64> %whole, i32 2
  call void @show(ptr @sums, i64 %sum, i64 %least, i64 %third)
  ret void
}

define void @test_masks() {
  %bytes = load <16 x i8>, ptr @text
  %matches = icmp eq <16 x i8> %bytes, splat (i8 7)
  %bits = bitcast <16 x i1> %matches to i16
  %found = zext i16 %bits to i64
  %flags = load <8 x i1>, ptr @flags
  %first_half = shufflevector <16 x i8> %bytes, <16 x i8> poison, <8 x i32> <i32 7, i32 6, i32 5, i32 4, i32 3, i32 2, i32 1, i32 0>
  %chosen = select <8 x i1> %flags, <8 x i8> %first_half, <8 x i8> zeroinitializer
  %word = bitcast <8 x i8> %chosen to i64
  %inverted = xor <8 x i1> %flags, splat (i1 true)
  store <8 x i1> %inverted, ptr @flags
  %byte = load i8, ptr @flags
  %stored = zext i8 %byte to i64
  call void @show(ptr @masks, i64 %found, i64 %word, i64 %stored)
  ret void
}

define void @test_lanes(i32 %index) {
  %odd = insertelement <3 x i24> <i24 1, i24 2, i24 3>, i24 -9, i32 %index
  %products = mul <3 x i24> %odd, <i24 1000, i24 1000000, i24 -7>
  %product = extractelement <3 x i24> %products, i32 %index
  %first = sext i24 %product to i64
  %bases = load <2 x ptr>, ptr @pointers
  %addresses = getelementptr i8, <2 x ptr> %bases, <2 x i64> <i64 4, i64 20>
  %address = extractelement <2 x ptr> %addresses, i32 %index
  %byte = load i8, ptr %address
  %second = sext i8 %byte to i64
  %records = load <2 x ptr>, ptr @records
  %spread = getelementptr { i8, <4 x i32> }, <2 x ptr> %records, i64 0, i32 1, <2 x i32> <i32 0, i32 3>
  %last = extractelement <2 x ptr> %spread, i32 %index
  %number = load i32, ptr %last
  %third = sext i32 %number to i64
  call void @show(ptr @lanes, i64 %first, i64 %second, i64 %third)
  ret void
}

define { <4 x i32>, <4 x i1> } @checked({ i8, <4 x i32> } %record) {
  %numbers = extractvalue { i8, <4 x i32> } %record, 1
  %pair = call { <4 x i32>, <4 x i1> } @llvm.smul.with.overflow.v4i32(<4 x i32> %numbers, <4 x i32> splat (i32 100000000))
  ret { <4 x i32>, <4 x i1> } %pair
}

define void @test_members() {
  %record = load { i8, <4 x i32> }, ptr @record
  %pair = call { <4 x i32>, <4 x i1> } @checked({ i8, <4 x i32> } %record)
  %products = extractvalue { <4 x i32>, <4 x i1> } %pair, 0
  %overflows = extractvalue { <4 x i32>, <4 x i1> } %pair, 1
  %words = bitcast <4 x i32> %products to <2 x i64>
  %low = extractelement <2 x i64> %words, i32 0
  %high = extractelement <2 x i64> %words, i32 1
  %nibble = bitcast <4 x i1> %overflows to i4
  %mask = zext i4 %nibble to i64
  call void @show(ptr @members, i64 %low, i64 %high, i64 %mask)
  ret void
}

define <33 x i32> @squares(<33 x i32> %numbers) {
  %squares = mul <33 x i32> %numbers, %numbers
  ret <33 x i32> %squares
}

define void @test_long() {
  %numbers = insertelement <33 x i32> splat (i32 3), i32 5, i32 32
  %squares = call <33 x i32> @squares(<33 x i32> %numbers)
  store <33 x i32> %squares, ptr @packed, align 1
  %sum = call i32 @llvm.vector.reduce.add.v33i32(<33 x i32> %squares)
  %ends = load <2 x i32>, ptr getelementptr (i32, ptr @packed, i64 32), align 1
  %wide = zext <2 x i32> %ends to <2 x i64>
  %total = zext i32 %sum to i64
  %last = extractelement <2 x i64> %wide, i32 0
  %behind = extractelement <2 x i64> %wide, i32 1
  call void @show(ptr @long, i64 %total, i64 %last, i64 %behind)
  ret void
}

define i32 @main() {
  call void @test_sums()
  call void @test_masks()
  call void @test_lanes(i32 1)
  call void @test_members()
  call void @test_long()
  ret i32 0
}
