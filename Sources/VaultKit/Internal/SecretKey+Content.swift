import VaultCore
import VaultText

#if canImport(FoundationEssentials)
    import FoundationEssentials
#else
    import Foundation
#endif

/// A value as an entry, and back. What a coder throws may quote the value, so only the type's name is passed on.
extension SecretKey {
    static var typeName: String { String(describing: Value.self) }

    private var kind: Kind { serializer == nil && Value.self == R2Credentials.self ? .r2 : .secret }

    func value(in content: Content, of name: EntryName) throws(SecretStoreError) -> Value {
        guard content.kind == kind else { throw .wrongKind(name: name.text) }
        if content.kind == .r2 {
            if let set = R2Credentials(content), let value = set as? Value { return value }
        } else if let value = content["value"].flatMap(decoded) {
            return value
        }
        throw .undecodable(name: name.text, type: Self.typeName)
    }

    /// A secret's other fields stay, and so does any entry's metadata.
    func content(for value: Value, of name: EntryName, over stored: Content?) throws -> Content {
        guard stored?.kind ?? kind == kind else { throw SecretStoreError.wrongKind(name: name.text) }
        var content = stored ?? Content(kind: kind)
        if stored == nil { (content.metadata.owner, content.metadata.note) = (owner ?? "", description ?? "") }
        if kind == .r2, let set = value as? R2Credentials {
            return Content(kind: .r2, fields: set.content.fields, metadata: content.metadata).keepingReplacedTokens(
                of: stored)
        }
        guard let bytes = encoded(value) else {
            throw SecretStoreError.unencodable(name: name.text, type: Self.typeName)
        }
        content["value"] = bytes
        return content
    }

    private func decoded(_ bytes: Bytes) -> Value? {
        if let serializer { return try? serializer.decode(Value.self, from: Data(bytes)) }
        if Value.self == String.self { return String(ifUTF8: bytes).flatMap { $0 as? Value } }
        if Value.self == Data.self { return Data(bytes) as? Value }
        return try? JSONDecoder().decode(Value.self, from: Data(bytes))
    }

    private func encoded(_ value: Value) -> Bytes? {
        if let serializer { return try? Bytes(serializer.encode(value)) }
        if Value.self == String.self, let text = value as? String { return Bytes(text.utf8) }
        if Value.self == Data.self, let data = value as? Data { return Bytes(data) }
        // With sorted keys, storing an equal value again is no change.
        let encoder = JSONEncoder()
        encoder.outputFormatting = [.sortedKeys, .withoutEscapingSlashes]
        return try? Bytes(encoder.encode(value))
    }
}
