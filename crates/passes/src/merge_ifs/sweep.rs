//! One pass over a block, from its last op to its first. An op that has been placed stays there for the
//! rest of the sweep, so the places of its uses and effects are noted once.

use std::collections::BinaryHeap;

use phiground_ir::analysis::Use;
use phiground_ir::{Block, Meaning, Op, Step, Value};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::Function;
use super::effects::{self, Barriers, Effect, may_be_address};
use super::join::Joins;
use super::remarks::{Change, Obstacle, Refusal};
use crate::debug;

/// An op with regions sinks no deeper than this. A chain of ifs that each feed one arm of the next would
/// otherwise become one nest, as deep as the chain is long.
pub(super) const MAX_DEPTH: usize = 16;

/// In the first two, an if that shares its condition with another moves only to merge: on the way to its
/// user it could pass an op that keeps the two apart for good.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Round {
    /// Ifs merge only if sinking has left nothing between them.
    Neighbours,
    Distant,
    Free,
}

/// The place of an op of the block. A greater one is earlier.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Spot {
    /// A pile is an op that stays, and the ops that have landed before it.
    pile: usize,
    height: usize,
    pub op: Op,
}

#[derive(Clone, Copy)]
pub(super) struct PlacedUse {
    pub operand: Use,
    /// The op of the block that is the user, or that holds it in the region `arm`.
    pub spot: Spot,
    pub arm: Option<usize>,
    /// False for a debug record, which holds nothing back.
    counts: bool,
}

pub(super) type Users = SmallVec<[PlacedUse; 1]>;

enum Destination {
    Stay,
    Pile(usize),
    Region(Spot, usize),
    Merge(Spot),
}

