//! Def-use chains. The IR keeps no use lists, so a pass that needs them builds this table in one walk.

use std::ops::Index;

use super::Lists;
use crate::{Body, Edge, Op, Value};

/// The uses of each value of a body, in the order of the text. Index the table with a [`Value`].
///
/// A use of a replaced value counts as a use of its replacement. Debug records count as users.
pub struct Uses(Lists<Use>);

/// One place where an op reads a value: an operand, or an argument on one of the op's edges.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Use {
    pub user: Op,
    pub edge: Option<Edge>,
    /// The position among the edge's arguments if there is an edge, and otherwise among the operands.
    pub position: u32,
}

impl Uses {
    pub fn new(body: &Body) -> Self {
        let mut pairs = Vec::with_capacity(body.op_count());
        for op in body.nested_ops(Body::ROOT) {
            Use::for_each(body, op, |value, used| pairs.push((body.resolve(value).as_u32(), used)));
        }
        Self(Lists::group(body.value_count(), &pairs))
    }
}

impl Index<Value> for Uses {
    type Output = [Use];

    /// A value that was made after the table has no uses in it.
    fn index(&self, value: Value) -> &[Use] {
        if (value.as_u32() as usize) < self.0.key_count() { &self.0[value.as_u32()] } else { &[] }
    }
}

impl Use {
    /// Visits each value that `user` reads: its operands, then the arguments of its edges.
    #[inline]
    pub fn for_each(body: &Body, user: Op, mut visit: impl FnMut(Value, Self)) {
        for (position, &value) in (0..).zip(body.operands(user)) {
            visit(value, Self { user, edge: None, position });
        }
        for &edge in body.edges(user) {
            for (position, &value) in (0..).zip(body.edge_arguments(edge)) {
                visit(value, Self { user, edge: Some(edge), position });
            }
        }
    }

    /// The value that is read here now.
    pub fn get(self, body: &Body) -> Value {
        match self.edge {
            Some(edge) => body.edge_arguments(edge)[self.position as usize],
            None => body.operands(self.user)[self.position as usize],
        }
    }

    pub fn set(self, body: &mut Body, value: Value) {
        match self.edge {
            Some(edge) => body.edge_arguments_mut(edge)[self.position as usize] = value,
            None => body.operands_mut(self.user)[self.position as usize] = value,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::dialects::{arith, cf};
    use crate::{Label, Span, Type};

    #[test]
    fn operands_and_edge_arguments_are_uses_of_the_replacement() {
        let mut body = Body::default();
        let block = body.create_block(Label::None, Span::default());
        body.append_block(Body::ROOT, block);
        let [kept, replaced] = [Type::I64; 2].map(|ty| body.add_argument(block, ty));
        let add = body.create_op(&arith::ADDI, &[kept, replaced], &[Type::I64], Span::default());
        let branch = body.create_op(&cf::BR, &[], &[], Span::default());
        let edge = body.add_edge(branch, block, &[body.result(add), kept]);
        body.append(block, add);
        body.append(block, branch);
        body.replace(replaced, kept);

        let uses = Uses::new(&body);
        let operand = |position| Use { user: add, edge: None, position };
        let passed = |position| Use { user: branch, edge: Some(edge), position };
        assert_eq!(uses[kept], [operand(0), operand(1), passed(1)]);
        assert_eq!(uses[body.result(add)], [passed(0)]);
        assert_eq!(uses[replaced], []);
        assert_eq!(uses[body.add_argument(block, Type::I64)], []);
    }
}
