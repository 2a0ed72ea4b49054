//! The messages that say why an access is not allowed.

use phiground_ir::plural;

use super::address::{STREAMS, ZONES, locate, zone_of};
use super::{Memory, ObjectKind};
use crate::stop::{Cause, Fault, Stop};

/// An address below this, in a page that no system maps, is taken for a null pointer with an offset.
const NULL_PAGES: u64 = 1 << 16;

impl Memory {
    /// Diagnoses an access that has failed. `verb` is "reads" or "writes".
    #[cold]
    pub(super) fn refuse(&self, verb: &str, address: u64, bytes: u64) -> Stop {
        let (nearest, _) = locate(address);
        // If the last `inbounds` step strayed here from another object, the message is about the object that
        // it left.
        let start = self
            .last_stray_step
            .filter(|stray_step| stray_step.to == nearest)
            .map_or(nearest, |stray_step| stray_step.from);
        let offset = address.wrapping_sub(start) as i64;
        let unsupported =
            |what: &str| self.fault(start, Cause::Unsupported, format!("not supported: this {verb} {what}"));
        let problem = match self.object(start) {
            None if start == 0 || address < NULL_PAGES => "through a null pointer".into(),
            None if STREAMS.contains(&start) => return unsupported("the inside of a FILE"),
            None => "through a pointer that points at no object".into(),
            Some(object) => match object.kind {
                ObjectKind::Unknown => {
                    return unsupported("a global whose contents the interpreter does not know");
                }
                ObjectKind::Opaque if verb == "reads" => {
                    return unsupported("the machine code of a function");
                }
                ObjectKind::Opaque => "through a pointer to a function".into(),
                ObjectKind::Heap if !object.is_at(start) => "memory that has been freed".into(),
                _ if !object.is_at(start) => "a stack slot after its function or scope has returned".into(),
                _ if object.readable < object.size => "a stack slot after the end of its lifetime".into(),
                ObjectKind::Constant if bytes <= self.bytes_left(address) => "a constant".into(),
                _ => {
                    let is_at_edge = offset == ZONES[zone_of(start)].reach() - 1;
                    let place =
                        if is_at_edge { "far outside".into() } else { format!("at offset {offset} of") };
                    let [bytes, size] =
                        [bytes, object.size.into()].map(|count| plural(count as usize, "byte"));
                    format!("out of bounds: {bytes} {place} an object of {size}")
                }
            },
        };
        self.fault(start, Cause::UndefinedBehaviour, format!("this {verb} {problem}"))
    }

    /// Makes an error about `address`, with the place where its object was allocated, if that is known.
    pub(super) fn fault(&self, address: u64, cause: Cause, message: String) -> Stop {
        let object = self.object(address).filter(|object| object.start == locate(address).0);
        let allocation = object.map(|object| object.origin).filter(|origin| !origin.is_empty());
        Fault { allocation, ..Fault::new(cause, message) }.into()
    }
}
