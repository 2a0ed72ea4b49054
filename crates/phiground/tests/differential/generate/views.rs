//! Generates chains of views of a memref slot. A store through any view must be seen through the slot's other views.

use super::Generator;

/// A memref, and where its elements lie in the slot.
#[derive(Clone)]
pub struct View {
    pub name: String,
    element: String,
    pub sizes: Vec<usize>,
    strides: Vec<usize>,
    offset: usize,
    layout: Layout,
}

/// The kind of layout that the type of a view states.
#[derive(Clone, Copy, PartialEq)]
enum Layout {
    RowMajor,
    Static,
    /// Each size and stride, and the offset, is a `?`.
    Dynamic,
}

impl View {
    pub fn row_major(name: String, element: &str, sizes: &[usize]) -> Self {
        let strides = (1..=sizes.len()).map(|inner| sizes[inner..].iter().product()).collect();
        Self {
            name,
            element: element.into(),
            sizes: sizes.into(),
            strides,
            offset: 0,
            layout: Layout::RowMajor,
        }
    }

    pub fn ty(&self) -> String {
        let show =
            |number: &usize| if self.layout == Layout::Dynamic { "?".into() } else { number.to_string() };
        let sizes: String = self.sizes.iter().map(|size| show(size) + "x").collect();
        if self.layout == Layout::RowMajor {
            return format!("memref<{sizes}{}>", self.element);
        }
        let strides = self.strides.iter().map(show).collect::<Vec<_>>().join(", ");
        format!("memref<{sizes}{}, strided<[{strides}], offset: {}>>", self.element, show(&self.offset))
    }

    /// Returns a view of the same elements, whose type has a strided layout.
    fn strided(&self) -> Self {
        Self {
            layout: if self.layout == Layout::Dynamic { Layout::Dynamic } else { Layout::Static },
            ..self.clone()
        }
    }
}

impl Generator<'_> {
    pub(super) fn views_of(&mut self, mut view: View) -> View {
        for _ in 0..=self.tape.below(3) {
            view = self.view_of(&view);
        }
        view
    }

    fn view_of(&mut self, source: &View) -> View {
        let name = &source.name;
        let ty = source.ty();
        let count = source.sizes.iter().product();
        let reshaped = |sizes: &[usize]| View::row_major(String::new(), &source.element, sizes);
        let is_row_major = source.layout == Layout::RowMajor;
        let (result, text) = match (self.tape.below(10), &source.sizes[..]) {
            (1, [_, _]) => {
                let mut result = source.strided();
                result.sizes.reverse();
                result.strides.reverse();
                (result, format!("transpose {name} (i, j) -> (j, i) : {ty} to"))
            }
            (2, [_, _]) if is_row_major => {
                (reshaped(&[count]), format!("collapse_shape {name} [[0, 1]] : {ty} into"))
            }
            (2, [2 | 4 | 8]) if is_row_major => {
                let text =
                    format!("expand_shape {name} [[0, 1]] output_shape [2, {}] : {ty} into", count / 2);
                (reshaped(&[2, count / 2]), text)
            }
            (3, _) if is_row_major => {
                let shape = self.slot("1xindex");
                let position = self.index(0);
                let size = self.index(count);
                self.line(format!("memref.store {size}, {shape}[{position}] : memref<1xindex>"));
                (reshaped(&[count]), format!("reshape {name}({shape}) : ({ty}, memref<1xindex>) ->"))
            }
            (4, _) => {
                let result = source.strided();
                let [offset, sizes, strides] = [&[result.offset][..], &result.sizes, &result.strides]
                    .map(|list| self.list(list, result.layout));
                let text = format!(
                    "reinterpret_cast {name} to offset: {offset}, sizes: {sizes}, strides: {strides} : {ty} to"
                );
                (result, text)
            }
            (5, _) => return self.rebuilt_from_metadata(source),
            (6, _) => {
                let elsewhere = format!("{}, 1>", &ty[..ty.len() - 1]);
                let moved = self.op(format!("memref.memory_space_cast {name} : {ty} to {elsewhere}"));
                (source.clone(), format!("memory_space_cast {moved} : {elsewhere} to"))
            }
            (7, _) => (source.clone(), format!("assume_alignment {name}, 1 :")),
            (1 | 8 | 9, [_, ..]) => self.subview(source),
            _ => (View { layout: Layout::Dynamic, ..source.clone() }, format!("cast {name} : {ty} to")),
        };
        View { name: self.op(format!("memref.{text} {}", result.ty())), ..result }
    }

    /// Returns the view, and its op up to the type of the result.
    fn subview(&mut self, source: &View) -> (View, String) {
        let mut result = source.strided();
        let mut starts = Vec::new();
        let mut steps = Vec::new();
        for (size, stride) in result.sizes.iter_mut().zip(&mut result.strides) {
            let start = self.tape.below(*size);
            let step = 1 + self.tape.below(2);
            result.offset += start * *stride;
            *size = (*size - start).div_ceil(step);
            *stride *= step;
            starts.push(start);
            steps.push(step);
        }
        let [starts, sizes, steps] =
            [&starts, &result.sizes, &steps].map(|list| self.list(list, result.layout));
        if let [1, (2..)] = result.sizes[..]
            && result.layout == Layout::Static
        {
            result.sizes.remove(0);
            result.strides.remove(0);
        }
        (result, format!("subview {}{starts} {sizes} {steps} : {} to", source.name, source.ty()))
    }

    fn rebuilt_from_metadata(&mut self, source: &View) -> View {
        let parts = self.fresh("%parts");
        let rank = source.sizes.len();
        let base = format!("memref<{}>", source.element);
        self.line(format!(
            "{parts}:{} = memref.extract_strided_metadata {} : {} -> {base}{}",
            2 + 2 * rank,
            source.name,
            source.ty(),
            ", index".repeat(1 + 2 * rank)
        ));
        let [sizes, strides] = [2, 2 + rank].map(|first| {
            (first..first + rank).map(|part| format!("{parts}#{part}")).collect::<Vec<_>>().join(", ")
        });
        let result = View { layout: Layout::Dynamic, ..source.clone() };
        let name = self.op(format!(
            "memref.reinterpret_cast {parts}#0 to offset: [{parts}#1], sizes: [{sizes}], strides: [{strides}] : {base} to {}",
            result.ty()
        ));
        View { name, ..result }
    }

    /// Spells a list of numbers: as values if `layout` is dynamic, and otherwise as literals.
    fn list(&mut self, numbers: &[usize], layout: Layout) -> String {
        let item =
            |&number: &usize| if layout == Layout::Dynamic { self.index(number) } else { number.to_string() };
        format!("[{}]", numbers.iter().map(item).collect::<Vec<_>>().join(", "))
    }
}
