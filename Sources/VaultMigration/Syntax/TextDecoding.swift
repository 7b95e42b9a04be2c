import VaultCore
import VaultText

/// The one step between a file's bytes and every parser.
enum TextDecoding {
    /// Valid UTF-8 with LF line ends, and without a byte-order mark or a code fence. Lines keep their numbers.
    static func decode(_ bytes: Bytes) throws(ImportError) -> Bytes {
        try checked(line: nil, Limit.importBytes.check(bytes.count))
        var text = try utf8(from: bytes)
        var marks = 0
        while text[marks...].starts(with: [0xef, 0xbb, 0xbf]) { marks += 3 }
        if marks > 0 { text.removeFirst(marks) }
        // DOS tools end a file with Ctrl-Z.
        if text.last == 0x1a { text.removeLast() }
        guard !text.contains(0) else { throw ImportError(.notText) }
        if text.contains(.carriageReturn) { text = withLineFeeds(text) }
        try requireUTF8(text)
        return withoutFence(text)
    }

    static func requireUTF8(_ text: Bytes) throws(ImportError) {
        guard text.contains(where: { $0 >= 0x80 }) else { return }
        var cursor = Cursor(text)
        while !cursor.isAtEnd {
            let line = cursor.line
            guard String(ifUTF8: cursor.takeLine()) != nil else {
                throw ImportError(.notUnicode(encoding: "UTF-8"), line: line)
            }
        }
    }

    /// Without a mark, UTF-16 shows itself by the zero halves of its first two characters.
    private static func utf8(from bytes: Bytes) throws(ImportError) -> Bytes {
        let zeros = bytes.prefix(4).map { $0 == 0 }
        if bytes.starts(with: [0xff, 0xfe, 0, 0]) || bytes.starts(with: [0, 0, 0xfe, 0xff]) {
            return try transcoded(bytes, from: UTF32.self, isBigEndian: zeros[0])
        }
        if bytes.starts(with: [0xff, 0xfe]) || zeros == [false, true, false, true] {
            return try transcoded(bytes, from: UTF16.self, isBigEndian: false)
        }
        if bytes.starts(with: [0xfe, 0xff]) || zeros == [true, false, true, false] {
            return try transcoded(bytes, from: UTF16.self, isBigEndian: true)
        }
        return bytes
    }

    private static func transcoded<Encoding: Unicode.Encoding>(
        _ bytes: Bytes, from encoding: Encoding.Type, isBigEndian: Bool
    ) throws(ImportError) -> Bytes {
        let width = Encoding.CodeUnit.bitWidth / 8
        let units = (0..<bytes.count / width).lazy.map { index in
            (0..<width).reduce(Encoding.CodeUnit.zero) { unit, place in
                unit << 8 | Encoding.CodeUnit(bytes[index * width + (isBigEndian ? place : width - 1 - place)])
            }
        }
        var text = Bytes()
        let failed = transcode(units.makeIterator(), from: encoding, to: UTF8.self, stoppingOnError: true) {
            text.append($0)
        }
        guard !failed, bytes.count.isMultiple(of: width) else {
            throw ImportError(.notUnicode(encoding: "UTF-\(width * 8)"), line: text.count { $0 == .lineFeed } + 1)
        }
        return text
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
        while output.last == .carriageReturn { output.removeLast() }
        return convertsAll ? output.map { $0 == .carriageReturn ? .lineFeed : $0 } : output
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
