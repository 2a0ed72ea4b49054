// Access to IndexedDB, which holds the records that localStorage has no room for. A record never changes, so this
// tab keeps a copy of each record in memory and reads the copy synchronously.

import { createStore, del, promisifyRequest } from "idb-keyval";
import { keysStartingWith, store } from "../storage";

const NAME = "phiground";
const transact = createStore(NAME, "records");

/** A removal is noted in localStorage under this prefix until it is done, in case the tab closes first. */
const REMOVAL_NOTE = "removing.";

let copies = new Map<string, unknown>();
const beingRemoved = new Set<string>();

let lastTask: Promise<unknown> = Promise.resolve();

/** Runs the tasks one at a time, so that the copies change in the same order as the database. */
function enqueue(task: () => Promise<void>): Promise<boolean> {
  const succeeded = lastTask.then(task).then(
    () => true,
    () => false,
  );
  lastTask = succeeded;
  return succeeded;
}

export function keysInDatabase(): string[] {
  return [...copies.keys()].filter((key) => !beingRemoved.has(key));
}

export function valueInDatabase(key: string): unknown {
  return copies.get(key);
}

/** Stores `value` and removes the `replaced` keys, all or nothing. Tells whether the browser allowed it. */
export function putInDatabase(key: string, value: unknown, replaced: string[]): Promise<boolean> {
  return enqueue(async () => {
    store(REMOVAL_NOTE + key, null);
    await transact("readwrite", (records) => {
      records.put(value, key);
      for (const old of replaced) records.delete(old);
      // An explicit commit goes through even if the tab closes now.
      records.transaction.commit();
      return promisifyRequest(records.transaction);
    });
    for (const old of replaced) copies.delete(old);
    copies.set(key, value);
  });
}

export function removeFromDatabase(key: string): Promise<boolean> {
  beingRemoved.add(key);
  store(REMOVAL_NOTE + key, true);
  return enqueue(() => finishRemoval(key).finally(() => beingRemoved.delete(key)));
}

async function finishRemoval(key: string): Promise<void> {
  await del(key, transact);
  copies.delete(key);
  store(REMOVAL_NOTE + key, null);
}

/** Brings the copies up to date with what other tabs and earlier visits have stored. */
export function readDatabase(): Promise<boolean> {
  return enqueue(async () => {
    // Most visitors never need the database, and creating it would delay their first result.
    const existing = await indexedDB.databases?.();
    if (existing && !existing.some(({ name }) => name === NAME)) return;

    for (const note of keysStartingWith(REMOVAL_NOTE)) await finishRemoval(note.slice(REMOVAL_NOTE.length));
    // One transaction reads it all, so that a save in another tab is seen whole or not at all.
    copies = await transact("readonly", async (records) => {
      const found = new Map<string, unknown>();
      for (const key of (await promisifyRequest(records.getAllKeys())).map(String))
        found.set(key, copies.get(key) ?? (await promisifyRequest(records.get(key))));
      return found;
    });
  });
}
