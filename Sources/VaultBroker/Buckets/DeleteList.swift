import VaultText

/// The body of a batch delete. It is sent on as it came, so only XML with a single reading is taken: no comment, CDATA,
/// document type, namespace prefix or other encoding.
package struct DeleteList {
    package private(set) var keys: [String] = []
    private var rest: ArraySlice<UInt8>

    package init(parsing body: Bytes) throws(Refusal) {
        rest = body[...]
        guard readDocument() else { throw .malformed("the list of objects to delete is not plain XML") }
    }

    private mutating func readDocument() -> Bool {
        if take("<?xml") {
            let declaration = rest.prefix { $0 != UInt8(ascii: "?") }
            rest = rest.dropFirst(declaration.count)
            let words = declaration.map(\.asciiLowercased).split { $0.isASCIISpace || "=\"'".utf8.contains($0) }
            let known = ["version", "1.0", "encoding", "utf-8", "standalone", "yes", "no"]
            guard words.allSatisfy({ known.contains(String(decoding: $0, as: UTF8.self)) }), take("?>") else {
                return false
            }
        }
        guard take("<Delete") else { return false }
        _ = take("xmlns=\"http://s3.amazonaws.com/doc/2006-03-01/\"")
        guard take(">") else { return false }
        while !take("</Delete>") {
            guard take("<Object>") ? readObject() : element("Quiet") != nil else { return false }
        }
        return rest.allSatisfy(\.isASCIISpace)
    }

    private mutating func readObject() -> Bool {
        let before = keys.count
        while !take("</Object>") {
            if let key = element("Key") {
                keys.append(key)
            } else if !["VersionId", "ETag", "LastModifiedTime", "Size"].contains(where: { element($0) != nil }) {
                return false
            }
        }
        return keys.count == before + 1
    }

    /// The text of the next element, if it has this name. Otherwise nothing is consumed.
    private mutating func element(_ name: String) -> String? {
        let start = rest
        if take("<\(name)>") {
            let raw = rest.prefix { $0 != UInt8(ascii: "<") }
            rest = rest.dropFirst(raw.count)
            if take("</\(name)>"), let text = Self.text(raw) { return text }
        }
        rest = start
        return nil
    }

    private mutating func take(_ markup: String) -> Bool {
        rest = rest.drop(while: \.isASCIISpace)
        guard rest.starts(with: markup.utf8) else { return false }
        rest = rest.dropFirst(markup.utf8.count)
        return true
    }

    private static func text(_ raw: ArraySlice<UInt8>) -> String? {
        let pieces = raw.split(separator: UInt8(ascii: "&"), omittingEmptySubsequences: false)
        var bytes = Bytes(pieces[0])
        for piece in pieces.dropFirst() {
            guard let end = piece.firstIndex(of: UInt8(ascii: ";")),
                let scalar = entity(String(decoding: piece[..<end], as: UTF8.self))
            else { return nil }
            bytes += scalar.utf8
            bytes += piece[(end + 1)...]
        }
        return String(ifUTF8: bytes)
    }

    private static func entity(_ name: String) -> Unicode.Scalar? {
        if let named = namedEntities[name] { return named }
        let (digits, radix) = name.hasPrefix("#x") ? (name.dropFirst(2), 16) : (name.dropFirst(), 10)
        guard name.hasPrefix("#"), digits.utf8.allSatisfy(\.isASCIIHexDigit) else { return nil }
        return UInt32(digits, radix: radix).flatMap { Unicode.Scalar($0) }
    }

    private static let namedEntities: [String: Unicode.Scalar] = [
        "amp": "&", "lt": "<", "gt": ">", "quot": "\"", "apos": "'",
    ]
}
