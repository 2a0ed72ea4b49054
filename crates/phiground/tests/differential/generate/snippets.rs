//! Short pieces of code for the ops that need a setting of their own.
//!
//! A snippet takes the `i64` values `$x` and `$y` and the plain cell `$cell`, and gives the `i64` `%~r`.
//! `$update` stands for any atomic operation on integers.

use super::Generator;

pub const MLIR_PRELUDE: &str = "func.func private @difference(%a: i64, %b: i64) -> i64 {
  %difference = arith.subi %a, %b : i64
  return %difference : i64
}
";

/// `@spread` adds an integer from a list to a float from a copy of the list. `@choose` picks one of its arguments
/// by a computed goto.
pub const LLVM_PRELUDE: &str = "@thread = internal thread_local global i64 11
@other_name = internal alias i64, ptr @global
define internal i64 @spread(i64 %named, ...) {
  %list = alloca [24 x i8], align 8
  %copy = alloca [24 x i8], align 8
  call void @llvm.va_start.p0(ptr %list)
  %int = va_arg ptr %list, i64
  call void @llvm.va_copy.p0(ptr %copy, ptr %list)
  %float = va_arg ptr %copy, double
  call void @llvm.va_end.p0(ptr %copy)
  call void @llvm.va_end.p0(ptr %list)
  %bits = bitcast double %float to i64
  %sum = add i64 %int, %bits
  ret i64 %sum
}
define internal i64 @choose(i64 %first, i64 %second) {
entry:
  %is_odd = trunc i64 %first to i1
  %target = select i1 %is_odd, ptr blockaddress(@choose, %odd), ptr blockaddress(@choose, %join)
  indirectbr ptr %target, [label %odd, label %join]
odd:
  br label %join
join:
  %chosen = phi i64 [ %first, %odd ], [ %second, %entry ]
  ret i64 %chosen
}
declare i32 @__gcc_personality_v0(...)
";

const MLIR_UPDATES: &[&str] =
    &["addi", "andi", "assign", "maxs", "maxu", "mins", "minu", "muli", "ori", "xori"];
#[rustfmt::skip]
const LLVM_UPDATES: &[&str] = &[
    "xchg", "add", "sub", "and", "nand", "or", "xor", "max", "min", "umax", "umin",
    "uinc_wrap", "udec_wrap", "usub_cond", "usub_sat",
];

const MLIR: &[&str] = &[
    "%~left = llvm.bitcast $x : i64 to vector<4xi16>
     %~right = llvm.bitcast $y : i64 to vector<4xi16>
     %~low, %~high = arith.mulsi_extended %~left, %~right : vector<4xi16>
     %~is_less = arith.cmpi ult, %~left, %~right : vector<4xi16>
     %~chosen = arith.select %~is_less, %~low, %~high : vector<4xi1>, vector<4xi16>
     %~r = llvm.bitcast %~chosen : vector<4xi16> to i64",
    // A block of the heap keeps its elements as it grows.
    "%~c0 = index.constant 0
     %~c2 = index.constant 2
     %~c3 = index.constant 3
     %~small = memref.alloc(%~c2) : memref<?xi64>
     memref.store $x, %~small[%~c0] : memref<?xi64>
     %~large = memref.realloc %~small(%~c3) : memref<?xi64> to memref<?xi64>
     memref.prefetch %~large[%~c2], read, locality<1>, data : memref<?xi64>
     %~size = memref.dim %~large, %~c0 : memref<?xi64>
     %~count = index.casts %~size : index to i64
     %~kept = memref.load %~large[%~c0] : memref<?xi64>
     memref.dealloc %~large : memref<?xi64>
     %~r = arith.addi %~kept, %~count : i64",
    // Two views of the same bytes overlap.
    "%~c1 = index.constant 1
     %~c8 = index.constant 8
     %~c2 = index.constant 2
     %~bytes = memref.alloca() {alignment = 8} : memref<16xi8>
     %~whole = memref.view %~bytes[%~c8][] : memref<16xi8> to memref<i64>
     %~halves = memref.view %~bytes[%~c8][%~c2] : memref<16xi8> to memref<?xi32>
     memref.store $x, %~whole[] : memref<i64>
     %~half = arith.trunci $y : i64 to i32
     memref.store %~half, %~halves[%~c1] : memref<?xi32>
     %~r = memref.load %~whole[] : memref<i64>",
    // A view has the base and, through an unranked type, the rank of its source.
    "%~unranked = memref.cast $cell : memref<i64> to memref<*xi64>
     %~rank = memref.rank %~unranked : memref<*xi64>
     %~first = memref.extract_aligned_pointer_as_index $cell : memref<i64> -> index
     %~second = memref.extract_aligned_pointer_as_index %~unranked : memref<*xi64> -> index
     %~gap = index.sub %~first, %~second
     %~sum = index.add %~gap, %~rank
     %~r = index.casts %~sum : index to i64",
    "%~callee = func.constant @difference : (i64, i64) -> i64
     %~r = func.call_indirect %~callee($x, $y) : (i64, i64) -> i64",
    // The selector is 0 or 1, so the run reaches neither the poison nor the dead end.
    "%~one = arith.constant 1 : i64
     %~selector = arith.andi $x, %~one : i64
     %~is_small = arith.cmpi ule, %~selector, %~one : i64
     cf.assert %~is_small, \"not_a_bit\"
     %~poison = ub.poison : i64
     %~r = scf.execute_region -> i64 {
     cf.switch %~selector : i64, [default: ^~never, 0: ^~join($x : i64), 1: ^~join($y : i64), 2: ^~join(%~poison : i64)]
     ^~never:
     ub.unreachable
     ^~join(%~chosen: i64):
     scf.yield %~chosen : i64
     }",
    "%~r = memref.atomic_rmw $update $x, $cell[] : (i64, memref<i64>) -> i64",
    // LLVM IR has no plain text for these two.
    "llvm.intr.experimental.noalias.scope.decl #llvm.alias_scope<id = \"scope\", domain = <id = \"domain\">>
     %~r = llvm.intr.ssa.copy $x : i64",
];

