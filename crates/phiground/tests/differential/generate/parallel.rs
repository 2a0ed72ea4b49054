//! Parallel loops of one to three dimensions. Each trip writes only its own cell of a grid, so the order of
//! the trips cannot matter.

use super::Generator;

/// Each induction variable stays below this bound.
const EXTENT: usize = 4;
/// The operations that are commutative and associative, as a reduction must be.
const REDUCTIONS: &[&str] = &["add", "xor", "mul", "or"];

struct Grid {
    name: String,
    ty: String,
    rank: usize,
}

impl Generator<'_> {
    /// Returns a digest of what the loop has written and reduced.
    pub(super) fn parallel_loop(&mut self) -> String {
        let rank = 1 + self.tape.below(3);
        let shape = format!("{}i64", format!("{EXTENT}x").repeat(rank));
        let grid = Grid { name: self.slot(&shape), ty: format!("memref<{shape}>"), rank };
        let filler = self.expression(0);
        self.for_each_cell(&grid, &mut Vec::new(), &mut |this, cell| {
            this.line(format!("memref.store {filler}, {cell}"))
        });

        let counters: Vec<_> = (0..rank).map(|_| self.fresh("%i")).collect();
        let is_forall = self.tape.one_in(3);
        let [lower, upper, step] = [&[0, 1][..], &[2, EXTENT, 3], &[1, 2]].map(|choices| {
            let bounds = (0..rank).map(|_| match self.tape.pick(choices) {
                // An upper bound that is computed may leave the loop no trips at all.
                3 => self.small_index(3),
                number if is_forall && self.tape.one_in(2) => number.to_string(),
                number => self.index(number),
            });
            bounds.collect::<Vec<_>>().join(", ")
        });
        let range = format!("({}) = ({lower}) to ({upper}) step ({step})", counters.join(", "));
        let reductions = if is_forall { 0 } else { self.tape.below(3) };
        let initial: Vec<_> = (0..reductions).map(|_| self.expression(0)).collect();
        let results: Vec<_> = (0..reductions).map(|_| self.fresh("%reduced")).collect();
        self.line(match reductions {
            0 => format!("scf.{} {range} {{", if is_forall { "forall" } else { "parallel" }),
            _ => {
                let types = vec!["i64"; reductions].join(", ");
                format!(
                    "{} = scf.parallel {range} init ({}) -> ({types}) {{",
                    results.join(", "),
                    initial.join(", ")
                )
            }
        });
        self.nested(|this| this.trip(&grid, &counters, reductions));
        self.line("}");

        let digest = self.cell(&filler);
        let add = |this: &mut Self, value: &str| {
            let total = this.get(&digest);
            let total = this.mix(&total, value);
            this.set(&digest, &total);
        };
        results.iter().for_each(|result| add(self, result));
        self.for_each_cell(&grid, &mut Vec::new(), &mut |this, cell| {
            let value = this.op(format!("memref.load {cell}"));
            add(this, &value);
        });
        self.get(&digest)
    }

    fn trip(&mut self, grid: &Grid, counters: &[String], reductions: usize) {
        // A call could write the global, which all trips share.
        let functions = std::mem::take(&mut self.functions);
        let mut value = self.expression(1);
        for counter in counters {
            let position = self.cast("index_cast", counter, "index", "i64");
            value = self.mix(&value, &position);
        }
        let private = self.cell(&value);
        let condition = self.condition();
        let other = self.expression(1);
        self.branch(&condition, |this| this.set(&private, &other), false);
        let kept = self.get(&private);
        self.line(format!("memref.store {kept}, {}[{}] : {}", grid.name, counters.join(", "), grid.ty));
        if reductions > 0 {
            let types = vec!["i64"; reductions].join(", ");
            self.line(format!("scf.reduce({} : {types}) {{", [value, kept][..reductions].join(", ")));
            for position in 1..=reductions {
                let [left, right] = ["%left", "%right"].map(|stem| self.fresh(stem));
                let label = self.fresh("^combine");
                let name = self.tape.pick(REDUCTIONS);
                self.line(format!("{label}({left}: i64, {right}: i64):"));
                let combined = self.binary(name, &left, &right, "i64");
                self.line(format!("scf.reduce.return {combined} : i64"));
                self.line(if position < reductions { "}, {" } else { "}" });
            }
        }
        self.functions = functions;
    }

    /// Generates a nest of sequential loops over the grid. `visit` gets the operands and the type of an access to the
    /// current cell.
    fn for_each_cell(
        &mut self,
        grid: &Grid,
        counters: &mut Vec<String>,
        visit: &mut dyn FnMut(&mut Self, &str),
    ) {
        if counters.len() == grid.rank {
            return visit(self, &format!("{}[{}] : {}", grid.name, counters.join(", "), grid.ty));
        }
        let [start, end, step] = [0, EXTENT, 1].map(|number| self.index(number));
        let counter = self.fresh("%i");
        self.line(format!("scf.for {counter} = {start} to {end} step {step} {{"));
        counters.push(counter);
        self.nested(|this| this.for_each_cell(grid, counters, visit));
        self.line("}");
    }
}
