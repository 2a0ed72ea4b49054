// RUN: opt --split-input-file --verify-diagnostics

func.func @wrong_for_each_operand(%from: i32, %to: i32, %by: i32) {
  // expected-error @below {{%from has type i32, but is used as i16}}
  scf.for %i = %from to %to step %by : i16 {}
  return
}
// -----
func.func @wrong_for_the_result_too(%cell: memref<i32>) -> i32 {
  // expected-error @below {{is used as memref<i16>}}
  %value = memref.load %cell[] : memref<i16>
  return %value : i32
}
// -----
func.func @wrong_for_the_verifier_too(%value: i64) -> i64 {
  // expected-error @below {{is used as i16}}
  return %value : i16
}
// -----
// expected-error @below {{never closed}}
func.func @first(%x: i32) {
  return

func.func @second(%x: i32) {
  return
}
