import type { ComponentChildren } from "preact";
import { useId } from "preact/hooks";

export interface Segment<T> {
  value: T;
  label: ComponentChildren;
}

interface Props<T> {
  label: string;
  segments: Segment<T>[];
  chosen: T;
  onChoose: (value: T) => void;
  class?: string;
}

/** A choice among a few, made of real radio buttons. */
export function Segments<const T>({ label, segments, chosen, onChoose, class: look = "segments" }: Props<T>) {
  const name = useId();
  return (
    <div class={`choice ${look}`} role="radiogroup" aria-label={label}>
      {segments.map((segment) => (
        <label key={String(segment.value)}>
          <input
            type="radio"
            name={name}
            checked={segment.value === chosen}
            onChange={() => onChoose(segment.value)}
          />
          {segment.label}
        </label>
      ))}
    </div>
  );
}
