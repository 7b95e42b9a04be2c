import VaultText

/// A value in an env file or a project: `vault://REFERENCE`, or text with any number of `{{ vault://… }}` in it.
package struct ComposedValue: Sendable {
    private enum Form {
        case reference(String)
        case template(Template)
    }

    private let form: Form

    package init(_ text: Bytes) throws(EnvironmentError) {
        form =
            if let reference = ReferenceURL.reference(in: text) { .reference(reference) } else {
                .template(try Template(text))
            }
    }

    package var references: [String] {
        switch form {
        case .reference(let reference): [reference]
        case .template(let template): template.placeholders.map(\.reference)
        }
    }

    /// The text around the references.
    package var literals: [ArraySlice<UInt8>] {
        if case .template(let template) = form { template.literals } else { [] }
    }

    /// Whether a `vault://` stands where it is not resolved.
    package var hasStrayReference: Bool { literals.contains { $0.firstRange(of: ReferenceURL.scheme.utf8) != nil } }

    /// `parts` are what `references` stand for, in order. Only the secrets among them are masked, not the text
    /// around them.
    package func variable(_ name: String, origin: String, from parts: [Variable]) throws(EnvironmentError) -> Variable {
        guard case .template(let template) = form else { return parts[0] }
        let fitted = template.encodingURLPassword(for: parts.map { $0.value ?? [] })
        let value = try fitted.filled(with: parts.map { $0.value ?? [] })
        var secrets: [Bytes] = []
        for (placeholder, part) in zip(fitted.placeholders, parts) {
            for secret in part.secrets { secrets += [secret, try placeholder.filtered(secret)] }
        }
        var variable = Variable(name, value, origin: origin, secrets: secrets)
        variable.localEntries = parts.flatMap(\.localEntries)
        return variable
    }
}
