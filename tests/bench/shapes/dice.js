/** Seeded choices, so that every run times the same text. */
export class Dice {
  #state = 1;

  /** A whole number from 0 up to `bound`, exclusive. */
  below(bound) {
    this.#state = (this.#state * 48271) % 2147483647;
    return this.#state % bound;
  }

  pick(choices) {
    return choices[this.below(choices.length)];
  }
}

export const range = (count) => Array.from({ length: count }, (_, index) => index);

/** The lines that `make` gives for each index. */
export const repeat = (count, make) => range(count).flatMap(make).join("\n");
