//! Printing a large module on several threads.
//!
//! The module's text is divided into *shares*, each of which starts at a *definition*: a function or a global that
//! has only modules around it. Each thread has a printer of its own, which walks the module from its start, steps
//! over the definitions before its share, and stops at the first one after it. The printer thus reaches its share
//! with the right indentation and the right names in scope, and the texts of the shares need only be joined.

use phiground_ir::limits::MAX_OUTPUT_BYTES;
use phiground_ir::{Body, BodyId, Listing, Meaning, Module, OpRef};

use crate::output::Output;

/// Divides the module into shares for `print`, which prints and joins them. A debug build then prints the module
/// again as one share, and compares the texts.
pub fn print_in_shares(module: &Module, source_map: bool, print: impl Fn(&[Share]) -> Listing) -> Listing {
    // The positions in a source map count from the start of the whole text, so one printer must make it.
    let count = if source_map || !prints_in_order_of_ids(module) { 1 } else { module.threads() };
    let shares = divide(module, count);
    let listing = print(&shares);
    // Past the limit on output, each printer stops where its own text has become too long.
    if cfg!(debug_assertions) && shares.len() > 1 && listing.text.len() <= MAX_OUTPUT_BYTES {
        assert!(listing.text == print(&[Share::WHOLE]).text, "printing in shares has changed the text");
    }
    listing
}

/// A stretch of the module's text. Definitions are identified by their bodies.
#[derive(Clone, Copy)]
pub struct Share {
    /// The definition that starts the share, or `None` for the start of the file.
    first: Option<BodyId>,
    /// The definition that starts the next share, or `None` for the end of the file.
    end: Option<BodyId>,
}

/// What a printer must do with the op that it has come to.
#[derive(PartialEq)]
pub enum Visit {
    /// The op is a definition of an earlier share.
    Skip,
    Print,
    /// The op starts the next share.
    Stop,
}

impl Share {
    const WHOLE: Self = Self { first: None, end: None };

    /// A printer calls this before each op that may have a body. At the share's first definition, the text so far is
    /// dropped from `out`, since an earlier share has it too.
    #[inline]
    pub fn visit(self, op: OpRef, out: &mut Output) -> Visit {
        let body = op.body.inner(op.op);
        if body.is_none() || is_module(op) {
            return Visit::Print;
        }
        if body == self.end {
            return Visit::Stop;
        }
        if body < self.first {
            return Visit::Skip;
        }
        if body == self.first {
            out.text.clear();
        }
        Visit::Print
    }
}

/// Makes up to `count` shares, with about the same number of ops in each.
fn divide(module: &Module, count: usize) -> Vec<Share> {
    let total_ops: usize = module.bodies.values().map(Body::op_count).sum();
    let mut shares = Vec::new();
    let mut first = None;
    let mut ops_so_far = 0;
    for (id, body) in &module.bodies {
        let started = shares.len() + 1;
        let is_share_full = ops_so_far + body.op_count() / 2 >= total_ops * started / count;
        if is_share_full && started < count && is_definition(module, id) {
            shares.push(Share { first, end: Some(id) });
            first = Some(id);
        }
        ops_so_far += body.op_count();
    }
    shares.push(Share { first, end: None });
    shares
}

/// Whether the definitions are sure to be printed in the order of their ids, which is the order of reading. They are
/// not if a module holds an op with regions, because such an op may print its regions in another order.
fn prints_in_order_of_ids(module: &Module) -> bool {
    module
        .bodies
        .iter()
        .all(|(id, body)| body.region_count() == 1 || module.owner(id).is_some_and(|op| !is_module(op)))
}

/// Whether the body is that of a definition which no pass has removed.
fn is_definition(module: &Module, id: BodyId) -> bool {
    let is_in_a_block = |op: OpRef| op.body.block_of(op.op).is_some();
    let outer_body = |id: &BodyId| module.bodies[*id].owner.map(|(outer, _)| outer);
    let mut enclosing_ops =
        std::iter::successors(outer_body(&id), outer_body).filter_map(|id| module.owner(id));
    module.owner(id).is_some_and(|op| !is_module(op) && is_in_a_block(op))
        && enclosing_ops.all(|op| is_module(op) && is_in_a_block(op))
}

fn is_module(op: OpRef) -> bool {
    op.meaning() == Meaning::Module
}
