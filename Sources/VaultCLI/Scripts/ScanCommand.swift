import VaultCore
import VaultEnvironment
import VaultSystem
import VaultText

enum ScanCommand: Command {
    static var name: String { "scan" }
    static var operands: String { "[PATH…]" }
    static var staged: Option { Option("staged", "Scan what git is about to commit") }
    static var options: [Option] { [staged, .json] }

    static var help: Help {
        Help(
            summary: "Find the vault's values in files",
            examples: ["vault scan", "vault scan --staged", "git log -p | vault scan -"],
            details: """
                Looks for current and earlier values, plain or encoded, and prints PATH:LINE and the entry's name.
                Exits 10 if there are any, so `vault scan --staged` works as a pre-commit hook. It skips what git
                ignores, public fields and values under 8 bytes.
                """)
    }

    private struct Secret {
        let name: EntryName
        let field: String
        let isCurrent: Bool

        var label: String {
            let notes = (field == "value" ? [] : [field]) + (isCurrent ? [] : ["earlier value"])
            return name.text + (notes.isEmpty ? "" : " (\(notes.joined(separator: ", ")))")
        }
    }

    static func run(_ arguments: Arguments, _ context: Context) throws -> ExitStatus {
        var secrets: [Secret] = []
        var scan = FileScan(LeakFinder(Matcher(try patterns(context, secrets: &secrets))), context)
        if arguments.has(staged) {
            try scan.readStaged(paths: arguments.texts())
        } else {
            for path in arguments.operands.isEmpty ? [Bytes(".".utf8)] : arguments.operands {
                try scan.read(argument: RawPath(path))
            }
        }
        scan.progress.finish()
        guard !scan.findings.isEmpty || scan.unreadCount == 0 else {
            let message = "\(counted(scan.unreadCount, "file")) could not be read"
            throw Failure(.failed, message, hint: "Nothing was found in the others.")
        }
        if arguments.has(.json) {
            context.write(
                .array(scan.findings.map { json(path: $0.path, line: $0.leak.line, secrets[$0.leak.secret]) }))
        } else {
            for (path, leak) in scan.findings {
                context.print("\(path):\(leak.line): \(secrets[leak.secret].label)".printable)
            }
        }
        guard scan.findings.isEmpty else { return .findings }
        context.confirmDone("No secrets in \(counted(scan.fileCount, "file")).")
        return .done
    }

    private static func json(path: String, line: Int, _ secret: Secret) -> JSON {
        .object([
            ("path", .string(path)), ("line", .integer(line)), ("name", .string(secret.name.text)),
            ("field", .string(secret.field)), ("current", .bool(secret.isCurrent)),
        ])
    }

    /// Removed entries and those that a local one hides count too: their values may well still work.
    private static func patterns(_ context: Context, secrets: inout [Secret]) throws -> PatternList {
        let session = try context.session()
        // A hook must not stop to ask for each protected entry.
        let mayUnprotect = context.variables.isSet("VAULT_PROTECT_PASSPHRASE")
        var (patterns, sealedCount) = (PatternList(for: .scanning), 0)
        for vault in [session.vault, try session.localEntries()] {
            try vault?.forEach(prefix: "") { encoded throws(VaultError) in
                let entry = try encoded.decoded()
                var (seen, isSealed) = ([Field](), false)
                for (age, version) in entry.versions.reversed().enumerated() {
                    guard let stored = version.content else { continue }
                    guard stored.protection == nil || mayUnprotect,
                        let content = try? session.unprotected(stored, of: entry.name)
                    else {
                        isSealed = true
                        continue
                    }
                    for field in content.fields where !field.isPublic && !seen.contains(field) {
                        seen.append(field)
                        patterns.add(field.value, as: secrets.count)
                        secrets.append(Secret(name: entry.name, field: field.name, isCurrent: age < entry.heads.count))
                    }
                }
                if isSealed { sealedCount += 1 }
            }
        }
        if sealedCount > 0 {
            context.warn("not looking for \(counted(sealedCount, "protected entry", "protected entries"))")
        }
        return patterns
    }
}
