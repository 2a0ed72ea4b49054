//! What comes with the text: the source map, the counts and the remarks.

use std::fmt::Write;

use phiground_ir::{Body, Module, Severity, Span};
use phiground_x86::{Assembly, Options, Syntax, compile, edge_moves};

const SUM: &str = "
func.func private @use(i64)
func.func @sum(%items: memref<?xi64>, %count: index) -> i64 {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %seed = arith.constant 7 : i64
  cf.br ^loop(%zero, %seed : index, i64)
^loop(%i: index, %sum: i64):
  %item = memref.load %items[%i] : memref<?xi64>
  func.call @use(%item) : (i64) -> ()
  %more = arith.xori %sum, %item : i64
  %next = arith.addi %i, %one : index
  %again = arith.cmpi ult, %next, %count : index
  cf.cond_br %again, ^loop(%next, %more : index, i64), ^done
^done:
  return %more : i64
}";

fn assemble(text: &str, options: &Options) -> (Module, Assembly) {
    let mut reading = phiground_syntax::mlir::read(text, 0..text.len(), false);
    assert_eq!(reading.diagnostics, []);
    assert_eq!(phiground_ir::verify::verify(&reading.module).errors, []);
    phiground_passes::flatten_functions(&mut reading.module);
    let assembly = compile(&reading.module, options);
    (reading.module, assembly)
}

fn mapped() -> Options {
    Options { source_map: true, check_allocation: true, ..Options::default() }
}

#[test]
fn each_instruction_and_label_leads_back_to_its_source() {
    let Assembly { listing, instructions, memory_accesses, .. } = assemble(SUM, &mapped()).1;
    let lines = Vec::from_iter(
        listing.map.lines.iter().map(|mark| (&listing.text[mark.span.range()], &SUM[mark.origin.range()])),
    );
    let is_code = |line: &&str| line.ends_with(':') || (line.starts_with('\t') && !line.starts_with("\t."));
    assert!(lines.iter().map(|line| line.0).eq(listing.text.lines().filter(is_code).map(str::trim)));
    for (start, source) in [
        ("sum:", "func.func @sum"),
        (".L0_loop:", "^loop"),
        ("call", "func.call"),
        ("xorq", "%more ="),
        ("ret", "return"),
    ] {
        let line = lines.iter().find(|line| line.0.starts_with(start)).unwrap();
        assert!(line.1.starts_with(source), "{line:?}");
    }
    assert_eq!(instructions, lines.iter().filter(|line| !line.0.ends_with(':')).count());
    let accesses = |line: &str| line.contains('(') || line.starts_with("push") || line.starts_with("pop");
    assert_eq!(memory_accesses, lines.iter().filter(|line| accesses(line.0)).count());
}

#[test]
fn each_register_names_the_value_that_it_holds() {
    let (module, Assembly { listing, .. }) = assemble(SUM, &mapped());
    assert!(listing.map.values.is_sorted_by_key(|mark| mark.span));
    let within = |line: Span| {
        let marks = listing.map.values.iter().filter(|mark| line.range().contains(&mark.span.range().start));
        Vec::from_iter(marks.map(|mark| module.bodies[mark.body].show_value(&module.context, mark.value)))
            .join(" ")
    };
    let lines = Vec::from_iter(
        listing.map.lines.iter().map(|mark| (&listing.text[mark.span.range()], within(mark.span))),
    );
    for (part, values) in
        [("$7,", "%seed"), (",8)", "%items %i %item"), (", %rdi", "%item %item"), ("xorq", "%item %more")]
    {
        assert_eq!(lines.iter().find(|line| line.0.contains(part)).unwrap().1, values, "{}", listing.text);
    }
}

#[test]
fn an_exception_is_not_named_after_the_result_whose_register_it_takes() {
    let text = "
        llvm.func @work() -> i64
        llvm.func @guarded() -> i64 attributes {personality = @work} {
          %result = llvm.invoke @work() to ^next unwind ^pad : () -> i64
        ^next:
          %unused = llvm.invoke @work() to ^done unwind ^pad : () -> i64
        ^done:
          llvm.return %result : i64
        ^pad:
          %exception = llvm.landingpad cleanup : !llvm.struct<(ptr, i32)>
          %ignored = llvm.call @work() : () -> i64
          llvm.resume %exception : !llvm.struct<(ptr, i32)>
        }";
    let (module, Assembly { listing, .. }) = assemble(text, &mapped());
    let cold_start = listing.text.find("\tret").unwrap();
    let cold_marks = listing.map.values.iter().filter(|mark| mark.span.range().start > cold_start);
    let mut names = Vec::from_iter(
        cold_marks.map(|mark| module.bodies[mark.body].show_value(&module.context, mark.value)),
    );
    names.dedup();
    assert_eq!(names, ["%exception"], "{}", listing.text);
}

