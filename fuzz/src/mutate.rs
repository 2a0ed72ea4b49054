//! Edits of words and lines. They leave a program valid far more often than edits of bytes, and so reach the
//! printers and the passes.

use std::ops::Range;

use fastrand::Rng;

const NUMBERS: &[&str] =
    &["0", "1", "2", "7", "8", "17", "64", "128", "255", "2147483648", "9223372036854775807"];

/// For `fuzz_mutator!`.
pub fn mutate(data: &mut [u8], size: usize, max_size: usize, seed: u32) -> usize {
    let mut rng = Rng::with_seed(seed.into());
    let edited = str::from_utf8(&data[..size]).ok().and_then(|text| edit(text, &mut rng));
    match edited.filter(|text| text.len() <= max_size) {
        Some(text) => {
            data[..text.len()].copy_from_slice(text.as_bytes());
            text.len()
        }
        None => libfuzzer_sys::fuzzer_mutate(data, size, max_size),
    }
}

/// Leaves a quarter of the edits to libFuzzer.
fn edit(text: &str, rng: &mut Rng) -> Option<String> {
    match rng.u8(..8) {
        0 | 1 => None,
        2 | 3 => edit_lines(text, rng),
        4 => {
            let (old, new) = like_words(text, rng)?;
            Some(text.replace(&text[old], new))
        }
        _ => {
            let (old, new) = like_words(text, rng)?;
            Some([&text[..old.start], new, &text[old.end..]].concat())
        }
    }
}

/// Deletes a line, moves it a little, or copies it.
fn edit_lines(text: &str, rng: &mut Rng) -> Option<String> {
    let mut lines: Vec<_> = text.split_inclusive('\n').collect();
    let from = rng.choice(0..lines.len())?;
    let line = if rng.bool() { lines[from] } else { lines.remove(from) };
    if rng.u8(..3) > 0 {
        lines.insert((from + rng.usize(..12)).saturating_sub(6).min(lines.len()), line);
    }
    Some(lines.concat())
}

/// A word, and another that starts alike and stands near it: `%a` and `%b`, `i32` and `i8`, or two numbers.
fn like_words<'a>(text: &'a str, rng: &mut Rng) -> Option<(Range<usize>, &'a str)> {
    let words: Vec<_> = text
        .split(|it: char| !it.is_alphanumeric() && !"%^@!#_.".contains(it))
        .filter(|word| !word.is_empty())
        .collect();
    let index = rng.choice(0..words.len())?;
    let old = words[index];
    let first = words[index].as_bytes()[0];
    let near = &words[index.saturating_sub(80)..words.len().min(index + 30)];
    let alike: Vec<_> = near.iter().filter(|&&word| word != old && word.as_bytes()[0] == first).collect();
    let new = if first.is_ascii_digit() { rng.choice(NUMBERS) } else { rng.choice(alike) }?;
    let start = old.as_ptr().addr() - text.as_ptr().addr();
    Some((start..start + old.len(), new))
}
