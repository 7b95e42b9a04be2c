import VaultCore
import VaultEngine
import VaultText

enum GitDiffCommand: Command {
    static var name: String { "git diff" }
    static var operands: String { "[RANGE…]" }
    static var markdown: Option { Option("markdown", "Print Markdown, for a pull request") }
    static var reveal: Option { Option("reveal", "Also print the old and new values") }
    static var options: [Option] { [markdown, reveal, .json] }
    static var help: Help {
        Help(
            summary: "Show what changed in the vault, and who signed it",
            examples: ["vault git diff", "vault git diff origin/main...HEAD --markdown"],
            details: """
                RANGE is as git reads it; without one, HEAD is compared with the work tree. It names entries, fields and
                members, and prints values only with --reveal. Those of a protected entry stay sealed.
                """)
    }

    static func run(_ arguments: Arguments, _ context: Context) throws -> ExitStatus {
        try arguments.requireAtMostOne(of: [markdown, .json])
        try arguments.requireAtMostOne(of: [markdown, reveal])
        let reveals = arguments.has(reveal)
        let diff = try changes(in: arguments.texts(), context)
        if arguments.has(.json) {
            context.write(
                .object([
                    (
                        "entries",
                        .array(
                            diff.changes.entries.map {
                                .object($0.jsonPairs + (reveals ? [("values", $0.valuesJSON)] : []))
                            })
                    ),
                    ("members", .array(diff.changes.members.map(json))),
                    (
                        "closed",
                        .array(
                            diff.changes.closedFolders.map {
                                .object([("folder", .string($0.folder.description)), ("signer", .string($0.signer))])
                            })
                    ),
                    ("signers", .array(diff.signatures.map { .object($0.jsonPairs) })),
                ]))
        } else if arguments.has(markdown) {
            context.write(page(diff))
        } else {
            let rows =
                diff.changes.members.map {
                    [$0.kind.rawValue, "member " + $0.member.name.printable, $0.details(\.printable)]
                }
                + diff.changes.entries.map { [$0.kind.rawValue, $0.name.text.printable, $0.details(\.printable)] }
            context.write(Table(rows).text)
            for line in reveals ? diff.changes.entries.flatMap(\.valueLines) : [] { context.print(line) }
            for line in closed(in: diff, \.printable) + signers(of: diff, \.printable) { context.print(line) }
        }
        return .done
    }

    private static func changes(in range: [String], _ context: Context) throws -> GitReview.Diff {
        do { return try GitReview(context.setup).diff(range) } catch VaultError.locked(.notAMemberOfCopy) {
            throw Failure(
                VaultError.locked(.notAMemberOfCopy).failure.status,
                "the key in use does not open all of these commits",
                hint:
                    "Start the range at the commit that added you. If a passphrase was changed, set VAULT_NEW_PASSPHRASE."
            )
        }
    }

    private static func page(_ diff: GitReview.Diff) -> String {
        guard !diff.changes.isEmpty || !diff.signatures.isEmpty else { return "The vault did not change.\n" }
        let item = { (kind: VaultChanges.Kind, name: String, details: String) in
            "- **\(kind.rawValue)** \(name.asMarkdownCode)" + (details.isEmpty ? "" : ": " + details)
        }
        let sections = [
            ("Members", diff.changes.members.map { item($0.kind, $0.member.name, $0.details(\.asMarkdownCode)) }),
            ("Entries", diff.changes.entries.map { item($0.kind, $0.name.text, $0.details(\.asMarkdownCode)) }),
            ("Folders that this key does not compare", closed(in: diff, \.asMarkdownCode).map { "- " + $0 }),
            ("Signatures", signers(of: diff, \.asMarkdownCode).map { "- " + $0 }),
        ]
        return sections.filter { !$0.1.isEmpty }.map { "### \($0)\n\n" + $1.joined(separator: "\n") + "\n" }
            .joined(separator: "\n")
    }

    private static func closed(in diff: GitReview.Diff, _ quote: (String) -> String) -> [String] {
        diff.changes.closedFolders.map { folder, signer, hasNewMembers in
            hasNewMembers
                ? "\(quote(folder.description)) was sealed to other members by \(quote(signer)), and something in it may have changed"
                : "something in \(quote(folder.description)) changed, by \(quote(signer))"
        }
    }

    private static func signers(of diff: GitReview.Diff, _ quote: (String) -> String) -> [String] {
        diff.signatures.map {
            "\($0.commit.map { String($0.prefix(10)) } ?? "work tree") signed by \(quote($0.name))"
                + ($0.mayStillWrite ? "" : ", who may no longer write")
        }
    }

    private static func json(_ change: VaultChanges.OfMember) -> JSON {
        .object([
            ("name", .string(change.member.name)), ("change", .string(change.kind.rawValue)),
            ("role", .string(change.member.role.name)), ("fingerprint", .string(change.member.key.fingerprint)),
            ("only", change.member.access.json),
        ])
    }
}
