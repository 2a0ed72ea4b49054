// The searchable list of a text's functions.

import type { FunctionOutline } from "phiground";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { lastGood } from "../compiler/results";
import { Capped } from "../ui/Capped";
import { Menu } from "../ui/Menu";
import { matcherOf } from "../ui/search";
import { plural } from "../wording";
import "../styles/field.css";
import "../styles/functions.css";

interface Props {
  current: FunctionOutline | undefined;
  onChoose: (chosen: FunctionOutline) => void;
}

export function FunctionMenu({ current, onChoose }: Props) {
  return (
    <div class="function-menu">
      <Menu label="Function" detail={current?.shortName}>
        {(close) => (
          <FunctionList
            current={current}
            onChoose={(chosen) => {
              close();
              onChoose(chosen);
            }}
          />
        )}
      </Menu>
    </div>
  );
}

function FunctionList({ current, onChoose }: Props) {
  const [query, setQuery] = useState("");
  const field = useRef<HTMLInputElement>(null);
  // The popover may have opened before this field was drawn.
  useLayoutEffect(() => field.current?.focus(), []);

  const all = lastGood.value?.compilation.functions ?? [];
  const found = search(all, query);
  const own = found.filter(({ isLibrary }) => !isLibrary);
  const library = found.filter(({ isLibrary }) => isLibrary);
  const first = own[0] ?? library[0];

  function chooseFirstOnEnter(event: KeyboardEvent) {
    if (event.key !== "Enter" || !first) return;
    // The focus returns to the menu's button, which the same key would press.
    event.preventDefault();
    onChoose(first);
  }

  return (
    <div class="function-list">
      <div class="function-search">
        <input
          type="search"
          class="field"
          aria-label="Search the functions"
          placeholder={`Search ${plural(all.length, "function")}`}
          autofocus
          ref={field}
          value={query}
          onInput={({ currentTarget }) => setQuery(currentTarget.value)}
          onKeyDown={chooseFirstOnEnter}
        />
      </div>
      <Group title="Your functions" functions={own} current={current} onChoose={onChoose} />
      <Group title="Library code" functions={library} current={current} onChoose={onChoose} />
      <div role="status">{!first && <p class="menu-note">No function has that name.</p>}</div>
    </div>
  );
}

/** A function whose own name matches comes before one that matches only by its parameters or its symbol. */
function search(functions: FunctionOutline[], query: string): FunctionOutline[] {
  const matches = matcherOf(query);
  const rank = ({ shortName }: FunctionOutline) => (shortName === query ? 0 : matches(shortName) ? 1 : 2);
  const found = functions.filter(({ name, shortName, symbol }) => matches(`${shortName} ${name} ${symbol}`));
  return found.sort((one, other) => rank(one) - rank(other));
}

function Group({
  title,
  functions,
  current,
  onChoose,
}: Props & { title: string; functions: FunctionOutline[] }) {
  if (functions.length === 0) return null;
  return (
    <>
      <h2>
        {title} <span>{functions.length.toLocaleString("en")}</span>
      </h2>
      <ul aria-label={title}>
        <Capped items={functions}>
          {(info) => (
            <li key={info.input.from}>
              <button
                type="button"
                class="menu-item"
                data-item
                aria-current={info === current || undefined}
                onClick={() => onChoose(info)}
              >
                <code>{info.shortName}</code> <KeptCount info={info} />{" "}
                {info.name !== info.shortName && <small title={info.name}>{info.name}</small>}
              </button>
            </li>
          )}
        </Capped>
      </ul>
    </>
  );
}

export function KeptCount({ info: { kept } }: { info: FunctionOutline }) {
  return <span class={kept > 0 ? "badge warning" : "badge idle"}>{kept.toLocaleString("en")} kept</span>;
}
