//! What `opt` or `mlir-opt` 22 would refuse must not reach our output. Each text here has had their verdict.

use crate::{assert_refused, assert_tolerated, printed};

#[test]
fn an_instruction_after_a_terminator_is_called_that() {
    assert_refused("define void @f(ptr %p) { ret void store i32 1, ptr %p }", "after the `ret`");
    assert_refused("define void @f() { a: br label %b %x = add i32 1, 1 b: ret void }", "after the `br`");
}

#[test]
fn the_attributes_of_a_parameter_fit_its_type_and_each_other() {
    assert_refused("declare void @f(i32 signext zeroext)", "exclude each other");
    assert_refused("declare void @f(ptr readonly writeonly)", "exclude each other");
    assert_refused("declare void @f(ptr byval(i32) sret(i32))", "exclude each other");
    assert_refused("declare void @f(i32 nonnull)", "needs a pointer");
    assert_refused("declare void @f(i32 range(i64 0, 5))", "the integer type that it names");
    assert_refused("declare readonly ptr @f()", "a result cannot have");
    assert_refused("declare i32 @f(ptr sret(i32))", "returns void");
    assert_refused("declare i32 @f(i32 returned, i32 returned)", "only one may have it");
    assert_refused("declare void @f(i32 immarg)", "only for the parameters of intrinsics");
    assert_refused("define void @f(ptr %g) { call void %g(ptr signext %g) ret void }", "needs an integer");
}

