import VaultText

extension Field {
    /// Whether the name says that the value is a password, a key or the like.
    package var isNamedAsSecret: Bool {
        let name = Bytes(name.lowercased().utf8)
        return ["value", "pin", "otp"].contains { name.elementsEqual($0.utf8) }
            || ["pass", "secret", "token", "key"].contains { name.firstRange(of: $0.utf8) != nil }
    }
}

extension Content {
    /// The fields that are the secret itself, as against extras such as a port.
    package var secretFields: [Field] {
        if let main = field(kind.mainField) { return [main] }
        let hidden = fields.filter { !$0.isPublic }
        let named = hidden.filter(\.isNamedAsSecret)
        return named.isEmpty ? hidden : named
    }

    /// Whether whoever read `earlier` still knows this secret. Adding, dropping or renaming a field changes nothing.
    package func keepsSecret(of earlier: Content) -> Bool {
        let known = earlier.secretFields
        guard !known.isEmpty else { return secretFields.isEmpty }
        let isOneReplaced = known.contains { old in self[old.name].map { $0 != old.value } ?? false }
        return !isOneReplaced && known.contains { old in fields.contains { $0.value == old.value } }
    }
}
