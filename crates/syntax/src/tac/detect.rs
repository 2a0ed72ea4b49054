//! Recognising TAC by one line.

use crate::is_space;

/// Whether the first line of code in a text is a statement or a function header of TAC, which has no sigils.
pub fn is_first_line(line: &str) -> bool {
    let is_in_name = |character: char| character.is_alphanumeric() || "_'′".contains(character);
    let after_word = line.trim_start_matches(is_in_name);
    let word = &line[..line.len() - after_word.len()];
    let rest = after_word.trim_start_matches(is_space);
    match word {
        "" | "source_filename" => false,
        "func" => rest.starts_with(char::is_alphabetic) && !rest.contains('@') || rest.starts_with('_'),
        "if" | "while" | "goto" | "print" | "return" => !rest.starts_with(['%', '.']),
        _ => {
            let is_assignment = ["=", "←", ":=", "<-"].iter().any(|sign| rest.starts_with(sign));
            let is_c_function =
                rest.split_once(')').is_some_and(|(_, after)| after.trim_start().starts_with('{'));
            is_assignment || after_word.starts_with('(') && !is_c_function
        }
    }
}
