import { CodeXml, ExternalLink, Presentation, X } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useEffect, useState } from "preact/hooks";
import { permalink } from "../document/session";
import { options, text } from "../document/state";
import { inMode, mode, switchMode } from "../mode";
import { IconButton } from "../ui/IconButton";
import { ExamplesMenu } from "./ExamplesMenu";
import { share } from "./share";
import { ThemeButton } from "./ThemeButton";
import "../styles/toolbar.css";

/** A view's own controls, and the ways into and out of the presenter and embed modes. */
export function ModeBar({ children }: { children?: ComponentChildren }) {
  return (
    <section class="toolbar" aria-label="Settings">
      {mode.value !== "page" && <h1 class="unseen">Phiground</h1>}
      {children}
      <div class="actions">
        {mode.value === "page" && (
          <>
            <button type="button" class="button" onClick={() => share((links) => links.embedCode())}>
              <CodeXml />
              Embed
            </button>
            <button type="button" class="button" onClick={() => switchMode("present")}>
              <Presentation />
              Present
            </button>
          </>
        )}
        {mode.value === "present" && (
          <>
            <ExamplesMenu />
            <ThemeButton />
            <IconButton icon={X} label="Stop presenting" onClick={() => switchMode("page")} />
          </>
        )}
        {mode.value === "embed" && <WholePageLink />}
      </div>
    </section>
  );
}

function WholePageLink() {
  const [link, setLink] = useState(location.href);
  useEffect(() => void permalink().then(setLink), [options.value, text.value]);
  return (
    <a class="button" href={inMode(link, "page")} target="_blank" rel="noopener">
      <ExternalLink />
      Phiground
    </a>
  );
}
