import VaultCore
import VaultEngine

enum MoveCommand: Command {
    static var name: String { "mv" }
    static var operands: String { "OLD NEW" }
    static var options: [Option] { [.yes, .local] }

    static var help: Help {
        Help(
            summary: "Rename an entry or a folder",
            examples: ["vault mv token github/token", "vault mv staging/ test/"],
            details: """
                History moves with the entry, except to a folder with other readers. Where earlier values would be erased,
                it asks first. Exits 6, and moves nothing, if a new name exists.
                """)
    }

    static func run(_ arguments: Arguments, _ context: Context) throws -> ExitStatus {
        try transfer(arguments, context, moving: true)
    }

    /// The work of `mv` and `cp`.
    static func transfer(_ arguments: Arguments, _ context: Context, moving: Bool) throws -> ExitStatus {
        let selectors = try arguments.selectors()
        let transfer = { (mayErase: Bool) in
            try context.store().transfer(
                selectors[0], to: selectors[1], in: arguments.scope, moving: moving, mayErase: mayErase)
        }
        do {
            let count: Int
            do { count = try transfer(arguments.has(.yes)) } catch let loss as MoveErasesHistory {
                guard context.console.terminal != nil else { throw loss }
                context.warn(loss.failure.message)
                try context.requireConsent("Erase them for good?", arguments)
                count = try transfer(true)
            }
            context.warnIfAssignment(newName: try arguments.text(1) ?? "")
            context.confirmDone("\(moving ? "Moved" : "Copied") \(counted(count, "entry", "entries")).")
            return .done
        } catch VaultError.entryExists(let name) {
            throw VaultError.entryExists(name).failure(hint: "Choose another name, or remove that entry first.")
        }
    }
}

extension MoveErasesHistory: Explainable {
    var failure: Failure {
        .usage(
            "this move erases \(counted(values, "earlier value")) of '\(first)'"
                + (entries > 1 ? " and \(counted(entries - 1, "other entry", "other entries"))" : ""),
            hint:
                "Nothing was changed. To go ahead, add --yes. `vault cp` and then `vault rm` keep them under the old name."
        )
    }
}
