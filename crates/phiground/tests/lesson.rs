//! The lesson's facts against their definitions, on random graphs.

use std::collections::BTreeSet;

use phiground::{ExplainOptions, Lesson, LineChange, Notation, Options, Placement, compile, explain};

const PLACEMENTS: [Placement; 3] = [Placement::Minimal, Placement::SemiPruned, Placement::Pruned];
const VARIABLES: usize = 3;

/// Block 0 is the entry. Each block has accesses `(variable, is_write)`.
struct Program {
    successors: Vec<Vec<usize>>,
    accesses: Vec<Vec<(usize, bool)>>,
}

impl Program {
    fn random(seed: u64) -> Self {
        let mut random = fastrand::Rng::with_seed(seed);
        let blocks = random.usize(2..9);
        let successors = (0..blocks).map(|block| {
            let count = random.usize(usize::from(block == 0)..3);
            (0..count).map(|_| random.usize(1..blocks)).collect()
        });
        let successors = successors.collect();
        let mut accesses: Vec<Vec<_>> = (0..blocks)
            .map(|_| (0..random.usize(..4)).map(|_| (random.usize(..VARIABLES), random.bool())).collect())
            .collect();
        // The entry assigns each variable, as the textbooks assume.
        accesses[0].splice(0..0, (0..VARIABLES).map(|variable| (variable, true)));
        Self { successors, accesses }
    }

    fn text(&self) -> String {
        let mut text = String::new();
        for (block, successors) in self.successors.iter().enumerate() {
            text += &format!("B{block}:\n");
            for &(variable, is_write) in &self.accesses[block] {
                text +=
                    &if is_write { format!("v{variable} = get()\n") } else { format!("put(v{variable})\n") };
            }
            text += &match successors[..] {
                [] => "return\n".into(),
                [next] => format!("goto B{next}\n"),
                [a, b, ..] => format!("if get() goto B{a} else goto B{b}\n"),
            };
        }
        text
    }

    fn blocks(&self) -> std::ops::Range<usize> {
        0..self.successors.len()
    }

    /// The blocks that can be reached from `start` without going on from one where `stops` holds.
    fn reached(&self, start: usize, stops: impl Fn(usize) -> bool) -> BTreeSet<usize> {
        let mut seen = BTreeSet::new();
        let mut pending = vec![start];
        while let Some(block) = pending.pop() {
            if seen.insert(block) && !stops(block) {
                pending.extend(&self.successors[block]);
            }
        }
        seen
    }

    fn runs(&self, block: usize) -> bool {
        self.reached(0, |_| false).contains(&block)
    }

    fn dominates(&self, a: usize, b: usize) -> bool {
        self.runs(b) && (a == b || !self.reached(0, |block| block == a).contains(&b))
    }

    fn idom(&self, block: usize) -> Option<usize> {
        let strict = || self.blocks().filter(|&other| other != block && self.dominates(other, block));
        strict().find(|&nearest| strict().all(|other| self.dominates(other, nearest)))
    }

    fn frontier(&self, block: usize) -> BTreeSet<usize> {
        let dominated = self.blocks().filter(|&other| self.dominates(block, other));
        let next = dominated.flat_map(|other| self.successors[other].iter().copied());
        next.filter(|&join| join == block || !self.dominates(block, join)).collect()
    }

    fn first_access(&self, block: usize, variable: usize) -> Option<bool> {
        self.accesses[block].iter().find(|access| access.0 == variable).map(|access| access.1)
    }

    fn is_live(&self, block: usize, variable: usize) -> bool {
        let reached = self.reached(block, |block| self.first_access(block, variable).is_some());
        self.runs(block) && reached.into_iter().any(|block| self.first_access(block, variable) == Some(false))
    }

    fn has_merge(&self, block: usize, variable: usize, placement: Placement) -> bool {
        let mut merges = BTreeSet::new();
        for _ in self.blocks() {
            let defines =
                |&block: &usize| self.accesses[block].contains(&(variable, true)) || merges.contains(&block);
            merges = self.blocks().filter(defines).flat_map(|block| self.frontier(block)).collect();
        }
        merges.contains(&block)
            && match placement {
                Placement::Minimal => true,
                Placement::SemiPruned => self.blocks().any(|block| self.is_live(block, variable)),
                Placement::Pruned => self.is_live(block, variable),
            }
    }
}

fn with(placement: Placement) -> ExplainOptions {
    ExplainOptions { placement: Some(placement), ..ExplainOptions::default() }
}

fn names(prefix: &str, numbers: impl IntoIterator<Item = usize>) -> Vec<String> {
    numbers.into_iter().map(|number| format!("{prefix}{number}")).collect()
}

#[test]
fn facts_and_answers_meet_their_definitions() {
    for (seed, placement) in (0..150).flat_map(|seed| PLACEMENTS.map(|placement| (seed, placement))) {
        let program = Program::random(seed);
        let text = program.text();
        let facts = explain(&text, &with(placement)).unwrap().functions.remove(0);
        let lesson = Lesson::new(&text, &with(placement)).unwrap();
        for (block, known) in facts.blocks.iter().enumerate() {
            let context = format!("B{block}, {placement:?}, in\n{text}");
            assert_eq!(known.idom, program.idom(block).map(|idom| format!("B{idom}")), "{context}");
            assert_eq!(known.frontier, names("B", program.frontier(block)), "{context}");
            assert_eq!(
                known.live,
                names("v", (0..VARIABLES).filter(|&variable| program.is_live(block, variable))),
                "{context}"
            );
            let merged: Vec<_> =
                (0..VARIABLES).filter(|&variable| program.has_merge(block, variable, placement)).collect();
            assert_eq!(known.phis, names("v", merged.clone()), "{context}");
            for variable in 0..VARIABLES {
                assert_eq!(
                    lesson.why_merge(block, variable).unwrap().holds,
                    merged.contains(&variable),
                    "{context}"
                );
            }
            for member in program.blocks() {
                let holds = program.frontier(block).contains(&member);
                assert_eq!(lesson.why_frontier(block, member).unwrap().holds, holds, "{context}");
            }
        }
    }
}

