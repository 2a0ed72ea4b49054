; clang -O0 -S -emit-llvm -fno-discard-value-names, without attributes and metadata:
;
;   struct point { int x, y; };
;   void measure(int *out);
;   int walk(int left) {
;     struct point p = {0, 0};
;     int stride;
;     measure(&stride);
;     if (left) p.x -= stride;
;     else p.y += stride;
;     return p.x + 10 * p.y;
;   }
;   void measure(int *out) { *out = 3; }

%struct.point = type { i32, i32 }

define dso_local i32 @walk(i32 noundef %left) {
entry:
  %left.addr = alloca i32, align 4
  %p = alloca %struct.point, align 4
  %stride = alloca i32, align 4
  store i32 %left, ptr %left.addr, align 4
  call void @llvm.memset.p0.i64(ptr align 4 %p, i8 0, i64 8, i1 false)
  call void @measure(ptr noundef %stride)
  %0 = load i32, ptr %left.addr, align 4
  %tobool = icmp ne i32 %0, 0
  br i1 %tobool, label %if.then, label %if.else

if.then:
  %1 = load i32, ptr %stride, align 4
  %x = getelementptr inbounds nuw %struct.point, ptr %p, i32 0, i32 0
  %2 = load i32, ptr %x, align 4
  %sub = sub nsw i32 %2, %1
  store i32 %sub, ptr %x, align 4
  br label %if.end

if.else:
  %3 = load i32, ptr %stride, align 4
  %y = getelementptr inbounds nuw %struct.point, ptr %p, i32 0, i32 1
  %4 = load i32, ptr %y, align 4
  %add = add nsw i32 %4, %3
  store i32 %add, ptr %y, align 4
  br label %if.end

if.end:
  %x1 = getelementptr inbounds nuw %struct.point, ptr %p, i32 0, i32 0
  %5 = load i32, ptr %x1, align 4
  %y2 = getelementptr inbounds nuw %struct.point, ptr %p, i32 0, i32 1
  %6 = load i32, ptr %y2, align 4
  %mul = mul nsw i32 10, %6
  %add3 = add nsw i32 %5, %mul
  ret i32 %add3
}

declare void @llvm.memset.p0.i64(ptr writeonly captures(none), i8, i64, i1 immarg)

define dso_local void @measure(ptr noundef %out) {
entry:
  %out.addr = alloca ptr, align 8
  store ptr %out, ptr %out.addr, align 8
  %0 = load ptr, ptr %out.addr, align 8
  store i32 3, ptr %0, align 4
  ret void
}
