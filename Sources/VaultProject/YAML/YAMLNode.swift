/// One value of a YAML document. A scalar is the text that it spells: `no`, `007` and `1.10` stay as they are.
package struct YAMLNode: Sendable, CustomReflectable {
    package enum Value: Sendable {
        case scalar(String)
        case list([YAMLNode])
        /// In the file's order, each key once. What `<<` merges in comes last.
        case map([Pair])
    }

    package struct Pair: Sendable {
        package let key: String
        /// Where the key stands.
        package let line: Int
        package let value: YAMLNode
    }

    package let value: Value
    package let line: Int
    /// Whether it is a scalar with no quotes, block mark or tag, which other readers may take for a number or null.
    package var isPlain = false
    /// Whether it is the empty value of a key that stands alone, as `b` does in `{a: 1,b}`.
    package var followsNoColon = false
    /// A tag that the file gives it, in full, such as `tag:yaml.org,2002:binary` or `!vault`.
    package var tag: String?

    package var text: String? { if case .scalar(let text) = value { text } else { nil } }
    package var items: [YAMLNode]? { if case .list(let items) = value { items } else { nil } }
    package var pairs: [Pair]? { if case .map(let pairs) = value { pairs } else { nil } }

    /// Whether nothing is written here, or one of YAML's words for nothing.
    package var isNull: Bool { isPlain && ["", "~", "null", "Null", "NULL"].contains(text) }

    package subscript(key: String) -> YAMLNode? { pairs?.first { $0.key == key }?.value }

    package var customMirror: Mirror { Mirror(self, children: ["line": line]) }
}
