import VaultEnvironment
import VaultText

/// What a project already says of its variables, so that a new environment is laid out like the others.
package struct ProjectHabits: Sendable {
    /// Where new entries go. `$env` is still in it, and it ends in `/`.
    let folder: String
    /// The lines that each variable has anywhere in the file, the top's first.
    var lines: [String: [String]] = [:]
    /// What each new environment gets before it has anything of its own.
    var inherited: [String: ResolvedEnvironment] = [:]

    /// `folder` is empty or ends in `/`, and lies under the environment's.
    package init(folder: String = "") { self.folder = ProjectEnvironment.placeholder + "/" + folder }

    init(pattern: String) { folder = pattern }

    /// The variable's own entry, where the other environments keep it in one each.
    func usualReference(of name: String) -> String? {
        let references = lines[name, default: []].compactMap { ReferenceURL.reference(in: $0.utf8) }
        return references.first { ProjectEnvironment.hasPlaceholder($0) && !$0.contains(":") }
    }

    /// A line of the variable that would give `value`: the same setting, or the same recipe from `stored` values.
    func line(of name: String, giving value: Bytes, from stored: [String: Bytes]) -> String? {
        lines[name]?.first { text in
            guard ReferenceURL.reference(in: text.utf8) == nil, let composed = try? ComposedValue(Bytes(text.utf8))
            else {
                return false
            }
            let parts = composed.references.compactMap { stored[$0] }.map {
                Variable(name, $0, origin: name, isSecret: false)
            }
            return parts.count == composed.references.count
                && (try? composed.variable(name, origin: name, from: parts))?.value == value
        }
    }
}
