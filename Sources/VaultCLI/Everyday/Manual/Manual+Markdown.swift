extension Manual {
    var markdown: String {
        let head = [
            "# Commands",
            "`\(program) manual markdown` makes this page from the command table, as `\(program) help` does.",
        ]
        return (head + blocks.map(Self.markdown)).joined(separator: "\n\n") + "\n"
    }

    private static func markdown(_ block: Block) -> String {
        switch block {
        case .section(let title): return "## " + title
        case .command(let name): return "### " + name
        case .paragraphs(let text): return text.split(separator: "\n\n").map(paragraph).joined(separator: "\n\n")
        case .shellLines(let lines): return (["```sh"] + lines + ["```"]).joined(separator: "\n")
        case .definitions(let titles, let rows):
            let cells = rows.map { ["`\($0.term)`", escaped($0.meaning[...])].map { $0.replacing("|", with: "\\|") } }
            return ([[titles.0, titles.1], ["---", "---"]] + cells).map { "| \($0[0]) | \($0[1]) |" }.joined(
                separator: "\n")
        }
    }

    /// Indented lines are laid out by hand, and must keep their breaks.
    private static func paragraph(_ text: Substring) -> String {
        text.first == " " || text.contains("\n ") ? "```text\n\(text)\n```" : escaped(text)
    }

    /// Code spans stay as they are.
    private static func escaped(_ text: Substring) -> String {
        var (output, isInCode, previous): (String, Bool, Character) = ("", false, "\n")
        for character in text {
            if character == "`" { isInCode.toggle() }
            let isMarkup = "\\*<[~$".contains(character) || (previous == "\n" && "-+#>".contains(character))
            let opensEmphasis = character == "_" && !previous.isLetter && !previous.isNumber
            if !isInCode, isMarkup || opensEmphasis { output.append("\\") }
            output.append(character)
            previous = character
        }
        return output
    }
}
