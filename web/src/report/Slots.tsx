import type { Place, Slot } from "phiground";
import type { ComponentChildren } from "preact";
import type { Result } from "../compiler/live";
import { pin } from "../focus";
import { Capped } from "../ui/Capped";
import { Excerpt } from "./Excerpt";
import { focusOn, lighting } from "./pointing";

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
            <li key={index}>
              {slot.function !== slots[index - 1]?.function && <h4>{slot.function}</h4>}
              <SlotVerdict result={result} slot={slot} />
            </li>
          )}
        </Capped>
      </ul>
    </>
  );
}

function SlotVerdict({ result, slot }: { result: Result; slot: Slot }) {
  return (
    <div class="slot">
      <div class="slot-heading">
        <Mention result={result} of={slot}>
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
          {(merge) => (
            <li key={merge.value}>
              <Mention result={result} of={merge}>
                φ <span class="token-value">{merge.name}</span> at {merge.site}
              </Mention>
            </li>
          )}
        </Capped>
      </ul>
    </div>
  );
}

interface MentionProps {
  result: Result;
  of: { place: Place; value: number };
  children: ComponentChildren;
}

/** A value that lights up in the other panes, which scroll to it on a click. */
function Mention({ result, of, children }: MentionProps) {
  const find = () => focusOn(result, of.place, of.value);
  return (
    <button type="button" class="mention" onClick={() => pin(find())} {...lighting(find)}>
      {children}
    </button>
  );
}
