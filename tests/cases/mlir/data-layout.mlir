// A narrow load takes the high bytes on a big-endian target, and a pointer is as wide as the layout says.
// RUN: opt --passes=mem2reg --split-input-file
module attributes {dlti.dl_spec = #dlti.dl_spec<"dlti.endianness" = "big", !llvm.ptr = dense<32> : vector<4xi64>>} {
  llvm.func @first_byte(%p: !llvm.ptr) -> i8 {
    %one = llvm.mlir.constant(1 : i32) : i32
    %slot = llvm.alloca %one x !llvm.ptr : (i32) -> !llvm.ptr
    llvm.store %p, %slot : !llvm.ptr, !llvm.ptr
    %byte = llvm.load %slot : !llvm.ptr -> i8
    llvm.return %byte : i8
  }
}

// -----

module attributes {llvm.data_layout = "E-p:16:16"} {
  llvm.func @first_byte(%p: !llvm.ptr) -> i8 {
    %one = llvm.mlir.constant(1 : i32) : i32
    %slot = llvm.alloca %one x !llvm.ptr : (i32) -> !llvm.ptr
    llvm.store %p, %slot : !llvm.ptr, !llvm.ptr
    %byte = llvm.load %slot : !llvm.ptr -> i8
    llvm.return %byte : i8
  }
}

// check: !llvm.ptr to i32
// nextln: constant(24 : i32)
// nextln: llvm.lshr
// check: !llvm.ptr to i16
// nextln: constant(8 : i16)
// nextln: llvm.lshr
