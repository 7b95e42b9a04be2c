import VaultCore
import VaultEnvironment
import VaultMigration
import VaultRemote
import VaultText

/// Turns the selectors of `run` and `env` into variables. Every entry is read through one method, so that with
/// temporary credentials no selector or reference reaches a parent set.
package struct Selection {
    /// For all the composed values together, since each can repeat a large secret.
    private static let largestComposedSize = 256 << 20

    package private(set) var list = VariableList()
    /// The variables that are to hold the path of a file with the value.
    package private(set) var files: [Variable] = []
    package private(set) var warnings: [String] = []
    /// What the last selector gave.
    package private(set) var latest: [Variable] = []
    /// The protected entries that are opened even without `opensProtected`.
    package var entriesToOpen: Set<EntryName> = []
    /// The protected entries that gave made-up values.
    package private(set) var unopened: Set<EntryName> = []
    private let store: () throws -> EntryStore
    private let temporary: Grant?
    private let keepsCase: Bool
    private let opensProtected: Bool
    private var standIns: [(name: EntryName, parent: Content, content: Content)] = []
    /// The set whose values the `AWS_*` variables hold.
    private var unprefixedSet: EntryName?
    private var unprefixedVariables: [Variable] = []
    private var composedSize = 0
    /// The local entries that were read.
    private var localNames: Set<EntryName> = []

    /// `store` is called only once an entry is needed. With `temporary`, each credential set gives a short-lived one.
    /// Without `opensProtected`, a protected entry gives the right variables with made-up values.
    package init(
        temporary: Grant? = nil, keepsCase: Bool = false, opensProtected: Bool = true,
        store: @escaping () throws -> EntryStore
    ) {
        self.temporary = temporary
        self.keepsCase = keepsCase
        self.opensProtected = opensProtected
        self.store = store
    }

    package mutating func add(selector text: String) throws {
        do {
            switch try VariableSelector(text) {
            case .assignment(let name, let reference):
                assign(try prefixedSet(name, from: reference) ?? [variable(name, from: reference)])
            case .entries(.name(let reference)): try add(reference: reference)
            case .entries(.folder(let prefix)): try add(store().select(.folder(prefix)), below: prefix)
            case .entries(.topLevel): try add(store().select(.topLevel), below: "")
            }
        } catch VaultError.noEntry(let name) { throw try missing(name, in: text) }
    }

    package mutating func add(envFiles files: DotEnv) throws {
        var written: [Variable] = []
        var referred: [Variable] = []
        for line in files.variables {
            let place = "\(line.source):\(line.line)"
            do {
                if let reference = ReferenceURL.reference(in: line.value) {
                    referred.append(try variable(line.name, from: reference))
                    continue
                }
                let value = try ComposedValue(line.value)
                let parts = try value.references.map { try variable(line.name, from: $0) }
                written.append(try variable(line.name, composedAs: value, of: parts, at: place))
            } catch { throw PlacedError(error, at: place) }
        }
        try select(written)
        assign(referred)
    }

    package mutating func add(file name: String, from reference: String) throws {
        let file = try variable(name, from: reference)
        files = files.filter { $0.name != name } + [file]
    }

    /// Adds variables that the user named, over earlier ones.
    package mutating func assign(_ named: [Variable]) {
        list.assign(named)
        dropFiles(overriddenBy: named)
        latest = named
    }

    /// Takes variables out, as if nothing had given them.
    package mutating func remove(_ names: Set<String>) {
        list.remove(names)
        files.removeAll { names.contains($0.name) }
    }

    package mutating func variable(_ name: String, from reference: String) throws -> Variable {
        let target = try store().target(of: reference)
        let content = try content(target.name)
        let field = try field(target, in: content)
        let variable = Variable(name, field.value, origin: reference, isSecret: content.holdsSecret(in: field))
        return traced([variable], to: NamedContent(target.name, content))[0]
    }

    /// `parts` are the variables that the references of `value` give.
    package mutating func variable(
        _ name: String, composedAs value: ComposedValue, of parts: [Variable], at place: String
    ) throws -> Variable {
        if value.hasStrayReference {
            warnings.append("\(place): the vault:// inside \(name) stays as text; write it as {{ vault://NAME }}")
        }
        let variable = try value.variable(name, origin: place, from: parts)
        if !parts.isEmpty { composedSize += variable.value?.count ?? 0 }
        guard composedSize <= Self.largestComposedSize else {
            throw EnvironmentError.unfit(origin: place, target: name, .tooLarge(limit: "256 MiB with the others"))
        }
        return variable
    }

    /// With temporary credentials, takes the parents' secrets out of `inherited` and gives the variables that clear
    /// them. It refuses a selected variable or file that holds one.
    package func withholdParents(from inherited: inout [Bytes]) throws -> [Variable] {
        guard temporary != nil else { return [] }
        guard !standIns.isEmpty else { throw SelectionError.temporaryWithoutSet }
        var parents = ParentSecrets(of: standIns.map(\.parent))
        try parents.check(list.variables + files)
        return parents.remove(from: &inherited)
    }

    /// Says which shared values this machine's own entries have replaced.
    package func tellOfLocalEntries() throws {
        let names = localEntries(in: list.variables + files)
        if !names.isEmpty { try store().tellOfReplacements(by: names) }
    }

    /// For variables that go to other machines, where a personal value is most likely an oversight.
    package func requireSharedValues() throws {
        let names = localEntries(in: list.variables)
        guard names.isEmpty else { throw SelectionError.localEntries(names) }
    }

    private func localEntries(in variables: @autoclosure () -> [Variable]) -> [EntryName] {
        localNames.isEmpty ? [] : Set(variables().flatMap(\.localEntries)).sorted()
    }

    /// Notes on each of `variables` that it comes from `entry`.
    private func traced(_ variables: [Variable], to entry: NamedContent) -> [Variable] {
        variables.map { variable in
            var variable = variable
            variable.source = entry
            if localNames.contains(entry.name) { variable.localEntries = [entry.name] }
            return variable
        }
    }

    private mutating func select(_ derived: [Variable]) throws {
        try list.select(derived)
        dropFiles(overriddenBy: derived)
        latest = derived
    }

    private mutating func dropFiles(overriddenBy variables: [Variable]) {
        files.removeAll { file in variables.contains { $0.name == file.name && $0.value != nil } }
    }

    private mutating func add(reference: String) throws {
        let target = try store().target(of: reference)
        let entry = NamedContent(target.name, try content(target.name))
        let stem = target.name.lastPart
        if target.field == nil {
            try select(variables(of: entry, stem: stem))
        } else {
            let variable = try Variable(field(target, in: entry.content), of: entry, stem: stem, keepingCase: keepsCase)
            try select(traced([variable], to: entry))
        }
    }

    private mutating func add(_ found: [FoundEntry], below prefix: String) throws {
        var derived: [Variable] = []
        for one in found {
            let name = one.entry.name
            guard let stem = name.part(after: prefix) else { continue }
            derived += try variables(of: NamedContent(name, content(name, one)), stem: stem)
        }
        try select(derived)
    }

    private mutating func variables(of entry: NamedContent, stem: String) throws -> [Variable] {
        if entry.content.kind != .secret {
            if let earlier = unprefixedSet, earlier != entry.name {
                warnings.append(
                    "'\(entry.name)' overrides the AWS_* variables of '\(earlier)'; "
                        + "to have both, select it as PREFIX_=\(entry.name)")
                // Its API token or rclone's settings would otherwise be used with the new set's keys.
                list.remove(Set(list.variables.filter(unprefixedVariables.contains).map(\.name)))
            }
            unprefixedSet = entry.name
        }
        let variables = traced(try Variable.all(of: entry, stem: stem, keepingCase: keepsCase), to: entry)
        if entry.content.kind != .secret { unprefixedVariables = variables }
        return variables
    }

    /// Nil unless this is `PREFIX_=SET`. A set that has a field named `value` gives that, as any entry does.
    private mutating func prefixedSet(_ prefix: String, from reference: String) throws -> [Variable]? {
        guard prefix.utf8.count > 1, prefix.utf8.last == UInt8(ascii: "_") else { return nil }
        let target = try store().target(of: reference)
        guard target.field == nil, case let content = try content(target.name), content["value"] == nil else {
            return nil
        }
        return try Variable.all(of: NamedContent(target.name, content), prefix: prefix).map {
            traced($0, to: NamedContent(target.name, content))
        }
    }

    private func missing(_ name: EntryName, in selector: String) throws -> any Error {
        if case .assignment(let variable, _) = try VariableSelector(selector) {
            return SelectionError.referenceNamesNoEntry(variable: variable, name)
        }
        if selector.utf8.contains(.equalsSign) { return SelectionError.notAnAssignment }
        return try store().names(prefix: name.text + "/").isEmpty
            ? VaultError.noEntry(name) : SelectionError.folderAsEntry(name)
    }

    private func field(_ target: Target, in content: Content) throws -> Field {
        let name = target.field ?? "value"
        if let value = content.value(of: name) { return Field(name, value) }
        if standIns.contains(where: { $0.name == target.name && $0.parent[name] != nil }) {
            throw SelectionError.leftOutOfTemporary(target.name, field: name)
        }
        throw VaultError.noField(name, in: target.name)
    }

    private mutating func content(_ name: EntryName, _ found: FoundEntry? = nil) throws -> Content {
        if let made = standIns.first(where: { $0.name == name }) { return made.content }
        let store = try store()
        guard let found = try found ?? store.find(name), let stored = try found.entry.current() else {
            throw VaultError.noEntry(name)
        }
        if found.scope == .local { localNames.insert(name) }
        guard opensProtected || entriesToOpen.contains(name) else {
            if stored.protection != nil { unopened.insert(name) }
            return Self.withoutOpening(stored)
        }
        let content = try store.unprotected(stored, of: name)
        guard let temporary, content.kind != .secret else { return content }
        let standIn = try temporary.credentials(from: content, named: name, at: store.now()).content
        standIns.append((name, content, standIn))
        return standIn
    }

    private static func withoutOpening(_ stored: Content) -> Content {
        guard stored.protection != nil else { return stored }
        let fields = stored.fields.map { Field($0.name, Bytes("sealed".utf8)) }
        return Content(kind: stored.kind, fields: fields, metadata: stored.metadata)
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
