// MLIR in memory form. Each shape grows in one direction with `size`.

import { Dice, range, repeat } from "./dice.js";

const CELL = "memref<i64>";

/** Writes functions of `%a`, `%b` and `%trips`, whose variables are the slots `%s0`, `%s1`, ... */
class Writer {
  dice = new Dice();
  lines = [];
  #values = 0;

  emit(...lines) {
    this.lines.push(...lines);
  }

  fresh() {
    return `%v${this.#values++}`;
  }

  value(op) {
    const name = this.fresh();
    this.emit(`${name} = ${op}`);
    return name;
  }

  /** `body` gives the slot to return. The first `written` slots start with a value. */
  func(name, { slots, written = slots }, body) {
    this.#values = 0;
    this.emit(`func.func @${name}(%a: i64, %b: i64, %trips: index) -> i64 {`);
    this.emit("%zero = arith.constant 0 : index", "%one = arith.constant 1 : index");
    for (const slot of range(slots)) this.emit(`%s${slot} = memref.alloca() : ${CELL}`);
    for (const slot of range(written)) this.store("%a", slot);
    body();
    this.emit(`return ${this.load(0)} : i64`, "}");
    return this;
  }

  load(slot) {
    return this.value(`memref.load %s${slot}[] : ${CELL}`);
  }

  store(value, slot) {
    this.emit(`memref.store ${value}, %s${slot}[] : ${CELL}`);
  }

  assign(target, left, right) {
    const op = this.dice.pick(["addi", "subi", "muli", "xori", "andi"]);
    const operand = this.dice.below(3)
      ? this.load(right)
      : this.value(`arith.constant ${this.dice.below(99)} : i64`);
    this.store(this.value(`arith.${op} ${this.load(left)}, ${operand} : i64`), target);
  }

  assignAny(slots) {
    this.assign(this.dice.below(slots), this.dice.below(slots), this.dice.below(slots));
  }

  test(slot) {
    return this.value(`arith.cmpi ${this.dice.pick(["slt", "ne", "ugt"])}, ${this.load(slot)}, %b : i64`);
  }

  loop(body) {
    this.emit(`scf.for ${this.fresh()} = %zero to %trips step %one {`);
    body();
    this.emit("}");
  }

  branch(slot, then, otherwise) {
    this.emit(`scf.if ${this.test(slot)} {`);
    then();
    if (otherwise) this.emit("} else {");
    otherwise?.();
    this.emit("}");
  }

  statements(slots, depth) {
    const inner = () => this.statements(slots, depth - 1);
    for (const _ of range(2 + this.dice.below(3))) {
      const kind = depth ? this.dice.below(6) : -1;
      if (kind === 0) this.loop(inner);
      else if (kind === 1) this.branch(this.dice.below(slots), inner);
      else if (kind === 2) this.branch(this.dice.below(slots), inner, inner);
      else this.assignAny(slots);
    }
  }

  get text() {
    return `${this.lines.join("\n")}\n`;
  }
}

function oneFunction(frame, body) {
  const writer = new Writer();
  return writer.func("entry", frame, () => body(writer)).text;
}

/** Ordinary functions of nested ifs and loops. */
export function functions(size) {
  const writer = new Writer();
  for (const index of range(size)) writer.func(`f${index}`, { slots: 8 }, () => writer.statements(8, 4));
  return writer.text;
}

/** A chain of calls, with an argument that nothing reads. */
export const tinyFunctions = (size) =>
  repeat(size, (index) => [
    `func.func ${index ? "private " : ""}@f${index}(%x: i64, %unused: i64) -> i64 {`,
    index + 1 < size
      ? `%y = call @f${index + 1}(%x, %unused) : (i64, i64) -> i64`
      : "%y = arith.addi %x, %x : i64",
    "return %y : i64",
    "}",
  ]);

export const straightLine = (size) =>
  oneFunction({ slots: 12 }, (writer) => {
    for (const _ of range(size)) writer.assignAny(12);
  });

export const oneHugeFunction = (size) =>
  oneFunction({ slots: 12 }, (writer) => {
    for (const _ of range(size)) writer.statements(12, 2);
  });

/** As many slots as ifs, each live throughout. */
export const manySlots = (size) =>
  oneFunction({ slots: size }, (writer) => {
    for (const slot of range(size)) writer.branch(slot, () => writer.assignAny(size));
  });

/** Loops and ifs, `size` deep. */
export const deepNest = (size) =>
  oneFunction({ slots: 6 }, (writer) => {
    function level(depth) {
      for (const _ of range(12)) writer.assignAny(6);
      if (depth % 2) writer.loop(() => level(depth - 1));
      else if (depth) writer.branch(0, () => level(depth - 1));
    }
    level(size);
  });

/** Branches to nearby blocks, forward and back, which makes irreducible loops. */
export const jumps = (size) =>
  oneFunction({ slots: 10 }, (writer) => {
    writer.emit("cf.br ^b0");
    for (const block of range(size)) {
      writer.emit(`^b${block}:`);
      writer.assignAny(10);
      const target = Math.min(size, Math.max(0, block - 5 + writer.dice.below(14)));
      writer.emit(`cf.cond_br ${writer.test(writer.dice.below(10))}, ^b${target}, ^b${block + 1}`);
    }
    writer.emit(`^b${size}:`);
  });

/** Each diamond has a slot of its own. */
export const diamonds = (size) =>
  oneFunction({ slots: size + 1, written: 1 }, (writer) => {
    for (const index of range(size)) {
      writer.emit(`cf.cond_br ${writer.test(0)}, ^left${index}, ^right${index}`);
      for (const side of ["left", "right"]) {
        writer.emit(`^${side}${index}:`);
        writer.assign(index + 1, 0, 0);
        writer.emit(`cf.br ^join${index}`);
      }
      writer.emit(`^join${index}:`);
      writer.assign(0, index + 1, 0);
    }
  });

/** Each arm has a slot of its own. */
export const hugeSwitch = (size) =>
  oneFunction({ slots: size + 1, written: 1 }, (writer) => {
    const cases = range(size).map((arm) => `${arm * 3}: ^arm${arm}`);
    writer.emit(`cf.switch %b : i64, [default: ^done, ${cases.join(", ")}]`);
    for (const arm of range(size)) {
      writer.emit(`^arm${arm}:`);
      writer.assign(arm + 1, 0, 0);
      writer.assign(0, arm + 1, 0);
      writer.emit("cf.br ^done");
    }
    writer.emit("^done:");
  });
