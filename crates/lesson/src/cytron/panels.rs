//! What stands beside the graphs in each phase.

use phiground_passes::Round;

use super::narration::Narrator;
use super::progress::Progress;
use super::steps::{Action, Phase};
use super::{Analysis, Construction};
use crate::{
    Answer, CheckRow, CodeSection, CodeStage, Panel, RelationRow, Sidebar, Stack, TableRow, TreeState,
};

impl Narrator<'_> {
    pub fn sidebar(mut self) -> Sidebar {
        let lesson = self.lesson;
        let analysis = self.analysis;
        // A table marks the row of the block that the step's words are about.
        self.sentences();
        let focus = self.highlights.focus;
        match (self.step.phase, lesson.replayed(self.position)) {
            (Phase::Slots, _) => Sidebar { title: "Slots", panels: vec![self.verdicts()] },
            (Phase::Dominators, _) => {
                let columns = vec![lesson.idoms_so_far(self.position)];
                Sidebar { title: "Blocks", panels: vec![block_table(analysis, columns, focus)] }
            }
            (Phase::Frontiers, _) => {
                let columns =
                    vec![lesson.idoms_so_far(self.position), lesson.frontiers_so_far(self.position)];
                Sidebar { title: "Blocks", panels: vec![block_table(analysis, columns, focus)] }
            }
            (Phase::Placement, Some((round, progress))) if analysis.graph.has_branches() => {
                let table = block_table(analysis, vec![frontier_column(analysis)], focus);
                let mut panels = vec![self.worklist(round, progress), table];
                panels.extend(lesson.carriers("stores to"));
                Sidebar { title: "Worklist", panels }
            }
            (Phase::Placement, _) => {
                let panel =
                    lesson.carriers("stores to").unwrap_or(Panel::Note { text: "No region needs a merge." });
                Sidebar { title: "Regions", panels: vec![panel] }
            }
            (Phase::Renaming, Some((round, progress))) => {
                let note = Panel::Note { text: "The top of a stack is its last name." };
                Sidebar { title: "Stacks", panels: vec![self.stacks(round, progress), note] }
            }
            (Phase::Leaving, _) => Sidebar { title: "Copies", panels: vec![self.copies_panel()] },
            (Phase::Renaming | Phase::Cleanup, _) => {
                let panels = lesson.merge_panels(vec![lesson.merge_column()], focus);
                Sidebar { title: "Merges placed", panels }
            }
        }
    }

    fn verdicts(&self) -> Panel {
        let current = if let Action::Judge { slot } = self.step.action { Some(slot) } else { None };
        let rows = self.lesson.followed_slots().map(|position| {
            let slot = &self.analysis.slots[position];
            let holds = slot.is_promoted();
            let text = if holds { "can be promoted" } else { "stays in memory" };
            let is_judged = current.is_some_and(|current| position <= current);
            CheckRow {
                name: slot.name.clone(),
                verdict: is_judged.then(|| Answer { holds, text: text.into() }),
                is_current: current == Some(position),
            }
        });
        Panel::Checklist { rows: rows.collect() }
    }

    fn worklist(&self, round: &Round, progress: &Progress) -> Panel {
        let slot = progress.latest(round).and_then(|event| event.slot(round));
        Panel::Worklist {
            subject: slot.map(|slot| self.slot_name(round, slot).into()),
            idle: "No slot in hand",
            items: progress.worklist.iter().map(|&block| self.block_name(block)).collect(),
        }
    }

    fn stacks(&self, round: &Round, progress: &Progress) -> Panel {
        let empty =
            |slot| Stack { slot: self.slot_name(round, slot).into(), values: Vec::new(), is_changed: false };
        let mut stacks: Vec<Stack> = (0..round.slots.len() as u32).map(empty).collect();
        for push in &progress.pushes {
            stacks[push.slot as usize].values.push(self.value_text(push.value));
        }
        for push in &progress.changed {
            stacks[push.slot as usize].is_changed = true;
        }
        let promoted = stacks.into_iter().zip(&round.slots).filter(|(_, slot)| slot.is_promoted);
        Panel::Stacks { stacks: promoted.map(|(stack, _)| stack).collect() }
    }

    fn copies_panel(&self) -> Panel {
        let Action::Copy { edge, .. } = self.step.action else {
            return Panel::Note { text: "The copies of each edge appear here, with their assembly." };
        };
        let copies = CodeSection {
            title: "All at once",
            lines: self.copy_lines(edge),
            is_assembly: false,
            if_empty: "",
        };
        let moves = CodeSection {
            title: "In the assembly",
            lines: self.moves(edge).unwrap_or_default().to_vec(),
            is_assembly: true,
            if_empty: "no instruction",
        };
        Panel::Code { sections: vec![copies, moves] }
    }
}

