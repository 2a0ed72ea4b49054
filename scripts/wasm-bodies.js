// Rewrites the function bodies of a WebAssembly module, and leaves the rest of it as it is.

const HEADER_BYTES = 8;
const CODE_SECTION = 10;

/**
 * @param {Uint8Array} module
 * @param {(index: number, locals: Uint8Array, code: Uint8Array) => ArrayLike<number>[]} rewrite
 *   Gives the pieces of the new body. The first function that the module defines has the index 0.
 */
export function rewriteBodies(module, rewrite) {
  let at = HEADER_BYTES;

  function readNumber() {
    for (let [number, shift] = [0, 0]; ; shift += 7) {
      const byte = module[at++] ?? 0;
      number |= (byte & 0x7f) << shift;
      if (byte < 0x80) return number;
    }
  }

  /** Where the sized item that starts here ends. */
  const readEnd = () => readNumber() + at;

  while (at < module.length && module[at++] !== CODE_SECTION) at = readEnd();
  const [before, after] = [module.subarray(0, at), module.subarray(readEnd())];

  const bodies = Array.from({ length: readNumber() }, (_, index) => {
    const [end, start] = [readEnd(), at];
    // Each group of locals is a count and a type of one byte.
    for (let groups = readNumber(); groups > 0; groups--) {
      readNumber();
      at += 1;
    }
    const body = rewrite(index, module.subarray(start, at), module.subarray(at, end));
    at = end;
    return sized(body);
  });
  return Buffer.concat([before, sized([leb128(bodies.length), ...bodies]), after]);
}

/**
 * @param {number} number
 * @returns {number[]}
 */
export function leb128(number) {
  return number < 0x80 ? [number] : [(number & 0x7f) | 0x80, ...leb128(number >>> 7)];
}

/** @param {ArrayLike<number>[]} pieces */
function sized(pieces) {
  const bytes = Buffer.concat(pieces.map((piece) => new Uint8Array(piece)));
  return Buffer.concat([Buffer.from(leb128(bytes.length)), bytes]);
}
