//! `stdio.h`, as far as it writes to `stdout`, `stderr` and strings.
//!
//! A routine gets a [`LibraryCall`], whose methods such as `word`, `int` and `string` each take the next
//! argument. A *fortified* function is a variant such as `__sprintf_chk`, which `_FORTIFY_SOURCE` calls to
//! check the size of a buffer.

use super::format::format;
use super::{LibraryCall, Output, SimpleRoutine};
use crate::memory::address::STREAMS;
use crate::stop::{Result, Stop};
use crate::variadic::VaList;

#[derive(Clone, Copy)]
pub enum Stream {
    Out,
    Error,
}

/// A member of the `printf` family.
#[derive(Clone, Copy)]
pub struct Printer {
    destination: Destination,
    /// Whether the function takes a `va_list`, as `vprintf` does.
    takes_list: bool,
    /// Whether a flag, and the size of any buffer, come before the format, as in `__sprintf_chk`.
    is_fortified: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Destination {
    Stdout,
    Stream,
    Buffer,
    BoundedBuffer,
}

impl Stream {
    /// The stream that the global variable with this name points to.
    pub fn named(name: &str) -> Option<Self> {
        match name {
            "stdout" | "__stdoutp" => Some(Self::Out),
            "stderr" | "__stderrp" => Some(Self::Error),
            _ => None,
        }
    }

    /// The `FILE` pointer.
    pub fn address(self) -> u64 {
        STREAMS[self as usize]
    }
}

/// The routine with this name, unless it belongs to the `printf` family, which [`Printer::named`] finds.
pub(super) fn find(name: &str) -> Option<SimpleRoutine> {
    Some(match name.strip_suffix("_unlocked").unwrap_or(name) {
        "puts" => |call| {
            let line = [&call.string()?[..], b"\n"].concat();
            call.library.stdout.write(&line).map(|()| line.len() as u64)
        },
        "fputs" => |call| {
            let text = call.string()?;
            let stream = call.stream()?;
            call.output(stream).write(&text).map(|()| 1)
        },
        "putchar" => |call| {
            let byte = call.int()? as u8;
            call.library.stdout.write(&[byte]).map(|()| byte.into())
        },
        "putc" | "fputc" | "_IO_putc" => |call| {
            let byte = call.int()? as u8;
            let stream = call.stream()?;
            call.output(stream).write(&[byte]).map(|()| byte.into())
        },
        "fwrite" => |call| {
            let address = call.word()?;
            let size = call.word()?;
            let count = call.word()?;
            let stream = call.stream()?;
            for offset in 0..size.saturating_mul(count) {
                let byte = call.raw_byte(address, offset)?;
                call.output(stream).write_raw(byte)?;
            }
            Ok(if size == 0 { 0 } else { count })
        },
        // Only stdout has a buffer, and a null pointer stands for all streams.
        "fflush" => |call| {
            if call.word()? != Stream::Error.address() {
                call.library.stdout.flush();
            }
            Ok(0)
        },
        // The headers of Windows define the streams and the whole `printf` family in terms of the next three functions.
        "__acrt_iob_func" => |call| match call.int()? {
            1 => Ok(Stream::Out.address()),
            2 => Ok(Stream::Error.address()),
            _ => Err(Stop::unsupported("a use of the standard input")),
        },
        "__stdio_common_vfprintf" => |call| {
            let _options = call.word()?;
            let stream = call.stream()?;
            let text = call.format_with_locale()?;
            call.output(stream).write(&text).map(|()| text.len() as u64)
        },
        "__stdio_common_vsprintf" => |call| {
            const STANDARD_SNPRINTF: u64 = 2;
            let options = call.word()?;
            let buffer = call.word()?;
            let size = call.word()?;
            let text = call.format_with_locale()?;
            if options & STANDARD_SNPRINTF == 0 && buffer != 0 && text.len() as u64 >= size {
                return Err(Stop::unsupported("the truncation of Microsoft's _snprintf"));
            }
            call.write_truncated(buffer, size, &text)
        },
        _ => return None,
    })
}

impl Printer {
    pub(super) fn named(name: &str) -> Option<Self> {
        let fortified = name.strip_prefix("__").and_then(|name| name.strip_suffix("_chk"));
        let name = fortified.or(name.strip_prefix("__mingw_")).unwrap_or(name);
        let destination = match name.strip_prefix('v').unwrap_or(name) {
            "printf" => Destination::Stdout,
            "fprintf" => Destination::Stream,
            "sprintf" => Destination::Buffer,
            "snprintf" => Destination::BoundedBuffer,
            _ => return None,
        };
        Some(Self { destination, takes_list: name.starts_with('v'), is_fortified: fortified.is_some() })
    }

    /// Runs the function, and returns the length of the formatted text.
    pub(super) fn print(self, call: &mut LibraryCall) -> Result<u64> {
        let stream = match self.destination {
            Destination::Stdout => Stream::Out,
            Destination::Stream => call.stream()?,
            Destination::Buffer | Destination::BoundedBuffer => return self.print_to_buffer(call),
        };
        if self.is_fortified {
            call.int()?;
        }
        let text = self.format(call)?;
        call.output(stream).write(&text).map(|()| text.len() as u64)
    }

    fn print_to_buffer(self, call: &mut LibraryCall) -> Result<u64> {
        let buffer = call.word()?;
        let size = if self.destination == Destination::BoundedBuffer { Some(call.word()?) } else { None };
        if self.is_fortified {
            call.int()?;
            call.capacity = call.word()?;
        }
        let text = self.format(call)?;
        let size = size.unwrap_or(text.len() as u64 + 1);
        call.check_capacity(size)?;
        call.write_truncated(buffer, size, &text)
    }

    fn format(self, call: &mut LibraryCall) -> Result<Vec<u8>> {
        let template = call.string()?;
        if self.takes_list {
            call.switch_to_va_list()?;
        }
        format(call, &template)
    }
}

impl LibraryCall<'_> {
    fn stream(&mut self) -> Result<Stream> {
        let pointer = self.word()?;
        match [Stream::Out, Stream::Error].into_iter().find(|stream| stream.address() == pointer) {
            Some(stream) => Ok(stream),
            None if pointer == 0 => Err(Stop::undefined("this writes to a null stream")),
            None => Err(Stop::unsupported("a write to a stream that is neither stdout nor stderr")),
        }
    }

    fn output(&mut self, stream: Stream) -> &mut Output {
        match stream {
            Stream::Out => &mut self.library.stdout,
            Stream::Error => &mut self.library.stderr,
        }
    }

    /// Takes a `va_list`, from which all further arguments then come.
    fn switch_to_va_list(&mut self) -> Result<()> {
        let convention = self.library.target.variadic_convention;
        let convention = convention.ok_or_else(|| Stop::unsupported("the va_list of this target"))?;
        self.va_list = Some(VaList::from_argument(convention, self.word()?, self.memory)?);
        Ok(())
    }

    /// Takes a format, a locale and a `va_list`.
    fn format_with_locale(&mut self) -> Result<Vec<u8>> {
        let template = self.string()?;
        let _locale = self.word()?;
        self.switch_to_va_list()?;
        format(self, &template)
    }

    /// Writes as much of the text as fits in `size` bytes with a final zero, and returns its whole length.
    fn write_truncated(&mut self, buffer: u64, size: u64, text: &[u8]) -> Result<u64> {
        if size > 0 {
            let kept = &text[..(size - 1).min(text.len() as u64) as usize];
            self.memory.write_bytes(buffer, &[kept, &[0]].concat())?;
        }
        Ok(text.len() as u64)
    }
}
