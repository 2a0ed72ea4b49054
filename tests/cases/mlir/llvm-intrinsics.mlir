// RUN: opt
#file = #llvm.di_file<"a.c" in "/">
#scope = #llvm.di_subprogram<scope = #file, name = "debug", file = #file>
#variable = #llvm.di_local_variable<scope = #scope, name = "x">
#label = #llvm.di_label<scope = #scope, name = "again", file = #file, line = 2>
#domain = #llvm.alias_scope_domain<id = distinct[0]<>>
#alias = #llvm.alias_scope<id = distinct[1]<>, domain = #domain>

llvm.func @debug(%p: !llvm.ptr, %a: i32) {
  llvm.intr.dbg.declare #variable = %p : !llvm.ptr
  llvm.intr.dbg.value #variable #llvm.di_expression<[DW_OP_LLVM_fragment(0, 32)]> = %a : i32
  llvm.intr.dbg.label #label
  llvm.intr.experimental.noalias.scope.decl #alias
  llvm.return
}

llvm.func @scalars(%p: !llvm.ptr, %a: i64, %x: f64) {
  %parts = llvm.intr.frexp(%x) : (f64) -> !llvm.struct<(f64, i32)>
  %both = llvm.intr.sincos(%x) : (f64) -> !llvm.struct<(f64, f64)>
  %shifted = llvm.intr.sshl.sat(%a, %a) : (i64, i64) -> i64
  %masked = llvm.intr.ptrmask %p, %a : (!llvm.ptr, i64) -> !llvm.ptr
  %copy = llvm.intr.ssa.copy %x : f64
  %id = llvm.intr.eh.typeid.for %p : (!llvm.ptr) -> i32
  %narrow = llvm.intr.experimental.constrained.fptrunc %x dynamic strict : f64 to f32
  %wide = llvm.intr.experimental.constrained.fpext %narrow maytrap : f32 to f64
  llvm.return
}

llvm.func @coroutine(%p: !llvm.ptr, %align: i32, %c: i1) {
  %id = llvm.intr.coro.id %align, %p, %p, %p : (i32, !llvm.ptr, !llvm.ptr, !llvm.ptr) -> !llvm.token
  %size = llvm.intr.coro.size : i64
  %handle = llvm.intr.coro.begin %id, %p : (!llvm.token, !llvm.ptr) -> !llvm.ptr
  %saved = llvm.intr.coro.save %handle : (!llvm.ptr) -> !llvm.token
  %how = llvm.intr.coro.suspend %saved, %c : i8
  %promise = llvm.intr.coro.promise %handle, %align, %c : (!llvm.ptr, i32, i1) -> !llvm.ptr
  llvm.intr.coro.resume %handle : !llvm.ptr
  %none = llvm.mlir.none : !llvm.token
  %ended = llvm.intr.coro.end %handle, %c, %none : (!llvm.ptr, i1, !llvm.token) -> i1
  llvm.return
}

llvm.func @vectors(%p: !llvm.ptr, %ps: vector<4x!llvm.ptr>, %v: vector<4xf32>, %n: i32) {
  %mask = llvm.intr.get.active.lane.mask %n, %n : i32, i32 to vector<4xi1>
  %steps = llvm.intr.stepvector : vector<[4]xi32>
  %low = llvm.intr.vector.extract %v[0] : vector<2xf32> from vector<4xf32>
  %high = llvm.intr.vector.insert %low, %v[2] : vector<2xf32> into vector<4xf32>
  %most = llvm.intr.vector.reduce.fmax(%v) : (vector<4xf32>) -> f32
  %total = "llvm.intr.vector.reduce.fadd"(%most, %v) : (f32, vector<4xf32>) -> f32
  %some = llvm.intr.masked.load %p, %mask {alignment = 4 : i32} : (!llvm.ptr, vector<4xi1>) -> vector<4xf32>
  %far = llvm.intr.masked.gather %ps, %mask, %v {alignment = 4 : i32} : (vector<4x!llvm.ptr>, vector<4xi1>, vector<4xf32>) -> vector<4xf32>
  llvm.intr.masked.store %v, %p, %mask {alignment = 4 : i32} : vector<4xf32>, vector<4xi1> into !llvm.ptr
  llvm.intr.masked.scatter %v, %ps, %mask {alignment = 4 : i32} : vector<4xf32>, vector<4xi1> into vector<4x!llvm.ptr>
  %sum = "llvm.intr.vp.fadd"(%v, %v, %mask, %n) : (vector<4xf32>, vector<4xf32>, vector<4xi1>, i32) -> vector<4xf32>
  %m = llvm.intr.matrix.column.major.load %p, <stride = %n> {columns = 2 : i32, isVolatile = false, rows = 2 : i32} : vector<4xf32> from !llvm.ptr stride i32
  %t = llvm.intr.matrix.transpose %m {columns = 2 : i32, rows = 2 : i32} : vector<4xf32> into vector<4xf32>
  %square = llvm.intr.matrix.multiply %m, %t {lhs_columns = 2 : i32, lhs_rows = 2 : i32, rhs_columns = 2 : i32} : (vector<4xf32>, vector<4xf32>) -> vector<4xf32>
  llvm.intr.matrix.column.major.store %square, %p, <stride = %n> {columns = 2 : i32, isVolatile = true, rows = 2 : i32} : vector<4xf32> to !llvm.ptr stride i32
  llvm.return
}

// Each family of intrinsics prints in its own custom form, and in generic form only where MLIR has no other.
// check: llvm.intr.dbg.value #variable #llvm.di_expression<[DW_OP_LLVM_fragment(0, 32)]> = %a
// check: constrained.fptrunc %x dynamic strict : f64 to f32
// check: llvm.intr.coro.suspend %saved, %c : i8
// check: llvm.intr.vector.insert %low, %v[2]
// check: "llvm.intr.vector.reduce.fadd"(%most, %v)
// check: llvm.intr.masked.scatter %v, %ps, %mask
// check: column.major.load %p, <stride = %n>
// not: exit status
