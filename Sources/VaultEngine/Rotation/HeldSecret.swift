import VaultCore
import VaultText

/// One distinct secret, with each field that holds it: as its whole value, or as the password of a URL.
package struct HeldSecret {
    struct Holder {
        let name: EntryName
        let field: Field

        /// The field's value with `secret` in the place of the old one.
        func value(with secret: Bytes) -> Bytes {
            guard let range = URLText.passwordRange(in: field.value) else { return secret }
            return Bytes(field.value[..<range.lowerBound]) + PercentEncoding.encode(secret).utf8
                + field.value[range.upperBound...]
        }
    }

    let secret: Bytes
    var holders: [Holder] = []
    /// False where a random word could not stand in: for a key file, JSON, a webhook's URL or what looks like a setting.
    package internal(set) var canBeGenerated = true

    /// As `vault get` takes them.
    package var references: [String] {
        holders.map { $0.name.text + ($0.field.name == "value" ? "" : ":" + $0.field.name) }
    }

    package var isInURL: Bool { holders.contains { URLText.passwordRange(in: $0.field.value) != nil } }

    /// Whether a new value may also be a whole URL, since every holder has the same one.
    package var takesURL: Bool { holders.allSatisfy { $0.field.value == holders[0].field.value } }

    /// What is wrong with `new` as its successor, if anything.
    package func objection(to new: Bytes) -> String? {
        if (Field("value", new).comparableValues.last ?? new) == secret { return "That is the old value." }
        guard Self.isURL(new), !takesURL, isInURL else { return nil }
        return "These entries share only a password, so give that alone."
    }

    func value(of holder: Holder, with new: Bytes) -> Bytes {
        Self.isURL(new) && takesURL ? new : holder.value(with: new)
    }

    static func isURL(_ value: Bytes) -> Bool { value.prefix(40).firstRange(of: "://".utf8) != nil }
}

extension Field {
    /// Whether a random word would be a value of the same sort.
    func takesRandomWord(in entry: EntryName) -> Bool {
        if URLText.passwordRange(in: value) != nil { return true }
        let isStructured =
            HeldSecret.isURL(value) || (value.first == UInt8(ascii: "{") && value.contains(UInt8(ascii: "\"")))
        return isNamedAsSecret && !["otp", "accessKeyId"].contains(name) && !isStructured
            && !value.dropLast().contains(.lineFeed)
            && String(ifUTF8: value) != nil && !looksLikeSetting(in: entry)
    }
}
