import { CodeXml, ExternalLink, Presentation, X } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useEffect, useState } from "preact/hooks";
import { permalink } from "../document/session";
import { options, text } from "../document/state";
import { inMode, mode, switchMode } from "../mode";
import { complain, inform } from "../notice";
import { copy } from "../ui/export";
import { IconButton } from "../ui/IconButton";
import { ExamplesMenu } from "./ExamplesMenu";
import { ThemeButton } from "./ThemeButton";

/** A view's own controls, and the ways into and out of the presenter and embed modes. */
export function ModeBar({ children }: { children?: ComponentChildren }) {
  return (
    <section class="toolbar" aria-label="Settings">
      {mode.value !== "page" && <h1 class="unseen">Phiground</h1>}
      {children}
      <div class="actions">
        {mode.value === "page" && (
          <>
            <button type="button" class="button" onClick={copyEmbedCode}>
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

async function copyEmbedCode() {
  const source = inMode(await permalink(), "embed");
  const code = `<iframe src="${source}" title="SSA construction" width="100%" height="640"></iframe>`;
  if (await copy(code)) inform("The HTML for an iframe is copied. It opens at this point.");
  else complain("The browser did not allow copying. Here is the HTML:", code);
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
