//! The ways in which a program ends, and what it registers to run at its end.

use super::{LibraryCall, SimpleRoutine};
use crate::stop::{Cause, Cleanup, Result, Stop};
use crate::word::Word;

/// The functions to call when the program ends. Each list is in the order of registration, and runs backwards.
#[derive(Default)]
pub struct Handlers {
    at_thread_exit: Vec<Handler>,
    at_exit: Vec<Handler>,
    at_quick_exit: Vec<Handler>,
}

pub struct Handler {
    pub function: u64,
    /// The object of a C++ destructor.
    pub argument: u64,
}

impl Handler {
    /// Takes the argument of `atexit`.
    fn take_function(call: &mut LibraryCall) -> Result<Self> {
        Ok(Self { function: call.word()?, argument: 0 })
    }

    /// Takes the first two arguments of `__cxa_atexit`.
    fn take_destructor(call: &mut LibraryCall) -> Result<Self> {
        Ok(Self { function: call.word()?, argument: call.word()? })
    }
}

impl Handlers {
    /// Removes the handler that runs next. A handler may itself register more.
    pub fn take_next(&mut self, cleanup: Cleanup) -> Option<Handler> {
        match cleanup {
            Cleanup::Full => self.at_thread_exit.pop().or_else(|| self.at_exit.pop()),
            Cleanup::Quick => self.at_quick_exit.pop(),
            Cleanup::None => None,
        }
    }
}

pub(super) fn find(name: &str) -> Option<SimpleRoutine> {
    Some(match name {
        "exit" => |call| Err(Stop::Exit(call.int()?, Cleanup::Full)),
        "quick_exit" => |call| Err(Stop::Exit(call.int()?, Cleanup::Quick)),
        "_exit" | "_Exit" => |call| Err(Stop::Exit(call.int()?, Cleanup::None)),
        "abort" => |_| Err(Stop::new(Cause::Aborted, "the program calls abort")),

        "atexit" => |call| register(call, Handler::take_function, |handlers| &mut handlers.at_exit),
        "at_quick_exit" => {
            |call| register(call, Handler::take_function, |handlers| &mut handlers.at_quick_exit)
        }
        "__cxa_atexit" => |call| register(call, Handler::take_destructor, |handlers| &mut handlers.at_exit),
        "__cxa_thread_atexit" | "_tlv_atexit" => {
            |call| register(call, Handler::take_destructor, |handlers| &mut handlers.at_thread_exit)
        }
        // The first byte of a guard says whether its static variable has been constructed.
        "__cxa_guard_acquire" => |call| {
            let guard = call.word()?;
            Ok((call.byte(guard, 0)? == 0).into())
        },
        "__cxa_guard_release" => |call| {
            let guard = call.word()?;
            call.memory.store(guard, 8, Word::new(1)).map(|()| 0)
        },

        "__assert_fail" | "_assert" => |call| failed_assertion(&call.string()?),
        // macOS passes the function, the file and the line before the condition.
        "__assert_rtn" => |call| {
            let _place = (call.word()?, call.word()?, call.int()?);
            failed_assertion(&call.string()?)
        },
        "_wassert" => |call| {
            let start = call.word()?;
            let units =
                (0..MAX_QUOTED_UNITS).map(|index| call.memory.load(start.wrapping_add(2 * index), 16));
            let units: Vec<u16> =
                units.map_while(|unit| Some(unit.ok()?.bits as u16).filter(|&unit| unit != 0)).collect();
            failed_assertion(String::from_utf16_lossy(&units).as_bytes())
        },
        _ => return None,
    })
}

/// The most UTF-16 units of a condition that a message quotes.
const MAX_QUOTED_UNITS: u64 = 4096;

fn register(
    call: &mut LibraryCall,
    take_handler: fn(&mut LibraryCall) -> Result<Handler>,
    list: fn(&mut Handlers) -> &mut Vec<Handler>,
) -> Result<u64> {
    let handler = take_handler(call)?;
    call.memory.reserve(size_of::<Handler>() as u64)?;
    list(&mut call.library.exit_handlers).push(handler);
    Ok(0)
}

fn failed_assertion(condition: &[u8]) -> Result<u64> {
    Err(Stop::new(Cause::Aborted, format!("an assertion fails: {}", String::from_utf8_lossy(condition))))
}
