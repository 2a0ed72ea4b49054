import type { LucideIcon } from "lucide-preact";

interface Props {
  icon: LucideIcon;
  label: string;
  onClick: (event: MouseEvent) => void;
  /** A disabled button still takes the focus, so that a keyboard user does not lose their place. */
  disabled?: boolean;
  /** Whether the arrow keys of a menu stop at this button. */
  isMenuItem?: boolean;
}

export function IconButton({ icon: Icon, label, onClick, disabled, isMenuItem }: Props) {
  return (
    <button
      type="button"
      class="button icon-only"
      title={label}
      aria-label={label}
      data-item={isMenuItem}
      aria-disabled={disabled}
      onClick={disabled ? undefined : onClick}
    >
      <Icon />
    </button>
  );
}
