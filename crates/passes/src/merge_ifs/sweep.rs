//! A *sweep*: one walk over a block, from its last op to its first, that decides where each op goes.
//!
//! An op may stay, move down towards its first user, sink into the one *arm* (region of a later op) that uses
//! it, or, if it is an if, merge with a later if on the same condition. It cannot pass a user of its results,
//! nor a *barrier*, which is an op whose effects conflict with its own. An op that has been placed stays
//! there for the rest of the sweep, so the positions of its uses and effects are recorded only once.
//!
//! Positions must stay comparable while ops move, so the placed ops form *piles*. A pile is an op that has
//! not moved, together with the ops that have moved down to stand in front of it. An op can join any pile
//! without changing the position of another op.

use std::collections::BinaryHeap;

use phiground_ir::analysis::Use;
use phiground_ir::{Block, Meaning, Op, Step, Value};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::IfMerger;
use super::effects::{self, Barriers, Effect, may_be_address};
use super::join::Joins;
use super::remarks::{Blocker, Change, Refusal};
use crate::debug;

/// An op with regions sinks no deeper than this. A chain of ifs that each feed one arm of the next would
/// otherwise become one nest, as deep as the chain is long.
pub(super) const MAX_DEPTH: usize = 16;

/// Which moves a sweep allows. In the first two modes, an if that shares its condition with another moves only to
/// merge, since on the way to its user it could pass an op that keeps the two apart for good.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum SweepMode {
    /// Ifs merge only if sinking has left nothing between them.
    Neighbours,
    /// Ifs merge across the ops between them.
    Distant,
    /// Every op may sink.
    Free,
}

/// The position of an op in the block. A greater position is earlier in the text.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Position {
    /// Piles are numbered from the end of the block.
    pile: usize,
    /// How many ops of the pile come after this one.
    height: usize,
    pub op: Op,
}

/// A use of a value, with the position that its user has been given.
#[derive(Clone, Copy)]
pub(super) struct PlacedUse {
    pub operand: Use,
    /// The position of the user, or of the op of this block that the user is nested in.
    pub place: Position,
    /// Which region of that op holds the user. `None` means that the op is itself the user.
    pub arm: Option<usize>,
    /// False for a debug record, which holds nothing back.
    constrains_source: bool,
}

pub(super) type Users = SmallVec<[PlacedUse; 1]>;

/// Where an op goes.
enum Move {
    Stay,
    /// To the front of this pile.
    Pile(usize),
    /// To the start of this region of the op at this position.
    Region(Position, usize),
    /// Into the if at this position, which has the same condition.
    Merge(Position),
}

/// What an op and all that is nested in it do and use.
#[derive(Default)]
struct Summary {
    effects: Vec<Effect>,
    uses: Vec<SummaryUse>,
    /// How deep the op's regions nest.
    height: usize,
}

/// A use, by an op or by one nested in it, of a value from the block being swept.
struct SummaryUse {
    /// The op that defines the value.
    source: Op,
    operand: Use,
    /// The position of the region that holds the user, if the user is nested.
    arm: Option<usize>,
}

/// The state of one sweep. The tables describe the ops placed so far, which all follow the op being visited.
pub(super) struct Sweep<'a, 'f> {
    function: &'a mut IfMerger<'f>,
    block: Block,
    /// How many regions the block is nested in.
    depth: usize,
    mode: SweepMode,
    /// The ifs that move only to merge.
    held: FxHashSet<Op>,
    /// The earliest op of each pile.
    tops: Vec<Position>,
    barriers: Barriers<Position>,
    /// For each condition, the earliest if.
    ifs: FxHashMap<Value, Position>,
    /// The placed ops that no if has passed on its way to a merge. The earliest is on top.
    unpassed: BinaryHeap<Position>,
    joins: Joins,
}

impl<'a, 'f> Sweep<'a, 'f> {
    /// Returns whether any op left the block.
    pub fn run(function: &'a mut IfMerger<'f>, block: Block, depth: usize, mode: SweepMode) -> bool {
        let held = if mode == SweepMode::Free { Vec::new() } else { function.same_condition_pairs(block) };
        let ops: Vec<Op> = function.body.ops(block).collect();
        let mut sweep = Self {
            function,
            block,
            depth,
            mode,
            held: held.into_iter().flat_map(<[Op; 2]>::from).collect(),
            tops: Vec::new(),
            barriers: Barriers::new(),
            ifs: FxHashMap::default(),
            unpassed: BinaryHeap::new(),
            joins: Joins::default(),
        };
        let mut summary = Summary::default();
        for &op in ops.iter().rev() {
            sweep.summarise(op, &mut summary);
            sweep.visit(op, &summary);
        }
        let Self { function, joins, .. } = sweep;
        joins.finish(function.body);
        function.tally.iterations += 1;
        ops.iter().any(|&op| function.body.block_of(op) != Some(block))
    }

