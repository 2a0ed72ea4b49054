//! Boyer and Moore's majority vote, which takes one pass and no memory.

/// The item that makes up more than half of `items` if there is one, and else some other of them.
pub fn majority<T: Copy + PartialEq>(items: impl Iterator<Item = T>) -> Option<T> {
    let mut leader = None;
    let mut lead = 0;
    for item in items {
        if lead == 0 {
            leader = Some(item);
        }
        lead += if leader == Some(item) { 1 } else { -1 };
    }
    leader
}
