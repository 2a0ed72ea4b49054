//! Output.

use super::format::format;
use super::{Call, Plain};
use crate::machine::VA_LIST_NEXT;
use crate::stop::{Cause, Result, Stop};

pub const MAX_OUTPUT_BYTES: usize = 16 << 20;

/// The number is the `FILE` pointer. It lies near null, so nothing can be read through it.
#[derive(Clone, Copy)]
pub enum Stream {
    Out = 0x100,
    Error = 0x200,
}

impl Stream {
    /// The stream that an external global holds.
    pub fn named(name: &str) -> Option<Self> {
        match name {
            "stdout" | "__stdoutp" => Some(Self::Out),
            "stderr" | "__stderrp" => Some(Self::Error),
            _ => None,
        }
    }
}

pub(super) fn find(name: &str) -> Option<Plain> {
    Some(match name {
        "printf" => |call| call.print(Stream::Out, format),
        "vprintf" => |call| call.print(Stream::Out, format_list),
        "fprintf" => |call| call.stream().and_then(|stream| call.print(stream, format)),
        "vfprintf" => |call| call.stream().and_then(|stream| call.print(stream, format_list)),
        "sprintf" => |call| call.print_to_buffer(false, format),
        "vsprintf" => |call| call.print_to_buffer(false, format_list),
        "snprintf" => |call| call.print_to_buffer(true, format),
        "vsnprintf" => |call| call.print_to_buffer(true, format_list),
        "puts" => |call| call.print(Stream::Out, |_, line| Ok([line, b"\n"].concat())),
        "fputs" => |call| {
            let (text, stream) = (call.string()?, call.stream()?);
            call.put(stream, &text).map(|_| 1)
        },
        "putchar" => |call| {
            let byte = call.int()? as u8;
            call.put(Stream::Out, &[byte]).map(|_| byte.into())
        },
        "putc" | "fputc" => |call| {
            let (byte, stream) = (call.int()? as u8, call.stream()?);
            call.put(stream, &[byte]).map(|_| byte.into())
        },
        "fwrite" => |call| {
            let (address, size, count, stream) = (call.long()?, call.long()?, call.long()?, call.stream()?);
            let bytes = (0..size.saturating_mul(count)).map(|offset| call.byte(address, offset));
            let bytes = bytes.collect::<Result<Vec<u8>>>()?;
            call.put(stream, &bytes).map(|_| if size == 0 { 0 } else { count })
        },
        "fflush" => |_| Ok(0),
        _ => return None,
    })
}

type Formatter = fn(&mut Call, &[u8]) -> Result<Vec<u8>>;

fn format_list(call: &mut Call, template: &[u8]) -> Result<Vec<u8>> {
    let list = call.long()?;
    let next = call.memory.load(list.wrapping_add(VA_LIST_NEXT), 64)?.defined("the va_list")?;
    let arguments = call.memory.read(next, call.memory.room(next) * 8)?;
    format(
        &mut Call { library: call.library, memory: call.memory, arguments: &arguments, span: call.span },
        template,
    )
}

impl Call<'_> {
    fn stream(&mut self) -> Result<Stream> {
        let pointer = self.long()?;
        let stream = [Stream::Out, Stream::Error].into_iter().find(|&stream| stream as u64 == pointer);
        stream.ok_or_else(|| Stop::undefined("this writes to a stream that is neither stdout nor stderr"))
    }

    fn print(&mut self, stream: Stream, formatter: Formatter) -> Result<u64> {
        let template = self.string()?;
        let text = formatter(self, &template)?;
        self.put(stream, &text)
    }

    fn print_to_buffer(&mut self, is_bounded: bool, formatter: Formatter) -> Result<u64> {
        let (buffer, size) = (self.long()?, if is_bounded { self.long()? } else { u64::MAX });
        let template = self.string()?;
        let text = formatter(self, &template)?;
        if size > 0 {
            self.write_string(buffer, &text[..(size - 1).min(text.len() as u64) as usize])?;
        }
        Ok(text.len() as u64)
    }

    fn put(&mut self, stream: Stream, bytes: &[u8]) -> Result<u64> {
        let output = match stream {
            Stream::Out => &mut self.library.stdout,
            Stream::Error => &mut self.library.stderr,
        };
        if output.len() + bytes.len() > MAX_OUTPUT_BYTES {
            return Err(too_much_output());
        }
        output.extend_from_slice(bytes);
        Ok(bytes.len() as u64)
    }
}

pub fn too_much_output() -> Stop {
    Stop::new(Cause::OverLimit, format!("the program prints more than {} MiB", MAX_OUTPUT_BYTES >> 20))
}
