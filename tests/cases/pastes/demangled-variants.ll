; Demangling gives the variants of a constructor or a destructor one name.
; RUN: opt --split-input-file

@Box::Box(int) = unnamed_addr alias void (ptr, i32), ptr @Box::Box(int)

define void @Box::Box(int)(ptr %this, i32 %size) {
  store i32 %size, ptr %this
  ret void
}

define void @make(ptr %box) {
  call void @Box::Box(int)(ptr %box, i32 1)
  ret void
}
; -----
@"vtable for Shape" = constant [2 x ptr] [ptr @"Shape::~Shape()", ptr @"Shape::~Shape()"]

define linkonce_odr void @"Shape::~Shape()"(ptr %this) comdat {
  ret void
}

define linkonce_odr void @"Shape::~Shape()"(ptr %this) comdat {
  call void @"Shape::~Shape()"(ptr %this)
  call void @"operator delete(void*)"(ptr %this)
  ret void
}

declare void @"operator delete(void*)"(ptr)
declare void @"Base::Base()"(ptr)
declare void @"Base::Base()"(ptr)
; -----
%class.(anonymous namespace)::Counter = type { i32 }

$Counter::operator,(int) = comdat any

@guard variable for next()::count = internal global i8 0

define i8 @Counter::operator,(int)(ptr %this, i32 %other) comdat {
  %counter = alloca %class.(anonymous namespace)::Counter
  %ready = load atomic i8, ptr @guard variable for next()::count acquire, align 8
  %square = call i32 @?square@@YAHH@Z(i32 %other)
  ret i8 %ready
}

; An alias of itself is dropped. Variants are numbered, and a call that could mean either goes to a declaration.
; not: alias
; check: define void @"Box::Box(int)"
; check: @"Shape::~Shape().1"
; check: @"Shape::~Shape().2"
; nextln: call void @"Shape::~Shape()"(
; check: declare void @"Shape::~Shape()"(ptr)

; A name may hold spaces, a comma or an at sign.
; check: define i8 @"Counter::operator,(int)"
; check: declare i32 @"?square@@YAHH@Z"(i32)
; not: exit status