    /// Fills `summary` for `op`, reusing its memory.
    fn summarise(&self, op: Op, summary: &mut Summary) {
        summary.effects.clear();
        summary.uses.clear();
        summary.height = 0;
        self.add_to_summary(op, None, summary);
        let body = &*self.function.body;
        let mut depth = 0;
        for (arm, &region) in body.regions(op).iter().enumerate() {
            for step in body.walk(region) {
                match step {
                    Step::EnterRegion(_) => depth += 1,
                    Step::LeaveRegion(_) => depth -= 1,
                    Step::Op(nested) => self.add_to_summary(nested, Some(arm), summary),
                    _ => {}
                }
                summary.height = summary.height.max(depth);
            }
        }
    }

    fn add_to_summary(&self, user: Op, arm: Option<usize>, summary: &mut Summary) {
        let body = &*self.function.body;
        effects::collect(
            body.view(self.function.context, user),
            &self.function.aliasing,
            &mut summary.effects,
        );
        Use::for_each(body, user, |value, operand| {
            if let Some(source) = body.defining_op(value)
                && body.block_of(source) == Some(self.block)
            {
                summary.uses.push(SummaryUse { source, operand, arm });
            }
        });
    }

    /// Moves the op to where it belongs, and records its effects and uses there for the ops before it.
    fn visit(&mut self, op: Op, summary: &Summary) {
        let users = std::mem::take(&mut self.function.users[op]);
        let (destination, refusal) = self.choose(op, summary, &users);
        self.function.refusals[op] = refusal;
        let (place, inside) = match destination {
            Move::Stay => (self.start_pile(op), None),
            Move::Pile(pile) => (self.land(op, pile), None),
            Move::Region(holder, arm) => (self.sink(op, holder, arm), Some(arm)),
            Move::Merge(second) => (self.merge(op, second, &users), None),
        };
        self.forget_stranded(&users, place, inside);
        let body = &*self.function.body;
        summary.effects.iter().for_each(|&effect| self.barriers.mark(effect, place));
        for &SummaryUse { source, operand, arm } in &summary.uses {
            let constrains_source = !body.meaning(operand.user).is_debug_record()
                || debug::is_free_to_show(body, body.result(source));
            self.function.users[source].push(PlacedUse {
                operand,
                place,
                arm: inside.or(arm),
                constrains_source,
            });
        }
        if place.op == op && !body.meaning(op).is_debug_record() {
            self.unpassed.push(place);
            if body.meaning(op) == Meaning::If {
                self.ifs
                    .entry(body.operands(op)[0])
                    .and_modify(|earliest| *earliest = place.max(*earliest))
                    .or_insert(place);
            }
        }
    }

    /// Picks the best move that is allowed: a merge, else a region, else a pile. Also returns why a better
    /// move was refused, for the remarks.
    fn choose(&self, op: Op, summary: &Summary, users: &[PlacedUse]) -> (Move, Option<Refusal>) {
        let body = &*self.function.body;
        if body.meaning(op).is_debug_record() && !self.tops.is_empty() {
            return (Move::Pile(self.nearest_pile()), None);
        }
        let first_user = users.iter().filter(|used| used.constrains_source).map(|used| used.place).max();
        let barrier =
            summary.effects.iter().filter_map(|&effect| Some((self.barriers.against(effect)?, effect)));
        let barrier = barrier.max_by_key(|&(place, _)| place);
        // What stands between the op and `goal`, and cannot be passed.
        let blocker = |goal: Position| match (first_user, barrier) {
            (Some(user), _) if user > goal => Some(Blocker::User(user.op)),
            (_, Some((place, effect))) if place > goal => Some(Blocker::Conflict(place.op, effect)),
            _ => None,
        };
        let mut refusal = None;
        if body.meaning(op) == Meaning::If
            && let Some(&second) = self.ifs.get(&body.operands(op)[0])
        {
            refusal = blocker(second).map(|blocker| Refusal::Merge { second: second.op, blocker });
            if refusal.is_none()
                && (self.mode != SweepMode::Neighbours || self.unpassed.peek() == Some(&second))
            {
                return (Move::Merge(second), None);
            }
        }
        let Some(first_user) = first_user else { return (Move::Stay, refusal) };
        // An op that writes, allocates or may not return moves only as part of a merge.
        let fixed = summary.effects.iter().find(|effect| !matches!(effect, Effect::Reads(_) | Effect::Traps));
        let is_held = self.held.contains(&op);
        if !is_held && let Some(arm) = sole_arm(users) {
            let blocker = (fixed.map(|&effect| Blocker::Own(effect)))
                .or_else(|| self.closed_region(first_user.op, arm, summary))
                .or_else(|| blocker(first_user));
            let Some(blocker) = blocker else { return (Move::Region(first_user, arm), refusal) };
            refusal = refusal.or(Some(Refusal::Sink { holder: first_user.op, blocker }));
        }
        let pile = barrier.map_or(first_user, |(place, _)| place.max(first_user)).pile;
        let stays = fixed.is_some() || is_held && pile != self.nearest_pile();
        (if stays { Move::Stay } else { Move::Pile(pile) }, refusal)
    }

