//! What the file tests cannot see of LLVM IR: source maps, limits, layouts and the contents of globals.

use phiground_ir::verify::verify;
use phiground_ir::{Body, Contents, MAX_NESTING, Meaning, Module, Run, Span};
use phiground_syntax::{Reading, llvm};

fn read(text: &str) -> Reading {
    llvm::read(text, 0..text.len(), true)
}

fn valid(text: &str) -> Module {
    let reading = read(text);
    assert_eq!(reading.diagnostics, []);
    assert_eq!(verify(&reading.module).errors, []);
    reading.module
}

fn texts(text: &str, spans: impl Iterator<Item = Span>) -> Vec<&str> {
    spans.map(|span| &text[span.range()]).collect()
}

const LOOP: &str = "define i32 @f(i32 %n) {
entry:
  br label %head
head:
  %i = phi i32 [ %n, %entry ], [ %next, %head ]
  %next = add i32 %i, 1
  br label %head
}";

#[test]
fn the_maps_mark_each_line_and_each_mention_of_a_value() {
    let Reading { module, map, .. } = read(LOOP);
    let lines: Vec<&str> = LOOP.lines().take(7).map(|line| line.trim().trim_end_matches(" {")).collect();
    let mentions = ["%n", "%i", "%n", "%next", "%next", "%i"];
    assert_eq!(texts(LOOP, map.lines.iter().map(|mark| mark.span)), lines);
    assert_eq!(texts(LOOP, map.values.iter().map(|mark| mark.span)), mentions);

    let listing = llvm::print(&module, true);
    assert_eq!(texts(&listing.text, listing.map.lines.iter().map(|mark| mark.span)), lines);
    assert_eq!(texts(LOOP, listing.map.lines.iter().map(|mark| mark.origin)), lines);
    assert_eq!(texts(&listing.text, listing.map.values.iter().map(|mark| mark.span)), mentions);
    assert!(map.values.iter().zip(&listing.map.values).all(|(read, printed)| read.value == printed.value));
    assert_eq!(listing.map.added, []);
}

#[test]
fn two_edges_that_pass_different_values_to_one_block_are_told_apart() {
    let mut module = valid(
        "define i32 @f(i1 %c, i32 %a, i32 %b) {
         entry:
           br i1 %c, label %join, label %join
         join:
           %r = phi i32 [ %a, %entry ], [ %a, %entry ]
           ret i32 %r
         }",
    );
    let body = module.bodies.values_mut().last().unwrap();
    let entry = body.entry(Body::ROOT).unwrap();
    body.set_edge_arguments(body.exits(entry)[1], &[body.arguments(entry)[2]]);
    let printed = llvm::print(&module, false).text;
    assert!(printed.contains("br i1 %c, label %join, label %edge\n\nedge:\n  br label %join"), "{printed}");
    assert!(printed.contains("%r = phi i32 [ %a, %entry ], [ %b, %edge ]"), "{printed}");
    valid(&printed);
}

#[test]
fn nesting_works_near_its_limit_and_is_refused_past_it() {
    let shapes: [fn(usize) -> String; 4] = [
        |depth| format!("@g = external global {}i8{}", "[1 x ".repeat(depth), "]".repeat(depth)),
        |depth| {
            format!(
                "@g = global ptr {}@g{}",
                "getelementptr (i8, ptr ".repeat(depth),
                ", i64 1)".repeat(depth)
            )
        },
        |depth| {
            (0..depth).map(|n| format!("%t{n} = type {{ %t{} }}\n", n + 1)).collect::<String>()
                + &format!("%t{depth} = type {{}}")
        },
        |depth| {
            "%t0 = type {}\n".to_owned()
                + &(0..depth).map(|n| format!("%t{} = type {{ %t{n} }}\n", n + 1)).collect::<String>()
        },
    ];
    // A build without optimisation has far larger frames than any that ships.
    let roomy = std::thread::Builder::new().stack_size(16 << 20);
    let check = move || {
        for shape in shapes {
            valid(&llvm::print(&valid(&shape(MAX_NESTING - 2)), false).text);
            let errors = read(&shape(MAX_NESTING * 20)).diagnostics;
            assert!(
                matches!(&errors[..], [error] if error.message.contains("deeper than the limit")),
                "{errors:?}"
            );
        }
    };
    roomy.spawn(check).unwrap().join().unwrap();
}

