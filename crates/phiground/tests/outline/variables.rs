use std::collections::BTreeSet;

use phiground::Compilation;

use crate::{compile, compile_with, excerpt, slot, with_passes};

const LOOP: &str = "define i32 @f(i32 %start, i32 %other) {
  %unrelated = alloca i32
  %pair = alloca { i32, i32 }
  store i32 %other, ptr %unrelated
  %second = getelementptr i8, ptr %pair, i64 4
  store i32 0, ptr %pair
  store i32 %start, ptr %second
  br label %loop
loop:
  %old = load i32, ptr %second
  %new = mul i32 %old, %old
  store i32 %new, ptr %second
  %again = icmp slt i32 %new, 100
  br i1 %again, label %loop, label %end
end:
  ret i32 %new
}";

/// The distinct texts that a map marks with the ids that `pairs` gives a variable.
fn lit(text: &str, records: &[u32], pairs: &[u32], variable: u32) -> Vec<String> {
    let is_lit = |record: &&[u32]| pairs.chunks(2).any(|pair| pair == [variable, record[2]]);
    let texts = records.chunks(3).filter(is_lit).map(|record| excerpt(text, record[0], record[1]));
    Vec::from_iter(BTreeSet::from_iter(texts))
}

#[test]
fn a_variable_leads_to_its_accesses_and_to_all_that_it_became() {
    let compilation = compile(LOOP);
    let Compilation { maps, ir, asm, .. } = &compilation;
    let pair = slot(&compilation, "%pair").variable;
    let ops = lit(LOOP, &maps.input.ops, &maps.variables.ops, pair);
    assert_eq!(ops.len(), 6, "{ops:?}");
    assert!(ops.iter().all(|op| op.contains("%pair") || op.contains("%second")));
    assert_eq!(lit(ir, &maps.ir.values, &maps.variables.values, pair), ["%new", "%pair.4_1", "%start"]);
    assert!(lit(asm, &maps.asm.values, &maps.variables.values, pair).contains(&"%eax".into()));
}

#[test]
fn a_phi_of_a_piece_leads_back_to_the_variable() {
    let compilation = compile(LOOP);
    let piece = slot(&compilation, "%pair.4");
    let owners = compilation.maps.variables.owned.chunks(2).filter(|pair| pair[1] == piece.merges[0].value);
    assert_eq!(Vec::from_iter(owners.map(|pair| pair[0])), [slot(&compilation, "%pair").variable]);
}

#[test]
fn without_passes_the_same_number_leads_to_the_stack_cells() {
    let pair = slot(&compile(LOOP), "%pair").variable;
    let Compilation { maps, asm, .. } = &compile_with(LOOP, &with_passes(&[]));
    let cells = lit(asm, &maps.asm.values, &maps.variables.owned, pair);
    assert!(cells.len() == 2 && cells.iter().all(|cell| cell.ends_with("(%rsp)")), "{cells:?}");
}

#[test]
fn the_variables_of_two_sections_have_numbers_of_their_own() {
    let compilation = compile("x = 1; return x\n// -----\ny = 2; return y");
    assert_eq!([slot(&compilation, "x").variable, slot(&compilation, "y").variable], [0, 1]);
    assert_eq!(slot(&compilation, "y").function_index, Some(1));
}