#[test]
fn the_arguments_of_an_attribute_are_checked() {
    assert_refused("declare void @f(ptr captures(everything))", "expected one of");
    assert_refused("declare void @f(ptr dereferenceable(0))", "cannot be 0");
    assert_refused("declare void @f(i8 range(i8 0, 500))", "does not fit");
    assert_refused("declare void @f(ptr initializes((0, 4), (4, 8)))", "must rise");
    assert_refused("declare void @f() memory(argmem: read, none)", "expected one of");
    assert_refused(r#"declare void @f() "frame-pointer"="some""#, "must be all");
    assert_refused("declare void @f() #0 alwaysinline attributes #0 = { noinline }", "exclude each other");
    assert_refused("declare void @f() optnone", "needs noinline");
    assert_refused("declare quickcc void @f()", "no calling convention");
}

#[test]
fn sound_attributes_pass() {
    printed(
        "declare void @f(ptr inreg sret(i32), <2 x ptr> align 4, i8 range(i8 -128, 5), float nofpclass(nan inf))",
    );
    printed(
        "declare void @f(ptr captures(address, ret: provenance)) memory(none, argmem: read) uwtable(sync)",
    );
}

#[test]
fn a_symbol_fits_its_linkage() {
    assert_refused("@g = private hidden global i32 0", "cannot be hidden");
    assert_refused("@g = common global i32 1", "must start as zero");
    assert_refused("@g = appending global i32 0", "must be an array");
    assert_refused("$g = comdat any @g = external global i32, comdat", "cannot be in a comdat");
    assert_refused("define extern_weak void @f() { ret void }", "cannot have a body");
    assert_refused("@g = external global i32 @a = alias i32, ptr @g", "must stand for a definition");
    assert_refused("@a = alias i32, ptr @b @b = alias i32, ptr @a", "leads back to itself");
    assert_refused("declare void @f(label)", "only an intrinsic");
}

#[test]
fn a_call_fits_its_intrinsic_or_its_assembly() {
    assert_refused("define void @llvm.trap() { ret void }", "name of an intrinsic");
    assert_refused("@p = global ptr @llvm.trap", "has no address");
    assert_refused(
        "define void @f() { call i32 @llvm.vector.reduce.add.v2i32(i32 1) ret void }",
        "cannot take i32",
    );
    assert_refused(
        "define void @f(i32 %n) { call ptr @llvm.returnaddress(i32 %n) ret void }",
        "constant number",
    );
    assert_refused("define void @f(ptr %p) { call void @llvm.va_start(ptr %p) ret void }", "end in `...`");
    assert_refused(
        "@g = global i8 0 define void @f() { call ptr @llvm.threadlocal.address(ptr @g) ret void }",
        "thread_local",
    );
    assert_refused(r#"define void @f() { call void asm "", "r"() ret void }"#, "more inputs than arguments");
    assert_refused("define i32 @f() { %a = call fast i32 @f() ret i32 %a }", "need a float");
    assert_refused(
        "define i32 @f() { %a = musttail call i32 @f() %b = add i32 %a, 1 ret i32 %b }",
        "followed at once",
    );
}

#[test]
fn faulty_metadata_is_left_out() {
    assert_tolerated("!0 = !{i32 1 i32 2}", "expected ','");
    assert_tolerated("!0 = !{float 0.1}", "must be exact");
    assert_tolerated("!0 = !DIFil()", "no kind of node");
    assert_tolerated(r#"!0 = !DIFile(filename: "a")"#, "needs the field directory");
    assert_tolerated("!0 = !DILocation(lin: 1, scope: !0)", "has no field lin");
    assert_tolerated("!0 = !DIBasicType(encoding: DW_ATE_sined)", "expected a constant");
    assert_tolerated("!0 = !DISubprogram(spFlags: DISPFlagDefinition)", "distinct");
    assert_tolerated("!llvm.module.flags = !{!0} !0 = !{i32 1}", "a behaviour");
    assert_tolerated(
        "define void @f(ptr %p) { load i32, ptr %p, !range !0 ret void } !0 = !{i64 0, i64 5}",
        "result's type",
    );
    assert_tolerated(
        r#"define void @f(i1 %c) { br i1 %c, label %a, label %a, !prof !0 a: ret void } !0 = !{!"branch_weights", i32 1}"#,
        "each way",
    );
    assert_tolerated(
        r#"define void @f(ptr %p) { load i8, ptr %p, !tbaa !2 ret void } !0 = !{!"root"} !1 = !{!"char", !0} !2 = !{!1, !1, i64 4}"#,
        "offset",
    );
}

#[test]
fn an_attribute_of_the_llvm_dialect_is_checked() {
    assert_refused("#s = #llvm.alias_scope<id = distinct[0]<>, domain = #gone>", "#gone is not defined");
    assert_refused(
        r#"#t = #llvm.tbaa_type_desc<id = "int", members = {<#root, 0>}> #root = #llvm.tbaa_root"#,
        "#root is not defined",
    );
    assert_refused(
        "#root = #llvm.tbaa_root #s = #llvm.alias_scope<id = distinct[0]<>, domain = #root>",
        "another kind of attribute",
    );
    assert_refused("#s = #llvm.alias_scope<id = distinct[0]<>>", "needs the field domain");
    assert_refused("#u = #llvm.loop_unroll<disabled = true>", "has no field disabled");
    assert_refused("#l = #llvm.linkage<static>", "expected one of");
    assert_refused(r#"#x = #llvm.tbaa_rot<id = "a">"#, "no attribute #llvm.tbaa_rot");
    assert_refused(r#"func.func @f() { "arith.addii"() : () -> () return }"#, "unknown op");
}

#[test]
fn a_common_global_is_zero_throughout() {
    assert_refused("@g = common global { i32, i8 } { i32 0, i8 1 }", "must start as zero");
    assert_refused(r#"@g = common global [2 x i8] c"\00a""#, "must start as zero");
    assert_refused("@g = common global ptr @g", "must start as zero");
    printed(r#"@g = common global { ptr, [1 x i8] } { ptr null, [1 x i8] c"\00" }"#);
}

#[test]
fn rules_for_definitions_tell_them_from_what_is_defined_elsewhere() {
    assert_refused("@g = available_externally global i8 1 @a = alias i8, ptr @g", "stand for a definition");
    printed("@llvm.used = external global [1 x ptr]");
}

#[test]
fn a_comdat_has_no_number_for_its_name() {
    assert_tolerated("$7 = comdat any", "needs quotes");
}

#[test]
fn the_ranges_of_a_load_rise_and_do_not_touch() {
    let load = |ty: &str, bounds: &[&str]| {
        let bounds: Vec<String> = bounds.iter().map(|bound| format!("{ty} {bound}")).collect();
        format!(
            "define void @f(ptr %p) {{ load {ty}, ptr %p, !range !0 ret void }} !0 = !{{{}}}",
            bounds.join(", ")
        )
    };
    for bounds in [["0", "5", "3", "9"], ["0", "5", "5", "9"], ["7", "9", "0", "5"], ["0", "5", "9", "0"]] {
        assert_tolerated(&load("i8", &bounds), "rising order");
    }
    printed(&load("i8", &["-2", "0", "3", "-100"]));
    printed(&load("i1", &["true", "false"]));
    printed(&load("i256", &["0", "340282366920938463463374607431768211456"]));
}

#[test]
fn every_item_of_a_data_layout_is_checked() {
    for layout in ["x86_64", "e-m:q", "e--i64:64", "e-S7", "e-n8:x", "e-i64:64:32"] {
        assert_refused(&format!(r#"target datalayout = "{layout}""#), "not a valid data layout");
    }
    printed(r#"target datalayout = "e-m:o-s0:64:64-i64:32:64-n8:16-S128-Fn32-A5-G1-P1""#);
}

#[test]
fn a_call_of_an_intrinsic_agrees_with_its_declaration() {
    let text = "declare i8 @llvm.abs.i8(i8) define void @f() { call i8 @llvm.abs.i8(i8 1, i1 0) ret void }";
    assert_tolerated(text, "declared with other types");
}

#[test]
fn a_count_of_zeros_may_lack_its_second_argument() {
    let text =
        "declare i8 @llvm.cttz.i8(i8) define i8 @f(i8 %x) { %n = call i8 @llvm.cttz.i8(i8 %x) ret i8 %n }";
    assert!(printed(text).contains("@llvm.cttz.i8(i8 %x, i1 false)"));
}

#[test]
fn segments_may_have_their_older_name_or_be_absent_without_operands() {
    let ir = printed(
        r#"func.func @f(%c: i1, %n: index) {
             %fixed = "memref.alloca"() : () -> memref<i8>
             %sized = "memref.alloca"(%n) {operand_segment_sizes = array<i32: 1, 0>} : (index) -> memref<?xi8>
             "cf.cond_br"(%c, %n)[^a, ^b] <{operand_segment_sizes = array<i32: 1, 1, 0>}> : (i1, index) -> ()
           ^a(%m: index): return
           ^b: return
           }"#,
    );
    assert!(ir.contains("alloca(%n) :") && ir.contains("^a(%n : index), ^b\n"), "{ir}");
}

#[test]
fn older_overflow_flags_count_only_among_the_properties() {
    let has_flag = |op: &str| printed(&format!("func.func @f(%x: i8) {{ {op}\n return }}")).contains("nsw");
    assert!(has_flag(r#""llvm.add"(%x, %x) <{overflowFlags = #llvm.overflow<nsw>}> : (i8, i8) -> i8"#));
    assert!(!has_flag(r#""llvm.add"(%x, %x) {overflowFlags = #llvm.overflow<nsw>} : (i8, i8) -> i8"#));
    assert!(!has_flag("llvm.add %x, %x {overflowFlags = #llvm.overflow<nsw>} : i8"));
}

#[test]
fn syntax_from_after_mlir_22_is_reported_in_either_form() {
    for op in ["arith.extui %x nneg : i8 to i16", r#""arith.extui"(%x) <{nonNeg}> : (i8) -> i16"#] {
        let verifier = crate::read(&format!("func.func @f(%x: i8) {{ {op}\n return }}"), false).verifier;
        assert!(verifier.tolerated_faults[0].message.contains("only after MLIR 22"), "{op}");
    }
}

#[test]
fn an_alias_may_stand_for_a_fixed_address() {
    printed("@port = alias i32, inttoptr (i64 4096 to ptr)");
    assert_refused("@port = alias i32, ptr null", "must stand for an address");
}
