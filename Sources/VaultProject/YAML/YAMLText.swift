import VaultText

/// A YAML text by its characters, as libyaml counts them, with the changes that are to be made to it.
struct YAMLText {
    private enum Encoding: CaseIterable {
        case markedUTF8, littleUTF16, bigUTF16, utf8

        var mark: Bytes {
            switch self {
            case .markedUTF8: [0xef, 0xbb, 0xbf]
            case .littleUTF16: [0xff, 0xfe]
            case .bigUTF16: [0xfe, 0xff]
            case .utf8: []
            }
        }

        var isUTF16: Bool { self == .littleUTF16 || self == .bigUTF16 }
    }

    private let encoding: Encoding
    private let characters: [Unicode.Scalar]
    /// Positions stay those of the original until `bytes` is read.
    private var isDeleted: [Bool]
    private var insertions: [Int: String] = [:]

    init(_ bytes: Bytes) {
        let encoding = Encoding.allCases.first { bytes.starts(with: $0.mark) } ?? .utf8
        var text = String(decoding: bytes.dropFirst(encoding.mark.count), as: UTF8.self)
        if encoding.isUTF16 {
            let units = stride(from: 3, to: bytes.count, by: 2).map { UInt16(bytes[$0 - 1]) << 8 | UInt16(bytes[$0]) }
            text = String(decoding: encoding == .bigUTF16 ? units : units.map(\.byteSwapped), as: UTF16.self)
        }
        self.encoding = encoding
        characters = Array(text.unicodeScalars)
        isDeleted = Array(repeating: false, count: characters.count)
    }

    /// With the changes made, in the original's encoding.
    var bytes: Bytes {
        var text = ""
        for index in 0...characters.count {
            if let inserted = insertions[index] { text += inserted }
            if index < characters.count, !isDeleted[index] { text.unicodeScalars.append(characters[index]) }
        }
        guard encoding.isUTF16 else { return encoding.mark + text.utf8 }
        let units = text.utf16.map { encoding == .bigUTF16 ? $0 : $0.byteSwapped }
        return encoding.mark + units.flatMap { [UInt8($0 >> 8), UInt8($0 & 0xff)] }
    }

    subscript(index: Int) -> Unicode.Scalar? { characters.indices.contains(index) ? characters[index] : nil }

    subscript(range: Range<Int>) -> String { String(String.UnicodeScalarView(characters[range])) }

    mutating func insert(_ text: String, at index: Int) { insertions[index, default: ""] += text }

    mutating func delete(_ range: Range<Int>) { for index in range { isDeleted[index] = true } }

    /// Puts whole lines at the start of a line, or after a last line that has no end.
    mutating func insert(lines: [String], at index: Int) {
        let first = lineEnd(from: 0)
        let ending = self[first] == nil ? "\n" : self[first..<nextLine(after: first)]
        insert(lines.map { isLineStart(index) ? $0 + ending : ending + $0 }.joined(), at: index)
    }

    /// The first position from `index` on whose character fails the test.
    func skipping(from index: Int, while test: (Unicode.Scalar) -> Bool) -> Int {
        characters[index...].firstIndex { !test($0) } ?? characters.count
    }

    /// The position just after the last character before `index` that fails the test.
    func skipping(backFrom index: Int, while test: (Unicode.Scalar) -> Bool) -> Int {
        (characters[..<index].lastIndex { !test($0) } ?? -1) + 1
    }

    func lineStart(of index: Int) -> Int { skipping(backFrom: index) { !$0.endsLine } }
    func lineEnd(from index: Int) -> Int { skipping(from: index) { !$0.endsLine } }
    func isLineStart(_ index: Int) -> Bool { self[index - 1]?.endsLine ?? true }

    /// The start of the line after what ends at `end`. A block of text ends at such a start itself.
    func nextLine(after end: Int) -> Int {
        if end > 0, isLineStart(end) { return end }
        let index = lineEnd(from: end)
        return min(characters.count, index + (self[index] == "\r" && self[index + 1] == "\n" ? 2 : 1))
    }

    /// The next character that is neither white space nor part of a comment.
    func nextToken(from index: Int) -> Int {
        var index = skipping(from: index, while: \.isYAMLSpace)
        while self[index] == "#" { index = skipping(from: lineEnd(from: index), while: \.isYAMLSpace) }
        return index
    }
}

extension Unicode.Scalar {
    fileprivate var endsLine: Bool { self == "\n" || self == "\r" }
    var isBlank: Bool { self == " " || self == "\t" }
    var isYAMLSpace: Bool { isBlank || endsLine }
}
