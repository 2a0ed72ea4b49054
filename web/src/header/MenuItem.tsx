interface Props {
  title: string;
  detail: string;
  onClick: () => void;
}

export function MenuItem({ title, detail, onClick }: Props) {
  return (
    <button type="button" class="menu-item" data-item onClick={onClick}>
      <strong>{title}</strong>
      <small>{detail}</small>
    </button>
  );
}
