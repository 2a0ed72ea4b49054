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
