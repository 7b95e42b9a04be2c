enum ForgetCommand: Command {
    static var name: String { "forget" }
    static var operands: String { "[SELECTOR…]" }
    static var options: [Option] { [.yes, .local] }

    static var help: Help {
        Help(
            summary: "Erase earlier versions and removed entries",
            examples: ["vault forget db/password", "vault forget dev/ --yes"],
            details: """
                Current values stay. Without a SELECTOR it covers every entry. It asks first, and cannot reach older copies
                of the file. An edit that someone made meanwhile in another copy can still hold an erased value; the merge warns.
                """)
    }

    static func run(_ arguments: Arguments, _ context: Context) throws -> ExitStatus {
        let store = try context.store()
        let names = try store.entriesWithHistory(arguments.selectors(), in: arguments.scope)
        if !names.isEmpty {
            try context.requireConsent(
                "Erase the history of \(counted(names.count, "entry", "entries")) for good?", arguments)
        }
        let count = try store.transact(in: arguments.scope) { transaction in
            try names.reduce(0) { try $0 + transaction.eraseHistory(of: $1) }
        }
        context.confirmDone("Erased \(counted(count, "earlier value")).")
        return .done
    }
}
