//! The tests compile this file with rustc, to get thousands of lines that are mostly the standard library's.

use std::collections::BTreeMap;

pub fn count(text: &str) -> usize {
    let mut seen = BTreeMap::new();
    let mut longest = 0;
    for word in text.split_whitespace() {
        *seen.entry(word).or_insert(0usize) += 1;
        if word.len() > longest {
            longest = word.len();
        }
    }
    seen.len() + longest
}
