/// The reference, made from the command table, before it takes a format.
struct Manual {
    enum Block {
        case section(String)
        case command(String)
        case paragraphs(String)
        case shellLines([String])
        /// `titles` head the two columns, where the format has any.
        case definitions(titles: (String, String), [(term: String, meaning: String)])
    }

    let program: String

    var blocks: [Block] {
        var blocks: [Block] = [.section("Examples"), shell(HelpText.examples)]
        blocks += [.section("Options for every command"), options(Option.global)]
        for group in CommandTable.groups {
            blocks += [.section(group.title)] + group.commands.filter { !$0.help.isHidden }.flatMap(page)
        }
        return blocks + HelpTopic.all.flatMap { [.section($0.title)] + $0.blocks }
    }

    private func page(_ command: any Command.Type) -> [Block] {
        let help = command.help
        var blocks: [Block] = [.command(command.name), shell([HelpText.synopsis(command)])]
        blocks.append(.paragraphs((help.summary + ".\n" + help.details).trimmed.renamingProgram(to: program)))
        if !command.options.isEmpty { blocks.append(options(command.options)) }
        if !help.examples.isEmpty { blocks.append(shell(help.examples)) }
        return blocks
    }

    private func shell(_ lines: [String]) -> Block {
        .shellLines(lines.map { $0.renamingProgram(to: program, inShellLine: true) })
    }

    private func options(_ options: [Option]) -> Block {
        .definitions(titles: ("Option", "Meaning"), options.map { ($0.synopsis, $0.help.renamingProgram(to: program)) })
    }
}
