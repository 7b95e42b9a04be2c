import VaultSystem
import VaultText

/// Reads the line up to the cursor on standard input. Prints the kind of offer, then one candidate a line.
enum CompleteCommand: Command {
    static var name: String { "complete" }
    static var operands: String { "\(Shell.operand) [BREAKS]" }
    static var help: Help { Help(summary: "Answer the scripts of `vault completions`", isHidden: true) }

    static func run(_ arguments: Arguments, _ context: Context) throws -> ExitStatus {
        let shell = try Shell(arguments)
        let line = TypedLine(
            try File.standardInput.readAll(limit: 1 << 20), breaks: arguments.operands.dropFirst().first ?? [])
        context.forbidPrompts()
        // Assignments may stand before the program's name.
        let words = line.words.drop { $0.contains("=") }.dropFirst()
        switch Completer(words, setup: context.setup).offer(for: line.current) {
        case .files: context.print("files")
        case .words(let words):
            context.print("words")
            for word in words {
                context.write((shell == .bash ? line.insertion(for: word) : Bytes(word.utf8)) + [.lineFeed])
            }
        case .described(let choices):
            context.print("described")
            for (word, summary) in choices {
                context.print(shell == .bash ? word : word + (shell == .zsh ? ":" : "\t") + summary)
            }
        }
        return .done
    }
}