#[test]
fn the_map_does_not_change_the_text() {
    for syntax in [Syntax::Att, Syntax::Intel] {
        let [plain, with_map] = [Options::default(), mapped()]
            .map(|options| assemble(SUM, &Options { syntax, ..options }).1.listing);
        assert_eq!(plain.text, with_map.text);
        assert!(plain.map.lines.is_empty() && plain.map.values.is_empty());
    }
}

#[test]
fn hoisting_stops_before_it_spills() {
    let mut text = "func.func @mix(%x: i64) -> i64 {\n cf.br ^loop(%x : i64)\n^loop(%v0: i64):\n".to_owned();
    for step in 1..=20 {
        writeln!(text, "%k{step} = arith.constant {} : i64", (1i64 << 40) + step).unwrap();
        writeln!(text, "%v{step} = arith.muli %v{}, %k{step} : i64", step - 1).unwrap();
    }
    text += "%again = arith.cmpi ne, %v20, %x : i64\n cf.cond_br %again, ^loop(%v20 : i64), ^done\n^done:\n return %v20 : i64\n}";
    let Assembly { listing, diagnostics, .. } = assemble(&text, &mapped()).1;
    let (before, body) = listing.text.split_once("_loop:").unwrap();
    let remarks = |part: &str| {
        diagnostics
            .iter()
            .filter(|diagnostic| diagnostic.severity == Severity::Note && diagnostic.message.contains(part))
            .count()
    };
    assert!(remarks("is hoisted") >= 10 && !listing.text.contains("(%rsp)"), "{}", listing.text);
    assert_eq!(
        [before, body].map(|part| part.matches("movabs").count()),
        ["is hoisted", "would spill"].map(remarks)
    );
    assert_eq!(diagnostics.len(), 20);
}

#[test]
fn huge_types_cost_no_time() {
    let text = "
        !nothing = !llvm.array<4000000000 x array<4000000000 x struct<()>>>
        !big = !llvm.array<100000000000 x i8>
        memref.global @sevens : memref<100000000000xi8> = dense<7>
        llvm.func @empty(%p: !llvm.ptr) -> !nothing {
          %v = llvm.load %p : !llvm.ptr -> !nothing
          llvm.return %v : !nothing
        }
        llvm.func @copy(%p: !llvm.ptr) {
          %v = llvm.load %p : !llvm.ptr -> !big
          llvm.store %v, %p : !big, !llvm.ptr
          llvm.return
        }";
    let Assembly { listing, diagnostics, .. } = assemble(text, &mapped()).1;
    assert!(listing.text.len() < 1000 && listing.text.contains("empty:") && listing.text.contains("sevens:"));
    assert_eq!(
        Vec::from_iter(diagnostics.iter().map(|diagnostic| &diagnostic.message)),
        ["cannot compile @copy: its stack frame exceeds 1 GiB"]
    );
}

/// A module this large is compiled on several threads.
#[test]
fn many_functions_keep_their_order_and_their_marks() {
    let function = |number| {
        format!(
            "func.func @f{number}() -> i32 {{\n %n = arith.constant {number} : i32\n return %n : i32\n}}\n"
        )
    };
    let text = String::from_iter((1..=1000).map(function));
    let Assembly { listing, instructions, .. } = assemble(&text, &mapped()).1;
    assert_eq!((instructions, listing.map.values.len()), (2000, 1000));
    for (number, marks) in (1..).zip(listing.map.lines.chunks(3)) {
        let lines = Vec::from_iter(marks.iter().map(|mark| &listing.text[mark.span.range()]));
        assert_eq!(lines.join(" "), format!("f{number}: movl\t${number}, %eax ret"));
    }
}

