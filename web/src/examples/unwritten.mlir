// One path reaches the load with no store.
// That edge passes poison to the merge, and
// the report warns of it.
func.func @maybe(%x: i32, %known: i1) -> i32 {
  %answer = memref.alloca() : memref<i32>
  cf.cond_br %known, ^set, ^join
^set:
  memref.store %x, %answer[] : memref<i32>
  cf.br ^join
^join:
  %result = memref.load %answer[] : memref<i32>
  return %result : i32
}