impl Construction {
    pub(super) fn all_facts(&self, stage: CodeStage) -> Sidebar {
        let analysis = &self.analysis;
        let mut panels = Vec::new();
        if stage == CodeStage::After {
            let text = "The graph shows the code after clean-up, which removes each merge that is unused or has only \
                        one value. This table and the counts under Placement are from before clean-up.";
            panels.push(Panel::Note { text });
        }
        let live = Column::complete("live in", analysis.live_slots());
        let columns = vec![idom_column(analysis), frontier_column(analysis), self.merge_column(), live];
        panels.extend(self.merge_panels(columns, None));
        Sidebar { title: "Blocks", panels }
    }

    pub(super) fn tree_state(&self, step: usize) -> TreeState {
        let graph = &self.analysis.graph;
        let visits = match self.replayed(step) {
            Some((_, progress)) if self.steps[step].phase == Phase::Renaming => progress.path.as_slice(),
            _ => &[],
        };
        let path = visits.iter().filter_map(|visit| graph.node(visit.block)).collect();
        TreeState { pending: self.nodes_without_idom(step), path }
    }

    /// The nodes that the dominators phase has not come to by this step. The phase starts with the entry.
    fn nodes_without_idom(&self, step: usize) -> Vec<u32> {
        let later = self.steps[step + 1..]
            .iter()
            .take_while(|later| matches!(later.phase, Phase::Slots | Phase::Dominators));
        let nodes = later.filter_map(|later| match later.action {
            Action::Introduce => Some(0),
            Action::Dominate { node } => Some(node),
            _ => None,
        });
        nodes.collect()
    }

    fn idoms_so_far(&self, step: usize) -> Column {
        let mut column = idom_column(&self.analysis);
        for node in self.nodes_without_idom(step) {
            column.cells[node as usize] = None;
        }
        column
    }

    /// An empty frontier is known from the start, since no step would fill it in.
    fn frontiers_so_far(&self, step: usize) -> Column {
        let Analysis { graph, frontiers, .. } = &*self.analysis;
        let mut cells: Vec<_> = graph.nodes().map(|node| frontiers[node].is_empty().then(Vec::new)).collect();
        for earlier in &self.steps[..=step] {
            if let Action::Frontier { node, join } = earlier.action {
                cells[node as usize].get_or_insert_default().push(graph.name(join).into());
            }
        }
        Column { heading: "frontier", cells }
    }

    fn merge_column(&self) -> Column {
        Column::complete("merges", self.analysis.merged_slots(self.followed))
    }

    /// A table that has the merges of blocks among its columns, and under it the merges that structured ops gain.
    fn merge_panels(&self, columns: Vec<Column>, focus: Option<u32>) -> Vec<Panel> {
        let graph = &self.analysis.graph;
        let carriers = self.carriers("merges");
        let mut panels = Vec::new();
        // A lone block has no merges, and a table of nothing else would seem to deny the merges of its regions.
        if columns.len() > 1 || graph.has_branches() || carriers.is_none() {
            panels.push(block_table(&self.analysis, columns, focus));
        }
        panels.extend(carriers);
        let mut ops = self.analysis.carried_slots(self.followed).into_keys();
        if ops.any(|op| graph.body.meaning(op) == phiground_ir::Meaning::While) {
            let text = "An scf.while has two merges for each slot: one before its test, and one after.";
            panels.push(Panel::Note { text });
        }
        panels
    }

    /// The carriers of the slots that the lesson follows, if there are any.
    fn carriers(&self, verb: &'static str) -> Option<Panel> {
        let body = &self.analysis.graph.body;
        let carried = self.analysis.carried_slots(self.followed).into_iter();
        let rows: Vec<_> =
            carried.map(|(op, objects)| RelationRow { name: body.def(op).name.into(), objects }).collect();
        (!rows.is_empty()).then_some(Panel::Relation { verb, rows })
    }
}

/// A column of a table that has a row for each node.
struct Column {
    heading: &'static str,
    /// A cell is `None` while the lesson has not come to it.
    cells: Vec<Option<Vec<String>>>,
}

impl Column {
    fn complete(heading: &'static str, cells: impl IntoIterator<Item = Vec<String>>) -> Self {
        Self { heading, cells: cells.into_iter().map(Some).collect() }
    }
}

fn idom_column(Analysis { graph, .. }: &Analysis) -> Column {
    Column::complete("idom", graph.nodes().map(|node| graph.names_of(graph.tree.idom(node).as_slice())))
}

fn frontier_column(analysis: &Analysis) -> Column {
    let graph = &analysis.graph;
    Column::complete("frontier", graph.nodes().map(|node| graph.names_of(&analysis.sorted_frontier(node))))
}

fn block_table(Analysis { graph, .. }: &Analysis, mut columns: Vec<Column>, focus: Option<u32>) -> Panel {
    let headings = std::iter::once("block").chain(columns.iter().map(|column| column.heading)).collect();
    let rows = graph.nodes().map(|node| TableRow {
        name: graph.name(node).into(),
        cells: columns.iter_mut().map(|column| column.cells[node as usize].take()).collect(),
        is_current: focus == Some(node),
    });
    Panel::Table { headings, rows: rows.collect() }
}
