import VaultEngine
import VaultText

enum GitCheckCommand: Command {
    static var name: String { "git check" }
    static var options: [Option] { [.json] }
    static var help: Help {
        Help(
            summary: "Find what git's history has and the vault has lost",
            examples: ["vault git check", "vault git check --json"],
            details: """
                Searches HEAD's history for a side that a merge commit dropped, and for a removal or demotion that was
                undone. Exits 10 with each commit and what it lost, which `vault git repair` puts back. A revert of
                entries, of a purge too, is no finding.
                """)
    }

    static func run(_ arguments: Arguments, _ context: Context) throws -> ExitStatus {
        let report = try GitReview(context.setup).check()
        warnOfGaps(in: report, context)
        if arguments.has(.json) {
            context.write(.array(report.findings.map(json)))
        } else {
            for line in report.findings.flatMap(lines) { context.print(line.printable) }
        }
        guard !report.findings.isEmpty else {
            context.confirmDone(verdict(on: report))
            return .done
        }
        try context.flush()
        context.note("`vault git repair` puts all of this back.")
        return .findings
    }

    /// For a report without findings.
    static func verdict(on report: GitReview.Report) -> String {
        let isWhole = !report.isShallow && report.unreadableCount == 0 && report.closedFolders.isEmpty
        return isWhole ? "Nothing was lost." : "Nothing was lost in what could be checked."
    }

    static func warnOfGaps(in report: GitReview.Report, _ context: Context) {
        if report.isShallow {
            context.warn("this clone is shallow, so earlier commits were not read; `git fetch --unshallow` gets them")
        }
        if report.unreadableCount > 0 {
            context.warn("\(counted(report.unreadableCount, "commit")) could not be read with the key in use")
        }
        if !report.closedFolders.isEmpty {
            let folders = report.closedFolders.map { "'\($0)'" }.joined(separator: ", ")
            context.warn("\(folders) could not be checked in every commit; a key with the whole vault can do that")
        }
    }

    static func lines(_ finding: GitReview.Finding) -> [String] {
        let what =
            switch finding.kind {
            case .dropped: "it dropped changes to"
            case .removal: "its removal or demotion was undone for"
            }
        return ["\(finding.commit): \(what)"] + finding.entries.map { "  " + $0.text }
            + finding.members.map { "  member " + $0 }
    }

    private static func json(_ finding: GitReview.Finding) -> JSON {
        .object([
            ("commit", .string(finding.commit)), ("finding", .string(finding.kind.rawValue)),
            ("entries", .strings(finding.entries.map(\.text))), ("members", .strings(finding.members)),
        ])
    }
}
