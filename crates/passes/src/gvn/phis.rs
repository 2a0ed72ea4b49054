//! Numbering merges: the arguments of blocks, and the carried values and results of structured ops.
//!
//! A merge is *meaningless* if it receives only one value besides itself. Two merges of one list are *congruent* if
//! each source passes the same value to both. A merge of `x` and `undef` is not `x`, which may be poison.

use phiground_ir::{Def, Value};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{Numbering, remarks};
use crate::driver::Unit;

/// The number that each source passes to a merge. `None` stands for the merge itself.
type Incoming = SmallVec<[Option<Value>; 4]>;

impl Numbering<'_, '_> {
    /// Numbers one list of merges. The value on a back edge has no number yet, and so equals only itself.
    pub(super) fn number_merges(&mut self, merges: &[Value]) {
        let sources = self.merges.sources(merges).to_vec();
        if sources.is_empty() {
            return;
        }
        let mut leaders: FxHashMap<Incoming, Value> = FxHashMap::default();
        for (position, &merge) in merges.iter().enumerate() {
            let passed = sources.iter().map(|source| self.current(source.values(self.unit.body)[position]));
            let number = |value: Value| self.numbers[value].expand().unwrap_or(value);
            let incoming: Incoming =
                passed.clone().map(|value| (value != merge).then(|| number(value))).collect();
            let mut others = incoming.iter().flatten();
            let is_meaningless = others.next().is_some_and(|first| others.all(|other| other == first));
            let is_usable = |&value: &Value| value != merge && self.is_available(value, sources.len());
            if is_meaningless && let Some(value) = passed.clone().find(is_usable) {
                self.replace_merge(merge, value, "no path brings it another value");
            } else if let Some(&leader) = leaders.get(&incoming) {
                self.replace_merge(merge, leader, "the two get equal values on every path");
            } else if self.unit.body.phi_text(merge).is_none_or(|text| text.flags.is_empty()) {
                // A phi with fast-math flags is no leader, since it may be poison where an equal phi is not.
                leaders.insert(incoming, merge);
            }
        }
    }

    /// Whether a value that reaches a merge from one of its sources is also defined at the merge itself.
    fn is_available(&self, value: Value, source_count: usize) -> bool {
        let body = &*self.unit.body;
        // The result of an `invoke` exists only along one edge, so it is safe only where that is the one way in.
        let is_invoked = body.defining_op(value).is_some_and(|op| !body.edges(op).is_empty());
        body.defining_block(value).is_some_and(|block| self.open.contains(block))
            && (!is_invoked || source_count == 1)
    }

    fn replace_merge(&mut self, merge: Value, value: Value, why: &'static str) {
        let Unit { context, body, log, .. } = &mut *self.unit;
        log.remark(remarks::PASS, || remarks::on_merge(context, body, merge, value, why));
        log.count("merges replaced", 1);
        if matches!(body.definition(merge), Def::Argument { block, .. } if body.block_index(block) > 0) {
            body.replace(merge, value);
        } else {
            self.substitutes.insert(merge, value);
        }
    }
}
