import type { ComponentChildren } from "preact";

interface Props {
  title: string;
  detail: string;
  isCurrent?: boolean;
  /** Badges, which follow the title. */
  children?: ComponentChildren;
  onClick: () => void;
}

export function MenuItem({ title, detail, isCurrent, children, onClick }: Props) {
  return (
    <button type="button" class="menu-item" data-item aria-current={isCurrent || undefined} onClick={onClick}>
      <span>
        <strong>{title}</strong> {children}
      </span>
      <small>{detail}</small>
    </button>
  );
}
