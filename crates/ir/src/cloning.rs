//! Copying the code of one body into another, as inlining does.

use cranelift_entity::SecondaryMap;
use cranelift_entity::packed_option::PackedOption;

use crate::{Block, Body, Op, PhiText, Region, Step, Value};

/// The copy of each block, op and value that [`Body::clone_into`] has copied.
#[derive(Default)]
pub struct CloneMap {
    pub blocks: SecondaryMap<Block, PackedOption<Block>>,
    pub ops: SecondaryMap<Op, PackedOption<Op>>,
    pub values: SecondaryMap<Value, PackedOption<Value>>,
}

impl Body {
    /// Appends a copy of all this body's blocks to `region` of `target`, with their labels, spans and attributes.
    /// Nothing leads to the copies yet, and their returns are still returns.
    ///
    /// Returns `None`, and changes nothing, if the body holds an op that has a body of its own, or a block whose
    /// address is taken. That address would still lead to the original.
    pub fn clone_into(&self, target: &mut Self, region: Region) -> Option<CloneMap> {
        if self.nested_ops(Self::ROOT).any(|op| self.inner(op).is_some())
            || self.blocks(Self::ROOT).iter().any(|&block| self.is_address_taken(block))
        {
            return None;
        }
        let mut map = CloneMap::default();
        self.clone_definitions(target, region, &mut map);
        // A use may come before its definition in the text, so operands and edges wait for a second walk.
        for op in self.nested_ops(Self::ROOT) {
            let copy = map.ops[op].expand()?;
            let copies = |values: &[Value]| -> Option<Vec<Value>> {
                values.iter().map(|&value| map.values[self.resolve(value)].expand()).collect()
            };
            target.set_operands(copy, &copies(self.operands(op))?);
            for &edge in self.edges(op) {
                target.add_edge(
                    copy,
                    map.blocks[self.target(edge)].expand()?,
                    &copies(self.edge_arguments(edge))?,
                );
            }
        }
        for (&phi, text) in &self.phi_texts {
            if let Some(copy) = map.values[phi].expand() {
                let order = text.order.iter().filter_map(|&block| map.blocks[block].expand()).collect();
                target.set_phi_text(copy, PhiText { order, ..text.clone() });
            }
        }
        Some(map)
    }

    /// Copies the regions, blocks, ops and values, but no operand or edge.
    fn clone_definitions(&self, target: &mut Self, root: Region, map: &mut CloneMap) {
        let mut regions = vec![root; self.region_count()];
        let mut clone_value = |value: Value, target: &mut Self| {
            let copy = target.create_value(self.type_of(value), self.label(value), self.value_span(value));
            map.values[value] = copy.into();
            copy
        };
        // The copy of the region that the walk is in, and of each region around it.
        let mut open = Vec::new();
        for step in self.walk(Self::ROOT) {
            match (step, open.last().copied()) {
                (Step::EnterRegion(region), _) => open.push(regions[region.as_u32() as usize]),
                (Step::LeaveRegion(_), _) => _ = open.pop(),
                (Step::Block(block), Some(region)) => {
                    let copy = target.create_block(self.block_label(block), self.block_span(block));
                    target.append_block(region, copy);
                    map.blocks[block] = copy.into();
                    for &argument in self.arguments(block) {
                        let argument = clone_value(argument, target);
                        target.attach_argument(copy, argument);
                    }
                }
                (Step::Op(op), Some(region)) if let Some(&block) = target.blocks(region).last() => {
                    let copy = target.create_op(self.def(op), &[], &[], self.span(op));
                    target.set_attributes(copy, self.attributes(op).iter().copied());
                    target.set_inline(copy, self.is_inline(op));
                    target.set_temporary(copy, self.is_temporary(op));
                    target.append(block, copy);
                    map.ops[op] = copy.into();
                    for &result in self.results(op) {
                        let result = clone_value(result, target);
                        target.attach_result(copy, result);
                    }
                    for &inner in self.regions(op) {
                        regions[inner.as_u32() as usize] = target.add_region(copy);
                    }
                }
                _ => {}
            }
        }
    }
}
