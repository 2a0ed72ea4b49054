//! How vectors, wide integers, the rarer floats and large aggregates travel through calls.
//!
//! Inside a function, such a value is a string of bits in general registers or in memory. A call passes it in other
//! pieces, its *carriers*, which are those of the psABI, and those of LLVM's x86 back end where the psABI is silent:
//!
//! | Type | Carriers |
//! | --- | --- |
//! | `half`, `bfloat`, `fp128` | One vector register |
//! | A boxed struct or array | As an argument, those of its members. As a result, memory with the value's own layout |
//! | An integer of over 128 bits | Its words |
//! | A vector of 2, 4, 8, ... ordinary lanes, or one that fills a vector register when rounded up to that | Vector registers |
//! | A vector of 2, 4, 8 or 16 integers of an odd width, such as a mask | One vector register, with the lanes spread over it |
//! | Any other vector | Each lane, as a scalar |
//!
//! The carriers of any other type are its own pieces.
//!
//! A *part* is a register or a constant that holds some of a value, and a [`Piece`] is the type of a part. A
//! *boxed* value is held as the address of its bytes.

use std::borrow::Cow;

use phiground_ir::{FloatFormat, OpRef, StructType, Type, TypeKind, Value};

use super::{Selected, Selector, Unsupported};
use crate::build::{Part, Parts, Piece, ResultPlaces, Scalar};
use crate::machine::Size;

const VECTOR_BITS: u32 = 128;
const VECTOR: Piece = Piece::new(Scalar::Float(Size::Octa), 0).returned_in(ResultPlaces::MoreRegisters);

/// The way in which one member of an argument or a result travels.
#[derive(Clone, Copy)]
enum Carriage {
    /// The same pieces as the function holds the value in.
    OwnPieces,
    /// The value's bits, as integers of up to 64 bits.
    Words,
    /// The bytes of a boxed aggregate.
    Image,
    /// The low bits of a vector register, or 8 bytes of the stack.
    SmallFloat,
    /// The value's bits, in as many whole vector registers as they need.
    Vectors,
    /// One vector register, in which each lane starts an equal share of the 128 bits.
    SpreadLanes {
        count: u32,
        width: u32,
    },
    Lanes {
        count: u32,
        width: u32,
        element: Type,
    },
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Direction {
    Argument,
    Result,
}

impl<'a> Selector<'a> {
    /// The pieces in which a call passes a value of this type.
    pub(super) fn carriers(&self, ty: Type, direction: Direction) -> Selected<Cow<'a, [Piece]>> {
        if self.repr(ty)?.is_passed_as_held() {
            return self.unboxed(ty).map(Cow::Borrowed);
        }
        let mut carriers = Vec::new();
        for (member, carriage) in self.carriages(ty, direction)? {
            self.add_carriers(member, carriage, direction, &mut carriers)?;
        }
        Ok(carriers.into())
    }

    /// Puts a value in its carriers. Each comes with its type.
    pub(super) fn carry(&mut self, value: Value, direction: Direction) -> Selected<Vec<(Part, Scalar)>> {
        let ty = self.body.type_of(value);
        if self.repr(ty)?.is_passed_as_held() {
            return self.typed_parts(&[value]);
        }
        let mut parts = self.parts(value)?;
        if direction == Direction::Argument {
            parts = self.parts_of_members(ty, parts)?;
        }
        let mut rest = &parts[..];
        let mut carried = Parts::new();
        for (member, carriage) in self.carriages(ty, direction)? {
            let own = rest.split_off(..self.repr(member)?.pieces.len()).ok_or(Unsupported::Type(ty))?;
            carried.extend(self.carry_member(member, carriage, own)?);
        }
        let carriers = self.carriers(ty, direction)?;
        Ok(carried.into_iter().zip(carriers.iter().map(|piece| piece.scalar)).collect())
    }

    /// Defines each value in turn by as many of the `carried` parts as its type has carriers.
    pub(super) fn receive(
        &mut self,
        values: &[Value],
        mut carried: &[Part],
        direction: Direction,
    ) -> Selected {
        for &value in values {
            let ty = self.body.type_of(value);
            let count = self.carriers(ty, direction)?.len();
            let mut rest = carried.split_off(..count).ok_or(Unsupported::Type(ty))?;
            if self.repr(ty)?.is_passed_as_held() {
                self.define(value, rest)?;
                continue;
            }
            let mut parts = Parts::new();
            for (member, carriage) in self.carriages(ty, direction)? {
                let mut carriers = Vec::new();
                self.add_carriers(member, carriage, direction, &mut carriers)?;
                let own = rest.split_off(..carriers.len()).ok_or(Unsupported::Type(ty))?;
                parts.extend(self.receive_member(member, carriage, own)?);
            }
            if direction == Direction::Argument {
                parts = self.parts_from_members(ty, &parts)?;
            }
            self.define(value, &parts)?;
        }
        Ok(())
    }