#[test]
fn a_text_that_is_cut_short_is_read_or_refused() {
    let cases = [
        include_str!("../../../tests/cases/llvm-ir/symbols.ll"),
        include_str!("../../../tests/cases/llvm-ir/pasted-handouts.ll"),
        include_str!("../../../tests/cases/llvm-ir/pasted-filtered.ll"),
    ];
    for text in cases {
        for (end, _) in text.char_indices().step_by(5) {
            let reading = llvm::read(text, 0..end, false);
            assert!(
                reading.diagnostics.iter().all(|error| text[..end].get(error.span.range()).is_some()),
                "at {end}"
            );
            if verify(&reading.module).errors.is_empty() {
                let printed = llvm::print(&reading.module, false).text;
                assert!(
                    !read(&printed).diagnostics.iter().any(|error| error.is_error()),
                    "at {end}:\n{printed}"
                );
            }
        }
    }
}

/// The contents of the text's last global.
fn contents(text: &str) -> (Module, Contents) {
    let module = valid(text);
    let file = &module.bodies[Module::FILE];
    let last = file.nested_ops(Body::ROOT).filter(|&op| file.meaning(op) == Meaning::Global).last().unwrap();
    let contents = module.initial_contents(Module::FILE, last);
    (module, contents)
}

#[test]
fn a_global_starts_as_runs_of_bytes_zeros_and_addresses() {
    let (module, actual) = contents(
        "@base = external global i8
         @g = global { i8, [1000000000000 x i32], ptr, i32, [2 x i16], x86_fp80 } {
           i8 -1, [1000000000000 x i32] zeroinitializer, ptr getelementptr (i16, ptr @base, i64 -3),
           i32 trunc (i64 sub (i64 ptrtoint (ptr @base to i64), i64 ptrtoint (ptr @g to i64)) to i32),
           [2 x i16] [i16 1, i16 515], x86_fp80 0xK3FFF8000000000000000 }",
    );
    let [symbol, g] = ["base", "g"].map(|name| module.context.find_name(name).unwrap());
    let wanted = vec![
        Run::Bytes(vec![255]),
        Run::Zeros(4_000_000_000_007),
        Run::Address { symbol, offset: -6, relative_to: None, size: 8 },
        Run::Address { symbol, offset: 0, relative_to: Some(g), size: 4 },
        Run::Bytes(vec![1, 0, 3, 2]),
        Run::Zeros(8),
        Run::Bytes(vec![0, 0, 0, 0, 0, 0, 0, 0x80, 0xff, 0x3f, 0, 0, 0, 0, 0, 0]),
    ];
    assert_eq!(actual, Contents::Runs(wanted));
    assert_eq!(contents("@g = external global i8").1, Contents::External);
    assert_eq!(contents("@g = global i64 xor (i64 ptrtoint (ptr @g to i64), i64 1)").1, Contents::Unknown);
}

#[test]
fn the_data_layout_decides_padding_and_byte_order() {
    let global = "@g = global { i8, i64 } { i8 1, i64 2 }";
    let big_endian_32 = contents(&format!("target datalayout = \"E-p:32:32\"\n{global}")).1;
    let wanted = vec![Run::Bytes(vec![1]), Run::Zeros(3), Run::Bytes(vec![0, 0, 0, 0, 0, 0, 0, 2])];
    assert_eq!(big_endian_32, Contents::Runs(wanted));
    let wanted =
        Contents::Runs(vec![Run::Bytes(vec![1]), Run::Zeros(7), Run::Bytes(vec![2, 0, 0, 0, 0, 0, 0, 0])]);
    assert_eq!(contents(global).1, wanted);
    let llvmlite = "target triple = \"unknown-unknown-unknown\"\ntarget datalayout = \"\"";
    assert_eq!(contents(&format!("{llvmlite}\n{global}")).1, wanted);
}

#[test]
fn a_triple_gives_the_layout_unless_the_text_has_one() {
    let global = "target triple = \"m68k-unknown-linux-gnu\"\n@g = global { i8, i32 } { i8 1, i32 2 }";
    let wanted = vec![Run::Bytes(vec![1]), Run::Zeros(1), Run::Bytes(vec![0, 0, 0, 2])];
    assert_eq!(contents(global).1, Contents::Runs(wanted));
    let wanted = vec![Run::Bytes(vec![1]), Run::Zeros(3), Run::Bytes(vec![2, 0, 0, 0])];
    assert_eq!(contents(&format!("target datalayout = \"e\"\n{global}")).1, Contents::Runs(wanted));
}
