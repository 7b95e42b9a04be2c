import VaultCore

enum MoveCommand: Command {
    static var name: String { "mv" }
    static var operands: String { "OLD NEW" }
    static var options: [Option] { [.local] }

    static var help: Help {
        Help(
            summary: "Rename an entry or a folder",
            examples: ["vault mv token github/token", "vault mv staging/ test/"],
            details: "History moves with the entry. Exits 6, and moves nothing, if a new name exists.")
    }

    static func run(_ arguments: Arguments, _ context: Context) throws -> ExitStatus {
        try transfer(arguments, context, moving: true)
    }

    /// The work of `mv` and `cp`.
    static func transfer(_ arguments: Arguments, _ context: Context, moving: Bool) throws -> ExitStatus {
        do {
            return try transferAll(arguments, context, moving: moving)
        } catch VaultError.entryExists(let name) {
            throw VaultError.entryExists(name).failure(hint: "Choose another name, or remove that entry first.")
        }
    }

    private static func transferAll(_ arguments: Arguments, _ context: Context, moving: Bool) throws -> ExitStatus {
        let words = try arguments.texts()
        let source = try folderPrefix(words[0])
        let folder = words[1] == "/" ? "" : try folderPrefix(words[1])
        let session = try context.session()
        let pairs = try session.update(arguments.scope) { draft throws(VaultError) in
            var pairs: [(from: EntryName, to: EntryName)] = []
            if let source {
                let target = if let folder { folder } else { try EntryName(words[1]).text + "/" }
                for name in try draft.names(prefix: source) {
                    pairs.append((name, try EntryName(target + (name.part(after: source) ?? ""))))
                }
            } else {
                let name = try EntryName(words[0])
                pairs = [(name, try EntryName(folder.map { $0 + name.lastPart } ?? words[1]))]
            }
            try draft.transfer(pairs, moving: moving)
            return pairs
        }
        if let source, pairs.isEmpty { throw Failure.emptyFolder(source) }
        for name in pairs.flatMap({ [$0.from, $0.to] }) { session.noticeIfHidden(name, changedIn: arguments.scope) }
        context.confirmDone("\(moving ? "Moved" : "Copied") \(counted(pairs.count, "entry", "entries")).")
        return .done
    }
}
