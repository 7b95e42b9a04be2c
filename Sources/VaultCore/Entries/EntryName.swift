import VaultText

/// A valid entry name. Names compare by their bytes, which is the order of the file.
package struct EntryName: Hashable, Comparable, Sendable, CustomStringConvertible {
    package let text: String

    /// Normalises to NFC and checks the rules.
    package init(_ text: String) throws(VaultError) {
        self.text = try Label.normalized(text, as: "an entry name")
        guard !Self.hasOuterSlash(self.text) else {
            throw .invalid(.name("an entry name", rule: "cannot start or end with /"))
        }
    }

    /// A name as a file holds it.
    init?(stored text: String) {
        guard Label.isValid(text), !Self.hasOuterSlash(text) else { return nil }
        self.text = text
    }

    private static func hasOuterSlash(_ text: String) -> Bool {
        text.utf8.first == UInt8(ascii: "/") || text.utf8.last == UInt8(ascii: "/")
    }

    /// What follows the last `/`.
    package var lastPart: String {
        String(decoding: text.utf8.split(separator: .slash).last ?? text.utf8[...], as: UTF8.self)
    }

    /// What follows `prefix`, or nil if the name does not start with it.
    package func part(after prefix: String) -> String? {
        guard text.utf8.starts(with: prefix.utf8) else { return nil }
        return String(decoding: text.utf8.dropFirst(prefix.utf8.count), as: UTF8.self)
    }

    package var description: String { text }

    package static func == (left: EntryName, right: EntryName) -> Bool { left.text.hasSameBytes(as: right.text) }
    package static func < (left: EntryName, right: EntryName) -> Bool { left.text.precedesInBytes(right.text) }
}

/// The rules that the names of entries, fields, tags, owners and members share.
package enum Label {
    package static func normalized(_ text: String, as subject: String) throws(VaultError) -> String {
        // Composition can shorten text, but not by this much.
        try Limit.nameBytes.check(text.utf8.count / 4)
        let text = NFC.normalize(text)
        try Limit.nameBytes.check(text.utf8.count)
        guard !text.isEmpty else { throw .invalid(.name(subject, rule: "cannot be empty")) }
        guard isValid(text) else { throw .invalid(.name(subject, rule: "cannot hold control characters")) }
        return text
    }

    package static func fieldName(_ text: String) throws(VaultError) -> String {
        let name = try normalized(text, as: "a field name")
        guard !name.utf8.contains(.colon) else { throw .invalid(.name("a field name", rule: "cannot hold a colon")) }
        return name
    }

    /// For a name that is not in the vault yet. One that an earlier release stored stays usable.
    package static func requireHonestDisplay(_ text: String, as subject: String) throws(VaultError) {
        guard !text.utf8.allSatisfy(\.isASCII), text.unicodeScalars.contains(where: \.isUnsafeToShow) else { return }
        throw .invalid(.name(subject, rule: "cannot hold characters that reorder text or break a line"))
    }

    static func isValid(_ text: String) -> Bool {
        var text = text
        return text.withUTF8 { isValid(UnsafeRawBufferPointer($0)) }
    }

    /// One to 512 bytes, without C0, DEL or C1.
    static func isValid(_ bytes: UnsafeRawBufferPointer) -> Bool {
        guard !bytes.isEmpty, bytes.count <= Limit.nameBytes.maximum else { return false }
        // Most names are printable ASCII, which one comparison a byte shows.
        if bytes.allSatisfy({ $0 &- 0x20 < 0x5f }) { return true }
        var previous: UInt8 = 0
        for byte in bytes {
            if byte < 0x20 || byte == 0x7f || (previous == 0xc2 && byte < 0xa0) { return false }
            previous = byte
        }
        return true
    }
}