/// The lines of a function without its first line, its labels and its closing brace.
fn statements(text: &str) -> Vec<&str> {
    let inside = text.lines().skip(1).take_while(|line| *line != "}");
    inside.map(str::trim).filter(|line| !line.ends_with(':') || line.ends_with("):")).collect()
}

#[test]
fn the_last_step_is_the_promoted_function_under_any_placement() {
    for (seed, placement) in (0..150).flat_map(|seed| PLACEMENTS.map(|placement| (seed, placement))) {
        let text = Program::random(seed).text();
        let mut lesson = Lesson::new(&text, &with(placement)).unwrap();
        for (notation, emit) in
            [(Notation::Textbook, None), (Notation::Arguments, Some(phiground::Emit::Mlir))]
        {
            let untraced = compile(&text, &Options { emit, ..Options::default() }).ir;
            let last = lesson.frame(usize::MAX, notation);
            let shown: Vec<&str> = last.code.iter().flatten().map(|line| line.text.trim()).collect();
            assert_eq!(shown, statements(&untraced), "{placement:?} in\n{text}");
        }
    }
}

#[test]
fn every_step_can_be_shown_and_fits_its_blocks() {
    for seed in 0..12 {
        let text = Program::random(seed).text();
        let mut lesson = Lesson::new(&text, &with(PLACEMENTS[seed as usize % 3])).unwrap();
        let outline = lesson.outline().contents.clone();
        let renamed = outline.phases.iter().find(|start| start.phase == "cleanup").unwrap().step;
        for &notation in &outline.notations {
            let extents = lesson.extents(notation);
            for step in 0..outline.steps {
                let frame = lesson.frame(step, notation);
                assert!(frame.text.ends_with('.') && !frame.text.contains("`?`"), "{}", frame.text);
                assert!(
                    frame.code.iter().zip(&extents).all(|(lines, extent)| lines.len() <= extent.lines),
                    "step {step} of\n{text}"
                );
                let mut lines = frame.code.iter().flatten().filter(|line| line.change != LineChange::Removed);
                let is_unfinished =
                    |text: &str| text.contains('?') || text.contains("load") || text.contains("store");
                assert!(
                    step < renamed || !lines.any(|line| is_unfinished(&line.text)),
                    "step {step} of\n{text}"
                );
            }
        }
    }
}

/// A transcript mostly names values without printing the step, whereas a frame always prints it.
#[test]
fn a_transcript_has_the_words_of_the_frames() {
    let guide = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../../web/src/guide")).unwrap();
    let examples = guide.map(|entry| entry.unwrap().path()).filter(|path| path.extension().unwrap() != "ts");
    let mut texts: Vec<String> = examples.map(|path| std::fs::read_to_string(path).unwrap()).collect();
    texts.sort();
    texts.push("x = 5; w = x; y = get(); if y { print y; z = x }; return z".into());
    for seed in 0..10 {
        let text = Program::random(seed).text();
        let as_mlir =
            Options { passes: Some(Vec::new()), emit: Some(phiground::Emit::Mlir), ..Options::default() };
        texts.extend([compile(&text, &as_mlir).ir, text]);
    }
    for (text, placement) in texts.iter().zip(PLACEMENTS.into_iter().cycle()) {
        let mut lesson = Lesson::for_transcript(text, &with(placement)).unwrap();
        let transcript = lesson.transcript();
        let contents = lesson.outline().contents.clone();
        for step in 0..contents.steps {
            let line = format!("{:4}. {}\n", step + 1, lesson.frame(step, contents.notations[0]).text);
            assert!(transcript.contains(&line), "{line} is not in\n{transcript}");
        }
    }
}

#[test]
fn a_frame_is_the_same_whichever_step_came_before() {
    let mut lesson = Lesson::new(&Program::random(3).text(), &with(Placement::Minimal)).unwrap();
    let steps = 0..lesson.outline().contents.steps;
    let mut show = |step| format!("{:?}", lesson.frame(step, Notation::Textbook));
    let forwards: Vec<String> = steps.clone().map(&mut show).collect();
    for step in steps.rev() {
        assert_eq!(show(step), forwards[step]);
    }
}

#[test]
fn the_counts_of_all_placements_are_the_same_under_each() {
    for seed in 0..50 {
        let text = Program::random(seed).text();
        let facts = PLACEMENTS.map(|placement| explain(&text, &with(placement)).unwrap().functions.remove(0));
        let placed =
            facts.each_ref().map(|facts| facts.blocks.iter().map(|block| block.phis.len()).sum::<usize>());
        for counts in facts.map(|facts| facts.merges) {
            assert_eq!([counts.minimal, counts.semi_pruned, counts.pruned], placed, "in\n{text}");
        }
    }
}

#[test]
fn textbook_notation_reads_back_as_itself() {
    for seed in 0..150 {
        let promoted = compile(&Program::random(seed).text(), &Options::default()).ir;
        let again = compile(&promoted, &Options { passes: Some(Vec::new()), ..Options::default() });
        assert_eq!(again.ir, promoted, "{:?}", again.verifier.diagnostics);
    }
}

#[test]
fn only_the_users_functions_are_listed() {
    let text = "x = 1; print x";
    let options = ExplainOptions::default();
    assert_eq!(Lesson::new(text, &options).unwrap().outline().functions, ["main"]);
    assert_eq!(explain(text, &options).unwrap().functions.len(), 1);
}