    /// With AVX, a vector of over 128 bits travels in a register that SSE2 lacks. Only a private `function` can do
    /// without that, since all its callers are ours.
    pub(super) fn check_avx(&self, function: Option<OpRef>, values: &[Value]) -> Selected {
        if !self.requests.has_avx || function.is_some_and(OpRef::is_private) {
            return Ok(());
        }
        for ty in self.body.types_of(values) {
            for (member, _) in self.carriages(ty, Direction::Argument)? {
                let kind = &self.context[member];
                if let (TypeKind::Vector { .. }, Some(lanes)) = (kind, kind.element_count())
                    && (self.bit_width(member)? > VECTOR_BITS || lanes > 16)
                {
                    return Err(Unsupported::Feature("passing a vector in a register of AVX"));
                }
            }
        }
        Ok(())
    }

    /// The members of a type that travel on their own, in order.
    fn carriages(&self, whole: Type, direction: Direction) -> Selected<Vec<(Type, Carriage)>> {
        let mut members = Vec::new();
        let mut pending = vec![whole];
        while let Some(ty) = pending.pop() {
            let repr = self.repr(ty)?;
            match &self.context[ty] {
                _ if repr.pieces.is_empty() => {}
                _ if repr.is_passed_as_held() => members.push((ty, Carriage::OwnPieces)),
                _ if self.is_boxed_aggregate(ty)? => match direction {
                    Direction::Argument => {
                        pending.extend(self.small_members(ty)?.iter().rev().map(|member| member.ty))
                    }
                    Direction::Result => members.push((ty, Carriage::Image)),
                },
                kind if let Some(format) = FloatFormat::of(kind) => {
                    members.push((
                        ty,
                        if format == FloatFormat::Quad { Carriage::Vectors } else { Carriage::SmallFloat },
                    ));
                }
                TypeKind::Vector { .. } => members.push((ty, self.carriage_of_vector(ty, direction)?)),
                TypeKind::Int { .. } => members.push((ty, Carriage::Words)),
                TypeKind::Struct(StructType { fields: Some(fields), .. }) => {
                    pending.extend(fields.iter().rev());
                }
                TypeKind::Array { length, element } => {
                    pending.extend((0..*length).map(|_| element));
                }
                _ => return Err(Unsupported::Type(whole)),
            }
        }
        Ok(members)
    }

    fn carriage_of_vector(&self, ty: Type, direction: Direction) -> Selected<Carriage> {
        let element = self.context.scalar_of(ty);
        let width = self.bit_width(element)?;
        let count = self.bit_width(ty)? / width;
        let is_ordinary = matches!(width, 8 | 16 | 32 | 64);
        // LLVM widens three halves to a whole register, but not three integers of their size.
        let is_three_halves = (count, width) == (3, 16) && self.context[element].int_width().is_none();
        let fills_register = count.next_power_of_two() * width == VECTOR_BITS || is_three_halves;
        if count > 1 && is_ordinary && (count.is_power_of_two() || fills_register) {
            return Ok(Carriage::Vectors);
        }
        if matches!(count, 2 | 4 | 8 | 16) && width < VECTOR_BITS / count {
            return Ok(Carriage::SpreadLanes { count, width });
        }
        let pieces = self.unboxed(element).map_err(|_| Unsupported::Type(ty))?;
        if pieces[0].is_x87 {
            return Err(Unsupported::Type(ty));
        }
        let is_float = matches!(pieces[0].scalar, Scalar::Float(_));
        match count as usize * pieces.len() {
            // LLVM returns a third float on the x87 stack.
            3 if is_float && direction == Direction::Result => Err(Unsupported::Type(ty)),
            4.. if direction == Direction::Result => Ok(Carriage::Words),
            _ => Ok(Carriage::Lanes { count, width, element }),
        }
    }

