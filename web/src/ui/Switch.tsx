interface Props {
  label: string;
  /** The tooltip, which says what the switch does. */
  title: string;
  isOn: boolean;
  onChange: (isOn: boolean) => void;
}

export function Switch({ label, title, isOn, onChange }: Props) {
  return (
    <label class="switch" title={title}>
      <input type="checkbox" checked={isOn} onChange={() => onChange(!isOn)} />
      {label}
    </label>
  );
}
