// Which ops and values of one result stand for which lines and variables of the C. All of it is read from the
// result's maps: the debug map leads from the C to the input, and the source maps lead on from there.

import type { Compilation } from "phiground";
import { type Position, SOURCE_FILE } from "./positions";

/** A local variable or a parameter of the C. */
export interface Variable {
  name: string;
  /** The line of the declaration. */
  line: number;
  /** The id of the address of the variable's slot. */
  slot: number;
  /** The variable's number in the result's `maps.variables`. */
  number: number | undefined;
  /** The ids of the slot's alloca, and of the ops that use the slot. */
  ops: Set<number>;
  /** The ids of the slot's address, and of the values that the variable became. */
  values: Set<number>;
}

export interface Correspondence {
  /** The place in the C of each op that has one, by the op's id. */
  positions: Map<number, Position>;
  variables: Variable[];
  /** The variables that each line declares or uses, by the line's number. */
  usesByLine: Map<number, Use[]>;
}

export interface Use {
  variable: Variable;
  position: Position;
}

interface InputOp {
  id: number;
  /** The ids of the values that the op mentions. */
  values: number[];
}

export function correspondenceOf({ maps }: Compilation): Correspondence {
  const sourceFile = maps.debug.files.indexOf(SOURCE_FILE);
  const positions = new Map<number, Position>();
  for (const [id = 0, file, line = 0, column = 0] of records(maps.debug.ops, 4))
    if (file === sourceFile) positions.set(id, { line, column });

  const owners = new Map(Array.from(records(maps.variables.owned, 2), ([number, id]) => [id, number]));
  const variables = maps.debug.variables
    .filter(({ file }) => file === sourceFile)
    .map(
      ({ name, line, value }): Variable => ({
        name,
        line,
        slot: value,
        number: owners.get(value),
        ops: new Set(),
        values: new Set([value]),
      }),
    );
  const byNumber = new Map(variables.map((variable) => [variable.number, variable]));
  for (const [number, id = 0] of records(maps.variables.values, 2)) byNumber.get(number)?.values.add(id);

  const byAddress = new Map(variables.map((variable) => [variable.slot, variable]));
  const usesByLine = new Map<number, Use[]>();
  for (const op of inputOps(maps.input)) {
    for (const variable of op.values.flatMap((value) => byAddress.get(value) ?? [])) {
      variable.ops.add(op.id);
      // Clang gives no place to an alloca, or to the store of a parameter.
      const position = positions.get(op.id) ?? { line: variable.line, column: 0 };
      positions.set(op.id, position);
      if (!usesByLine.has(position.line)) usesByLine.set(position.line, []);
      usesByLine.get(position.line)?.push({ variable, position });
    }
  }
  return { positions, variables, usesByLine };
}

/** Joins the ops and the values of the input's map, each of which is in text order. */
function* inputOps({ ops, values }: Compilation["maps"]["input"]): Generator<InputOp> {
  let nextValue = 0;
  for (const [, to = 0, id = 0] of records(ops, 3)) {
    const mentioned: number[] = [];
    for (; (values[nextValue] ?? to) < to; nextValue += 3) mentioned.push(values[nextValue + 2] as number);
    yield { id, values: mentioned };
  }
}

function* records(array: Uint32Array, width: number): Generator<Uint32Array> {
  for (let at = 0; at < array.length; at += width) yield array.subarray(at, at + width);
}
