//! The printed name of each value and block.
//!
//! A name is claimed at the value's first mention, even if that is a use, and is free again when its region ends.
//! The name is thus claimed for exactly the stretch of text in which a reader has it in scope.

use cranelift_entity::SecondaryMap;
use phiground_ir::{Block, Body, BodyId, Context, Def, Label, Module, Region, Step, Value, Walk};

use crate::cursor::ByteSet;
use crate::output::{Output, Print};
use crate::unique::{PrintedName, UniqueNames};

pub struct Names<'a> {
    module: &'a Module,
    values: UniqueNames<'a>,
    blocks: UniqueNames<'a>,
    bodies: SecondaryMap<BodyId, BodyNames>,
}

#[derive(Clone, Default)]
struct BodyNames {
    /// The name of each value, and its position if it is a member of a group such as `%pair:2`.
    values: SecondaryMap<Value, Option<(PrintedName, Option<u32>)>>,
    blocks: SecondaryMap<Block, Option<PrintedName>>,
    /// The names to release at the end of each region.
    claimed: SecondaryMap<Region, Vec<PrintedName>>,
}

/// Splits results into groups. Neighbours with the same label are one group, which is written `%pair:2`.
pub fn groups<'a>(body: &'a Body, results: &'a [Value]) -> impl Iterator<Item = &'a [Value]> {
    results.chunk_by(|&a, &b| body.label(a) == body.label(b) && body.label(a) != Label::None)
}

impl<'a> Names<'a> {
    pub fn new(module: &'a Module) -> Self {
        let values = UniqueNames::new(&module.context);
        let blocks = UniqueNames::new(&module.context);
        Self { module, values, blocks, bodies: SecondaryMap::new() }
    }

    /// Names the values and blocks of a body. The names in its root region stay taken until [`Self::leave`], so
    /// that nested bodies do not shadow them.
    pub fn enter(&mut self, id: BodyId) {
        let body = &self.module.bodies[id];
        self.values.start_round();
        let read = (0..body.value_count() as u32)
            .map(Value::from_u32)
            .take_while(|&value| !body.is_new_value(value));
        read.for_each(|value| self.values.reserve(body.label(value)));
        let mut names = BodyNames::default();
        names.values.resize(body.value_count());
        let mut walk = Walk::new(Body::ROOT);
        while let Some(step) = walk.next(body) {
            let mut claim = |value: Value| {
                if names.values[value].is_none() && body.definition(value) != Def::None {
                    self.claim_value(body, value, &mut names);
                }
            };
            match step {
                Step::Block(block) => body.arguments(block).iter().copied().for_each(claim),
                Step::Op(op) => {
                    body.uses(op).for_each(&mut claim);
                    if body.regions(op).is_empty() {
                        body.results(op).iter().copied().for_each(claim);
                    }
                }
                Step::LeaveOp(op) => body.results(op).iter().copied().for_each(claim),
                Step::EnterRegion(region) => self.name_blocks(body, region, &mut names),
                Step::LeaveRegion(Body::ROOT) => {}
                Step::LeaveRegion(region) => self.release(&mut names, region),
            }
        }
        self.bodies[id] = names;
    }

    pub fn leave(&mut self, id: BodyId) {
        let mut names = std::mem::take(&mut self.bodies[id]);
        self.release(&mut names, Body::ROOT);
    }

    fn release(&mut self, names: &mut BodyNames, region: Region) {
        std::mem::take(&mut names.claimed[region]).into_iter().for_each(|name| self.values.release(name));
    }

    #[inline(never)]
    fn claim_value(&mut self, body: &Body, value: Value, names: &mut BodyNames) {
        let context = &self.module.context;
        let name = match body.label(value) {
            label @ Label::Text(text) => {
                let is_from_text = !body.is_new_value(value);
                let is_legal = context.language.has_mlir_names && is_from_text || is_legal(&context[text]);
                let exact = if is_legal { self.values.try_claim(label, is_from_text) } else { None };
                exact.unwrap_or_else(|| self.values.claim_like(&legal_stem(context, label, "v")))
            }
            label => self
                .values
                .try_claim(label, !body.is_new_value(value))
                .unwrap_or_else(|| self.values.claim_number()),
        };
        let region = body.defining_block(value).and_then(|block| body.region_of(block));
        names.claimed[region.unwrap_or(Body::ROOT)].push(name);
        // The other members of the value's group share its name.
        let group = match body.definition(value) {
            Def::Result { op, index } if body.results(op).len() > 1 && body.label(value) != Label::None => {
                let results = body.results(op);
                let same = |other: &&Value| body.label(**other) == body.label(value);
                let (before, after) = results.split_at(index as usize);
                let earlier = before.iter().rev().take_while(same);
                let later = after.iter().take_while(same);
                &results[before.len() - earlier.count()..before.len() + later.count()]
            }
            _ => return names.values[value] = Some((name, None)),
        };
        for (position, &member) in (0..).zip(group) {
            names.values[member] = Some((name, (group.len() > 1).then_some(position)));
        }
    }

    /// Names the blocks of a region. Legal labels are claimed first, so that no invented name displaces one.
    fn name_blocks(&mut self, body: &Body, region: Region, names: &mut BodyNames) {
        let context = &self.module.context;
        let blocks = body.blocks(region);
        if let [only] = *blocks
            && body.block_label(only) == Label::None
        {
            return;
        }
        self.blocks.start_round();
        for &block in blocks {
            let label = body.block_label(block);
            if !matches!(label, Label::Text(text) if !is_legal(&context[text])) {
                names.blocks[block] = self.blocks.try_claim(label, true);
            }
        }
        for (position, &block) in blocks.iter().enumerate() {
            names.blocks[block].get_or_insert_with(|| match body.block_label(block) {
                Label::None => self.blocks.claim_like(&format!("bb{position}")),
                label => self.blocks.claim_like(&legal_stem(context, label, "bb")),
            });
        }
        blocks.iter().filter_map(|&block| names.blocks[block]).for_each(|name| self.blocks.release(name));
    }

    /// Writes `%name`, and returns the value's position if it is one of a group.
    #[inline(always)]
    pub fn write_value(&self, body: BodyId, value: Value, out: &mut Output) -> Option<u32> {
        // A lesson shows merges that still wait for operands.
        let Some((name, member)) = self.bodies[body].values[value] else {
            out.put("?");
            return None;
        };
        self.values.write(name, out.put("%"));
        member
    }

    pub fn write_block(&self, body: BodyId, block: Block, out: &mut Output) {
        match self.bodies[body].blocks[block] {
            Some(name) => self.blocks.write(name, out.put("^")),
            None => _ = out.put("^bb0"),
        }
    }
}

/// Whether MLIR allows this name after a sigil. A name from another language may hold any characters.
fn is_legal(name: &str) -> bool {
    let set = if name.starts_with(|first: char| first.is_ascii_digit()) {
        &ByteSet::DIGITS
    } else {
        &ByteSet::NAME
    };
    !name.is_empty() && name.bytes().all(|byte| set.has(byte))
}

/// A legal name like the label that stays legal with a suffix.
fn legal_stem(context: &Context, label: Label, prefix: &str) -> String {
    let text = context.label_text(label).unwrap_or_default();
    let stem =
        text.replace(|character: char| !character.is_ascii() || !ByteSet::NAME.has(character as u8), "_");
    if stem.starts_with(|first: char| !first.is_ascii_digit()) { stem } else { format!("{prefix}{stem}") }
}
