import { Dice, repeat } from "./dice.js";

/** One function of `size` loops, each with an if inside. */
export function blackboard(size) {
  const dice = new Dice();
  const variable = () => dice.pick([..."abcdefgh"]);
  const assignment = () => `${variable()} = ${variable()} ${dice.pick([..."+-*^"])} ${variable()}`;
  const loops = repeat(size, () => [
    "i = 0",
    "while i < n {",
    `  if ${variable()} < ${variable()} { ${assignment()} } else { ${assignment()} }`,
    "  i = i + 1",
    "}",
  ]);
  return `a = 1; b = 2; c = 3; d = 4; e = 5; f = 6; g = 7; h = 8\n${loops}\nreturn a\n`;
}
