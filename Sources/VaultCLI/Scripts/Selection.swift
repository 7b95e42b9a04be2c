import VaultCore
import VaultEngine
import VaultEnvironment
import VaultMigration
import VaultSystem
import VaultText

/// Turns the selectors of `run` and `env` into variables. Every entry is read through one method, so that with
/// temporary credentials no selector or reference reaches a parent set.
struct Selection {
    private(set) var list = VariableList()
    private let arguments: Arguments
    private let context: Context
    private let temporary: TemporaryOptions?
    private var standIns: [(name: EntryName, parent: Content, content: Content)] = []

    init(_ arguments: Arguments, _ context: Context) throws {
        (self.arguments, self.context, temporary) = (arguments, context, try TemporaryOptions.requested(in: arguments))
    }

    mutating func add(selector text: String) throws {
        do { try add(VariableSelector(text)) } catch VaultError.noEntry(let name) { throw missing(name, in: text) }
    }

    /// Says why a selector found nothing. By the habit of `env`, what follows a `=` may be a value, so it is not shown.
    private func missing(_ name: EntryName, in selector: String) -> any Error {
        let names = (try? context.session().names().map(\.text)) ?? []
        guard selector.utf8.contains(UInt8(ascii: "=")) else {
            guard names.contains(where: { $0.utf8.starts(with: (name.text + "/").utf8) }) else {
                return VaultError.noEntry(name)
            }
            return Failure(.notFound, "'\(name)' is a folder, not an entry", hint: "Select it as '\(name)/'.")
        }
        guard case .assignment(let variable, _) = VariableSelector(selector) else {
            return Failure(
                .notFound, "a selector with = in it names no entry",
                hint: "In VAR=REFERENCE, VAR is letters, digits and _, and does not start with a digit.")
        }
        let nearest = Suggestion.nearest(to: name.text, among: names)
        return Failure(
            .notFound, "the reference for \(variable) names no entry",
            hint: nearest.map { "Did you mean '\($0)'?" } ?? "It takes a name from `vault ls`, not a value.")
    }

    private mutating func add(_ selector: VariableSelector) throws {
        switch selector {
        case .assignment(let name, let reference): list.assign([try variable(name, from: reference)])
        case .topLevel: try add(folder: "")
        case .folder(let prefix): try add(folder: folderPrefix(prefix) ?? prefix)
        case .name(let reference):
            let target = try context.session().target(of: reference)
            let (name, stem) = (target.name, target.name.lastPart)
            if target.field == nil {
                try list.select(Variable.all(of: NamedContent(name, content(name)), stem: stem))
            } else {
                try list.select([Variable(field(target), of: name, stem: stem)])
            }
        }
    }

    mutating func add(envFile path: String) throws {
        let bytes = try File.reading(path).readAll(limit: Limit.importBytes.maximum)
        let file: DotEnv
        do { file = try DotEnv(bytes) } catch {
            throw Failure(.badInput, "\(path): \(error.description)", hint: "Each line is NAME=value.")
        }
        for warning in file.warnings { context.warn("\(path): \(warning)") }
        var (plain, resolved) = ([Variable](), [Variable]())
        for line in file.variables {
            let place = "\(path):\(line.line)"
            guard let reference = ReferenceURL.reference(in: line.value) else {
                plain.append(Variable(line.name, line.value, origin: place, isSecret: false))
                continue
            }
            do { resolved.append(try variable(line.name, from: reference)) } catch { throw Failure(error, at: place) }
        }
        try list.select(plain)
        list.assign(resolved)
    }

    mutating func variable(_ name: String, from reference: String) throws -> Variable {
        let field = try field(context.session().target(of: reference))
        return Variable(name, field.value, origin: reference, isSecret: !field.isPublic)
    }

    /// With temporary credentials, takes the parents' secrets out of `inherited` and gives the variables that clear
    /// them. It refuses a selected variable, or one of `others`, that holds one.
    func withholdParents(from inherited: inout [Bytes], and others: [Variable] = []) throws -> [Variable] {
        guard temporary != nil else { return [] }
        guard !standIns.isEmpty else {
            throw arguments.usage("--ttl, --scope and --path need an R2 set to be selected")
        }
        var parents = ParentSecrets(of: standIns.map(\.parent))
        try parents.check(list.variables + others)
        return parents.remove(from: &inherited)
    }

    /// An empty prefix takes the entries outside any folder.
    private mutating func add(folder prefix: String) throws {
        var entries: [Entry] = []
        try context.session().forEach(prefix: prefix) { entry, _ throws(VaultError) in
            if prefix.isEmpty, try entry.name().text.utf8.contains(UInt8(ascii: "/")) { return }
            entries.append(try entry.decoded())
        }
        guard !entries.isEmpty else {
            guard prefix.isEmpty else { throw Failure.emptyFolder(prefix) }
            throw Failure(.notFound, "there is no entry outside a folder", hint: "Select a folder as PREFIX/.")
        }
        var variables: [Variable] = []
        for entry in entries {
            guard let stored = try entry.current(), let stem = entry.name.part(after: prefix) else { continue }
            variables += try Variable.all(of: NamedContent(entry.name, content(entry.name, stored)), stem: stem)
        }
        try list.select(variables)
    }

    private mutating func field(_ target: Target) throws -> Field {
        let name = target.field ?? "value"
        guard let value = try content(target.name).value(of: name) else {
            guard standIns.contains(where: { $0.name == target.name && $0.parent[name] != nil }) else {
                throw VaultError.noField(name, in: target.name)
            }
            throw Failure(
                .badInput, "temporary credentials leave out '\(target.name):\(name)'",
                hint: "Leave it out too, or do without --ttl, --scope and --path.")
        }
        return Field(name, value)
    }

    private mutating func content(_ name: EntryName, _ stored: Content? = nil) throws -> Content {
        if let made = standIns.first(where: { $0.name == name }) { return made.content }
        let session = try context.session()
        let content = try stored.map { try session.unprotected($0, of: name) } ?? session.content(name)
        guard let temporary, content.kind != .secret else { return content }
        let standIn = try temporary.credentials(from: content, named: name, at: context.now).content
        standIns.append((name, content, standIn))
        return standIn
    }
}