#[test]
fn a_scope_of_fixed_slots_needs_no_frame_pointer() {
    let text = "
        func.func @scoped(%x: i32) -> i32 {
          %y = memref.alloca_scope -> i32 {
            %cell = memref.alloca() : memref<i32>
            memref.store %x, %cell[] : memref<i32>
            %back = memref.load %cell[] : memref<i32>
            memref.alloca_scope.return %back : i32
          }
          return %y : i32
        }";
    let Assembly { listing, instructions, .. } = assemble(text, &mapped()).1;
    assert_eq!(instructions, 3, "{}", listing.text);
}

/// The instructions of a function with this signature and body, on one line.
fn instructions(function: &str) -> String {
    let listing = assemble(&format!("func.func @f{function}"), &mapped()).1.listing;
    Vec::from_iter(
        listing.map.lines[1..].iter().map(|mark| listing.text[mark.span.range()].replace('\t', " ")),
    )
    .join("; ")
}

#[test]
fn a_copy_is_as_wide_as_its_readers() {
    assert_eq!(instructions("(%x: i32) -> i32 { return %x : i32 }"), "movl %edi, %eax; ret");
    assert_eq!(instructions("(%x: i64) -> i64 { return %x : i64 }"), "movq %rdi, %rax; ret");
}

#[test]
fn a_mask_is_not_tested_twice() {
    let listing = instructions(
        "(%x: i32, %y: i32) -> i32 {
          %zero = arith.constant 0 : i32
          %seven = arith.constant 7 : i32
          %low = arith.andi %x, %seven : i32
          %is_round = arith.cmpi eq, %low, %zero : i32
          %result = arith.select %is_round, %y, %low : i32
          return %result : i32
        }",
    );
    assert!(
        listing.contains("andl $7") && listing.contains("cmove") && !listing.contains("test"),
        "{listing}"
    );
}

#[test]
fn a_slot_at_the_stack_pointer_needs_no_lea() {
    let listing = instructions(
        "() {
          %slot = memref.alloca() : memref<i64>
          call @use(%slot) : (memref<i64>) -> ()
          return
        }
        func.func private @use(memref<i64>)",
    );
    assert!(listing.contains("movq %rsp, %rdi"), "{listing}");
}

#[test]
fn a_quotient_and_its_remainder_share_one_division() {
    for (divisor, division) in [("%y", "divq"), ("%billion", "; mulq")] {
        let listing = instructions(&format!(
            "(%x: i64, %y: i64) -> (i64, i64) {{
              %billion = arith.constant 1000000000 : i64
              %rest = arith.remui %x, {divisor} : i64
              %whole = arith.divui %x, {divisor} : i64
              return %whole, %rest : i64, i64
            }}"
        ));
        assert_eq!(listing.matches(division).count(), 1, "{listing}");
    }
}

#[test]
fn a_long_constant_is_not_written_out() {
    let text = "
        llvm.func @fill(%p: !llvm.ptr) {
          %v = llvm.mlir.constant(dense<7> : tensor<50000000xi16>) : !llvm.array<50000000 x i16>
          llvm.store %v, %p : !llvm.array<50000000 x i16>, !llvm.ptr
          llvm.return
        }";
    let Assembly { listing, diagnostics, .. } = assemble(text, &mapped()).1;
    assert_eq!(diagnostics, []);
    assert!(listing.text.len() < 1000 && listing.text.contains(".rept\t50000000"), "{}", listing.text);
}

#[test]
fn a_store_of_many_zeros_takes_no_frame_and_no_data() {
    let text = "
        llvm.func @clear(%p: !llvm.ptr) {
          %v = llvm.mlir.zero : !llvm.array<100000000 x i32>
          llvm.store %v, %p : !llvm.array<100000000 x i32>, !llvm.ptr
          llvm.return
        }";
    let listing = assemble(text, &mapped()).1.listing.text;
    assert!(listing.contains("memset") && listing.matches("400000000").count() == 1, "{listing}");
}

