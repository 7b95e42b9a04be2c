import VaultCore
import VaultEnvironment
import VaultMigration
import VaultRemote
import VaultText

/// Turns the selectors of `run` and `env` into variables. Every entry is read through one method, so that with
/// temporary credentials no selector or reference reaches a parent set.
package struct Selection {
    package private(set) var list = VariableList()
    private let store: () throws -> Store
    private let temporary: Grant?
    private var standIns: [(name: EntryName, parent: Content, content: Content)] = []

    /// `store` is called only once an entry is needed. With `temporary`, each credential set gives a short-lived one.
    package init(temporary: Grant?, store: @escaping () throws -> Store) {
        self.temporary = temporary
        self.store = store
    }

    package mutating func add(selector text: String) throws {
        do {
            switch try VariableSelector(text) {
            case .assignment(let name, let reference): list.assign([try variable(name, from: reference)])
            case .entries(.name(let reference)): try add(reference: reference)
            case .entries(.folder(let prefix)): try add(store().select(.folder(prefix)), below: prefix)
            case .entries(.topLevel): try add(store().select(.topLevel), below: "")
            }
        } catch VaultError.noEntry(let name) { throw try missing(name, in: text) }
    }

    package mutating func add(envFile file: DotEnv, named path: String) throws {
        var plain: [Variable] = []
        var resolved: [Variable] = []
        for line in file.variables {
            let place = "\(path):\(line.line)"
            guard let reference = ReferenceURL.reference(in: line.value) else {
                plain.append(Variable(line.name, line.value, origin: place, isSecret: false))
                continue
            }
            do { resolved.append(try variable(line.name, from: reference)) } catch {
                throw PlacedError(error, at: place)
            }
        }
        try list.select(plain)
        list.assign(resolved)
    }

    package mutating func variable(_ name: String, from reference: String) throws -> Variable {
        let field = try field(store().target(of: reference))
        return Variable(name, field.value, origin: reference, isSecret: !field.isPublic)
    }

    /// With temporary credentials, takes the parents' secrets out of `inherited` and gives the variables that clear
    /// them. It refuses a selected variable, or one of `others`, that holds one.
    package func withholdParents(from inherited: inout [Bytes], and others: [Variable] = []) throws -> [Variable] {
        guard temporary != nil else { return [] }
        guard !standIns.isEmpty else { throw SelectionError.temporaryWithoutSet }
        var parents = ParentSecrets(of: standIns.map(\.parent))
        try parents.check(list.variables + others)
        return parents.remove(from: &inherited)
    }

    private mutating func add(reference: String) throws {
        let target = try store().target(of: reference)
        let name = target.name
        if target.field == nil {
            try list.select(Variable.all(of: NamedContent(name, content(name)), stem: name.lastPart))
        } else {
            try list.select([Variable(field(target), of: name, stem: name.lastPart)])
        }
    }

    private mutating func add(_ found: [FoundEntry], below prefix: String) throws {
        var variables: [Variable] = []
        for entry in found.map(\.entry) {
            guard let stored = try entry.current(), let stem = entry.name.part(after: prefix) else { continue }
            variables += try Variable.all(of: NamedContent(entry.name, content(entry.name, stored)), stem: stem)
        }
        try list.select(variables)
    }

    private func missing(_ name: EntryName, in selector: String) throws -> any Error {
        if case .assignment(let variable, _) = try VariableSelector(selector) {
            return SelectionError.referenceNamesNoEntry(variable: variable, name)
        }
        if selector.utf8.contains(.equalsSign) { return SelectionError.notAnAssignment }
        return try store().names(prefix: name.text + "/").isEmpty
            ? VaultError.noEntry(name) : SelectionError.folderAsEntry(name)
    }

    private mutating func field(_ target: Target) throws -> Field {
        let name = target.field ?? "value"
        if let value = try content(target.name).value(of: name) { return Field(name, value) }
        if standIns.contains(where: { $0.name == target.name && $0.parent[name] != nil }) {
            throw SelectionError.leftOutOfTemporary(target.name, field: name)
        }
        throw VaultError.noField(name, in: target.name)
    }

    private mutating func content(_ name: EntryName, _ stored: Content? = nil) throws -> Content {
        if let made = standIns.first(where: { $0.name == name }) { return made.content }
        let store = try store()
        let content = try stored.map { try store.unprotected($0, of: name) } ?? store.content(name)
        guard let temporary, content.kind != .secret else { return content }
        let standIn = try temporary.credentials(from: content, named: name, at: store.setup.now()).content
        standIns.append((name, content, standIn))
        return standIn
    }
}

extension Grant {
    /// The result's content holds none of the parent's secrets. Anything but an `r2` set is refused.
    package func credentials(from parent: Content, named name: EntryName, at time: Timestamp) throws
        -> TemporaryCredentials
    {
        do { return try TemporaryCredentials(from: parent, grant: self, at: time) } catch {
            throw PlacedError(error, at: "'\(name)'")
        }
    }
}

extension EntryStore {
    /// `template` with each reference replaced. `name` says in an error where the template came from.
    package func fill(_ template: Template, named name: String) throws -> Bytes {
        var known: [String: Bytes] = [:]
        let values = try template.placeholders.map { placeholder in
            do {
                let value = try known[placeholder.reference] ?? value(of: placeholder.reference)
                known[placeholder.reference] = value
                return value
            } catch { throw PlacedError(error, at: "\(name):\(placeholder.line)") }
        }
        return try template.filled(with: values)
    }
}
