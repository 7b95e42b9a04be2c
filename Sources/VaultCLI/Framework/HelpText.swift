/// Help for a terminal, made from the command table.
enum HelpText {
    static let tagline = "keeps R2 credentials and other secrets in one sealed file"

    static var examples: [String] {
        [
            "vault adopt .env --key      # move a project's secrets into a vault",
            "vault run -- npm start      # run it with them",
            "vault set API_KEY -e dev    # add or change a variable",
            "vault add github/token      # store any other secret",
            "vault get github/token",
        ]
    }

    /// What the overview offers, everyday work first. A word such as `member` stands for its subcommands.
    static var tasks: [(title: String, commands: [String])] {
        [
            ("Projects", ["adopt", "run", "env", "check", "extend", "promote"]),
            ("Secrets", ["init", "add", "set", "get", "ls", "edit", "rm", "restore", "import", "unlock"]),
            ("Teams and R2", ["member", "trust", "git", "resolve", "sync", "r2", "rotate", "audit"]),
        ]
    }

    static func overview(program: String) -> String {
        var sections = ["\(program) \(tagline).", section("Examples", examples, program)]
        sections += tasks.map { section($0.title, $0.commands.map { [$0, summary(of: $0)] }) }
        let topics = [["commands", "Every command, and the options that all take"]]
        sections.append(
            section(
                "More, with `\(program) help COMMAND` or a topic", topics + HelpTopic.all.map { [$0.name, $0.summary] })
        )
        return sections.joined(separator: "\n\n") + "\n"
    }

    /// All commands, or those of one group such as `member`.
    static func commands(of group: String?, program: String) -> String {
        var sections: [String] = CommandTable.groups.compactMap { table in
            let commands = table.commands.filter { command in
                !command.help.isHidden && group.map { command.name.hasPrefix($0 + " ") } ?? true
            }
            return commands.isEmpty ? nil : section(table.title, commands.map { [$0.name, $0.help.summary] })
        }
        if group == nil {
            sections.append(section("Options for every command", Option.global.map { [$0.synopsis, $0.help] }))
        }
        return (sections + ["Run `\(program) help COMMAND` for examples and options.\n"]).joined(separator: "\n\n")
    }

    static func page(_ topic: HelpTopic, program: String) -> String {
        let parts = topic.blocks.map { block in
            switch block {
            case .section(let title), .command(let title): title + ":"
            case .paragraphs(let text): text.renamingProgram(to: program)
            case .shellLines(let lines): indented(lines.map { [$0.renamingProgram(to: program, inShellLine: true)] })
            case .definitions(_, let rows): indented(rows.map { [$0.term, $0.meaning] })
            }
        }
        return ([topic.title + ":"] + parts).joined(separator: "\n\n") + "\n"
    }

    static func page(_ command: any Command.Type, program: String) -> String {
        let help = command.help
        var sections = [help.summary + "."]
        if !help.examples.isEmpty { sections.append(section("Examples", help.examples, program)) }
        sections.append(section("Usage", [synopsis(command)], program))
        if !help.details.isEmpty { sections.append(help.details.renamingProgram(to: program)) }
        sections.append(section("Options", (command.options + Option.global).flatMap { rows(for: $0, program) }))
        return sections.joined(separator: "\n\n") + "\n"
    }

    /// A command's summary, or a group's subcommands.
    private static func summary(of word: String) -> String {
        let shown = CommandTable.all.filter { !$0.help.isHidden }
        if let command = shown.first(where: { $0.name == word }) { return command.help.summary }
        return shown.filter { $0.name.hasPrefix(word + " ") }.map { $0.name.dropFirst(word.count + 1) }
            .joined(separator: ", ")
    }

    /// A long synopsis gets a line to itself, so that it does not push every description to the right.
    private static func rows(for option: Option, _ program: String) -> [[String]] {
        let help = option.help.renamingProgram(to: program)
        return option.synopsis.count > 28 ? [[option.synopsis], ["", help]] : [[option.synopsis, help]]
    }

    static func synopsis(_ command: any Command.Type) -> String {
        ["vault", command.name, command.options.isEmpty ? "" : "[OPTIONS]", command.operands].filter { !$0.isEmpty }
            .joined(separator: " ")
    }

    private static func section(_ title: String, _ shellLines: [String], _ program: String) -> String {
        section(title, shellLines.map { [$0.renamingProgram(to: program, inShellLine: true)] })
    }

    private static func section(_ title: String, _ rows: [[String]]) -> String {
        title + ":\n" + indented(rows)
    }

    private static func indented(_ rows: [[String]]) -> String {
        Table(rows).lines.map { "  " + $0 }.joined(separator: "\n")
    }
}

enum HelpCommand: Command {
    static var name: String { "help" }
    static var operands: String { "[COMMAND…]" }
    static var help: Help {
        Help(summary: "Show the help of a command or a topic", examples: ["vault help add", "vault help commands"])
    }

    static var topics: [String] { ["commands"] + HelpTopic.all.map(\.name) }

    static func run(_ arguments: Arguments, _ context: Context) throws -> ExitStatus {
        let wanted = try arguments.texts().joined(separator: " ")
        if let command = Invocation.command(called: wanted, among: CommandTable.all) {
            context.write(HelpText.page(command, program: context.program))
        } else if let topic = HelpTopic.all.first(where: { $0.name == wanted }) {
            context.write(HelpText.page(topic, program: context.program))
        } else if wanted.isEmpty {
            context.write(HelpText.overview(program: context.program))
        } else if wanted == "commands" {
            context.write(HelpText.commands(of: nil, program: context.program))
        } else if CommandTable.all.contains(where: { $0.name.hasPrefix(wanted + " ") }) {
            context.write(HelpText.commands(of: wanted, program: context.program))
        } else if let nearest = Suggestion.nearest(to: wanted, among: topics) {
            throw Failure.usage("unknown topic", hint: "Did you mean `vault help \(nearest)`?")
        } else {
            throw Invocation.unknown(wanted, among: CommandTable.all)
        }
        return .done
    }
}
