//! What the driver adds to the splitting of vectors: source maps, and the limit.

use phiground::{Options, compile};

#[test]
fn the_register_of_each_lane_belongs_to_the_vector() {
    let text = "define void @f(ptr %p) {
  %pair = load <2 x double>, ptr %p
  %squares = fmul <2 x double> %pair, %pair
  store <2 x double> %squares, ptr %p
  ret void
}";
    let compilation = compile(text, &Options::default());
    let start_of = |piece| text.find(piece).unwrap() as u32;
    let id_at = |marks: &[u32], start| marks.chunks(3).find(|mark| mark[0] == start).unwrap()[2];
    let mentions = |marks: &[u32], id| -> Vec<&str> {
        let own = marks.chunks(3).filter(|mark| mark[2] == id);
        own.map(|mark| &compilation.asm[mark[0] as usize..mark[1] as usize]).collect()
    };
    let maps = &compilation.maps;

    let instructions = mentions(&maps.asm.ops, id_at(&maps.input.ops, start_of("%squares =")));
    assert_eq!(instructions.iter().filter(|line| line.starts_with("mulsd")).count(), 2);
    let mut registers = mentions(&maps.asm.values, id_at(&maps.input.values, start_of("%squares =")));
    registers.sort_unstable();
    registers.dedup();
    assert_eq!(registers.len(), 2, "{registers:?}");
    let known = Vec::from_iter(maps.input.values.chunks(3).map(|mark| mark[2]));
    assert!(maps.asm.values.chunks(3).all(|mark| known.contains(&mark[2])));
}

#[test]
fn a_function_past_the_limit_is_refused_alone() {
    let text = format!(
        "define i2 @small(<2 x i1> %v) {{
           %inverted = xor <2 x i1> %v, splat (i1 true)
           %bits = bitcast <2 x i1> %inverted to i2
           ret i2 %bits
         }}
         define void @large(<65536 x i1> %v) {{\n{}ret void\n}}",
        "xor <65536 x i1> %v, %v\n".repeat(5)
    );
    let compilation = compile(&text, &Options::default());
    let messages = Vec::from_iter(compilation.codegen.diagnostics.iter().map(|error| &error.message));
    assert!(messages.iter().any(|message| message.contains("limit of 1,000,000 ops")), "{messages:?}");
    assert!(messages.iter().all(|message| message.starts_with("cannot compile @large")), "{messages:?}");
    assert!(compilation.asm.contains("small:"));
}
