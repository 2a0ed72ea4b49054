//! Attributes whose effect shows in the text of the listing. `tests/cases/x86` runs those that show at run time.

use crate::listing;

#[test]
fn a_square_root_stays_a_call_wherever_builtins_are_off() {
    let is_inline = |callee: &str, caller: &str, call: &str| {
        let text = format!(
            "declare double @sqrt(double) {callee}
             define double @f(double %x) {caller} {{\n %r = call double @sqrt(double %x) {call}\n ret double %r\n}}"
        );
        listing(&text).contains("sqrtsd")
    };
    assert!(is_inline("", "", "") && is_inline("nobuiltin", "", "builtin"));
    assert!(!is_inline("nobuiltin", "", "") && !is_inline("", "", "nobuiltin"));
    assert!(!is_inline("", r#""no-builtins""#, "") && !is_inline("", r#""no-builtin-sqrt""#, ""));
}

#[test]
fn an_inline_copy_or_fill_calls_nothing() {
    for bytes in [7, 128, 5000] {
        let text = format!(
            "define void @f(ptr %a, ptr %b, i8 %byte) {{
               call void @llvm.memset.inline.p0.i64(ptr %b, i8 %byte, i64 {bytes}, i1 false)
               call void @llvm.memcpy.inline.p0.p0.i64(ptr %a, ptr %b, i64 {bytes}, i1 false)
               ret void
             }}"
        );
        let listing = listing(&text);
        assert!(!listing.contains("call") && listing.contains("rep movsb") == (bytes > 128), "{listing}");
    }
}

#[test]
fn the_spill_slots_are_saved_round_any_call_that_returns_twice() {
    let names = Vec::from_iter((0..9).map(|number| format!("%v{number}")));
    let loads = String::from_iter(names.iter().map(|name| format!("{name} = load volatile i64, ptr %p\n")));
    let stores = String::from_iter(names.iter().map(|name| format!("store volatile i64 {name}, ptr %p\n")));
    let stores_of_r11 = |declared: &str, call: &str| {
        let text = format!(
            "declare void @mark() {declared}\ndefine void @f(ptr %p) {{\n{loads}{call}\n{stores}ret void\n}}"
        );
        let listing = listing(&text);
        assert!(!listing.contains("*%r11"), "{listing}");
        listing.split_once("call").unwrap().1.matches("%r11, ").count()
    };
    let usual = stores_of_r11("", "call void @mark()");
    assert!(stores_of_r11("returns_twice", "call void @mark()") > usual);
    assert!(stores_of_r11("", "call void @mark() returns_twice") > usual);
    assert!(stores_of_r11("", "call void %p() returns_twice") > usual);
}

#[test]
fn a_function_can_do_without_jump_tables_and_vector_registers() {
    let with = |attributes: &str| {
        let cases = String::from_iter((0..8).map(|case| format!("i32 {case}, label %copy ")));
        listing(&format!(
            "define void @f(i32 %n, ptr %a, ptr %b, ...) {attributes} {{
               switch i32 %n, label %end [ {cases} ]
             copy:
               call void @llvm.memcpy.p0.p0.i64(ptr %a, ptr %b, i64 64, i1 false)
               br label %end
             end:
               ret void
             }}"
        ))
    };
    assert!(with("").contains("jmp\t*") && with("").contains("xmm"));
    assert!(!with(r#""no-jump-tables"="true""#).contains("jmp\t*"));
    assert!(!with("noimplicitfloat").contains("xmm") && !with(r#""target-features"="-sse""#).contains("xmm"));
}

#[test]
fn only_a_function_that_could_overflow_gets_a_guard() {
    let is_guarded = |attribute: &str, ty: &str| {
        let text = format!(
            "define void @f() {attribute} {{\n %a = alloca {ty}\n store volatile i8 0, ptr %a\n ret void\n}}"
        );
        listing(&text).contains("__stack_chk_fail")
    };
    assert!(
        is_guarded("ssp", "[8 x i8]") && is_guarded("sspstrong", "[2 x i8]") && is_guarded("sspreq", "i8")
    );
    assert!(!is_guarded("", "[8 x i8]") && !is_guarded("ssp", "[7 x i8]") && !is_guarded("sspstrong", "i8"));
    assert!(is_guarded(r#"ssp "stack-protector-buffer-size"="2""#, "[2 x i8]"));
}

#[test]
fn the_llvm_dialect_says_the_same_as_llvm_ir() {
    let in_llvm = r#"
        module asm ".globl needed"
        $f = comdat any
        define linkonce_odr hidden void @f() sspreq alignstack(32) "frame-pointer"="all" section "own" comdat {
          call void @g()
          ret void
        }
        declare void @g() nonlazybind"#;
    let in_mlir = r#"
        module attributes {llvm.module_asm = [".globl needed"]} {
          llvm.comdat @all { llvm.comdat_selector @f any }
          llvm.func linkonce_odr hidden @f() comdat(@all::@f) attributes {
            frame_pointer = #llvm.framePointerKind<all>, passthrough = ["sspreq", ["alignstack", "32"]], section = "own"
          } {
            llvm.call @g() : () -> ()
            llvm.return
          }
          llvm.func @g() attributes {passthrough = ["nonlazybind"]}
        }"#;
    let text = listing(in_llvm);
    assert_eq!(text, listing(in_mlir));
    for part in
        [".globl\tneeded", "own,\"axG\",@progbits,f,comdat", ".hidden\tf", "andq\t$-32, %rsp", "*g@GOTPCREL"]
    {
        assert!(text.contains(part), "{part} in {text}");
    }
}
