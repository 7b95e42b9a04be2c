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
        var (lines, size, length, hasContent) = (0, 0, 0, false)
        for byte in bytes {
            length += 1
            hasContent = hasContent || byte.isASCIIAlphanumeric || !byte.isASCII
            guard hasContent || (lines < mostLines && size + length <= mostBytes) else {
                throw ImportError(.mostlyEmpty)
            }
            guard byte == .lineFeed else { continue }
            if !hasContent { (lines, size) = (lines + 1, size + length) }
            (length, hasContent) = (0, false)
        }
    }
}
