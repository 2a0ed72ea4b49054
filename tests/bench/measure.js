import { call } from "./tools.js";

export const median = (numbers) => numbers.toSorted((a, b) => a - b)[numbers.length >> 1];

function secondsOf(job) {
  const start = performance.now();
  job();
  return (performance.now() - start) / 1000;
}

/** A job that runs a whole process, and discards what it prints. */
const command = (words) => () => call(words, { stdio: "ignore" });

/**
 * The median seconds of each job. They run in turn, so that a busy machine slows them alike: for three rounds
 * at least, and for up to fifteen while that takes under `budget` seconds.
 */
export function time(jobs, budget = 0.3) {
  const samples = jobs.map(() => []);
  const end = performance.now() + budget * 1000;
  for (let round = 0; round < 3 || (round < 15 && performance.now() < end); round++)
    for (const [index, job] of jobs.entries()) samples[index].push(secondsOf(job));
  return samples.map(median);
}

/**
 * The median seconds of each command, run in turn, less what it costs Node to start an empty one. That cost grows
 * with Node's own memory, so it is taken in the same rounds.
 */
export function timeCommands(commands, budget) {
  const [startUp, ...seconds] = time([["true"], ...commands].map(command), budget);
  return seconds.map((whole) => whole - startUp);
}

export function peakMegabytes(words) {
  const { stderr } = call(["time", "-f", "%M", ...words], { stdio: ["ignore", "ignore", "pipe"] });
  return (Number(stderr.trim().split("\n").at(-1)) * 1024) / 1e6;
}

export const showTime = (seconds) => `${(seconds * 1000).toFixed(seconds < 0.1 ? 1 : 0)} ms`;

export const showSize = ({ text }) =>
  text.length < 1e6 ? `${Math.round(text.length / 1e3)} kB` : `${(text.length / 1e6).toFixed(1)} MB`;
