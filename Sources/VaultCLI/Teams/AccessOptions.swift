import VaultCore
import VaultEngine
import VaultText

/// `--only` and `--role`, which say what a member may do and where.
enum AccessOptions {
    static var only: Option {
        Option("only", value: "PREFIX/[=ROLE]", repeats: true, "Give just this folder, as a reader or a writer")
    }

    /// The folders of `--only` or, without it, the whole vault. One that names no role takes what `earlier` gave there, or
    /// else `role`.
    static func access(_ arguments: Arguments, role: Role, keeping earlier: Access? = nil) throws -> Access {
        guard arguments.has(only) else { return Access(wholeVaultAs: earlier?.role(in: []) ?? role) }
        let grants = try arguments.texts(only).map {
            try grant($0, arguments) { earlier?.role(in: $0.text.utf8) ?? role }
        }
        guard role != .owner, grants.allSatisfy({ $0.role != .owner }) else {
            throw arguments.usage("an owner always has the whole vault, so --only takes a reader or a writer")
        }
        try Limit.folders.check(grants.count)
        guard let access = Access(only: grants) else { throw arguments.usage("--only names one folder twice") }
        if let idle = grants.first(where: { $0.role == .reader && access.writes($0.folder) }) {
            throw arguments.usage("a writer of a folder also writes '\(idle.folder)', which lies inside it")
        }
        return access
    }

    /// Runs a change that gives a member more to read. Where that includes history, the owner decides about it first.
    static func settlingHistory<Value>(
        for name: String, _ access: Access, _ arguments: Arguments, _ context: Context,
        _ change: (HistoryChoice) throws -> Value
    ) throws -> Value {
        do { return try change(arguments.has(.yes) ? .share : .unsettled) } catch let history as OpensHistory {
            let parts = [
                (history.removedEntries, counted(history.removedEntries, "removed entry", "removed entries")),
                (history.earlierValues, counted(history.earlierValues, "earlier value")),
            ]
            let message = "'\(name)' could also read " + parts.filter { $0.0 > 0 }.map(\.1).joined(separator: " and ")
            guard context.console.terminal != nil else {
                let folders = access.grants.map { " " + ShellQuoting.word($0.folder.text) }.joined()
                throw Failure.usage(
                    message,
                    hint:
                        "Nothing was changed. To allow that, add --yes. To erase them first, run `vault forget\(folders)`."
                )
            }
            context.note(message + ".")
            if try context.console.confirm("Let them read those?") == true { return try change(.share) }
            try context.requireConsent("Erase those for good, and then go ahead?", arguments)
            return try change(.erase)
        }
    }

    static func tellOfFormat(since format: Int, _ context: Context) throws {
        guard try context.store().info.format != format else { return }
        context.note(
            "With its first grant, the vault has format 2. Everyone who uses it needs vault \(Program.firstWithGrants) or later."
        )
    }

    /// A folder always ends in `/`, so an `=` before that is part of its name.
    private static func grant(_ text: String, _ arguments: Arguments, otherwise role: (Folder) -> Role) throws
        -> FolderGrant
    {
        let end = text.utf8.lastIndex(of: .slash).map(text.utf8.index(after:)) ?? text.utf8.startIndex
        let folder = String(decoding: text.utf8[..<end], as: UTF8.self)
        let rest = text.utf8[end...]
        guard folder.utf8.count > 1, rest.isEmpty || rest.first == .equalsSign else {
            throw arguments.usage("--only takes a folder that ends in /, such as dev/ or dev/=writer")
        }
        guard !["/,", "=reader,", "=writer,"].contains(where: { folder.contains($0) }) else {
            throw arguments.usage("--only takes one folder, so give it once for each")
        }
        let named = String(decoding: rest.dropFirst(), as: UTF8.self)
        let valid = try Folder(folder)
        return FolderGrant(
            valid, rest.isEmpty ? role(valid) : try arguments.choose(named, as: "ROLE", among: Role.choices))
    }
}

extension Access {
    /// Null for the whole vault.
    var json: JSON {
        isWholeVault
            ? .null
            : .array(grants.map { .object([("folder", .string($0.folder.text)), ("role", .string($0.role.name))]) })
    }
}
