; Exceptions pass between our frames and those of the system's C++ compiler, in both directions.
; PRINTS: kind 0 is caught as 100
; PRINTS: kind 1 is caught as 7
; PRINTS: kind 2 is caught as -2
; PRINTS: kind 3 is caught as -3
; PRINTS: cleanups saw 1 2 3 and the caller caught 7
; PRINTS: live values sum to 1036 and 36
; PRINTS: retries 3
; PRINTS: a plain call lets 7 pass
; PRINTS: we threw 42
; PRINTS: the filter gives 0, lets 7 pass, and gives -1
; PRINTS: results 4.5 and -1

@_ZTIi = external constant ptr
@_ZTId = external constant ptr

declare i32 @__gxx_personality_v0(...)
declare ptr @__cxa_allocate_exception(i64)
declare void @__cxa_throw(ptr, ptr, ptr)
declare ptr @__cxa_begin_catch(ptr)
declare void @__cxa_end_catch()
declare void @llvm.donothing()
; Returns 100 for the kind 0. Throws the int 7 for 1, a double for 2, and a string for any other.
declare i32 @raise_kind(i32)
declare void @note(i32)
declare { double, i64, i64, i64 } @many_results(i32)

$classify = comdat any

define weak_odr i32 @classify(i32 %kind) comdat personality ptr @__gxx_personality_v0 {
  %result = invoke i32 @raise_kind(i32 %kind) to label %done unwind label %pad
pad:
  %exception = landingpad { ptr, i32 } catch ptr @_ZTId catch ptr @_ZTIi catch ptr null
  %header = extractvalue { ptr, i32 } %exception, 0
  %selector = extractvalue { ptr, i32 } %exception, 1
  %object = call ptr @__cxa_begin_catch(ptr %header)
  %int_id = call i32 @llvm.eh.typeid.for.p0(ptr @_ZTIi)
  %is_int = icmp eq i32 %selector, %int_id
  br i1 %is_int, label %int, label %other
int:
  %number = load i32, ptr %object
  call void @__cxa_end_catch()
  br label %done
other:
  %double_id = call i32 @llvm.eh.typeid.for.p0(ptr @_ZTId)
  %is_double = icmp eq i32 %selector, %double_id
  %code = select i1 %is_double, i32 -2, i32 -3
  call void @__cxa_end_catch()
  br label %done
done:
  %answer = phi i32 [ %result, %0 ], [ %number, %int ], [ %code, %other ]
  ret i32 %answer
}

; Each frame has a cleanup, which reads an array of variable length. The clause for a double does not match.
define void @descend(i32 %depth) personality ptr @__gxx_personality_v0 {
  %array = alloca i32, i32 %depth
  store volatile i32 %depth, ptr %array
  %is_last = icmp eq i32 %depth, 1
  br i1 %is_last, label %bottom, label %deeper
bottom:
  invoke i32 @raise_kind(i32 1) to label %done unwind label %pad
deeper:
  %less = sub i32 %depth, 1
  invoke void @descend(i32 %less) to label %done unwind label %pad
pad:
  %exception = landingpad { ptr, i32 } cleanup catch ptr @_ZTId
  %kept = load volatile i32, ptr %array
  call void @note(i32 %kept)
  resume { ptr, i32 } %exception
done:
  ret void
}

; More values are live into the pad than there are callee-saved registers, and its phi tells which call threw.
define i64 @sum_live(i32 %first, i32 %second, ptr %values) personality ptr @__gxx_personality_v0 {
entry:
  %all = load volatile { i64, i64, i64, i64, i64, i64, i64, double }, ptr %values
  invoke i32 @raise_kind(i32 %first) to label %next unwind label %pad
next:
  invoke i32 @raise_kind(i32 %second) to label %done unwind label %pad
done:
  ret i64 0
pad:
  %s0 = phi i64 [ 1000, %entry ], [ 0, %next ]
  %exception = landingpad { ptr, i32 } catch ptr null
  call void @discard({ ptr, i32 } %exception)
  %a = extractvalue { i64, i64, i64, i64, i64, i64, i64, double } %all, 0
  %b = extractvalue { i64, i64, i64, i64, i64, i64, i64, double } %all, 1
  %c = extractvalue { i64, i64, i64, i64, i64, i64, i64, double } %all, 2
  %d = extractvalue { i64, i64, i64, i64, i64, i64, i64, double } %all, 3
  %e = extractvalue { i64, i64, i64, i64, i64, i64, i64, double } %all, 4
  %f = extractvalue { i64, i64, i64, i64, i64, i64, i64, double } %all, 5
  %g = extractvalue { i64, i64, i64, i64, i64, i64, i64, double } %all, 6
  %float = extractvalue { i64, i64, i64, i64, i64, i64, i64, double } %all, 7
  %h = fptosi double %float to i64
  %s1 = add i64 %s0, %a
  %s2 = add i64 %s1, %b
  %s3 = add i64 %s2, %c
  %s4 = add i64 %s3, %d
  %s5 = add i64 %s4, %e
  %s6 = add i64 %s5, %f
  %s7 = add i64 %s6, %g
  %s8 = add i64 %s7, %h
  ret i64 %s8
}

