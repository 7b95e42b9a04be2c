import VaultCore
import VaultEngine
import VaultSystem
import VaultText

/// The work of `add` and `set`: gather everything first, then make one write.
struct EntryEditor {
    enum Expectation { case absent, present, either }

    static var protect: Option { Option("protect", "Seal the fields under a passphrase of their own") }
    static var unprotect: Option { Option("unprotect", "Take the entry's own passphrase off") }
    static var options: [Option] { ValueInput.options + EntryOptions.all + [SetCheck.option, .local, protect, .kdf] }

    private let arguments: Arguments
    private let context: Context
    private let expectation: Expectation
    private let name: EntryName
    private let input: ValueInput
    private let protection: ProtectionChange

    init(_ arguments: Arguments, _ context: Context, expecting expectation: Expectation) throws {
        self.arguments = arguments
        self.context = context
        self.expectation = expectation
        name = try arguments.name()
        input = try ValueInput(arguments, context)
        try arguments.requireAtMostOne(of: [Self.protect, Self.unprotect])
        if arguments.has(Self.protect) {
            protection = try arguments.kdfCost().map { .protectAtCost($0) } ?? .protect(.moderate)
        } else {
            _ = try arguments.kdfCost()
            context.warnIfGiven(.kdf, arguments, hasNoEffect: "without --protect")
            protection = arguments.has(Self.unprotect) ? .remove : .keep
        }
    }

    func run() throws -> ExitStatus {
        var options = try EntryOptions(arguments, now: context.now)
        let store = try expectation == .absent ? context.storeOrFirstVault() : context.store()
        // Checked before anything is typed, and again in the write.
        try store.requireWriting(name, in: arguments.scope)
        let stored = try store.find(name, in: arguments.scope)?.entry.current()
        try check(stored)
        if stored == nil { context.warnIfAssignment(newName: name.text) }
        let kind = options.kind ?? stored?.kind ?? .secret
        if kind == .secret, let option = options.setOption { throw arguments.usage("--\(option) needs --r2 or --s3") }
        if kind == .secret, arguments.has(SetCheck.option) { throw arguments.usage("--check needs --r2 or --s3") }
        try gather(into: &options, kind: kind, stored: stored)
        let tried = arguments.has(SetCheck.option) ? try tryOut(options, on: stored, in: store) : nil
        let needsEntry = stored != nil && !options.fields.contains { $0.name == kind.mainField }
        try save(options, tried: tried, needsEntry: needsEntry, in: store)
        return .done
    }

    private func check(_ stored: Content?) throws {
        if expectation == .absent, stored != nil { throw VaultError.entryExists(name) }
        if expectation == .present, stored == nil { throw VaultError.noEntry(name) }
    }

    /// Adds the value to `options`, where one is to be read.
    private func gather(into options: inout EntryOptions, kind: Kind, stored: Content?) throws {
        if kind == .r2 { options.takeEndpointAsAccount() }
        let guide = GuidedEntry(kind: kind, stored: stored, console: context.console)
        let named = options.fields.map(\.name)
        let missing = kind.requiredFields.filter { stored?[$0] == nil && !named.contains($0) }
        if let option = EntryOptions.setFields.first(where: { missing.contains($0.field) })?.option {
            guard context.console.terminal != nil else {
                throw arguments.usage("an \(kind.name) set needs --\(option.name)")
            }
            try guide.askForAddress(&options)
        }
        guard input.isGiven || wantsValue(options, stored: stored, isMissing: !missing.isEmpty) else {
            return input.warnIfInputIsUnread()
        }
        guard !named.contains(kind.mainField) else {
            throw arguments.usage("the field \(kind.mainField) is given twice")
        }
        let value = try input.read(prompt: kind == .secret ? "Value of '\(name)': " : "Secret access key: ")
        options.fields.append(Field(kind.mainField, value))
        if kind != .secret, !input.isGiven || arguments.operands.last == Bytes("-".utf8), File.standardInput.isTerminal
        {
            try guide.review(&options)
        }
    }

    /// Returns the set as it would be stored, if its bucket accepts it.
    private func tryOut(_ options: EntryOptions, on stored: Content?, in store: Store) throws -> Content {
        let content = try options.applied(to: stored.map { try store.unprotected($0, of: name) }, of: name)
        try SetCheck(content, named: name, context).requirePassOrConsent(context)
        return content
    }

    /// Whether a value is read although the command line names no source for it.
    private func wantsValue(_ options: EntryOptions, stored: Content?, isMissing: Bool) -> Bool {
        guard stored != nil else { return isMissing || options.fields.isEmpty }
        if options.kind != nil {
            return !options.fields.contains { $0.name == "secretAccessKey" } && (isMissing || hasPipedInput)
        }
        if options.changesFields || options.changesMetadata { return false }
        if case .keep = protection { return true }
        // `set NAME --protect` protects what is there, unless a new value is piped in.
        return hasPipedInput
    }

    private var hasPipedInput: Bool { [.pipe, .regular, .socket].contains(try? File.standardInput.status().kind) }

    /// `needsEntry` is for a change that brings no value, and so cannot stand in for an entry that has gone meanwhile.
    private func save(_ options: EntryOptions, tried: Content?, needsEntry: Bool, in store: Store) throws {
        var result: Content?
        let isChanged = try store.transact(in: arguments.scope) { transaction in
            // Metadata lies outside a protected entry's own seal, so changing only that needs no passphrase.
            let isSealedEnough = protection == .keep && !options.changesFields
            let stored = isSealedEnough ? try transaction.entry(name)?.current() : try transaction.content(name)
            try check(stored)
            if needsEntry, stored == nil { throw VaultError.noEntry(name) }
            let content = try options.applied(to: stored, of: name)
            // Another writer may have changed a field during the check, and that set was never tried.
            if let tried, content.protection == nil, content.fields != tried.fields {
                throw VaultError.keptChanging(path: store.path)
            }
            result = content
            return try transaction.put(content, at: name, protection: protection, keepingTag: options.declaresSetting)
        }
        if options.changesFields {
            for oddity in result.flatMap(CredentialSet.init)?.oddities ?? [] {
                context.warn("'\(name)': \(oddity.description)")
            }
        }
        if options.kind != nil, result?["value"] != nil {
            context.warn("'\(name)' also has a field 'value', which `vault get` prints; --unset value drops it")
        }
        context.confirmDone(isChanged ? "Stored '\(name)'." : "'\(name)' already holds that.")
    }
}
