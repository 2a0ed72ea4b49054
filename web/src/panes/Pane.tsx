import { Copy, Download } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useId } from "preact/hooks";
import { complain, inform } from "../notice";
import { copy, download } from "../ui/export";
import { IconButton } from "../ui/IconButton";
import { StaleBadge } from "../ui/StaleBadge";

interface Props {
  title: string;
  fileName: string;
  /** What is copied or downloaded. */
  content: () => string;
  /** Whether the pane shows the result of an earlier text. */
  stale?: boolean;
  controls?: ComponentChildren;
  footer?: ComponentChildren;
  children: ComponentChildren;
}

export function Pane({ title, fileName, content, stale, controls, footer, children }: Props) {
  const titleId = useId();

  async function copyContent() {
    if (await copy(content())) inform(`${title} copied.`);
    else complain("The browser did not allow copying. Download the text instead.");
  }

  return (
    <section class="pane" aria-labelledby={titleId} data-stale={stale || undefined}>
      <div class="pane-header">
        <h2 id={titleId}>{title}</h2>
        {stale && <StaleBadge />}
        <div class="pane-controls">
          {controls}
          <IconButton icon={Copy} label={`Copy ${fileName}`} onClick={copyContent} />
          <IconButton
            icon={Download}
            label={`Download ${fileName}`}
            onClick={() => download(content(), fileName)}
          />
        </div>
      </div>
      {children}
      {footer && <div class="pane-footer">{footer}</div>}
    </section>
  );
}
