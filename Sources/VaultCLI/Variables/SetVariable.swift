import VaultProject
import VaultSystem
import VaultText

/// `set VARIABLE -e ENVS`.
struct SetVariable {
    static var plain: Option { Option("plain", "With -e: make it a setting, in vault.yaml") }
    static var reference: Option {
        Option("reference", "With -e: VALUE is vault://NAME, or text with {{ vault://NAME }} in it")
    }
    static var options: [Option] { [.environments("Set a variable of these environments"), plain, reference] }

    private let arguments: Arguments
    private let context: Context
    private let chosen: ChosenEnvironments
    private let input: ValueInput
    private let name: String

    init(_ arguments: Arguments, _ context: Context) throws {
        let taken = (Self.options + ValueInput.options + [.local, SetCommand.existing]).map(\.name)
        if let option = SetCommand.options.first(where: { arguments.has($0) && !taken.contains($0.name) }) {
            throw Failure.usage(
                "--\(option.name) is about an entry, and cannot be used with -e",
                hint: "`vault ls -e` shows a variable's entry. Give that name to `vault set`, without -e.")
        }
        try arguments.requireAtMostOne(of: [Self.plain, Self.reference, .local])
        try arguments.requireAtMostOne(of: [Self.plain, Self.reference, ValueInput.generate])
        self.arguments = arguments
        self.context = context
        input = try ValueInput(arguments, context)
        name = try arguments.text(0) ?? ""
        chosen = try ChosenEnvironments(arguments, context)
    }

    func run() throws -> ExitStatus {
        if let cause = ProjectFile.fault(inVariableName: name) { throw VariableError.badName(cause: cause) }
        if arguments.has(SetCommand.existing) {
            for resolved in try chosen.resolved() where resolved[name] == nil { _ = try resolved.variable(name) }
        }
        let changes = try isTyped ? typedChanges() : givenChanges()
        try VariableWriter(chosen.folder, arguments, context).write(changes)
        return .done
    }

    private var isForProjectFile: Bool { arguments.has(Self.plain) || arguments.has(Self.reference) }
    private var hasOperand: Bool { arguments.operands.count > 1 && arguments.operands[1] != Bytes("-".utf8) }

    private var isTyped: Bool {
        !hasOperand && ![ValueInput.generate, ValueInput.fromFile].contains(where: arguments.has)
            && File.standardInput.isTerminal
    }

    /// `--generate` makes a value for each environment, and any other source gives one to all.
    private func givenChanges() throws -> [VariableChange] {
        guard !arguments.has(ValueInput.generate) else {
            return try chosen.environments.map {
                VariableChange(name, in: $0.name, .secret(try input.read(prompt: "")))
            }
        }
        // What is no secret may stand in the shell's history, so it needs no warning.
        let isOpen =
            hasOperand && (isForProjectFile || Sensitivity(name: name, value: arguments.operands[1]) == .harmless)
        if isOpen { input.warnIfInputIsUnread() }
        let value = isOpen ? arguments.operands[1] : try input.read(prompt: "")
        return try chosen.environments.map { try change(to: value, in: $0) }
    }

    private func typedChanges() throws -> [VariableChange] {
        // What would fail for any value fails before one is typed.
        if !isForProjectFile, !arguments.has(.local) {
            let trial = chosen.environments.map { VariableChange(name, in: $0.name, .secret(Bytes($0.title.utf8))) }
            _ = try VariablePlan(trial, in: chosen.folder)
            try chosen.folder.store().requireGitAllowsWriting(in: .shared)
        }
        return try chosen.environments.map { environment in
            let prompt = "\(name) in \(environment.title): "
            guard isForProjectFile, context.console.terminal != nil else {
                return try change(to: input.read(prompt: prompt), in: environment)
            }
            guard let typed = try context.console.ask(prompt), !typed.isEmpty else {
                throw Failure(.badInput, "no value was typed", hint: "Give '' as the VALUE for an empty setting.")
            }
            return try change(to: Bytes(typed.utf8), in: environment)
        }
    }

    private func change(to value: Bytes, in environment: ProjectEnvironment) throws -> VariableChange {
        let action: VariableChange.Action =
            arguments.has(Self.reference)
            ? .reference(try Arguments.text(value, as: "the reference"))
            : arguments.has(Self.plain) ? .setting(value) : .set(value)
        return VariableChange(name, in: environment.name, action)
    }
}