define internal void @discard({ ptr, i32 } %exception) {
  %header = extractvalue { ptr, i32 } %exception, 0
  call ptr @__cxa_begin_catch(ptr %header)
  call void @__cxa_end_catch()
  ret void
}

; The pad is part of a loop, and the result of the first call lives across the loop's calls.
define i32 @retries(ptr %callee) personality ptr @__gxx_personality_v0 {
entry:
  %hundred = invoke i32 %callee(i32 0) to label %attempt unwind label %never
attempt:
  %count = phi i32 [ 0, %entry ], [ %more, %pad ]
  %kind = sub i32 3, %count
  %result = invoke i32 %callee(i32 %kind) to label %idle unwind label %pad
pad:
  %exception = landingpad { ptr, i32 } catch ptr null
  call void @discard({ ptr, i32 } %exception)
  %more = add i32 %count, 1
  br label %attempt
idle:
  invoke void @llvm.donothing() to label %done unwind label %never
done:
  %zero = sub i32 %result, %hundred
  %answer = add i32 %count, %zero
  ret i32 %answer
never:
  %unexpected = landingpad { ptr, i32 } cleanup
  unreachable
}

; A call before, between or after the invokes has no landing pad, and must not stop the exception.
define void @plain_call(i32 %before, i32 %between, i32 %after) personality ptr @__gxx_personality_v0 {
  call i32 @raise_kind(i32 %before)
  invoke i32 @raise_kind(i32 0) to label %middle unwind label %never
middle:
  call i32 @raise_kind(i32 %between)
  invoke i32 @raise_kind(i32 0) to label %end unwind label %never
end:
  call i32 @raise_kind(i32 %after)
  ret void
never:
  %exception = landingpad { ptr, i32 } catch ptr null
  unreachable
}

define void @throw_int(i32 %number) {
  %object = call ptr @__cxa_allocate_exception(i64 4)
  store i32 %number, ptr %object
  call void @__cxa_throw(ptr %object, ptr @_ZTIi, ptr null)
  unreachable
}

; The first filter is only there to move the second one's list.
define i32 @filtered(i32 %kind) personality ptr @__gxx_personality_v0 {
  invoke i32 @raise_kind(i32 0) to label %next unwind label %never
next:
  invoke i32 @raise_kind(i32 %kind) to label %done unwind label %pad
done:
  ret i32 0
never:
  %any = landingpad { ptr, i32 } filter [0 x ptr] zeroinitializer
  unreachable
pad:
  %exception = landingpad { ptr, i32 } filter [2 x ptr] [ptr @_ZTId, ptr @_ZTIi]
  call void @discard({ ptr, i32 } %exception)
  %selector = extractvalue { ptr, i32 } %exception, 1
  %sign = ashr i32 %selector, 31
  ret i32 %sign
}

; The results come back in memory, and are loaded only if the call returns.
define double @first_result(i32 %kind) personality ptr @__gxx_personality_v0 {
  %results = invoke { double, i64, i64, i64 } @many_results(i32 %kind) to label %done unwind label %pad
done:
  %first = extractvalue { double, i64, i64, i64 } %results, 0
  ret double %first
pad:
  %exception = landingpad { ptr, i32 } catch ptr null
  call void @discard({ ptr, i32 } %exception)
  ret double -1.0
}
