//! Translates a function's parameters, and its calls, returns and branches.
//!
//! A *slot* is the registers that hold a value. A jump names its target by the index of an *edge*, which also
//! has the moves that pass the block arguments: see [`super::edges`].

use phiground_ir::eval::low_bits;
use phiground_ir::{Body, GotoCase, Meaning, OpRef, Parameter, Value};

use super::Translator;
use crate::code::{Action, Argument, ByValue, Call, SlowAction, Switch};
use crate::stop::{Cause, Result, Stop};
use crate::variadic::{Convention, VA_LIST_WORDS};

impl Translator<'_> {
    /// Gives slots to the parameters, and to the `va_list` of a variadic function.
    pub(super) fn parameters(&mut self) -> Result<()> {
        let (Some(function), Some(entry)) = (self.program.module.owner(self.id), self.body.entry(Body::ROOT))
        else {
            return Err(Stop::unsupported("a function without a body"));
        };
        for (index, &value) in self.body.arguments(entry).iter().enumerate() {
            let parameter = self.argument(value, function.parameter(index))?;
            self.function.parameters.push(parameter);
        }
        if function.is_variadic()
            && let Ok(convention) = self.variadic_convention()
        {
            self.function.va_list = Some((self.fresh(VA_LIST_WORDS * 64)?.register, convention));
        }
        Ok(())
    }

    /// How this function's `va_list` is laid out. The function's own calling convention takes precedence over
    /// that of the target.
    pub(super) fn variadic_convention(&self) -> Result<Convention> {
        let function = self.program.module.owner(self.id).filter(|function| function.is_variadic());
        let convention = match function.and_then(|function| function.calling_convention()) {
            Some("win64cc") => Some(Convention::Win64),
            Some("x86_64_sysvcc") => Some(Convention::SystemV),
            _ => self.program.target.variadic_convention,
        };
        convention.ok_or_else(|| Stop::unsupported("the va_list of this target"))
    }

    /// Describes an argument or a parameter, with the size of its copy if it is `byval`.
    fn argument(&mut self, value: Value, attributes: Parameter) -> Result<Argument> {
        let by_value = attributes.by_value().map(|ty| {
            let align = attributes.alignment().or(self.context.layout(ty).map(|layout| layout.align));
            self.element_size(ty).map(|size| ByValue { size, align: align.unwrap_or(1) })
        });
        Ok(Argument {
            by_value: by_value.transpose()?,
            slot: self.slot(value)?,
            ty: self.body.type_of(value),
        })
    }

    pub(super) fn control(&mut self, op: OpRef) -> Result<()> {
        let edges = self.body.edges(op.op);
        let action = match op.meaning() {
            Meaning::Call => return self.call(op),
            Meaning::Yield => return self.yield_values(op),
            // Nothing that the interpreter has can throw.
            Meaning::Invoke => {
                self.call(op).and_then(|()| self.translate_edge(edges[0])).map(Action::Jump)?
            }
            Meaning::Return => Action::Return(self.slots(op.operands())?.into()),
            Meaning::Branch => Action::Jump(self.translate_edge(edges[0])?),
            Meaning::CondBranch => {
                let edges = [self.translate_edge(edges[0])?, self.translate_edge(edges[1])?];
                Action::Branch { condition: self.operand(op, 0)?.register, edges }
            }
            Meaning::Switch => {
                let edges = edges.iter().map(|&edge| self.translate_edge(edge)).collect::<Result<_>>()?;
                self.switch(op, edges)?
            }
            Meaning::Condition => return self.condition(op),
            _ => {
                // The only other op that comes here is an assertion.
                let message = format!("an assertion fails: {}", op.text("msg").unwrap_or_default());
                let otherwise = Stop::new(Cause::Aborted, message);
                SlowAction::Require { condition: self.operand(op, 0)?.register, otherwise }.into()
            }
        };
        self.emit(action);
        Ok(())
    }

    fn call(&mut self, op: OpRef) -> Result<()> {
        if op.is_idle_call() {
            return Ok(());
        }
        let callee = match op.callee() {
            Some(name) => self.number(self.address_of(name)?)?,
            None => self.operand(op, 0)?,
        };
        let arguments = op.call_arguments().iter().enumerate();
        let arguments = arguments.map(|(index, &value)| self.argument(value, op.parameter(index)));
        let arguments = arguments.collect::<Result<_>>()?;
        let results = self.slots(op.results())?;
        let result_types = self.body.types_of(op.results()).collect();
        self.emit(Action::Call(Box::new(Call { callee: callee.register, arguments, results, result_types })));
        Ok(())
    }

    /// The address of a block is represented by a number, so an indirect branch can be a switch.
    pub(super) fn block_address(&mut self, op: OpRef, block_number: u64) -> Result<()> {
        let to = self.result(op)?;
        let from = self.number(block_number)?;
        self.copy(to, from);
        Ok(())
    }

    pub(super) fn computed_goto(&mut self, op: OpRef, cases: &[GotoCase]) -> Result<()> {
        let edges = self.body.edges(op.op).iter().map(|&edge| self.translate_edge(edge));
        let edges: Vec<u32> = edges.collect::<Result<_>>()?;
        let mut cases = Vec::from_iter(cases.iter().map(|case| (case.block_number.into(), edges[case.edge])));
        cases.sort_by_key(|case| case.0);
        cases.dedup_by_key(|case| case.0);
        let selector = self.operand(op, 0)?;
        let elsewhere = self.label();
        let default = self.edge(elsewhere, &[], &[])?;
        self.emit(Action::Switch(Box::new(Switch { selector, cases, default })));
        self.bind(elsewhere);
        // The error becomes an instruction at `elsewhere`, so only a run that takes the default stops.
        Err(Stop::undefined("this jumps to an address that is none of its destinations"))
    }

    /// Builds the action for a switch. `edges` has the default first, and then the cases.
    pub(super) fn switch(&mut self, op: OpRef, edges: Vec<u32>) -> Result<Action> {
        let selector = self.field(op.operands()[0])?.slot;
        let values = op.case_values().map(|value| value as u128 & low_bits(selector.bits));
        let mut cases: Vec<_> = values.zip(edges[1..].iter().copied()).collect();
        cases.sort_by_key(|case| case.0);
        cases.dedup_by_key(|case| case.0);
        Ok(Action::Switch(Box::new(Switch { selector, cases, default: edges[0] })))
    }
}
