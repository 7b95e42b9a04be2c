import VaultCore
import VaultText

extension UInt8 {
    static var quote: UInt8 { UInt8(ascii: "\"") }
    static var apostrophe: UInt8 { UInt8(ascii: "'") }
    static var backslash: UInt8 { UInt8(ascii: "\\") }
    static var dollar: UInt8 { UInt8(ascii: "$") }
    static var hash: UInt8 { UInt8(ascii: "#") }
    /// Ctrl-Z.
    static var endOfDOSFile: UInt8 { 0x1a }

    var isBlank: Bool { self == .space || self == .tab }
    var isBase64Part: Bool { isASCIIAlphanumeric || "+/=".utf8.contains(self) }
    var isVariableNamePart: Bool { isASCIIAlphanumeric || self == UInt8(ascii: "_") }
}

extension Collection<UInt8> {
    var asText: String { String(decoding: self, as: UTF8.self) }
}

extension Bytes {
    func holds(_ word: String) -> Bool {
        word.utf8.first.map(contains) == true && firstRange(of: word.utf8) != nil
    }
}

extension ArraySlice<UInt8> {
    /// A no-break space, a zero-width space and a byte-order mark: what a copy from a web page brings along.
    private static let invisibles: [Bytes] = ["\u{a0}", "\u{200b}", "\u{feff}"].map { Bytes($0.utf8) }

    var withoutOuterSpace: ArraySlice<UInt8> {
        var rest = drop(while: \.isASCIISpace)
        while rest.last?.isASCIISpace == true { rest.removeLast() }
        return rest
    }

    /// Without white space at either end, invisible kinds included.
    var withoutPadding: ArraySlice<UInt8> {
        var rest = withoutOuterSpace
        while let first = rest.first, let last = rest.last, !first.isASCII || !last.isASCII {
            if let mark = Self.invisibles.first(where: { rest.starts(with: $0) }) {
                rest = rest.dropFirst(mark.count).withoutOuterSpace
            } else if let mark = Self.invisibles.first(where: { rest.suffix($0.count).elementsEqual($0) }) {
                rest = rest.dropLast(mark.count).withoutOuterSpace
            } else {
                break
            }
        }
        return rest
    }
}

extension String {
    /// One form for `accessKeyId`, `access_key_id` and `Access Key ID`.
    var folded: String {
        var letters = Bytes()
        letters.reserveCapacity(utf8.count)
        for scalar in unicodeScalars {
            if !scalar.isASCII {
                if scalar.properties.isAlphabetic { letters += scalar.utf8 }
            } else if UInt8(ascii: scalar).isASCIIAlphanumeric {
                letters.append(UInt8(ascii: scalar).asciiLowercased)
            }
        }
        return letters.asText
    }

    var withoutPadding: String { Bytes(utf8)[...].withoutPadding.asText }

    /// Safe to print and to use in a name: control characters become spaces, and the length is bounded.
    var asLabel: String {
        var scalars = UnicodeScalarView()
        var room = Limit.nameBytes.maximum - 32
        for scalar in unicodeScalars {
            room -= scalar.utf8.count
            guard room >= 0 else { break }
            scalars.append(scalar.isUnsafeToShow ? " " : scalar)
        }
        return String(scalars).trimmed
    }
}
