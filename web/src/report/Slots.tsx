import type { Slot } from "phiground";
import { Component, type ComponentChildren } from "preact";
import type { Result } from "../compiler/live";
import { type Focus, pin } from "../focus";
import { Capped } from "../ui/Capped";
import { Excerpt } from "./Excerpt";
import { focusOn, hoverHandlers } from "./pointing";
import { SlotRow } from "./SlotRow";

const TONES: Record<Slot["outcome"], string> = { promoted: "good", split: "note", kept: "warning" };

export function Slots({ result }: { result: Result }) {
  const { slots } = result.compilation.verifier;
  if (slots.length === 0) return null;
  return (
    <>
      <h3>Slots</h3>
      <ul class="slots">
        <Capped items={slots}>
          {(slot, index) => (
            <SlotRow key={index} slot={slot}>
              {slot.function !== slots[index - 1]?.function && <h4>{slot.function}</h4>}
              <SlotVerdict result={result} slot={slot} />
            </SlotRow>
          )}
        </Capped>
      </ul>
    </>
  );
}

class SlotVerdict extends Component<{ result: Result; slot: Slot }> {
  // An edit moves most slots in the text but changes the verdicts of few, so most rows need no new rendering.
  override shouldComponentUpdate({ slot }: { slot: Slot }) {
    return Boolean(slot.blocker) || renderKey(slot) !== renderKey(this.props.slot);
  }

  /**
   * Returns a focus on the slot, or on its merge at the given index. The current props are read, since a row that
   * skipped rendering has moved in the text.
   */
  #focusOn(merge?: number): Focus {
    const { result, slot } = this.props;
    const { place, value } = slot.merges[merge ?? -1] ?? slot;
    return focusOn(result, place, value);
  }

  render() {
    const { result, slot } = this.props;
    return (
      <div class="slot">
        <div class="slot-heading">
          <Mention find={() => this.#focusOn()}>
            <b class="token-value">{slot.name}</b> <span class="token-type">{slot.type}</span>
          </Mention>
          <span class={`badge ${TONES[slot.outcome]}`}>{slot.outcome}</span>
        </div>
        <p>{slot.reason}</p>
        {slot.blocker && <Excerpt result={result} place={slot.blocker} />}
        {slot.hint && (
          <p class="hint">
            <strong>hint:</strong> {slot.hint}
          </p>
        )}
        <ul class="merges">
          <Capped items={slot.merges}>
            {({ name, site }, index) => (
              <li key={index}>
                <Mention find={() => this.#focusOn(index)}>
                  φ <span class="token-value">{name}</span> at {site}
                </Mention>
              </li>
            )}
          </Capped>
        </ul>
      </div>
    );
  }
}

function renderKey({ name, type, outcome, reason, hint, blocker, merges }: Slot): string {
  return JSON.stringify([
    name,
    type,
    outcome,
    reason,
    hint,
    blocker,
    merges.map(({ name, site }) => [name, site]),
  ]);
}

/** A value that lights up in the other panes, which scroll to it on a click. */
function Mention({ find, children }: { find: () => Focus; children: ComponentChildren }) {
  return (
    <button type="button" class="mention" onClick={() => pin(find())} {...hoverHandlers(find)}>
      {children}
    </button>
  );
}
