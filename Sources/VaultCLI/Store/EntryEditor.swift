import VaultCore
import VaultEngine
import VaultSystem
import VaultText

/// The work of `add` and `set`: gather everything first, then make one write.
struct EntryEditor {
    static var protect: Option { Option("protect", "Seal the fields under a passphrase of their own") }
    static var unprotect: Option { Option("unprotect", "Take the entry's own passphrase off") }
    static var options: [Option] { ValueInput.options + EntryOptions.all + [SetCheck.option, .local, protect, .kdf] }

    private let arguments: Arguments
    private let context: Context
    private let expectation: EntryEdit.Expectation
    private let name: EntryName
    private let input: ValueInput
    private let protection: ProtectionChange

    init(_ arguments: Arguments, _ context: Context, expecting expectation: EntryEdit.Expectation) throws {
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
        var edit = EntryEdit(name, in: arguments.scope, expecting: expectation)
        let stored = try store.begin(edit)
        if stored == nil { context.warnIfAssignment(newName: name.text) }
        let kind = options.kind ?? stored?.kind ?? .secret
        if kind == .secret, let option = options.setOption { throw arguments.usage("--\(option) needs --r2 or --s3") }
        if kind == .secret, arguments.has(SetCheck.option) { throw arguments.usage("--check needs --r2 or --s3") }
        try gather(into: &options, kind: kind, stored: stored)
        if arguments.has(SetCheck.option) { edit.checkedSet = try checkedSet(options, on: stored, in: store) }
        // A change that brings no value must not re-create an entry that someone removes meanwhile.
        if stored != nil, !options.fields.contains(where: { $0.name == kind.mainField }) { edit.expectation = .present }
        edit.protection = protection
        edit.changesFields = options.changesFields
        edit.declaresSetting = options.declaresSetting
        let saved = try store.save(edit) { try options.applied(to: $0, of: name) }
        warnOfOddities(in: saved.content, options)
        context.confirmDone(saved.isChanged ? "Stored '\(name)'." : "'\(name)' already holds that.")
        return .done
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
    private func checkedSet(_ options: EntryOptions, on stored: Content?, in store: Store) throws -> Content {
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

    private func warnOfOddities(in content: Content, _ options: EntryOptions) {
        if options.changesFields {
            for oddity in CredentialSet(content)?.oddities ?? [] {
                context.warn("'\(name)': \(oddity.description)")
            }
        }
        if options.kind != nil, content["value"] != nil {
            context.warn("'\(name)' also has a field 'value', which `vault get` prints; --unset value drops it")
        }
    }
}
