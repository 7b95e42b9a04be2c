import VaultText

/// Names in byte order, drawn as folders. That order keeps everything below a folder together.
struct NameTree {
    /// `index` is the name's place in the list, or nil for a folder.
    private(set) var lines: [(text: String, index: Int?)] = []
    private let names: [Bytes]
    private let style: Style

    init(_ names: [String], style: Style) {
        self.names = names.map { Bytes($0.utf8) }
        self.style = style
        draw(names.indices, after: 0, indent: nil)
    }

    /// The names in `range` share their first `shared` bytes. The top level has no indent and no branches.
    private mutating func draw(_ range: Range<Int>, after shared: Int, indent: String?) {
        var start = range.lowerBound
        while start < range.upperBound {
            let rest = names[start][shared...]
            let folder = rest.firstIndex(of: UInt8(ascii: "/")).map { rest[...$0] }
            var end = start + 1
            while let folder, end < range.upperBound, names[end][shared...].starts(with: folder) { end += 1 }
            let isLast = end == range.upperBound
            let branch = indent.map { style.dim($0 + (isLast ? "└── " : "├── ")) } ?? ""
            let label = String(decoding: folder ?? rest, as: UTF8.self).printable
            if let folder {
                lines.append((branch + style.bold(label), nil))
                draw(
                    start..<end, after: shared + folder.count,
                    indent: indent.map { $0 + (isLast ? "    " : "│   ") } ?? "")
            } else {
                lines.append((branch + label, start))
            }
            start = end
        }
    }
}