/// What an op and all that is nested in it do and use.
#[derive(Default)]
struct Summary {
    effects: Vec<Effect>,
    uses: Vec<SummaryUse>,
    /// How deep its regions nest.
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

pub(super) struct Sweep<'a, 'f> {
    function: &'a mut Function<'f>,
    block: Block,
    depth: usize,
    round: Round,
    /// The ifs that move only to merge.
    held: FxHashSet<Op>,
    /// The earliest op of each pile.
    tops: Vec<Spot>,
    barriers: Barriers<Spot>,
    /// For each condition, the earliest if.
    ifs: FxHashMap<Value, Spot>,
    /// The ops that no if has passed on its way to a merge.
    unpassed: BinaryHeap<Spot>,
    joins: Joins,
}

impl<'a, 'f> Sweep<'a, 'f> {
    /// Returns whether any op left the block.
    pub fn run(function: &'a mut Function<'f>, block: Block, depth: usize, round: Round) -> bool {
        let held = if round == Round::Free { Vec::new() } else { function.twins(block) };
        let ops: Vec<Op> = function.body.ops(block).collect();
        let mut sweep = Self {
            function,
            block,
            depth,
            round,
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

    fn summarise(&self, op: Op, summary: &mut Summary) {
        summary.effects.clear();
        summary.uses.clear();
        summary.height = 0;
        self.add_to_summary(op, None, summary);
        let (body, mut depth) = (&*self.function.body, 0);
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

    fn visit(&mut self, op: Op, summary: &Summary) {
        let users = std::mem::take(&mut self.function.users[op]);
        let (destination, refusal) = self.choose(op, summary, &users);
        self.function.refusals[op] = refusal;
        let (spot, inside) = match destination {
            Destination::Stay => (self.start_pile(op), None),
            Destination::Pile(pile) => (self.land(op, pile), None),
            Destination::Region(holder, arm) => (self.sink(op, holder, arm), Some(arm)),
            Destination::Merge(second) => (self.merge(op, second, &users), None),
        };
        self.forget_stranded(&users, spot, inside);
        let body = &*self.function.body;
        summary.effects.iter().for_each(|&effect| self.barriers.mark(effect, spot));
        for &SummaryUse { source, operand, arm } in &summary.uses {
            let counts = !body.meaning(operand.user).is_debug_record()
                || debug::is_free_to_show(body, body.result(source));
            self.function.users[source].push(PlacedUse { operand, spot, arm: inside.or(arm), counts });
        }
        if spot.op == op && !body.meaning(op).is_debug_record() {
            self.unpassed.push(spot);
            if body.meaning(op) == Meaning::If {
                self.ifs.entry(body.operands(op)[0]).and_modify(|it| *it = spot.max(*it)).or_insert(spot);
            }
        }
    }

    fn choose(&self, op: Op, summary: &Summary, users: &[PlacedUse]) -> (Destination, Option<Refusal>) {
        let body = &*self.function.body;
        if body.meaning(op).is_debug_record() && !self.tops.is_empty() {
            return (Destination::Pile(self.nearest_pile()), None);
        }
        let first_user = users.iter().filter(|it| it.counts).map(|it| it.spot).max();
        let barrier = summary.effects.iter().filter_map(|&it| Some((self.barriers.against(it)?, it)));
        let barrier = barrier.max_by_key(|&(spot, _)| spot);
        // What stands between the op and `goal`, and cannot be passed.
        let obstacle = |goal: Spot| match (first_user, barrier) {
            (Some(user), _) if user > goal => Some(Obstacle::User(user.op)),
            (_, Some((spot, effect))) if spot > goal => Some(Obstacle::Conflict(spot.op, effect)),
            _ => None,
        };
        let mut refusal = None;
        if body.meaning(op) == Meaning::If
            && let Some(&second) = self.ifs.get(&body.operands(op)[0])
        {
            refusal = obstacle(second).map(|obstacle| Refusal::Merge { second: second.op, obstacle });
            if refusal.is_none() && (self.round != Round::Neighbours || self.unpassed.peek() == Some(&second))
            {
                return (Destination::Merge(second), None);
            }
        }
        let Some(first_user) = first_user else { return (Destination::Stay, refusal) };
        let fixed = summary.effects.iter().find(|it| !matches!(it, Effect::Reads(_) | Effect::Traps));
        let is_held = self.held.contains(&op);
        if let Some(arm) = sole_arm(users).filter(|_| !is_held) {
            let obstacle = (fixed.map(|&effect| Obstacle::Own(effect)))
                .or_else(|| self.closed_region(first_user.op, arm, summary))
                .or_else(|| obstacle(first_user));
            let Some(obstacle) = obstacle else { return (Destination::Region(first_user, arm), refusal) };
            refusal = refusal.or(Some(Refusal::Sink { holder: first_user.op, obstacle }));
        }
        let pile = barrier.map_or(first_user, |(spot, _)| spot.max(first_user)).pile;
        let stays = fixed.is_some() || is_held && pile != self.nearest_pile();
        (if stays { Destination::Stay } else { Destination::Pile(pile) }, refusal)
    }

    /// Why the region does not take the op, if it does not.
    fn closed_region(&self, holder: Op, arm: usize, summary: &Summary) -> Option<Obstacle> {
        let body = &*self.function.body;
        match body.meaning(holder) {
            Meaning::For | Meaning::While | Meaning::Parallel | Meaning::Forall => Some(Obstacle::Loop),
            Meaning::If | Meaning::IndexSwitch | Meaning::Execute | Meaning::AllocaScope => {
                match body.blocks(body.regions(holder)[arm]) {
                    [_] => (summary.height > 0 && self.depth + summary.height >= MAX_DEPTH)
                        .then_some(Obstacle::Depth),
                    _ => Some(Obstacle::Blocks),
                }
            }
            _ => Some(Obstacle::Foreign),
        }
    }

    /// The pile that the op being visited already lies on.
    fn nearest_pile(&self) -> usize {
        self.tops.len() - 1
    }

    fn start_pile(&mut self, op: Op) -> Spot {
        let spot = Spot { pile: self.tops.len(), height: 0, op };
        self.tops.push(spot);
        spot
    }

    /// The op goes before those that landed on the pile earlier in the sweep, so they keep their order.
    fn land(&mut self, op: Op, pile: usize) -> Spot {
        if pile != self.nearest_pile() {
            let body = &mut *self.function.body;
            body.remove(op);
            body.insert_before(self.tops[pile].op, op);
            self.note(op, Change::Moved);
        }
        self.tops[pile] = Spot { pile, height: self.tops[pile].height + 1, op };
        self.tops[pile]
    }

    fn sink(&mut self, op: Op, holder: Spot, arm: usize) -> Spot {
        let body = &mut *self.function.body;
        body.remove(op);
        body.prepend(body.blocks(body.regions(holder.op)[arm])[0], op);
        self.note(op, Change::Sunk { holder: holder.op });
        holder
    }

    fn merge(&mut self, op: Op, second: Spot, users: &[PlacedUse]) -> Spot {
        while let Some(&passed) = self.unpassed.peek().filter(|&&spot| spot > second) {
            self.unpassed.pop();
            self.note(passed.op, Change::Hoisted { above: op });
        }
        let Function { context, body, knows_more, .. } = self.function;
        let inside = users.iter().filter(|it| it.spot == second);
        *knows_more |= inside.clone().any(|it| may_be_address(context, body, it.operand.get(body)));
        self.joins.add(body, op, second.op, inside);
        self.note(op, Change::Merged { second: second.op });
        second
    }

    /// Only a debug record can be left where the op that it names no longer reaches.
    fn forget_stranded(&mut self, users: &[PlacedUse], spot: Spot, inside: Option<usize>) {
        let body = &mut *self.function.body;
        for used in users {
            let is_reached =
                if inside.is_some() { (used.spot, used.arm) == (spot, inside) } else { used.spot <= spot };
            if !is_reached {
                let Use { user, position, .. } = used.operand;
                body.forget_operand(user, position as usize);
            }
        }
    }

    fn note(&mut self, op: Op, change: Change) {
        let Function { context, body, tally, changes, .. } = self.function;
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

/// The region that holds all the uses, by its position among those of its op.
fn sole_arm(users: &[PlacedUse]) -> Option<usize> {
    let mut places = users.iter().filter(|it| it.counts).map(|it| (it.spot, it.arm));
    let first = places.next()?;
    first.1.filter(|_| places.all(|place| place == first))
}
