// The pane beside the graphs. The lesson says which panels it holds, and this file draws each kind.

import { Check, X } from "lucide-preact";
import type { Panel } from "phiground";
import { Fragment } from "preact";
import type { LanguageName } from "../editor/languages";
import { Code, Names, Subscripted } from "./Prose";
import { SidePane } from "./SidePane";
import { shown } from "./shown";

type PanelOf<Kind> = Extract<Panel, { kind: Kind }>;

export function Sidebar() {
  const now = shown.value;
  if (!now) return <SidePane title="Blocks" />;
  const { title, panels } = now.frame.sidebar;
  return (
    <SidePane title={title}>
      {panels.map((panel, index) => (
        <AnyPanel key={index} panel={panel} language={now.language} />
      ))}
    </SidePane>
  );
}

function AnyPanel({ panel, language }: { panel: Panel; language: LanguageName }) {
  switch (panel.kind) {
    case "note":
      return <p class="aside">{panel.text}</p>;
    case "table":
      return <Table {...panel} />;
    case "checklist":
      return <Checklist {...panel} />;
    case "relation":
      return <Relation {...panel} />;
    case "worklist":
      return <Worklist {...panel} />;
    case "stacks":
      return <Stacks {...panel} />;
    case "code":
      return <CodeSections {...panel} language={language} />;
  }
}

function Table({ headings, rows }: PanelOf<"table">) {
  return (
    <table class="facts">
      <thead>
        <tr>
          {headings.map((heading) => (
            <th key={heading} scope="col">
              {heading}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map(({ name, cells, isCurrent }) => (
          <tr key={name} class={isCurrent ? "current" : undefined}>
            <th scope="row">{name}</th>
            {cells.map((names, column) => (
              <td key={column}>{names && (names.join(" ") || <span class="none">–</span>)}</td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

function Checklist({ rows }: PanelOf<"checklist">) {
  return (
    <ul class="rows">
      {rows.map(({ name, verdict, isCurrent }) => (
        <li key={name} class={isCurrent ? "current" : undefined}>
          <code class="code">{name}</code>
          {verdict && (
            <span class={`outcome ${verdict.holds ? "good" : "warning"}`}>
              {verdict.holds ? <Check /> : <X />}
              {verdict.text}
            </span>
          )}
        </li>
      ))}
    </ul>
  );
}

function Relation({ verb, rows }: PanelOf<"relation">) {
  return (
    <ul class="rows">
      {rows.map(({ name, objects }, index) => (
        <li key={index}>
          <code class="code">{name}</code>
          <span>
            {verb} <Names names={objects} />
          </span>
        </li>
      ))}
    </ul>
  );
}

function Worklist({ subject, idle, items }: PanelOf<"worklist">) {
  return (
    <div class="worklist">
      {subject === undefined ? (
        <span>{idle}</span>
      ) : (
        <>
          <span>
            For <code class="code">{subject}</code>
          </span>
          <Chips label="Worklist" names={items} />
        </>
      )}
    </div>
  );
}

function Stacks({ stacks }: PanelOf<"stacks">) {
  return (
    <ul class="rows stacks">
      {stacks.map(({ slot, values, isChanged }) => (
        <li key={slot} class={isChanged ? "current" : undefined}>
          <code class="code">{slot}</code>
          <Chips label={`Stack of ${slot}`} names={values} />
        </li>
      ))}
    </ul>
  );
}

function CodeSections({ sections, language }: PanelOf<"code"> & { language: LanguageName }) {
  return (
    <div class="code-sections">
      {sections.map(({ title, lines, isAssembly, ifEmpty }) => (
        <Fragment key={title}>
          <h3>{title}</h3>
          {lines.map((text, index) => (
            // The highlighter of assembly knows an instruction by its indentation.
            <Code
              key={index}
              text={isAssembly ? ` ${text}` : text}
              language={isAssembly ? "assembly" : language}
            />
          ))}
          {lines.length === 0 && <span class="none">{ifEmpty}</span>}
        </Fragment>
      ))}
    </div>
  );
}

function Chips({ label, names }: { label: string; names: string[] }) {
  if (names.length === 0) return <span class="none">empty</span>;
  return (
    <ol class="chips" aria-label={label}>
      {names.map((name, index) => (
        <li key={index}>
          <Subscripted text={name} />
        </li>
      ))}
    </ol>
  );
}
