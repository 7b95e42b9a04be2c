import VaultText

/// Bounds the empty rows of a file before any reader tries them. A spreadsheet leaves about a million at the most.
enum EmptyLines {
    private static let mostLines = 2_000_000
    private static let mostBytes = 32 << 20

    /// JSON has a line for each bracket, and our own CSV must come back whatever its values are.
    static func check(_ bytes: Bytes) throws(ImportError) {
        guard bytes.count > mostLines, !bytes.starts(with: "name,kind,field,".utf8),
            !ImportFormat.looksLikeJSON(Bytes(bytes.prefix(4096).drop { !$0.isASCII }.filter { $0 != .nul }))
        else { return }
        var (lines, size) = (0, 0)
        var rest = bytes[...]
        while !rest.isEmpty {
            let stop = rest.firstIndex { $0 == .lineFeed || $0.isASCIIAlphanumeric || !$0.isASCII } ?? rest.endIndex
            let end = rest[stop...].firstIndex(of: .lineFeed) ?? rest.endIndex
            if stop == end { (lines, size) = (lines + 1, size + end - rest.startIndex) }
            guard lines <= mostLines, size <= mostBytes else { throw ImportError(.mostlyEmpty) }
            rest = rest[end...].dropFirst()
        }
    }
}
