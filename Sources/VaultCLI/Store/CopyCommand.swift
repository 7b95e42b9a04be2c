enum CopyCommand: Command {
    static var name: String { "cp" }
    static var operands: String { "OLD NEW" }
    static var options: [Option] { [.local] }

    static var help: Help {
        Help(
            summary: "Copy an entry or a folder", examples: ["vault cp prod/ staging/"],
            details: "The copy starts a history of its own. Exits 6, and copies nothing, if a new name exists.")
    }

    static func run(_ arguments: Arguments, _ context: Context) throws -> ExitStatus {
        try MoveCommand.transfer(arguments, context, moving: false)
    }
}
