import { Copy, Download } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useId } from "preact/hooks";
import type { Staleness } from "../compiler/staleness";
import { complain, inform } from "../notice";
import { copy, download } from "../ui/export";
import { IconButton } from "../ui/IconButton";
import { StaleBadge } from "../ui/StaleBadge";
import { NOT_LOADED } from "../wording";

const STALE_WARNING = "but it is stale: the input or the options have changed since it was made.";

interface Props {
  title: string;
  fileName: string;
  /** What is copied or downloaded. */
  content: () => string | Promise<string>;
  /** Whether there is nothing to copy or download. */
  isEmpty: boolean;
  staleness?: Staleness;
  controls?: ComponentChildren;
  footer?: ComponentChildren;
  children: ComponentChildren;
}

export function Pane({ title, fileName, content, isEmpty, staleness, controls, footer, children }: Props) {
  const titleId = useId();
  const hasBadge = staleness?.hasBadge.value;

  async function copyContent() {
    const wasStale = staleness?.isStale.value;
    if (!(await copy(content()))) complain("The browser did not allow copying. Download the text instead.");
    else if (wasStale) complain(`${title} copied, ${STALE_WARNING}`);
    else inform(`${title} copied.`);
  }

  async function downloadContent() {
    try {
      download(await content(), fileName);
    } catch {
      return complain(NOT_LOADED);
    }
    if (staleness?.isStale.value) complain(`${fileName} downloaded, ${STALE_WARNING}`);
  }

  return (
    <section class="pane" aria-labelledby={titleId} data-stale={hasBadge || undefined}>
      <div class="pane-header">
        <h2 id={titleId}>{title}</h2>
        {hasBadge && <StaleBadge />}
        <div class="pane-controls">
          {controls}
          <IconButton icon={Copy} label={`Copy ${fileName}`} disabled={isEmpty} onClick={copyContent} />
          <IconButton
            icon={Download}
            label={`Download ${fileName}`}
            disabled={isEmpty}
            onClick={downloadContent}
          />
        </div>
      </div>
      {children}
      {footer && <div class="pane-footer">{footer}</div>}
    </section>
  );
}
