import VaultCore

/// Why entries could not become variables or text. No case holds a value.
package enum EnvironmentError: Error, Equatable, Sendable, CustomStringConvertible {
    case clash(variable: String, first: String, second: String)
    case reserved(variable: String, origin: String)
    case noEndpoint(EntryName)
    /// `origin` is an entry or a reference, `target` what was to hold its value.
    case unfit(origin: String, target: String, Unfitness)
    case holdsParentSecret(origin: String)
    case badSecretName
    case unclosedPlaceholder(line: Int)
    case unknownFilter(line: Int)
    case malformedRequest(String)

    package var description: String {
        switch self {
        case .clash(let variable, let first, let second): "'\(first)' and '\(second)' both give \(variable)"
        case .reserved(let variable, let origin): "'\(origin)' would set \(variable), which changes how programs run"
        case .noEndpoint(let name): "'\(name)' has no S3 endpoint, and its account id and jurisdiction give none"
        case .unfit(let origin, let target, let reason): "'\(origin)' cannot go into \(target): \(reason.description)"
        case .holdsParentSecret(let origin): "'\(origin)' holds the secret that the temporary credentials stand in for"
        case .badSecretName: "the name of a Kubernetes Secret is up to 253 lower-case letters, digits, - and ."
        case .unclosedPlaceholder(let line), .unknownFilter(let line): "line \(line): \(causeWithoutLine)"
        case .malformedRequest(let fault): "the request \(fault)"
        }
    }

    /// For a template that is one value in a file, where its own lines would mislead.
    package var causeWithoutLine: String {
        switch self {
        case .unclosedPlaceholder: "{{ vault:// is not closed by }} on the same line"
        case .unknownFilter: "a filter is one of json, sh, url and base64"
        default: description
        }
    }
}

package enum Unfitness: Error, Equatable, Sendable {
    case nul, notText, lineBreak, expansion, quoting, nonCharacter
    case tooLarge(limit: String)
    case ownVariable(String)
    case variableName(String)

    var description: String {
        switch self {
        case .nul: "it holds a NUL byte"
        case .notText: "it is not UTF-8 text"
        case .lineBreak: "it holds a line break"
        case .expansion: "it holds ${…}, which python-dotenv expands even in single quotes"
        case .quoting: "readers disagree on every way to quote its mix of quotes, backslashes and other marks"
        case .nonCharacter: "it holds a byte order mark or a Unicode noncharacter"
        case .tooLarge(let limit): "it is too large (\(limit))"
        case .ownVariable(let name): "the reader keeps \(name) for itself"
        case .variableName(let name): "the reader takes no variable named \(name)"
        }
    }
}
