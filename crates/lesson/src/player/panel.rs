//! The panels beside the graphs, where a lecturer would keep tables and stacks at the side of the board.
//!
//! The page can draw each kind of panel, and knows nothing of what a panel means.

use serde::Serialize;

use super::Answer;

#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct Sidebar {
    pub title: &'static str,
    /// The panels, from top to bottom.
    pub panels: Vec<Panel>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Panel {
    /// A remark in small type.
    Note {
        text: &'static str,
    },
    /// A table whose cells are lists of names. The first heading is for the names of the rows.
    Table {
        headings: Vec<&'static str>,
        rows: Vec<TableRow>,
    },
    /// Names that get a verdict one by one.
    Checklist {
        rows: Vec<CheckRow>,
    },
    /// Rows that read as "name verb objects", such as "scf.for stores to x, y".
    Relation {
        verb: &'static str,
        rows: Vec<RelationRow>,
    },
    /// A queue, whose first item is taken next.
    Worklist {
        /// The name that the queue is for, or nothing between two searches.
        #[serde(skip_serializing_if = "Option::is_none")]
        #[cfg_attr(feature = "typescript", tsify(optional))]
        subject: Option<String>,
        /// The words to show while there is no subject.
        idle: &'static str,
        items: Vec<String>,
    },
    Stacks {
        stacks: Vec<Stack>,
    },
    /// Lines of code under headings.
    Code {
        sections: Vec<CodeSection>,
    },
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct TableRow {
    pub name: String,
    /// A cell is null while its names are not known.
    #[cfg_attr(feature = "typescript", tsify(type = "(string[] | null)[]"))]
    pub cells: Vec<Option<Vec<String>>>,
    /// Whether the step is about this row.
    pub is_current: bool,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct CheckRow {
    pub name: String,
    /// The verdict, once there is one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub verdict: Option<Answer>,
    /// Whether the step is about this row.
    pub is_current: bool,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct RelationRow {
    pub name: String,
    pub objects: Vec<String>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Stack {
    /// The variable whose values the stack holds.
    pub slot: String,
    /// The top of the stack is last.
    pub values: Vec<String>,
    /// Whether this step has pushed or popped.
    pub is_changed: bool,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct CodeSection {
    pub title: &'static str,
    pub lines: Vec<String>,
    /// False if the lines are in the lesson's notation.
    pub is_assembly: bool,
    /// The words to show if there are no lines.
    pub if_empty: &'static str,
}

/// What the panels hold, for a program that wants the data and draws nothing.
#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct PanelData {
    pub worklist: Vec<String>,
    pub stacks: Vec<Stack>,
    /// The lines that the code panels show in the lesson's notation, such as the parallel copies of an edge.
    pub copies: Vec<String>,
}

impl PanelData {
    pub(super) fn of(sidebar: &Sidebar) -> Self {
        let mut data = Self::default();
        for panel in &sidebar.panels {
            match panel {
                Panel::Worklist { items, .. } => data.worklist.extend_from_slice(items),
                Panel::Stacks { stacks } => data.stacks.extend_from_slice(stacks),
                Panel::Code { sections } => {
                    let in_notation = sections.iter().filter(|section| !section.is_assembly);
                    data.copies.extend(in_notation.flat_map(|section| section.lines.iter().cloned()));
                }
                _ => {}
            }
        }
        data
    }
}
