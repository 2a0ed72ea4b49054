//! "Did you mean ...?"

/// The candidate closest to a misspelt word, if any is close enough to be meant.
pub fn nearest<S: AsRef<str>>(word: &str, candidates: impl IntoIterator<Item = S>) -> Option<S> {
    const LONGEST_WORD: usize = 100;
    let most_edits = (word.len() / 3).min(3);
    let similar = |candidate: &S| {
        word.len() <= LONGEST_WORD && candidate.as_ref().len().abs_diff(word.len()) <= most_edits
    };
    let scored =
        candidates.into_iter().filter(similar).map(|it| (strsim::osa_distance(word, it.as_ref()), it));
    let near = scored.filter(|(edits, _)| (1..=most_edits).contains(edits));
    near.min_by(|a, b| (a.0, a.1.as_ref()).cmp(&(b.0, b.1.as_ref()))).map(|(_, candidate)| candidate)
}
