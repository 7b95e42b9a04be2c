import VaultCore
import VaultEnvironment
import VaultText

/// A variable, such as a URL, that still has the earlier value of a secret inside it.
package struct StaleCopy: Sendable {
    package let variable: Variable
    /// The entry whose value has changed since.
    package let source: EntryName

    package var cause: String {
        "'\(variable.origin)' still holds an earlier value of '\(source)'; set it anew, "
            + "or build it in vault.yaml from {{ vault://\(source) | url }}"
    }
}

extension EntryStore {
    /// Sets the variables of one environment against the history of its secrets. No protected entry is opened.
    package func staleCopies(among variables: [Variable]) -> [StaleCopy] {
        let embedding = variables.filter { $0.value?.embeddedValues.isEmpty == false }
        guard !embedding.isEmpty else { return [] }
        var replaced: [Bytes: (name: EntryName, current: Bytes)] = [:]
        var current = Set<Bytes>()
        for variable in variables where variable.isSecret {
            // The origin of a composed value is a line of a file, and names no entry.
            guard let value = variable.value, let target = try? target(of: variable.origin),
                let entry = try? find(target.name)?.entry
            else { continue }
            current.insert(value)
            for content in entry.versions.compactMap(\.content) where content.protection == nil {
                if let earlier = content[target.field ?? "value"] { replaced[earlier] = (entry.name, value) }
            }
        }
        return embedding.compactMap { variable in
            let parts = variable.value?.embeddedValues ?? []
            // A value that another secret of the environment still has may well be a copy of that one.
            let stale = parts.filter { !current.contains($0) }.compactMap { replaced[$0] }
            return stale.first { $0.current != variable.value && !parts.contains($0.current) }
                .map { StaleCopy(variable: variable, source: $0.name) }
        }
    }
}

extension Bytes {
    /// The password of a URL, and the value of each `password=…` or the like in a query or a connection string.
    fileprivate var embeddedValues: [Bytes] {
        guard count <= 8192 else { return [] }
        let named = split { $0.isASCIISpace || "?&;,".utf8.contains($0) }.flatMap { pair -> [Bytes] in
            guard let equals = pair.firstIndex(of: .equalsSign),
                case let name = String(decoding: pair[..<equals], as: UTF8.self),
                Field(name, []).isNamedAsSecret || name.lowercased() == "pwd"
            else { return [] }
            let value = pair[(equals + 1)...]
            return [Bytes(value), PercentEncoding.decode(value), value.filter { !"'\"".utf8.contains($0) }]
        }
        let password = URLText.passwordRange(in: self).map { [Bytes(self[$0]), PercentEncoding.decode(self[$0])] }
        return (named + (password ?? [])).filter { !$0.isEmpty }
    }
}