    fn add_carriers(
        &self,
        ty: Type,
        carriage: Carriage,
        direction: Direction,
        carriers: &mut Vec<Piece>,
    ) -> Selected {
        match carriage {
            Carriage::OwnPieces => carriers.extend(self.unboxed(ty)?),
            Carriage::Words => {
                let is_vector = self.context[ty].element().is_some();
                let places = match direction {
                    Direction::Result if is_vector => ResultPlaces::Memory,
                    _ => ResultPlaces::MoreRegisters,
                };
                carriers.extend(self.word_pieces(ty)?.into_iter().map(|piece| piece.returned_in(places)));
            }
            Carriage::Vectors => {
                let count = self.word_pieces(ty)?.len().div_ceil(2);
                carriers.extend(std::iter::repeat_n(VECTOR, count));
            }
            Carriage::Image => {
                let bytes = self.repr(ty)?.size.try_into().map_err(|_| Unsupported::Type(ty))?;
                carriers.push(Piece::new(Scalar::WORD, 0).returned_in(ResultPlaces::MemoryForBox { bytes }));
            }
            Carriage::SmallFloat => {
                carriers
                    .push(Piece::new(Scalar::Float(Size::Long), 0).returned_in(ResultPlaces::MoreRegisters));
            }
            Carriage::SpreadLanes { .. } => carriers.push(VECTOR),
            Carriage::Lanes { count, element, .. } => {
                for _ in 0..count {
                    // Unlike an `i128` of its own, a lane may have one half in a register and one on the stack.
                    let lane = self.unboxed(element)?.iter().map(|piece| Piece::new(piece.scalar, 0));
                    carriers.extend(lane.map(|piece| piece.returned_in(ResultPlaces::MoreRegisters)));
                }
            }
        }
        Ok(())
    }

    /// Converts the parts of one member to its carriers.
    fn carry_member(&mut self, ty: Type, carriage: Carriage, parts: &[Part]) -> Selected<Parts> {
        if let Carriage::OwnPieces | Carriage::Image = carriage {
            return Ok(parts.into());
        }
        let words = self.words_from_parts(ty, parts)?;
        Ok(match carriage {
            Carriage::OwnPieces | Carriage::Words | Carriage::Image => words,
            Carriage::SmallFloat => [self.build.float_from_bits(words[0], Size::Long)].into_iter().collect(),
            Carriage::Vectors => words.chunks(2).map(|pair| self.build.vector_from_words(pair)).collect(),
            Carriage::SpreadLanes { count, width } => {
                let mut spread = [Part::ZERO; 2];
                for index in 0..count {
                    let lane = self.build.extract_bits(&words, index * width, width);
                    self.build.deposit_bits(&mut spread, index * VECTOR_BITS / count, &lane, width);
                }
                [self.build.vector_from_words(&spread)].into_iter().collect()
            }
            Carriage::Lanes { count, width, element } => {
                let mut lanes = Parts::new();
                for index in 0..count {
                    let lane = self.build.extract_bits(&words, index * width, width);
                    lanes.extend(self.parts_from_words(element, &lane)?);
                }
                lanes
            }
        })
    }

    /// The inverse of [`Self::carry_member`].
    fn receive_member(&mut self, ty: Type, carriage: Carriage, carried: &[Part]) -> Selected<Parts> {
        if let Carriage::OwnPieces | Carriage::Image = carriage {
            return Ok(carried.into());
        }
        let mut words = vec![Part::ZERO; self.bit_width(ty)?.div_ceil(64) as usize];
        match carriage {
            Carriage::OwnPieces | Carriage::Words | Carriage::Image => words = carried.into(),
            Carriage::SmallFloat => words[0] = self.build.float_to_bits(carried[0], Size::Long).low,
            Carriage::Vectors => {
                words = carried.iter().flat_map(|&vector| self.build.words_of_vector(vector)).collect();
            }
            Carriage::SpreadLanes { count, width } => {
                let spread = self.build.words_of_vector(carried[0]);
                for index in 0..count {
                    let lane = self.build.extract_bits(&spread, index * VECTOR_BITS / count, width);
                    self.build.deposit_bits(&mut words, index * width, &lane, width);
                }
            }
            Carriage::Lanes { count, width, element } => {
                for (index, lane) in (0..count).zip(carried.chunks(carried.len() / count as usize)) {
                    let lane = self.words_from_parts(element, lane)?;
                    self.build.deposit_bits(&mut words, index * width, &lane, width);
                }
            }
        }
        self.parts_from_words(ty, &words)
    }
}
