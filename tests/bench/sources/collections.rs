//! Real Rust: the standard library's generic code, with its slots of bytes.

use std::collections::{BTreeMap, HashSet, VecDeque};

pub fn repeated_words(text: &str) -> VecDeque<String> {
    let mut counts = BTreeMap::<String, usize>::new();
    for word in text.split_whitespace() {
        *counts.entry(word.to_lowercase()).or_default() += 1;
    }
    counts.retain(|_, count| *count > 1);
    let initials: HashSet<char> = text.lines().filter_map(|line| line.chars().next()).collect();
    let mut words: Vec<_> =
        counts.into_iter().filter(|(word, _)| !word.contains(|it| initials.contains(&it))).collect();
    words.sort_by_key(|(_, count)| *count);
    words.into_iter().map(|(word, count)| format!("{word}: {count}")).collect()
}
