import VaultCore
import VaultEngine
import VaultEnvironment
import VaultSystem
import VaultText

/// What may stand at the cursor, worked out from the command table.
struct Completer {
    enum Offer {
        case files
        case words([String])
        /// Commands and options, each with its summary.
        case described([(word: String, summary: String)])
    }

    private var setup: Setup
    private var command: (any Command.Type)?
    /// The words of the command's name until it is known, then its operands.
    private var operands: [String] = []
    private var awaitsValue: Option?
    private var isPastSeparator = false
    private var scope: Scope?
    /// The values of `-e`.
    private var environments: [String] = []

    /// `words` are the finished ones after the program's name.
    init(_ words: ArraySlice<String>, setup: Setup) {
        self.setup = setup
        for word in words {
            if let option = awaitsValue {
                take(word, for: option)
            } else if word == "--", !isPastSeparator {
                isPastSeparator = true
            } else if word.hasPrefix("-"), word != "-", !isPastSeparator {
                guard let (option, value) = option(in: word) else { continue }
                if option.name == Option.local.name { scope = .local }
                if let value { take(value, for: option) } else if option.value != nil { awaitsValue = option }
            } else {
                operands.append(word)
                guard command == nil else { continue }
                command = Invocation.command(called: operands.joined(separator: " "), among: CommandTable.all)
                if command != nil { operands = [] }
            }
        }
    }

    func offer(for typed: String) -> Offer {
        if let awaitsValue { return offer(valueOf: awaitsValue, for: typed) }
        if typed.hasPrefix("-"), !isPastSeparator {
            guard let (option, value) = option(in: typed), let value else {
                return .described(options.map { ("--" + $0.name, $0.help) }.filter { $0.0.hasPrefix(typed) })
            }
            let offer = offer(valueOf: option, for: value)
            guard case .words(let words) = offer else { return offer }
            return .words(words.map { "--\(option.name)=" + $0 })
        }
        guard let command else { return commands(for: typed) }
        let synopsis = command.operands.split(separator: " ")
        if isPastSeparator, synopsis.contains("--") { return .files }
        let slots = synopsis.prefix { $0 != "--" }
        let slot = slots.dropFirst(operands.count).first ?? slots.last.flatMap { $0.contains("…") ? $0 : nil }
        return offer(String(slot?.filter { !"[]…".contains($0) } ?? ""), for: typed)
    }

    private var options: [Option] { (command?.options ?? []) + Option.global }

    private func option(in word: String) -> (option: Option, value: String?)? {
        let name = word.prefix { $0 != "=" }
        let option = options.first { option in
            name == "--" + option.name || option.short.map { name == "-\($0)" } == true
        }
        return option.map { ($0, name == word ? nil : String(word.dropFirst(name.count + 1))) }
    }

    private mutating func take(_ value: String, for option: Option) {
        awaitsValue = nil
        let path = value.hasPrefix("~/") ? (setup.variables["HOME"] ?? "") + value.dropFirst() : value
        if option.name == Option.vault.name { setup.vaultPath = path }
        if option.name == Option.keyFile.name { setup.keyFile = path }
        if option.name == Option.directory.name { try? CurrentProcess.enter(path) }
        if option.name == Option.environment.name { environments.append(value) }
    }

    /// `--name` gives a new name, so no existing one fits.
    private func offer(valueOf option: Option, for typed: String) -> Offer {
        offer(option.name == "name" ? "" : option.value ?? "", for: typed)
    }

    private func offer(_ placeholder: String, for typed: String) -> Offer {
        let choices: [String]
        switch placeholder {
        case "FILE", "PATH", "ENVFILE", "DIR": return .files
        case "COMMAND": return commands(for: typed)
        case "ENV", "FROM", "TO": choices = project?.environments ?? []
        case "ENVS": choices = project?.environmentLists(from: typed) ?? []
        case "VARIABLE": choices = project?.variables(in: Array(operands.prefix(1))) ?? []
        case "NAME" where takesVariables && !environments.isEmpty,
            "PREFIX" where takesVariables && !environments.isEmpty:
            choices = project?.variables(in: environments) ?? []
        case "NAME", "OLD", "NEW":
            // `-e` often comes after the variable.
            let entries = names(from: typed)
            choices = entries.isEmpty && takesVariables ? project?.variables(in: []) ?? [] : entries
        case "PREFIX", "PREFIX/[=ROLE]": choices = names(from: typed, alwaysFolding: true)
        case "SELECTOR", "VAR=REFERENCE":
            guard case .assignment(let variable, let reference) = try? VariableSelector(typed) else {
                return offer("NAME", for: typed)
            }
            choices = names(from: reference).map { variable + "=" + $0 }
        case "FIELD":
            let entry = try? operands.first.flatMap { try store()?.find(EntryName($0), in: scope)?.entry }
            choices = entry?.heads.last?.content?.fields.map(\.name) ?? []
        case "MEMBER": choices = store()?.newestMembers.map(\.name) ?? []
        case "RULE": choices = Finding.Rule.allCases.map(\.rawValue)
        default: choices = placeholder.contains("|") ? placeholder.split(separator: "|").map(String.init) : []
        }
        let prefix = NFC.normalize(typed).utf8
        return .words(choices.filter { $0.utf8.starts(with: prefix) })
    }

    /// The next word of each command whose name starts with the words so far.
    private func commands(for typed: String) -> Offer {
        var found: [(word: String, summary: String)] = []
        for command in CommandTable.all where !command.help.isHidden {
            let words = command.name.split(separator: " ").map(String.init)
            guard words.starts(with: operands), let next = words.dropFirst(operands.count).first, next.hasPrefix(typed)
            else { continue }
            if words.count == operands.count + 1 {
                found.append((next, command.help.summary))
            } else if let group = found.firstIndex(where: { $0.word == next }) {
                found[group].summary += ", " + words[1]
            } else {
                found.append((next, words[1]))
            }
        }
        if command != nil, operands.isEmpty {
            found += HelpCommand.topics.filter { $0.hasPrefix(typed) }.map { ($0, "A topic") }
        }
        return .described(found)
    }

    private var project: ProjectCompleter? { ProjectCompleter(setup: quietSetup) }

    private var takesVariables: Bool {
        ([GetCommand.self, SetCommand.self, RemoveCommand.self, ListCommand.self] as [any Command.Type])
            .contains { $0.name == command?.name }
    }

    /// The next level of folders, or the whole name where only one is left.
    private func names(from typed: String, alwaysFolding: Bool = false) -> [String] {
        let prefix = NFC.normalize(typed)
        let names = ((try? store()?.names(prefix: prefix, in: scope)) ?? []).map(\.text)
        guard alwaysFolding || names.count > 1 else { return names }
        var folded: [String] = []
        for name in names {
            let slash = name.utf8.dropFirst(prefix.utf8.count).firstIndex(of: UInt8(ascii: "/"))
            let step = slash.map { String(decoding: name.utf8[...$0], as: UTF8.self) } ?? name
            if step != folded.last { folded.append(step) }
        }
        return folded
    }

    private func store() -> Store? { try? Store(quietSetup) }

    /// A key command may ask for a PIN or a touch, so the agent and the key file stand in for it.
    private var quietSetup: Setup {
        var setup = setup
        setup.mayUseHardware = false
        let comesFirst = setup.keyFile != nil || ["VAULT_KEY", "VAULT_KEY_FILE"].contains(where: setup.variables.isSet)
        if !comesFirst, setup.variables.isSet("VAULT_KEY_COMMAND") {
            setup.variables = Variables(items: setup.variables.itemsWithoutKeys)
        }
        return setup
    }
}
