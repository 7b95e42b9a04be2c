import VaultCore

enum MoveCommand: Command {
    static var name: String { "mv" }
    static var operands: String { "OLD NEW" }
    static var options: [Option] { [.local] }

    static var help: Help {
        Help(
            summary: "Rename an entry or a folder",
            examples: ["vault mv token github/token", "vault mv staging/ test/"],
            details: """
                History moves with the entry, except to a folder with other readers, where it is erased. Exits 6, and moves
                nothing, if a new name exists.
                """)
    }

    static func run(_ arguments: Arguments, _ context: Context) throws -> ExitStatus {
        try transfer(arguments, context, moving: true)
    }

    /// The work of `mv` and `cp`.
    static func transfer(_ arguments: Arguments, _ context: Context, moving: Bool) throws -> ExitStatus {
        let selectors = try arguments.selectors()
        do {
            let count = try context.store().transfer(
                selectors[0], to: selectors[1], in: arguments.scope, moving: moving)
            context.warnIfAssignment(newName: try arguments.text(1) ?? "")
            context.confirmDone("\(moving ? "Moved" : "Copied") \(counted(count, "entry", "entries")).")
            return .done
        } catch VaultError.entryExists(let name) {
            throw VaultError.entryExists(name).failure(hint: "Choose another name, or remove that entry first.")
        }
    }
}
