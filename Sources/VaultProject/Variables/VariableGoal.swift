import VaultCore
import VaultEngine
import VaultEnvironment
import VaultText

/// A change, with the place of its value decided.
struct VariableGoal {
    enum End {
        /// A setting or a reference: the text of its line.
        case line(String)
        case entry(Target, reference: String)
        case gone
    }

    let change: VariableChange
    let environment: ProjectEnvironment
    let earlier: ResolvedVariable?
    var end: End
    /// False where the entry is a base's, which the same change gives the same value.
    var writesEntry = true

    var name: String { change.name }
    var isRemoval: Bool { if case .gone = end { true } else { false } }
    var target: Target? { if case .entry(let target, _) = end { target } else { nil } }
    var isFile: Bool { (change.original ?? earlier)?.binding?.isFile == true }

    /// What its line says, where it needs one.
    var line: String? {
        switch end {
        case .line(let text): text
        case .entry(_, let reference): isFile ? reference : ReferenceURL.scheme + reference
        case .gone: nil
        }
    }

    init(_ change: VariableChange, in resolved: ResolvedEnvironment, homes: VariableHomes) throws {
        if let cause = ProjectFile.fault(inVariableName: change.name) { throw VariableError.badName(cause: cause) }
        self.change = change
        environment = resolved.environment
        earlier = resolved[change.name]
        end = .gone
        let hidden = (resolved.selectorProblems + resolved.problems.filter { $0.name == change.name })
            .filter { $0.kind == .outsideGrants }
        guard hidden.isEmpty else { throw UnresolvedProject(hidden) }
        switch change.action {
        case .remove:
            guard earlier != nil else {
                throw VariableError.unknown(name, environment: environment.title, known: resolved.variables.map(\.name))
            }
        case .reference(let text):
            let value = try ComposedValue(Bytes(text.utf8))
            guard !value.references.isEmpty, !value.hasStrayReference else { throw VariableError.notAReference }
            guard !isFile || ReferenceURL.reference(in: text.utf8) != nil else { throw VariableError.notAReference }
            end = .line(text)
        case .setting(let value): end = .line(try plainText(value))
        case .set(let value) where earlier?.source == .project && Sensitivity(name: name, value: value) == .harmless:
            end = .line(try plainText(value))
        case .set, .secret:
            let (target, reference) = try homes.home(for: name, in: resolved)
            end = .entry(target, reference: reference)
        }
    }

    func isReached(in resolved: ResolvedEnvironment) -> Bool {
        let variable = resolved[name]
        switch end {
        case .line(let text): return variable?.binding?.text.hasSameBytes(as: text) == true
        case .entry(let target, _): return variable?.home == target && (variable?.binding?.isFile == true) == isFile
        case .gone: return variable == nil && !resolved.environment.section.require.contains { $0.text == name }
        }
    }

    /// Returns false if the entry holds the value already.
    @discardableResult
    func store(in transaction: inout Transaction) throws -> Bool {
        guard let target, let value = change.value, writesEntry else { return false }
        let stored = try transaction.content(target.name)
        var content = stored ?? Content()
        content[target.field ?? "value"] = value
        guard stored == nil else { return try transaction.put(content, at: target.name) }
        if let source = change.original?.home?.name, let model = try transaction.entry(source)?.current() {
            content.metadata.tags = model.metadata.tags.filter { $0 == Metadata.notSecretTag }
            content[Field.serviceName] = try transaction.content(source)?[Field.serviceName]
            content.metadata.expires = model.metadata.expires
            try transaction.put(content, at: target.name, protectedLike: model, of: source)
            return true
        }
        // It stood in the clear until now, and still only says where or who.
        if earlier?.source == .project, Sensitivity(name: name, value: value) == .setting {
            content.metadata.tags = [Metadata.notSecretTag]
        }
        return try transaction.put(content, at: target.name)
    }

    private func plainText(_ value: Bytes) throws -> String {
        guard !isFile else { throw VariableError.cannotBePlain(name, reason: "it is under files") }
        guard let text = String(ifUTF8: value), !value.contains(.nul) else {
            throw VariableError.cannotBePlain(name, reason: "the value is not text")
        }
        guard (try? ComposedValue(value))?.references.isEmpty == true else {
            throw VariableError.cannotBePlain(name, reason: "its vault:// would be read as a reference")
        }
        return text
    }
}
