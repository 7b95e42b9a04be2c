import VaultEngine

enum LogCommand: Command {
    static var name: String { "log" }
    static var operands: String { "[SELECTOR]" }
    static var options: [Option] { [.json] }
    static var help: Help {
        Help(
            summary: "List changes to entries through git's history",
            examples: ["vault log", "vault log prod/db", "vault log prod/ --json"],
            details: """
                Newest first, and further back than the versions that `vault history` keeps. Each line has the commit, and
                the member who signed the vault in it. An entry is followed through its moves. It never prints a value.
                """)
    }

    static func run(_ arguments: Arguments, _ context: Context) throws -> ExitStatus {
        let (items, report) = try GitReview(context.setup).log(arguments.selectors().first)
        GitCheckCommand.warnOfGaps(in: report, context)
        if items.isEmpty, let text = try arguments.text(0) {
            throw Failure(
                .notFound, "no commit changed \(text.contains("=") ? "that" : "'\(text)'")",
                hint: "`vault log` lists all changes.")
        }
        guard !arguments.has(.json) else {
            context.write(.array(items.map { .object($0.signature.jsonPairs + $0.change.jsonPairs) }))
            return .done
        }
        let rows = items.map { item in
            [
                context.style.dim(String(item.signature.commit?.prefix(10) ?? "")), item.signature.time.iso,
                item.signature.name.printable, item.change.kind.rawValue, item.change.name.text.printable,
                item.change.details(\.printable),
            ]
        }
        context.write(Table(rows).text)
        return .done
    }
}
