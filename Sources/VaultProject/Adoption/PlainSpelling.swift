import VaultEnvironment
import VaultText

/// How `vault.yaml` writes the variables of one environment.
struct PlainSpelling {
    private static let deepest = 64

    let files: ComposeEnvironment
    /// The names whose values go into the vault.
    let stored: Set<String>
    /// The names that the user wants in `vault.yaml`.
    let plain: Set<String>
    let folder: String

    func text(for variable: ComposeEnvironment.Definition) throws(ProjectError) -> String {
        if stored.contains(variable.name) { return reference(to: variable.name) }
        guard plain.contains(variable.name) else { return String(decoding: variable.value.bytes, as: UTF8.self) }
        guard variable.value.bytes.firstRange(of: ReferenceURL.scheme.utf8) == nil else {
            throw .cannotBePlain(name: variable.name, reason: "it holds vault://, which would be read as a reference")
        }
        return try text(of: variable.value, in: variable.name, depth: 0)
    }

    /// What comes from a stored variable stays a reference. What comes from one in `vault.yaml` is written out.
    private func text(of value: ComposeValue, in name: String, depth: Int) throws(ProjectError) -> String {
        guard depth <= Self.deepest else {
            throw .cannotBePlain(name: name, reason: "its references go more than \(Self.deepest) levels deep")
        }
        var result = ""
        for (range, source) in value.pieces {
            switch source {
            case .literal: result += String(decoding: value.bytes[range], as: UTF8.self)
            case .inherited(let other): throw .cannotBePlain(name: name, reason: "it takes \(other) from this shell")
            case .definition(let index):
                let used = files.definitions[index]
                let isCurrent = files.variable(used.name)?.value.bytes == used.value.bytes
                if isCurrent, stored.contains(used.name) {
                    result += "{{ \(reference(to: used.name)) }}"
                } else if plain.contains(used.name)
                    || Sensitivity(name: used.name, value: used.value.bytes) == .harmless
                {
                    result += try text(of: used.value, in: name, depth: depth + 1)
                } else {
                    throw .cannotBePlain(
                        name: name, reason: "it keeps a value of \(used.name) that a later line overrides")
                }
            }
        }
        return result
    }

    private func reference(to name: String) -> String {
        "\(ReferenceURL.scheme)\(ProjectEnvironment.placeholder)/\(folder)\(name)"
    }
}
