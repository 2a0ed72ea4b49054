//! Removing the types, comdats, attribute groups, metadata and aliases that nothing refers to.
//!
//! A module keeps most of those as text, so the search is on text too. Its roots are the words with a sigil in the
//! printed functions and globals. A local value that is spelled like a type only keeps that type.

use std::borrow::Cow;

use phiground_ir::debug_info::MetadataNode;
use phiground_ir::{Alias, Escapes, write_llvm_name};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::outline::top_level_ops;
use crate::pipeline::Run;

/// The fields of a compile unit that list what the whole file declares. No function needs those lists.
const LISTS_OF_UNIT: &[&str] = &["enums", "retainedTypes", "globals", "imports", "macros"];

pub fn keep_needed(run: &mut Run) {
    if run.module.context.language.keeps_llvm_text {
        keep_needed_in_llvm(run);
    } else if !run.module.context.aliases().is_empty() {
        let text = run.print(None, false).text;
        let needed = needed_names(text.lines(), Escapes::Mlir);
        run.module.context.retain_aliases(|name, target| {
            let sigil = if matches!(target, Alias::Type(_)) { '!' } else { '#' };
            needed.contains(&Word { sigil, name })
        });
    }
}

fn keep_needed_in_llvm(run: &mut Run) {
    let header = std::mem::take(&mut run.module.llvm.header);
    let footer = std::mem::take(&mut run.module.llvm.footer);
    let mut code = run.print(None, false).text;
    // The printer leaves out the name of a comdat that is named after its symbol.
    for comdat in top_level_ops(&run.module).filter_map(|(table, op)| run.module.view(table, op).comdat()) {
        code.push_str(" $");
        write_llvm_name(&mut code, &run.module.context[comdat]);
    }
    let parts = [&header, &footer].map(|text| Vec::from_iter(llvm_lines(text).map(without_lists_of_unit)));
    let needed =
        needed_names(parts.iter().flatten().map(|line| &**line).chain([code.as_str()]), Escapes::Llvm);
    [run.module.llvm.header, run.module.llvm.footer] = parts.each_ref().map(|lines| {
        let mut kept = String::new();
        for line in lines
            .iter()
            .filter(|line| defined_by(line, Escapes::Llvm).is_none_or(|name| needed.contains(&name)))
        {
            // Where a whole paragraph goes, so does the blank line after it.
            if !line.trim().is_empty() || !(kept.is_empty() || kept.ends_with("\n\n")) {
                kept.push_str(line);
            }
        }
        if kept.ends_with("\n\n") {
            kept.pop();
        }
        kept
    });
}

/// A name with its sigil: `%struct.point`, `$comdat`, `#0` or `!7`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Word<'a> {
    sigil: char,
    name: &'a str,
}

/// The names that are reachable from the lines that define none.
fn needed_names<'a>(lines: impl Iterator<Item = &'a str>, escapes: Escapes) -> FxHashSet<Word<'a>> {
    let mut definitions = FxHashMap::<Word, Vec<&str>>::default();
    let mut pending = Vec::new();
    for line in lines {
        match defined_by(line, escapes) {
            Some(name) => definitions.entry(name).or_default().push(line),
            None => pending.push(line),
        }
    }
    let mut needed = FxHashSet::default();
    while let Some(line) = pending.pop() {
        for word in words(line, escapes) {
            needed.insert(word);
            pending.extend(definitions.remove(&word).into_iter().flatten());
        }
    }
    needed
}

/// The name that a line defines, unless the line must stay in any case, as named metadata must.
fn defined_by(line: &str, escapes: Escapes) -> Option<Word<'_>> {
    let line = line.strip_prefix("attributes ").unwrap_or(line);
    let word = words(line, escapes).next().filter(|word| line.starts_with(word.sigil))?;
    let is_definition = match (escapes, word.sigil) {
        (Escapes::Llvm, '!') => word.name.starts_with(|first: char| first.is_ascii_digit()),
        (Escapes::Llvm, sigil) => sigil != '@',
        (Escapes::Mlir, sigil) => matches!(sigil, '!' | '#'),
    };
    is_definition.then_some(word)
}

/// The words with a sigil that stand outside strings.
fn words(mut text: &str, escapes: Escapes) -> impl Iterator<Item = Word<'_>> {
    let is_in_name = |byte: &u8| byte.is_ascii_alphanumeric() || b"_.$-".contains(byte);
    std::iter::from_fn(move || {
        loop {
            text = &text[text.find(['"', '%', '$', '#', '!', '@'])?..];
            let sigil = text.chars().next()?;
            let rest = if sigil == '"' { text } else { &text[1..] };
            let length = match escapes.leading_literal(rest) {
                Some(content) => content.len() + 2,
                None if sigil == '"' => return None,
                None => rest.bytes().take_while(is_in_name).count(),
            };
            let name;
            (name, text) = rest.split_at(length);
            if sigil != '"' {
                return Some(Word { sigil, name });
            }
        }
    })
}

/// The lines of LLVM IR, each with its line end. A line end within a string or within brackets ends no line.
fn llvm_lines(text: &str) -> impl Iterator<Item = &str> {
    let mut is_in_string = false;
    let mut depth = 0usize;
    text.split_inclusive(move |character| {
        match character {
            '"' => is_in_string = !is_in_string,
            '(' | '{' if !is_in_string => depth += 1,
            ')' | '}' if !is_in_string => depth = depth.saturating_sub(1),
            _ => {}
        }
        character == '\n' && !is_in_string && depth == 0
    })
}

fn without_lists_of_unit(line: &str) -> Cow<'_, str> {
    let node = line.split_once('=').map(|(_, node)| node).filter(|node| node.contains("DICompileUnit"));
    let Some(unit) = node.map(MetadataNode::parse_llvm).filter(|node| node.head == "DICompileUnit") else {
        return line.into();
    };
    let fields = LISTS_OF_UNIT.iter().filter_map(|key| Some(format!(", {key}: {}", unit.field(key)?.text)));
    fields.fold(line.to_owned(), |line, field| line.replacen(&field, "", 1)).into()
}
