//! `minify`, `pretty` and `--sort-keys`.

use super::tree::Node;

#[derive(Clone, Copy, Default)]
pub struct Layout<'a> {
    /// One level's worth, or nothing to minify.
    pub indent: Option<&'a str>,
    pub sort_keys: bool,
}

impl Layout<'_> {
    pub fn print(self, node: &Node, depth: usize) -> String {
        if !node.is_container() {
            return node.text.to_owned();
        }
        let line_break =
            |depth| self.indent.map_or(String::new(), |it| format!("\n{}", it.repeat(depth)));
        let mut order: Vec<_> = (0..node.children.len()).collect();
        if self.sort_keys {
            order.sort_by_cached_key(|&index| node.keys.get(index).map(Node::code_points));
        }
        let colon = if self.indent.is_some() { ": " } else { ":" };
        let member = |index: usize| {
            let key = node.keys.get(index).map_or(String::new(), |key| [key.text, colon].concat());
            line_break(depth + 1) + &key + &self.print(&node.children[index], depth + 1)
        };
        let mut inside = order.into_iter().map(member).collect::<Vec<_>>().join(",");
        if !inside.is_empty() {
            inside += &line_break(depth);
        }
        [&node.text[..1], &inside, &node.text[node.text.len() - 1..]].concat()
    }
}

pub fn minified(node: &Node) -> String {
    Layout::default().print(node, 0)
}
