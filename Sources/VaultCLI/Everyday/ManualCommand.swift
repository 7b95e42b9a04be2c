enum ManualCommand: Command {
    static var name: String { "manual" }
    static var operands: String { "man|markdown" }
    static var help: Help { Help(summary: "Print the man page, or the reference in Markdown", isHidden: true) }

    static func run(_ arguments: Arguments, _ context: Context) throws -> ExitStatus {
        let isMan = try arguments.choose(
            arguments.text(0) ?? "", as: "FORMAT", among: [("man", true), ("markdown", false)])
        let manual = Manual(program: context.program)
        context.write(isMan ? manual.roff : manual.markdown)
        return .done
    }
}
