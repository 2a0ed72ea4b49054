// Keeps records by key, wherever the browser has room. A record is written once and never changed.
//
// localStorage is the first choice, because a write there is done before the tab can close. A record that is
// large or does not fit goes to IndexedDB. Until one of them has taken it, a record is "unstored", and only
// this tab has it. The record that it replaces stays in the browser for that long.

import { signal } from "@preact/signals";
import * as v from "valibot";
import { keysStartingWith, load, store } from "../storage";
import { keysInDatabase, putInDatabase, readDatabase, removeFromDatabase, valueInDatabase } from "./database";

/**
 * A record of this many characters goes to IndexedDB. A browser gives a site about five million characters in
 * localStorage, and a write there holds up the typing.
 */
const LARGE_RECORD = 500_000;
const LOCAL_QUOTA = 5 * 2 ** 20;

interface UnstoredRecord {
  value: unknown;
  /** Roughly the number of characters in the value. */
  size: number;
  /** The keys to remove once this record is stored. */
  replaces: string[];
}

const unstored = new Map<string, UnstoredRecord>();

/** The key that is on its way into the database, if any. */
let keyInFlight: string | undefined;

/** Whether the browser turned down the last record that it was offered. */
export const isRefused = signal(false);

/** Counts the changes to the records, so that whatever has listed them runs again. */
const changeCount = signal(0);

/** Tells other tabs of a change to the database. The browser itself tells them of one to localStorage. */
const otherTabs = openChannel();

function openChannel(): BroadcastChannel | undefined {
  try {
    return new BroadcastChannel("phiground.records");
  } catch {
    // Firefox refuses a channel where it blocks the site's storage.
    return undefined;
  }
}

function noteChange(): void {
  changeCount.value = changeCount.peek() + 1;
}

export function recordKeys(prefix: string): string[] {
  void changeCount.value;
  const keys = new Set([...keysStartingWith(prefix), ...keysInDatabase()]);
  for (const { replaces } of unstored.values()) for (const key of replaces) keys.delete(key);
  for (const key of unstored.keys()) keys.add(key);
  return [...keys].filter((key) => key.startsWith(prefix));
}

export function unstoredKeys(prefix: string): string[] {
  void changeCount.value;
  return [...unstored.keys()].filter((key) => key.startsWith(prefix));
}

/** Returns the record under `key`, if there is one that fits `schema`. */
export function readRecord<T>(key: string, schema: v.GenericSchema<unknown, T>): T | undefined {
  const parsed = v.safeParse(schema, unstored.get(key)?.value ?? valueInDatabase(key));
  return parsed.success ? parsed.output : load(key, schema);
}

export function writeRecord(key: string, value: unknown, size: number, replacedKey?: string): void {
  const record = { value, size, replaces: replacedKey ? retire(replacedKey) : [] };
  unstored.set(key, record);
  if (size >= LARGE_RECORD || !storeLocally(key, record)) void storeInDatabase();
  noteChange();
}

export function removeRecord(key: string): void {
  for (const stored of retire(key)) removeFromBrowser(stored);
  // The removal may have made room.
  void storeInDatabase();
  noteChange();
}

/** Gives up storing the record, and lists the keys under which the browser holds it or its predecessors. */
function retire(key: string): string[] {
  const keys = [key, ...(unstored.get(key)?.replaces ?? [])];
  unstored.delete(key);
  return keys.filter((each) => isInDatabase(each) || keysStartingWith(each).includes(each));
}

function isInDatabase(key: string): boolean {
  return key === keyInFlight || keysInDatabase().includes(key);
}

function removeFromBrowser(key: string): void {
  store(key, null);
  if (isInDatabase(key)) void removeFromDatabase(key).then(() => otherTabs?.postMessage(null));
}

function storeLocally(key: string, record: UnstoredRecord): boolean {
  if (record.size >= LOCAL_QUOTA || !store(key, record.value)) return false;
  markStored(key, record);
  return true;
}

function markStored(key: string, record: UnstoredRecord): void {
  // While the database was busy, the key may have been removed and then written again.
  if (unstored.get(key) === record) unstored.delete(key);
  for (const old of record.replaces) removeFromBrowser(old);
  if (unstored.size === 0) isRefused.value = false;
  noteChange();
}

/** Offers each unstored record to the database, and to localStorage if the database turns it down. */
async function storeInDatabase(): Promise<void> {
  if (keyInFlight) return;
  // The loop also reaches the records that are written while it waits.
  for (const [key, record] of unstored) {
    keyInFlight = key;
    const succeeded = await putInDatabase(key, record.value, record.replaces);
    keyInFlight = undefined;
    if (succeeded) {
      otherTabs?.postMessage(null);
      markStored(key, record);
    } else if (unstored.has(key) && !storeLocally(key, record)) {
      isRefused.value = true;
    }
  }
}

/** A tab that is closing cannot wait for the database, so even a large record goes to localStorage if it fits. */
export function storeWithoutWaiting(): void {
  for (const [key, record] of unstored) storeLocally(key, record);
}

/** Learns what other tabs and earlier visits have stored. */
export async function refreshRecords(): Promise<void> {
  await readDatabase();
  noteChange();
}

/** Calls `listener` whenever another tab may have changed the records. */
export function watchOtherTabs(listener: () => void): void {
  const refresh = () => void refreshRecords().then(listener);
  addEventListener("storage", refresh);
  otherTabs?.addEventListener("message", refresh);
  // A page hears nothing while it is frozen or in the back/forward cache.
  addEventListener("pageshow", ({ persisted }) => persisted && refresh());
  document.addEventListener("visibilitychange", () => document.hidden || refresh());
}