#[test]
fn the_name_of_a_refused_function_stays_in_its_comment() {
    let text = r#"func.func @"a\0A.error\0D\22 /*"(%x: tf32) -> tf32 { return %x : tf32 }"#;
    for syntax in [Syntax::Att, Syntax::Intel] {
        let listing = assemble(text, &Options { syntax, ..mapped() }).1.listing;
        let comment = listing.text.lines().find(|line| line.starts_with('#'));
        assert_eq!(comment, Some(r#"# "a$ua$.error$ud$$u22$ /*" is not compiled"#));
    }
}

#[test]
fn a_region_that_was_not_lowered_is_refused_at_its_op() {
    let text = "func.func @f(%c: i1) { scf.if %c { } return }";
    let module = phiground_syntax::mlir::read(text, 0..text.len(), false).module;
    let errors = compile(&module, &Options::default()).diagnostics;
    let [error] = &errors[..] else { panic!("{errors:?}") };
    assert_eq!(error.message, "cannot compile @f: the regions of 'scf.if' must be lowered to blocks first");
    assert!(text[error.span.range()].starts_with("scf.if"));
    assert_eq!(
        edge_moves(&module, module.functions().next().unwrap().1, &Options::default()).map(drop),
        None
    );
}

#[test]
fn the_moves_of_an_edge_are_those_of_the_listing() {
    let text = "
      func.func @swap(%a: i64, %b: i64) -> i64 {
        cf.br ^loop(%a, %b : i64, i64)
      ^loop(%x: i64, %y: i64):
        %again = arith.cmpi ult, %x, %y : i64
        cf.cond_br %again, ^loop(%y, %x : i64, i64), ^done
      ^done:
        return %x : i64
      }";
    let (module, assembly) = assemble(text, &Options::default());
    let (_, id) = module.functions().next().unwrap();
    let body = &module.bodies[id];
    let &[back_edge, exit] = body.exits(body.blocks(Body::ROOT)[1]) else { panic!("not two edges") };
    let moves = edge_moves(&module, id, &Options::default()).unwrap();
    // A swap takes three moves, through a temporary.
    assert_eq!(moves.of(back_edge).len(), 3);
    assert!(moves.of(exit).is_empty());
    let lines = Vec::from_iter(assembly.listing.text.lines().map(|line| line.trim().replace('\t', " ")));
    assert!(lines.windows(3).any(|window| window == moves.of(back_edge)));
}

fn assemble_llvm(text: &str) -> Assembly {
    let reading = phiground_syntax::llvm::read(text, 0..text.len(), false);
    assert_eq!(reading.diagnostics, []);
    let assembly = compile(&reading.module, &mapped());
    assert_eq!(assembly.diagnostics, []);
    assembly
}

#[test]
fn an_initial_value_may_nest_as_deep_as_the_reader_allows() {
    let depth = phiground_ir::limits::MAX_NESTING - 2;
    let address = format!("{}@bytes{}", "getelementptr (i8, ptr ".repeat(depth), ", i64 1)".repeat(depth));
    let three = "ptrtoint (ptr getelementptr (i8, ptr null, i64 3) to i32)";
    let text = format!(
        "@bytes = global [600 x i8] zeroinitializer
         @deep = global ptr {address}
         @computed = global ptr getelementptr (i32, ptr @bytes, i32 xor (i32 {three}, i32 -1))"
    );
    // Without optimisation, the reader needs the stack of a main thread for this.
    let thread = std::thread::Builder::new().stack_size(8 << 20).spawn(move || assemble_llvm(&text));
    let listing = thread.unwrap().join().unwrap().listing.text;
    assert!(listing.contains(&format!("bytes+{depth}\n")) && listing.contains("bytes-16\n"), "{listing}");
}

#[test]
fn each_line_of_a_template_leads_back_to_its_call_and_each_operand_to_its_value() {
    let text = r#"define void @f(i64 %x) {
      %slot = alloca i64
      call void asm "movq $1, $0\0A\09notq $0", "=*m,r"(ptr elementtype(i64) %slot, i64 %x)
      ret void
    }"#;
    let listing = assemble_llvm(text).listing;
    let from_call = listing.map.lines.iter().filter(|mark| text[mark.origin.range()].starts_with("call"));
    let lines = Vec::from_iter(from_call.map(|mark| &listing.text[mark.span.range()]));
    assert!(lines.contains(&"movq %rax, (%rsp)") && lines.contains(&"notq (%rsp)"), "{lines:?}");
    let marked = Vec::from_iter(listing.map.values.iter().map(|mark| &listing.text[mark.span.range()]));
    assert!(marked.ends_with(&["%rax", "(%rsp)", "(%rsp)"]), "{marked:?}");
}
