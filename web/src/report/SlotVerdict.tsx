// The verdict on one slot: what became of the slot, why, and what would change that.

import { Link } from "lucide-preact";
import type { FunctionOutline, Slot } from "phiground";
import { Component, type ComponentChildren } from "preact";
import type { Result } from "../compiler/live";
import { choosePasses } from "../document/session";
import { type Focus, pin, withOwner } from "../focus";
import { share } from "../header/share";
import { Capped } from "../ui/Capped";
import { IconButton } from "../ui/IconButton";
import { pipelineInWords } from "../wording";
import { Excerpt } from "./lazy";
import { focusOn, focusOnSlot, hoverHandlers } from "./pointing";
import { sourcePlace } from "./text";

const TONES: Record<Slot["outcome"], string> = { promoted: "good", split: "note", kept: "warning" };

interface Props {
  result: Result;
  slot: Slot;
  owner?: FunctionOutline;
  /** The number of earlier slots in the function that have the same name. */
  nth?: number;
}

/** The handlers read the current props, since a verdict that skipped rendering has still moved in the text. */
export class SlotVerdict extends Component<Props> {
  // An edit moves most slots in the text but changes the verdicts of few, so most rows need no new rendering.
  override shouldComponentUpdate({ slot }: Props) {
    return Boolean(slot.blocker) || renderKey(slot) !== renderKey(this.props.slot);
  }

  #focusOnSlot = () => focusOnSlot(this.props.result, this.props.slot);

  #focusOnMerge(index: number): Focus {
    const { result, slot } = this.props;
    const { place, value } = slot.merges[index] ?? slot;
    return withOwner(focusOn(result, place, value));
  }

  #share = () => {
    const { owner, slot, nth } = this.props;
    if (owner) void share((links) => links.linkToVerdict(owner, { slot: slot.name, nth }));
  };

  render() {
    const { result, slot } = this.props;
    const { source, fix } = slot;
    return (
      <div class="slot">
        <div class="slot-heading">
          <Mention find={this.#focusOnSlot}>
            <b class="token-value">{slot.name}</b>{" "}
            <span class="token-type" title={slot.type}>
              {slot.type}
            </span>
          </Mention>
          {this.props.owner && <IconButton icon={Link} label="Link to this verdict" onClick={this.#share} />}
          <span class={`badge ${TONES[slot.outcome]}`}>{slot.outcome}</span>
        </div>
        {source && (source.line || !slot.name.endsWith(source.name)) && (
          <p class="source-name">
            <b>{source.name}</b> {sourcePlace(source)}
          </p>
        )}
        <p>{slot.reason}</p>
        {slot.blocker && <Excerpt result={result} place={slot.blocker} />}
        {slot.hint && (
          <p class="hint">
            <strong>hint:</strong> {slot.hint}
          </p>
        )}
        {fix && (
          <button type="button" class="fix" onClick={() => choosePasses(fix)}>
            Run {pipelineInWords(fix)}
          </button>
        )}
        {slot.llvm && <p class="hint">{slot.llvm}.</p>}
        <ul class="merges">
          <Capped items={slot.merges}>
            {({ name, site }, index) => (
              <li key={index}>
                <Mention find={() => this.#focusOnMerge(index)}>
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

function renderKey({ name, source, type, outcome, reason, hint, fix, llvm, blocker, merges }: Slot): string {
  const sites = merges.map(({ name, site }) => [name, site]);
  return JSON.stringify([name, source, type, outcome, reason, hint, fix, llvm, blocker, sites]);
}

/** A value that lights up in the other panes, which scroll to it on a click. */
function Mention({ find, children }: { find: () => Focus; children: ComponentChildren }) {
  return (
    <button type="button" class="mention" onClick={() => pin(find())} {...hoverHandlers(find)}>
      {children}
    </button>
  );
}
