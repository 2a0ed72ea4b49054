import { latest } from "../compiler/results";
import { view } from "../document/state";
import { Exercise } from "../exercise/Exercise";
import { ModeBar } from "../header/ModeBar";
import { mode } from "../mode";
import { InputPane } from "../panes/InputPane";
import { IrPane } from "../panes/IrPane";
import { Diagnostics } from "../report/Diagnostics";
import { BlockSummary, InspectionPane } from "./BlockFacts";
import { type Emphasis, emphasisOfBlock, emphasisOfStep } from "./emphasis";
import { CfgPane, TreePane } from "./Graphs";
import { GuideNote, GuideOffer, guided } from "./GuideNote";
import { useLessonKeys } from "./keys";
import { Narration } from "./Narration";
import { choose, chosen, linked, point, pointed } from "./pointing";
import { Settings } from "./Settings";
import { Sidebar } from "./Sidebar";
import { StepControls } from "./StepControls";
import { shown } from "./shown";
import "../styles/classroom.css";
import "../styles/lesson.css";
import "../styles/panels.css";
import "../styles/exercise.css";
import "../styles/modes.css";

/** The three views that are built round the graphs: Graphs, Lesson and Exercise. */
export function Classroom() {
  useLessonKeys();
  return (
    <>
      <ModeBar>
        <Settings />
      </ModeBar>
      <main
        class="classroom"
        data-view={view.value}
        data-one-block={shown.value?.positions.size === 1 || undefined}
      >
        {mode.value === "page" && <Source />}
        {view.value === "exercise" ? <Exercise /> : <GraphsAndSidebar />}
      </main>
    </>
  );
}

/** The column with the input, and with what each view puts above and below it. */
function Source() {
  const result = latest.value;
  return (
    <div class="source">
      {view.value === "lesson" && (guided.value ? <GuideNote example={guided.value} /> : <GuideOffer />)}
      <InputPane />
      {result && !result.compilation.verifier.ok && (
        <section class="refusals" aria-label="Errors">
          <Diagnostics result={result} diagnostics={result.compilation.verifier.diagnostics} />
        </section>
      )}
      {view.value === "graphs" && <IrPane />}
    </div>
  );
}

function GraphsAndSidebar() {
  const now = shown.value;
  const isLesson = view.value === "lesson";
  const inspected = pointed.value ?? chosen.value ?? linked.value;

  function emphasis(): Emphasis | null {
    if (!now) return null;
    if (inspected === null) return isLesson ? emphasisOfStep(now) : null;
    return { ...emphasisOfBlock(now, inspected), subject: pointed.value === null ? inspected : undefined };
  }

  const graph = { emphasis: emphasis(), onPoint: point, onChoose: choose };
  return (
    <>
      <CfgPane {...graph} footer={<BlockSummary node={inspected} />} />
      <TreePane {...graph} />
      <Side />
      {isLesson && (
        <div class="step-bar">
          <Narration />
          <StepControls />
        </div>
      )}
    </>
  );
}

function Side() {
  const now = shown.value;
  if (now && chosen.value !== null) return <InspectionPane now={now} node={chosen.value} />;
  // Where there is no input pane for a guided example's note to stand over, the note takes the sidebar's place at first.
  const isOpening = mode.value !== "page" && view.value === "lesson" && now?.frame.step === 0;
  return isOpening && guided.value ? <GuideNote example={guided.value} /> : <Sidebar />;
}
