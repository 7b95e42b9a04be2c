import VaultCore
import VaultText

#if canImport(FoundationEssentials)
    import FoundationEssentials
#else
    import Foundation
#endif

/// The one step between a file's bytes and every parser.
enum TextDecoding {
    /// Valid UTF-8 with LF line ends, and without a byte-order mark or a code fence. Lines keep their numbers.
    static func decode(_ bytes: Bytes) throws -> Bytes {
        try Limit.importBytes.check(bytes.count)
        let (encoding, unitSize) = encoding(of: bytes)
        // Foundation drops half a code unit at the end without a word, which would hide that a file is cut short.
        guard bytes.count.isMultiple(of: unitSize), let decoded = String(bytes: bytes, encoding: encoding) else {
            let line = encoding == .utf8 ? firstLineThatIsNotUTF8(in: bytes) : nil
            throw ImportError(.notUnicode(encoding: "UTF-\(unitSize * 8)"), line: line)
        }
        var text = Bytes(Substring(decoded.unicodeScalars.drop { $0 == "\u{feff}" }).utf8)
        if text.last == .endOfDOSFile { text.removeLast() }
        guard !text.contains(.nul) else { throw ImportError(.notText) }
        if text.contains(.carriageReturn) { text = withLineFeeds(text) }
        return withoutFence(text)
    }

    static func requireUTF8(_ text: Bytes) throws {
        guard String(ifUTF8: text) == nil else { return }
        throw ImportError(.notUnicode(encoding: "UTF-8"), line: firstLineThatIsNotUTF8(in: text))
    }

    /// Foundation must be told the encoding of bytes in memory: it finds one only for a file that it opens itself.
    /// A byte-order mark names it. The last two cases are UTF-16 without a mark, which is never text in UTF-8 and
    /// which `import` has always taken. No other encoding is tried, since a wrong one would change a secret.
    private static func encoding(of bytes: Bytes) -> (String.Encoding, unitSize: Int) {
        if bytes.starts(with: [0xff, 0xfe, 0, 0]) || bytes.starts(with: [0, 0, 0xfe, 0xff]) { return (.utf32, 4) }
        if bytes.starts(with: [0xff, 0xfe]) || bytes.starts(with: [0xfe, 0xff]) { return (.utf16, 2) }
        switch bytes.prefix(4).map({ $0 == .nul }) {
        case [false, true, false, true]: return (.utf16LittleEndian, 2)
        case [true, false, true, false]: return (.utf16BigEndian, 2)
        default: return (.utf8, 1)
        }
    }

    /// Foundation does not say where it failed.
    private static func firstLineThatIsNotUTF8(in bytes: Bytes) -> Int {
        var cursor = Cursor(bytes.contains(.carriageReturn) ? withLineFeeds(bytes) : bytes)
        var line = cursor.line
        while !cursor.isAtEnd, String(ifUTF8: cursor.takeLine()) != nil { line = cursor.line }
        return line
    }

    /// A lone CR may be part of a value. It ends a line only where the file has no LF, or its first line ends so.
    private static func withLineFeeds(_ text: Bytes) -> Bytes {
        let first = text.prefix { $0 != .carriageReturn && $0 != .lineFeed }
        let isInQuotes = [UInt8.quote, .apostrophe].contains { mark in !first.count { $0 == mark }.isMultiple(of: 2) }
        let endsInCR = text[first.endIndex...].first { $0 != .carriageReturn } != .lineFeed && !isInQuotes
        let convertsAll = endsInCR || !text.contains(.lineFeed)
        var output = Bytes()
        output.reserveCapacity(text.count)
        for byte in text {
            while byte == .lineFeed, output.last == .carriageReturn { output.removeLast() }
            output.append(byte)
        }
        if convertsAll { return output.map { $0 == .carriageReturn ? .lineFeed : $0 } }
        while output.last == .carriageReturn { output.removeLast() }
        return output
    }

    private static func withoutFence(_ text: Bytes) -> Bytes {
        let body = text[...].withoutOuterSpace
        guard body.starts(with: "```".utf8) || body.starts(with: "~~~".utf8),
            let opened = body.firstIndex(of: .lineFeed), let closed = body.lastIndex(of: .lineFeed),
            body[closed...].withoutOuterSpace.allSatisfy({ $0 == body.first })
        else { return text }
        return Bytes(text[..<body.startIndex] + text[opened...closed])
    }
}
