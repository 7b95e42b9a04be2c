import VaultCrypto
import VaultText

/// How each reader of variables takes a value literally.
enum Quoting {
    private static let single = UInt8(ascii: "'")
    private static let double = UInt8(ascii: "\"")
    private static let backslash = UInt8(ascii: "\\")

    static func text(_ value: Bytes) throws(Unfitness) -> String {
        guard let text = String(ifUTF8: value) else { throw .notText }
        return text
    }

    static func fish(_ value: Bytes) -> Bytes {
        let isText = String(ifUTF8: value) != nil
        var output = [single]
        for byte in value {
            if byte == single || byte == backslash { output.append(backslash) }
            if UTF8.isASCII(byte) || isText { output.append(byte) } else { output += "'\\X\(Hex.encode([byte]))'".utf8 }
        }
        return output + [single]
    }

    /// `.env` has no standard. This is the first spelling that python-dotenv, node's dotenv, Compose and our own
    /// reader all take the same way.
    static func dotenv(_ value: Bytes) throws(Unfitness) -> Bytes {
        let scalars = try text(value).unicodeScalars
        func has(anyOf marks: String) -> Bool { value.contains { marks.utf8.contains($0) } }
        func start(ofPair first: UInt8, _ second: UInt8) -> Int? {
            value.indices.dropLast().first { value[$0] == first && value[$0 + 1] == second }
        }
        if isPlain(value) { return value }
        if let open = start(ofPair: UInt8(ascii: "$"), UInt8(ascii: "{")), value[open...].contains(UInt8(ascii: "}")) {
            throw .expansion
        }
        if !has(anyOf: "'\r"), value.last != backslash, start(ofPair: backslash, backslash) == nil {
            return [single] + value + [single]
        }
        if !has(anyOf: "\"\\$") {
            // Our own reader would take the \r of "C:\reports" or ".\reports" for part of a path.
            let lines = value.split(separator: .carriageReturn, omittingEmptySubsequences: false)
            let mayBePath = lines[0].last.map(":.%".utf8.contains) == true
            if mayBePath, lines.dropFirst().contains(where: { $0.first?.isASCIIAlphanumeric == true }) {
                throw .quoting
            }
            return [double] + value.flatMap { $0 == .carriageReturn ? Bytes("\\r".utf8) : [$0] } + [double]
        }
        let isTrimmed = [scalars.first, scalars.last].allSatisfy {
            $0?.properties.isWhitespace == false && $0 != "\u{feff}"
        }
        let opensQuote = value.first.map("'\"`".utf8.contains) == true
        guard isTrimmed, !opensQuote, !has(anyOf: "#$"), value.allSatisfy({ $0 >= .space }) else { throw .quoting }
        return value
    }

    /// Docker takes the rest of the line as it is, but for a CR at its end.
    static func dockerLine(_ name: String, _ value: Bytes) throws(Unfitness) -> Bytes {
        let line = Bytes("\(name)=\(try text(value))".utf8)
        guard !value.contains(.lineFeed), value.last != .carriageReturn else { throw .lineBreak }
        guard line.count < 64 << 10 else { throw .tooLarge(limit: "64 KiB a line") }
        return line
    }

    /// `fly secrets import` has no escapes. It takes off one pair of quotes, or three around several lines, and cuts
    /// the first line at its first `#` if an even number of quotes stand before that.
    static func flyLine(_ name: String, _ value: Bytes) throws(Unfitness) -> Bytes {
        let lines = Bytes(try text(value).utf8).split(separator: .lineFeed, omittingEmptySubsequences: false)
        let quotes = Bytes(repeating: double, count: lines.count > 1 ? 3 : 1)
        let beforeHash = lines[0].prefix { $0 != UInt8(ascii: "#") }
        let isCut = beforeHash.count < lines[0].count && !beforeHash.count { $0 == double }.isMultiple(of: 2)
        let endsEarly = lines.dropLast().contains { $0.suffix(3).elementsEqual(quotes) }
        let opensThree = lines.count == 1 && (value + quotes).starts(with: [double, double])
        guard !isCut, !endsEarly, !opensThree else { throw .quoting }
        guard !value.contains(.carriageReturn) else { throw .lineBreak }
        guard lines.allSatisfy({ name.utf8.count + $0.count + 8 < 64 << 10 }) else {
            throw .tooLarge(limit: "64 KiB a line")
        }
        return "\(name)=".utf8 + quotes + value + quotes
    }

    static func systemd(_ value: Bytes) throws(Unfitness) -> Bytes {
        for scalar in try text(value).unicodeScalars
        where scalar == "\u{feff}" || scalar.properties.isNoncharacterCodePoint {
            throw .nonCharacter
        }
        if isPlain(value) { return value }
        return [double] + value.flatMap { "\"\\$`".utf8.contains($0) ? [backslash, $0] : [$0] } + [double]
    }

    private static func isPlain(_ value: Bytes) -> Bool {
        value.allSatisfy { $0.isASCIIAlphanumeric || "_./:+=@,%-".utf8.contains($0) }
    }
}
