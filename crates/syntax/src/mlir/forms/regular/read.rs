//! Reading an op by its pattern.

use phiground_ir::table::{Arity, PortId, Property, PropertyKind};
use phiground_ir::{Attr, Type};

use super::{Pattern, Piece, bits_of};
use crate::cursor::Parse;
use crate::mlir::faults;
use crate::mlir::read::{Next, Reader};

impl Pattern {
    #[inline]
    pub fn read(&self, reader: &mut Reader, regions_done: usize) -> Parse<Next> {
        let mut position = self.resume(regions_done);
        while let Some(piece) = self.pieces.get(position) {
            position += 1;
            match *piece {
                Piece::Optional(length) if !comes_next(reader, &self.pieces[position]) => position += length,
                Piece::Optional(_) | Piece::Space => {}
                Piece::Literal("nneg") => {
                    let start = reader.cursor.position();
                    reader.cursor.expect("nneg")?;
                    if !reader.op.def.is_llvm() {
                        reader.tolerate(start, faults::LATER_SYNTAX);
                    }
                }
                Piece::Literal(token) | Piece::Glued(token) => {
                    if !reader.cursor.eat(token) {
                        return reader.end_older_access(token).map(|()| Next::End);
                    }
                }
                Piece::Operands(port) => match reader.op.def.operands[port].arity {
                    Arity::Many => reader.operands(port)?,
                    Arity::Optional if reader.cursor.peek() != b'%' => {}
                    _ => reader.operand(port)?,
                },
                Piece::Quoted(property) if reader.cursor.peek() != b'"' => {
                    let start = reader.cursor.position();
                    reader.property(property)?;
                    reader.tolerate(start, faults::UNQUOTED_PREDICATE);
                }
                Piece::Property(property) | Piece::Quoted(property) => reader.property(property)?,
                Piece::Types(port) => reader.port_types(port)?,
                Piece::Signature(inputs, results) => _ = reader.signature_of(inputs, results)?,
                Piece::Mixed(port, key) => reader.mixed_list(port, key)?,
                Piece::Edge => reader.edge()?,
                Piece::Region => return Ok(Next::region()),
                Piece::Attributes { keyword: false } => reader.attributes()?,
                Piece::Attributes { keyword: true } => reader.attributes_after_keyword()?,
            }
        }
        self.completion.map_or(Ok(()), |complete| complete(reader)).map(|()| Next::End)
    }
}

/// Whether the optional group that starts with this piece comes next in the text.
#[inline]
fn comes_next(reader: &Reader, first: &Piece) -> bool {
    let mut ahead = reader.cursor;
    match first {
        Piece::Literal(token) => ahead.eat(token),
        Piece::Operands(_) => ahead.peek() == b'%',
        Piece::Edge => ahead.peek() == b'^',
        Piece::Region => ahead.peek() == b'{',
        Piece::Property(property) => match property.kind {
            PropertyKind::Symbol | PropertyKind::SymbolName => ahead.peek() == b'@',
            PropertyKind::String => ahead.peek() == b'"',
            PropertyKind::Int(_) => ahead.peek().is_ascii_digit(),
            PropertyKind::Any => ahead.peek() == b'#',
            PropertyKind::Flags(..) => ahead.peek() == b'<',
            PropertyKind::Array | PropertyKind::Numbers(_) => ahead.peek() == b'[',
            kind => !ahead.peek_word().is_empty() && kind.words().contains(&ahead.peek_word()),
        },
        _ => true,
    }
}

impl Reader<'_> {
    /// Reads a property in the short spelling that its kind has in custom forms.
    pub fn property(&mut self, property: &Property) -> Parse {
        let attr = match property.kind {
            PropertyKind::Unit => Attr::UNIT,
            PropertyKind::Int(ty) => {
                let value = self.integer(ty)?;
                self.context().int_attr(value, ty)
            }
            PropertyKind::Double => self.attr_of_type(Some(Type::F64))?,
            PropertyKind::Bits(words) => {
                self.cursor.expect("<")?;
                let listed = self.list(">", |reader| reader.one_of(words))?;
                self.context().int_attr(bits_of(words, |word| listed.contains(&word)), Type::I32)
            }
            PropertyKind::Dialect(name) if self.cursor.peek() == b'<' => self.kept_attr_named(name)?,
            PropertyKind::Dialect(_) => self.attr()?,
            PropertyKind::String => self.string_attr()?,
            PropertyKind::SymbolName => self.symbol_name_attr()?,
            PropertyKind::Symbol if self.cursor.peek() != b'@' => return self.cursor.expected("a symbol"),
            PropertyKind::Any | PropertyKind::Symbol | PropertyKind::Type | PropertyKind::Array => {
                self.attr()?
            }
            PropertyKind::Numbers(ty) => {
                self.cursor.expect("[")?;
                let numbers = self.list("]", |reader| {
                    let start = reader.cursor.position();
                    let number = reader.integer(ty)?;
                    if property.name == "position" && reader.cursor.eat(":") {
                        reader.ty()?;
                        reader.tolerate(start, faults::OLD_POSITION);
                    }
                    Ok(number)
                })?;
                self.context().dense_array_attr(ty, numbers)
            }
            PropertyKind::Enum(..) | PropertyKind::Keyword(..) => self.enumerated(property.kind)?,
            PropertyKind::Flags(name, words) => {
                self.cursor.eat(name);
                self.cursor.expect("<")?;
                let listed = self.list(">", |reader| reader.one_of(words))?;
                self.context().opaque_attr(&format!("{name}<{}>", listed.join(", ")), None)
            }
        };
        self.set(property.name, attr);
        Ok(())
    }

    /// Reads the word of an enumerated property, which may stand in quotes.
    pub fn enumerated(&mut self, kind: PropertyKind) -> Parse<Attr> {
        let before = self.cursor;
        let word = match self.cursor.peek() {
            b'"' => self.cursor.quoted()?,
            _ => self.word(),
        };
        kind.attr_for(self.context(), word)
            .map_or_else(|| before.expected(&kind.wanted(&self.module.context)), Ok)
    }

    pub fn one_of(&mut self, words: &[&'static str]) -> Parse<&'static str> {
        let found = words.iter().copied().find(|word| self.cursor.eat(word));
        found.map_or_else(|| self.cursor.expected(&format!("one of {}", words.join(", "))), Ok)
    }

    /// Reads `%i, 4`: the values go to the port, and the numbers to the property.
    pub fn mixed_list(&mut self, port: usize, key: &str) -> Parse {
        let mut numbers = Vec::new();
        while !matches!(self.cursor.peek(), b']' | b')') {
            if !numbers.is_empty() {
                self.cursor.expect(",")?;
            }
            numbers.push(match self.cursor.peek() {
                b'%' => self.operand(port).map(|()| phiground_ir::DYNAMIC.into())?,
                _ => self.integer(Type::INDEX)?,
            });
        }
        self.set_numbers(key, Type::I64, numbers);
        Ok(())
    }

    /// Reads the types of a port's operands or results.
    #[inline]
    pub fn port_types(&mut self, port: PortId) -> Parse {
        match port {
            PortId::Operand(position) => self.operand_types(position),
            PortId::Result(position) => loop {
                let ty = self.ty()?;
                self.op.results.push((position, ty));
                if self.op.def.results[position].arity != Arity::Many || !self.cursor.eat(",") {
                    return Ok(());
                }
            },
        }
    }
}
