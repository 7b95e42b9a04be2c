import VaultCore
import VaultEngine

enum RemoveCommand: Command {
    static var name: String { "rm" }
    static var operands: String { "[NAME…]" }
    static var purge: Option { Option("purge", "Erase its history too") }
    static var force: Option { Option("force", short: "f", "Ignore names that do not exist") }
    static var all: Option { Option("all", "Remove every entry") }
    static var options: [Option] { [purge, force, all, .yes, .local] }

    static var help: Help {
        Help(
            summary: "Remove entries",
            examples: ["vault rm github/token", "vault rm staging/ --yes", "vault rm leaked/key --purge"],
            details: """
                Removes all of the names, or none. `vault restore` brings an entry back, unless it was purged. PREFIX/
                and --all ask first. A purge cannot reach older copies of the file, such as those in git's history.
                """)
    }

    static func run(_ arguments: Arguments, _ context: Context) throws -> ExitStatus {
        let words = try arguments.texts()
        guard words.isEmpty == arguments.has(all) else { throw arguments.usage("give either NAME or --all") }
        let (purges, ignoresMissing) = (arguments.has(purge), arguments.has(force))
        var prefixes = words.isEmpty ? [""] : []
        var named = Set<EntryName>()
        for word in words {
            if let prefix = try folderPrefix(word) {
                prefixes.append(prefix)
            } else {
                named.insert(try EntryName(word))
            }
        }
        let session = try context.session()
        // Only what was there when the user agreed is removed.
        var found = Set<EntryName>()
        for prefix in prefixes {
            let names = try self.names(under: prefix, withRemoved: purges, in: arguments.scope, session)
            guard !names.isEmpty || ignoresMissing || prefix.isEmpty else { throw Failure.emptyFolder(prefix) }
            found.formUnion(names)
        }
        if !found.isEmpty {
            let amount = counted(found.union(named).count, "entry", "entries")
            try context.requireConsent(purges ? "Erase \(amount) for good?" : "Remove \(amount)?", arguments)
        }
        let names = found.union(named).sorted()
        for name in named where arguments.scope == .shared && !ignoresMissing {
            guard try !session.contains(name, in: .shared), try session.contains(name, in: .local) else { continue }
            throw Failure(
                .notFound, "there is no shared entry '\(name)'", hint: "To remove the local one, add --local.")
        }
        let count = try session.update(arguments.scope) { draft throws(VaultError) in
            var count = 0
            for name in names {
                let isRemoved = try draft.remove(name, purge: purges)
                guard isRemoved || ignoresMissing || !named.contains(name) else { throw .noEntry(name) }
                count += isRemoved ? 1 : 0
            }
            return count
        }
        for name in names { session.noticeIfHidden(name, changedIn: arguments.scope) }
        context.confirmDone("\(purges ? "Erased" : "Removed") \(counted(count, "entry", "entries")).")
        return .done
    }

    private static func names(under prefix: String, withRemoved: Bool, in scope: Scope, _ session: Session) throws
        -> [EntryName]
    {
        var names: [EntryName] = []
        try (scope == .local ? session.localEntries() : session.vault)?.forEach(prefix: prefix) {
            entry throws(VaultError) in
            let keepsValues = withRemoved ? try entry.decoded().versions.contains { $0.content != nil } : false
            if entry.status != .removed || keepsValues { names.append(try entry.name()) }
        }
        return names
    }
}

/// `word` in NFC if it has the form `PREFIX/`, else nil.
func folderPrefix(_ word: String) throws(VaultError) -> String? {
    guard word.utf8.last == UInt8(ascii: "/") else { return nil }
    return try EntryName(String(decoding: word.utf8.dropLast(), as: UTF8.self)).text + "/"
}

extension Failure {
    static func emptyFolder(_ prefix: String) -> Failure {
        Failure(.notFound, "there is no entry under '\(prefix)'", hint: "`vault ls` lists the entries.")
    }
}