const LLVM: &[&str] = &[
    "%~left = bitcast i64 $x to <4 x i16>
     %~right = bitcast i64 $y to <4 x i16>
     %~sum = add <4 x i16> %~left, %~right
     %~mixed = shufflevector <4 x i16> %~sum, <4 x i16> %~right, <4 x i32> <i32 3, i32 6, i32 0, i32 0>
     %~r = bitcast <4 x i16> %~mixed to i64",
    "%~left = bitcast i64 $x to <8 x i8>
     %~right = bitcast i64 $y to <8 x i8>
     %~is_less = icmp slt <8 x i8> %~left, %~right
     %~sums = call <8 x i8> @llvm.sadd.sat.v8i8(<8 x i8> %~left, <8 x i8> %~right)
     %~chosen = select <8 x i1> %~is_less, <8 x i8> %~sums, <8 x i8> %~left
     %~mask = bitcast <8 x i1> %~is_less to i8
     %~lane = and i8 %~mask, 7
     %~marked = insertelement <8 x i8> %~chosen, i8 %~mask, i8 %~lane
     %~wide = sext <8 x i8> %~marked to <8 x i64>
     %~r = call i64 @llvm.vector.reduce.add.v8i64(<8 x i64> %~wide)",
    "%~float = sitofp i64 $y to double
     %~r = call i64 (i64, ...) @spread(i64 0, i64 $x, double %~float)",
    "%~address = call ptr @llvm.threadlocal.address.p0(ptr @thread)
     %~r = load i64, ptr %~address
     store i64 $x, ptr %~address",
    "%~r = load i64, ptr @other_name
     call void dso_local_equivalent @poke(ptr @other_name, i64 $y)",
    "%~far = addrspacecast ptr $cell to ptr addrspace(1)
     %~r = load i64, ptr addrspace(1) %~far
     store i64 $x, ptr addrspace(1) %~far",
    "%~laundered = call ptr @llvm.launder.invariant.group.p0(ptr $cell)
     %~stripped = call ptr @llvm.strip.invariant.group.p0(ptr %~laundered)
     call void @llvm.prefetch.p0(ptr %~stripped, i32 0, i32 3, i32 1)
     %~token = call ptr @llvm.invariant.start.p0(i64 8, ptr $cell)
     %~r = load i64, ptr %~stripped
     call void @llvm.invariant.end.p0(ptr %~token, i64 8, ptr $cell)",
    "%~start = ptrtoaddr ptr $cell to i64
     %~next = getelementptr i8, ptr $cell, i64 3
     %~end = ptrtoaddr ptr %~next to i64
     %~r = sub i64 %~end, %~start",
    "%~pair = alloca [2 x i64]
     call void @llvm.lifetime.start.p0(ptr %~pair)
     %~byte = trunc i64 $x to i8
     call void @llvm.memset.inline.p0.i64(ptr %~pair, i8 %~byte, i64 16, i1 false)
     call void @llvm.memcpy.inline.p0.p0.i64(ptr %~pair, ptr $cell, i64 3, i1 false)
     %~length = and i8 %~byte, 3
     call void @llvm.memset.inline.p0.i8(ptr %~pair, i8 %~byte, i8 %~length, i1 false)
     call void @llvm.memcpy.inline.p0.p0.i8(ptr %~pair, ptr $cell, i8 %~length, i1 false)
     %~r = load i64, ptr %~pair
     call void @llvm.lifetime.end.p0(ptr %~pair)",
    "%~mark = call ptr @llvm.stacksave.p0()
     %~last = and i64 $y, 3
     %~count = add i64 %~last, 1
     %~array = alloca i64, i64 %~count
     %~element = getelementptr inbounds i64, ptr %~array, i64 %~last
     store i64 $x, ptr %~element
     %~r = load i64, ptr %~element
     call void @llvm.stackrestore.p0(ptr %~mark)",
    "%~half = insertvalue { i64, [1 x i64] } zeroinitializer, i64 $x, 1, 0
     %~slot = alloca { i64, [1 x i64] }
     store { i64, [1 x i64] } %~half, ptr %~slot
     %~whole = insertvalue { i64, [1 x i64] } undef, i64 $y, 0
     %~first = extractvalue { i64, [1 x i64] } %~whole, 0
     %~field = getelementptr inbounds i8, ptr %~slot, i64 8
     %~second = load i64, ptr %~field
     %~r = sub i64 %~first, %~second",
    "%~float = sitofp i64 $x to float
     %~lanes = insertelement <2 x float> poison, float %~float, i32 1
     %~lane = extractelement <2 x float> %~lanes, i32 1
     %~bits = bitcast float %~lane to i32
     %~r = zext i32 %~bits to i64",
    "%~r = call i64 @choose(i64 $x, i64 $y)",
    // Nothing throws, but all that is live must also survive the way through the pad.
    "%~first = invoke i64 (i64, ...) @spread(i64 0, i64 $x, double 2.0) to label %~again unwind label %~pad
     ~again:
     %~second = invoke i64 (i64, ...) @spread(i64 0, i64 %~first, double 1.0) to label %~join unwind label %~pad
     ~pad:
     %~exception = landingpad { ptr, i32 } cleanup
     store i64 $y, ptr $cell
     br label %~join
     ~join:
     %~r = phi i64 [ %~second, %~again ], [ $x, %~pad ]",
    "%~seen = load atomic i64, ptr $cell acquire, align 8
     store atomic i64 $y, ptr $cell seq_cst, align 8
     fence seq_cst
     %~flip = and i64 $x, 1
     %~expected = xor i64 $y, %~flip
     %~pair = cmpxchg ptr $cell, i64 %~expected, i64 %~seen acq_rel monotonic
     %~old = extractvalue { i64, i1 } %~pair, 0
     %~succeeded = extractvalue { i64, i1 } %~pair, 1
     %~r = select i1 %~succeeded, i64 $x, i64 %~old",
    "%~r = atomicrmw $update ptr $cell, i64 $x seq_cst",
    "%~byte = trunc i64 $x to i8
     %~half = trunc i64 $y to i32
     %~unused = atomicrmw $update ptr $cell, i8 %~byte monotonic
     %~old = atomicrmw $update ptr $cell, i32 %~half acq_rel
     %~r = zext i32 %~old to i64",
    // The selector is 0 or 1, so the run never reaches the traps.
    "%~selector = and i64 $x, 1
     %~is_small = icmp ule i64 %~selector, 1
     call void @llvm.assume(i1 %~is_small)
     br i1 %~is_small, label %~safe, label %~never
     ~never:
     call void @llvm.debugtrap()
     call void @llvm.ubsantrap(i8 1)
     call void @llvm.trap()
     unreachable
     ~safe:
     %~r = add i64 %~selector, $y",
];

impl Generator<'_> {
    pub(super) fn snippet(&mut self) -> String {
        let snippet = self.tape.pick(self.either(MLIR, LLVM));
        let [x, y] = [(); 2].map(|()| self.expression(0));
        let cell = self.tape.pick(&self.scope.cells);
        let updates = self.either(MLIR_UPDATES, LLVM_UPDATES);
        let update = if snippet.contains("$update") { self.tape.pick(updates) } else { "" };
        let snippet = snippet.replace("$update", update);
        self.instantiate(&snippet.replace("$x", &x).replace("$y", &y).replace("$cell", &cell))
    }

    /// Writes the lines of a template, with a fresh prefix for each `~`. Returns the name of `%~r`.
    pub(super) fn instantiate(&mut self, template: &str) -> String {
        let prefix = self.fresh("t") + "_";
        for line in template.lines() {
            self.line(line.trim().replace('~', &prefix));
        }
        format!("%{prefix}r")
    }
}
