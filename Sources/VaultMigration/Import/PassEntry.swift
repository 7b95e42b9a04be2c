import VaultCore
import VaultCrypto
import VaultText

/// One decrypted file of a `pass` or gopass store: a password, then `key: value` lines and free text.
struct PassEntry {
    private static let wholeStarts = ["-----BEGIN ", "PuTTY-User-Key-File-", "<?xml", "#!/", "apiVersion: ", "---\n"]
    private static let oldGopassHeader = "GOPASS-SECRET-1.0"

    private var content = Content()
    private var noteLines: [ArraySlice<UInt8>] = []

    static func read(_ bytes: Bytes, named name: String, into batch: inout Batch) throws {
        let content =
            try attachment(in: bytes).map(Content.init(value:)) ?? content(of: bytes, warnings: &batch.warnings)
        try batch.add(content, suggesting: name, line: nil)
    }

    private static func content(of bytes: Bytes, warnings: inout Warnings) throws -> Content {
        guard !isOneSecret(bytes) else { return Content(value: bytes) }
        guard !isSettings(bytes) else {
            if mayStartWithPassword(bytes) {
                warnings.add(.doubtful, line: 1, "stored whole, as a file of settings, though this may be a password")
            }
            return Content(value: bytes)
        }
        var cursor = Cursor(bytes)
        var entry = PassEntry()
        var password = cursor.takeLine()
        let hasWindowsLineEnds = password.last == .carriageReturn
        if hasWindowsLineEnds {
            password.removeLast()
            warnings.add(.changed, "removed the carriage return from the end of each line")
        }
        let isOldGopass = password.elementsEqual(oldGopassHeader.utf8)
        if !password.isEmpty, !isOldGopass { entry.content["value"] = Bytes(password) }
        if password.starts(with: "otpauth://".utf8) { entry.content["otp"] = Bytes(password) }
        while !cursor.isAtEnd {
            let line = cursor.takeLine()
            try entry.take(hasWindowsLineEnds && line.last == .carriageReturn ? line.dropLast() : line)
        }
        if isOldGopass {
            entry.content["value"] = entry.content["Password"]
            entry.content["Password"] = nil
        }
        return try entry.finished()
    }

    private mutating func take(_ line: ArraySlice<UInt8>) throws {
        if line.starts(with: "otpauth:".utf8) {
            // gopass also writes `otpauth: //totp/…` and `otpauth: otpauth://totp/…`.
            let rest = line.dropFirst("otpauth:".utf8.count).withoutOuterSpace
            return try content.addNumbered(
                Field("otp", (rest.first == .slash ? Bytes("otpauth:".utf8) : []) + rest), line: nil)
        }
        if let field = Self.field(in: line), content.fields.count < Limit.fields.maximum - 3 {
            return try content.addNumbered(field, line: nil)
        }
        // gopass puts `---` above YAML.
        let isSeparator = noteLines.isEmpty && (line.isEmpty || line.elementsEqual("---".utf8))
        if !isSeparator { noteLines.append(line) }
    }

    private func finished() throws -> Content {
        var content = content
        content["otp"] = content["otp"] ?? content["totp"]
        var note = Bytes(noteLines.joined(separator: [.lineFeed]))
        while note.last == .lineFeed { note.removeLast() }
        // Any line may hold a secret, so none becomes the entry's note, which is shown.
        if content["value"] == nil, !note.isEmpty || content.fields.isEmpty {
            content["value"] = note
        } else if note.holds("PRIVATE KEY") {
            try content.addNumbered(Field("key", note + [.lineFeed]), line: nil)
        } else if !note.isEmpty {
            try content.addNumbered(Field("notes", note), line: nil)
        }
        return content
    }

    /// A space after the colon tells a field from a URL or a time. A well-known key needs no space.
    private static func field(in line: ArraySlice<UInt8>) -> Field? {
        guard let colon = line.firstIndex(of: .colon), line.first?.isBlank == false, colon - line.startIndex <= 64,
            let name = try? Label.fieldName(line[..<colon].withoutOuterSpace.asText)
        else { return nil }
        let rest = line[colon...].dropFirst()
        let value = rest.withoutOuterSpace
        let opensBlock = ["", "|", "|-", ">", ">-"].contains { value.elementsEqual($0.utf8) }
        guard !opensBlock, rest.first?.isBlank == true || ColumnMap.role(ofLabel: name) != nil else { return nil }
        return Field(name, Bytes(value))
    }

    /// Whether taking the first line off would break the secret, and show the rest of it as a note.
    private static func isOneSecret(_ bytes: Bytes) -> Bool {
        guard !bytes.contains(.nul), String(ifUTF8: bytes) != nil else { return true }
        let lines = firstLines(of: bytes)
        guard lines.count > 1 else { return false }
        if wholeStarts.contains(where: { bytes.starts(with: $0.utf8) }) { return true }
        if let json = try? JSONValue.strict(bytes), json.scalar == nil { return true }
        return [64, 76].contains(lines[0].count) && Base64.decode(bytes.filter { !$0.isASCIISpace }) != nil
    }

    private static func isSettings(_ bytes: Bytes) -> Bool {
        let settings = firstLines(of: bytes).filter { !INISection.isComment($0) }
        return settings.count > 1
            && settings.allSatisfy { ImportFormat.variable(in: $0) != nil || INISection.header($0) != nil }
    }

    /// A password can start with `#` or hold `=`. A comment has a space, and most names are in upper case.
    private static func mayStartWithPassword(_ bytes: Bytes) -> Bool {
        let line = bytes.prefix { $0 != .lineFeed }.withoutOuterSpace
        guard INISection.header(line) == nil, !line.contains(.space) else { return false }
        return INISection.isComment(line) || line.prefix { $0 != .equalsSign }.contains(where: \.isASCIILowercase)
    }

    /// An empty first line means that there is no password.
    private static func firstLines(of bytes: Bytes) -> [ArraySlice<UInt8>] {
        guard bytes.first != .lineFeed else { return [] }
        return bytes.split(separator: .lineFeed, maxSplits: 8).prefix(8).map(\.withoutOuterSpace)
    }

    /// A file that `gopass fscopy` stored: headers, then its base64.
    private static func attachment(in bytes: Bytes) throws -> Bytes? {
        var cursor = Cursor(bytes)
        _ = cursor.skip(word: oldGopassHeader)
        cursor.skipSpace()
        var isEncoded = false
        while cursor.sees(word: "Content-") || cursor.sees(word: "content-") {
            if cursor.takeLine().asText.lowercased() == "content-transfer-encoding: base64" { isEncoded = true }
        }
        guard isEncoded else { return nil }
        guard let file = Base64.decode(bytes[cursor.offset...].filter { !$0.isASCIISpace }) else {
            throw ImportError(.expected("base64 below gopass's headers"))
        }
        return file
    }
}
