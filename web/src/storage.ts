// The browser's storage may be blocked or full, and may hold anything.

import * as v from "valibot";

const PREFIX = "phiground.";

/** Every stored value that fits `schema` and whose key starts with `keyStart`. */
export function loadAll<T>(keyStart: string, schema: v.GenericSchema<unknown, T>): T[] {
  const fromJson = v.pipe(v.string(), v.parseJson(), schema);
  try {
    return Object.keys(localStorage)
      .filter((key) => key.startsWith(PREFIX + keyStart))
      .map((key) => v.safeParse(fromJson, localStorage.getItem(key)))
      .flatMap((parsed) => (parsed.success ? [parsed.output] : []));
  } catch {
    return [];
  }
}

export function load<T>(key: string, schema: v.GenericSchema<unknown, T>): T | undefined {
  return loadAll(key, schema)[0];
}

/** Stores `value`, or removes the key for null. Tells whether the browser allowed it. */
export function store(key: string, value: unknown): boolean {
  try {
    if (value === null) localStorage.removeItem(PREFIX + key);
    else localStorage.setItem(PREFIX + key, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}