    /// Why the region does not take the op, if it does not.
    fn closed_region(&self, holder: Op, arm: usize, summary: &Summary) -> Option<Blocker> {
        let body = &*self.function.body;
        match body.meaning(holder) {
            Meaning::For | Meaning::While | Meaning::Parallel | Meaning::Forall => Some(Blocker::Loop),
            Meaning::If | Meaning::IndexSwitch | Meaning::Execute | Meaning::AllocaScope => {
                match body.blocks(body.regions(holder)[arm]) {
                    [_] => (summary.height > 0 && self.depth + summary.height >= MAX_DEPTH)
                        .then_some(Blocker::Depth),
                    _ => Some(Blocker::Blocks),
                }
            }
            _ => Some(Blocker::Foreign),
        }
    }

    /// The pile that the op being visited already lies on.
    fn nearest_pile(&self) -> usize {
        self.tops.len() - 1
    }

    fn start_pile(&mut self, op: Op) -> Position {
        let place = Position { pile: self.tops.len(), height: 0, op };
        self.tops.push(place);
        place
    }

    /// Moves the op to the front of a pile. Ops are visited backwards, so those that land on one pile keep their
    /// order.
    fn land(&mut self, op: Op, pile: usize) -> Position {
        if pile != self.nearest_pile() {
            let body = &mut *self.function.body;
            body.remove(op);
            body.insert_before(self.tops[pile].op, op);
            self.note(op, Change::Moved);
        }
        self.tops[pile] = Position { pile, height: self.tops[pile].height + 1, op };
        self.tops[pile]
    }

    /// Moves the op to the start of a region of `holder`. The op then counts as being at the holder's
    /// position.
    fn sink(&mut self, op: Op, holder: Position, arm: usize) -> Position {
        let body = &mut *self.function.body;
        body.remove(op);
        body.prepend(body.blocks(body.regions(holder.op)[arm])[0], op);
        self.note(op, Change::Sunk { holder: holder.op });
        holder
    }

    /// Merges the if `op` into the later if `second`. The ops between the two are reported as hoisted.
    fn merge(&mut self, op: Op, second: Position, users: &[PlacedUse]) -> Position {
        while let Some(&passed) = self.unpassed.peek().filter(|&&place| place > second) {
            self.unpassed.pop();
            self.note(passed.op, Change::Hoisted { above: op });
        }
        let IfMerger { context, body, has_new_addresses, .. } = self.function;
        let inside = users.iter().filter(|used| used.place == second);
        *has_new_addresses |=
            inside.clone().any(|used| may_be_address(context, body, used.operand.get(body)));
        self.joins.add(body, op, second.op, inside);
        self.note(op, Change::Merged { second: second.op });
        second
    }

    /// Makes the users that the moved op no longer dominates say `undef`. Only a debug record can be such a user.
    fn forget_stranded(&mut self, users: &[PlacedUse], place: Position, inside: Option<usize>) {
        let body = &mut *self.function.body;
        for used in users {
            let is_reached = if inside.is_some() {
                (used.place, used.arm) == (place, inside)
            } else {
                used.place <= place
            };
            if !is_reached {
                let Use { user, position, .. } = used.operand;
                body.forget_operand(user, position as usize);
            }
        }
    }

    /// Counts a change and keeps it for the remarks, unless the op has no line of its own in the text.
    fn note(&mut self, op: Op, change: Change) {
        let IfMerger { context, body, tally, changes, .. } = self.function;
        if body.view(context, op).is_written_in_place() {
            return;
        }
        *match change {
            Change::Moved | Change::Hoisted { .. } => &mut tally.moved,
            Change::Sunk { .. } => &mut tally.sunk,
            Change::Merged { .. } => &mut tally.merged,
        } += 1;
        if change != Change::Moved || changes[op].is_none() {
            changes[op] = Some(change);
        }
    }
}

/// If one region of one op holds all the uses, returns that region's index.
fn sole_arm(users: &[PlacedUse]) -> Option<usize> {
    let mut places = users.iter().filter(|used| used.constrains_source).map(|used| (used.place, used.arm));
    let (place, arm) = places.next()?;
    if places.all(|other| other == (place, arm)) { arm } else { None }
}
