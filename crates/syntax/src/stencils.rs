//! Ops of one shape print alike. A printer prints the first with holes for its operands, and from then on only
//! fills those in.

use phiground_ir::{OpKey, OpMemo, OpRef, Value};
use smallvec::SmallVec;

use crate::output::Print;

#[derive(Default)]
pub struct Stencils(OpMemo<Stencil>);

struct Stencil {
    text: Box<str>,
    /// The position of each hole in the text, and that of its operand.
    holes: SmallVec<[(u16, u16); 4]>,
}

impl Stencils {
    /// Prints a [self-contained](phiground_ir::Meaning::is_self_contained) op as `print` would, with `value`
    /// for its operands.
    /// `value` must first offer its value to [`Output::leaves_hole`](crate::output::Output::leaves_hole).
    #[inline(always)]
    pub fn print<P: Print>(
        &mut self,
        printer: &mut P,
        op: OpRef,
        print: impl Fn(&mut P),
        value: impl Fn(&mut P, Value) -> &mut P,
    ) {
        let Some(shape) = OpKey::of(op) else { return print(printer) };
        let stencil = match self.0.get(&shape) {
            Some(stencil) => stencil,
            None => match Stencil::cut(printer, op, &print) {
                Some(stencil) => self.0.insert(shape, stencil),
                None => return print(printer),
            },
        };
        let (mut start, operands) = (0, op.operands());
        for &(hole, operand) in &stencil.holes {
            value(printer.put(&stencil.text[start..hole.into()]), operands[usize::from(operand)]);
            start = usize::from(hole) + 1;
        }
        printer.put(&stencil.text[start..]);
    }
}

impl Stencil {
    /// Fails if a value is used twice, since its holes could not be told apart. A later op will cut the stencil.
    #[inline(never)]
    fn cut<P: Print>(printer: &mut P, op: OpRef, print: &dyn Fn(&mut P)) -> Option<Self> {
        let start = printer.out().position();
        printer.out().holes = Some(SmallVec::new());
        print(printer);
        let (holes, text) = (printer.out().holes.take()?, printer.out().text[start..].into());
        printer.out().text.truncate(start);
        let holes = holes.into_iter().map(|(position, value)| {
            let mut places = (0..).zip(op.operands()).filter(|place| *place.1 == value);
            let only = places.next().filter(|_| places.next().is_none())?;
            Some(((position - start).try_into().ok()?, only.0))
        });
        Some(Self { holes: holes.collect::<Option<_>>()?, text })
    }
}
